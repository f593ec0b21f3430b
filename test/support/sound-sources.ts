/** Sounds as plain objects, and the source text of each. */

/** Text that goes into the source as it is. */
export const raw = (text) => ({ raw: text })

const valueText = (value) => {
  if (Array.isArray(value)) return `[${value.map(valueText).join(", ")}]`
  if (typeof value !== "object") return JSON.stringify(value)
  if ("raw" in value) return value.raw
  const fields = Object.entries(value).filter(([, each]) => each !== undefined)
  return `{\n${fields.map(([key, each]) => `${key} = ${valueText(each)};\n`).join("")}}`
}

/** The value between the marks that `expectMarked` reads. */
export const mark = (value) => raw(`«${valueText(value)}»`)

export const sourceOf = ({ name, ...body }) => `ashfox-model 1\nsound ${name} ${valueText(body)}\n`

/** The points are evenly spaced. */
export const curve = (values, domain = "linear", interpolation = "linear") => ({
  domain,
  interpolation,
  points: values.map((value, nth) => ({ at: nth / (values.length - 1), value }))
})

export const FM = { kind: "fm", ratio: 1.5, index: 2, vibratoHz: 9, vibratoCents: 70 }
export const VOCAL = {
  kind: "vocal",
  formants: [600, 1400, 2900],
  bandwidths: [70, 150, 400],
  breath: 0.3,
  jitter: 0.8,
  roughness: 0.6
}
export const CHIRP = {
  kind: "chirp",
  trillHz: 35,
  trillCents: 200,
  trillDepth: 0.6,
  brightness: 0.9,
  breath: 0.15,
  jitterCents: 60
}

export const layer = (changes = {}) => ({
  id: "a",
  source: { kind: "noise" },
  start: 0.01,
  duration: 0.15,
  gain: 1,
  attack: 0.01,
  release: 0.05,
  highpass: 80,
  lowpass: 9000,
  ...changes
})

const common = { name: "test", duration: 0.2, sampleRate: 48000, seed: 4000000000, variants: [{ id: "v", seed: 2 }] }

export const layered = (changes = {}) => ({
  ...common,
  layers: [layer()],
  output: { rmsDb: -12, peakDb: -1 },
  ...changes
})

export const voice = (changes = {}) => ({
  id: "a",
  source: { kind: "noise" },
  gain: curve([0, 0.5, 0]),
  highpass: 80,
  lowpass: 9000,
  ...changes
})

export const step = ({ vary = {}, ...changes } = {}) => ({
  id: "s",
  voice: "a",
  at: 0.02,
  duration: 0.1,
  gain: 1,
  pitchCents: 0,
  vary: { timing: [0, 0], pitchCents: [0, 0], gain: [1, 1], duration: [1, 1], ...vary },
  ...changes
})

export const sequence = (steps = [step()], changes = {}) => ({
  id: "q",
  start: 0,
  repeat: { count: 1, period: 0 },
  steps,
  ...changes
})

export const voiced = (changes = {}) => ({
  ...common,
  voices: [voice()],
  sequences: [sequence()],
  playback: { kind: "oneshot" },
  output: { gainDb: -3, peakDb: -1 },
  ...changes
})
