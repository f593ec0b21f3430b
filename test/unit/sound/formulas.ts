/** The language's formulas written out directly, with the engine's own maths and nothing from the compiler. */
const { PI, sin, cos, exp, floor, min, max } = Math
const R = 48000
const fr = (s) => floor(s * R + 0.5)
const S = (v) => v * v * (3 - 2 * v)
const byId = (items) => items.toSorted((a, b) => (a.id < b.id ? -1 : 1))
const times = (n, f) => Array.from({ length: n }, (_, i) => f(i))
const sum = (xs) => xs.reduce((a, b) => a + b, 0)

const u32 = (n) => BigInt.asUintN(32, n)
const fnv = (text, basis) => [...text].reduce((h, c) => u32((h ^ BigInt(c.charCodeAt(0))) * 16777619n), basis)
const key = (text) => {
  const h = fnv(text, 2166136261n)
  const g = u32((h ^ (h >> 16n)) * 0x85ebca6bn)
  return g ^ (g >> 13n) || 1n
}
const generator = (start) => {
  let s = start || 1n
  const U = () => {
    s ^= u32(s << 13n)
    s ^= s >> 17n
    s ^= u32(s << 5n)
    return Number(s) / 2 ** 32
  }
  return { U, W: () => 2 * U() - 1 }
}

const read = (control, u) => {
  if (typeof control === "number") return control
  const k = control.points.findIndex(({ at }, k) => k > 0 && at >= u)
  const [a, b] = [control.points[k - 1], control.points[k]]
  const v = (u - a.at) / (b.at - a.at)
  const w = control.interpolation === "smooth" ? S(v) : v
  return control.domain === "log"
    ? exp((1 - w) * Math.log(a.value) + w * Math.log(b.value))
    : (1 - w) * a.value + w * b.value
}

const fm = (s, n, over, P, U) => {
  let phi = 0
  return times(n * over, (j) => {
    phi +=
      (2 * PI * P(j / over) * 2 ** ((s.vibratoCents * sin((2 * PI * s.vibratoHz * j) / over / R)) / 1200)) / (R * over)
    return sin(phi + read(s.index, U(j / over)) * sin(s.ratio * phi))
  })
}

const decimate = (xs) => {
  const h = times(257, (k) => {
    const x = (2 * PI * 20000 * (k - 128)) / (8 * R)
    return (k === 128 ? 1 : sin(x) / x) * (0.42 - 0.5 * cos((2 * PI * k) / 256) + 0.08 * cos((4 * PI * k) / 256))
  })
  const gain = sum(h)
  return times(xs.length / 8, (i) => h.reduce((total, tap, k) => total + tap * (xs[8 * i + k - 128] ?? 0), 0) / gain)
}

const vocal = (s, n, P, stream) => {
  let [q, c, d, m] = [0, 0, 1, 1]
  const E = []
  const y = [[], [], []]
  return times(n, (i) => {
    q += (P(i) * d) / R
    if (q >= 1) {
      q -= 1
      c += 1
      d = 2 ** (0.1 * s.jitter * stream("jitter").W())
      m = 1 - (s.roughness * (1 + sin(2.399963 * c))) / 2
    }
    const g = q < 0.45 ? (1 - cos((PI * q) / 0.45)) / 2 : q < 0.65 ? cos((PI * (q - 0.45)) / 0.4) : 0
    E[i] = g * m + stream("breath").W() * s.breath * (0.2 + 0.8 * g)
    for (const k of [0, 1, 2]) {
      const r = exp((-PI * s.bandwidths[k]) / R)
      const ringing = 2 * r * cos((2 * PI * s.formants[k]) / R) * (y[k][i - 1] ?? 0) - r * r * (y[k][i - 2] ?? 0)
      y[k][i] = (1 - r) * (E[i] - (E[i - 2] ?? 0)) + ringing
    }
    return y[0][i] + y[1][i] / 1.6 + y[2][i] / 2.2
  })
}

const chirp = (s, n, P, U, stream, hasD) => {
  let [j0, j1] = [stream("jitter").W(), stream("jitter").W()]
  const D = hasD ? stream().W() * s.jitterCents : 0
  const theta = stream("trill-phase").W() / 4
  let [phi, air] = [0, 0]
  return times(n, (i) => {
    const J = j0 + (j1 - j0) * S((i % 864) / 864)
    const T = s.trillHz ? sin(2 * PI * s.trillHz * (i / R) + theta) : 0
    const f = P(i) * 2 ** ((D + 0.35 * J * s.jitterCents + T * s.trillCents) / 1200)
    phi += (2 * PI * f) / R
    const B = (k) => min(1, max(0, (23040 - k * f) / 2880))
    const tone = sin(phi) + read(s.brightness, U(i)) * (0.22 * B(2) * sin(2 * phi) + 0.055 * B(3) * sin(3 * phi))
    const w = stream("breath").W()
    air += 0.32 * (w - air)
    if (i % 864 === 863) [j0, j1] = [j1, stream("jitter").W()]
    return (tone + s.breath * (w - air)) * (s.trillHz ? 1 - (s.trillDepth * (1 - T)) / 2 : 1)
  })
}

const resonator = (s, n, F, stream) => {
  const M = fr(s.excitation.duration ?? 0)
  const z = times(M, (i) => sin((PI * i) / (M - 1)) ** 2)
  const size = Math.sqrt(sum(z.map((x) => x * x)))
  const E = M ? z.map((x) => (stream("excitation").W() * x) / size) : [1]
  const rings = s.modes.map(({ hz, decay, gain }) => {
    const [w, r, y] = [(2 * PI * hz * F) / R, 10 ** (-3 / (decay * R)), []]
    for (let i = 0; i < n; i++) y[i] = 2 * r * cos(w) * (y[i - 1] ?? 0) - r * r * (y[i - 2] ?? 0) + sin(w) * (E[i] ?? 0)
    return y.map((x) => x * gain)
  })
  return times(n, (i) => sum(rings.map((ring) => ring[i])) / sum(s.modes.map(({ gain }) => gain)))
}

const filtered = (xs, { highpass, lowpass }) => {
  let [h, l] = [0, 0]
  return xs.map((x, i) => {
    const u = i / (xs.length - 1)
    h = exp((-2 * PI * read(highpass, u)) / R) * (h + x - (xs[i - 1] ?? 0))
    l += (1 - exp((-2 * PI * read(lowpass, u)) / R)) * (h - l)
    return l
  })
}

const pcm = (xs, gain) => xs.map((x) => floor(x * gain * 32767 + 0.5))

export const layeredSamples = (sound, variant) => {
  const out = times(fr(sound.duration), () => 0)
  for (const layer of byId(sound.layers)) {
    const { source: s } = layer
    const n = fr(layer.duration)
    const random = generator(
      fnv(`${sound.name}/${layer.id}`, key(`sound:${sound.seed}/variant:${variant.id}/seed:${variant.seed}`))
    )
    const P = (i) => s.pitch[0] * (s.pitch[1] / s.pitch[0]) ** min(1, i / R / s.sweepSeconds)
    const U = (i) => i / R / layer.duration
    const contour = {
      domain: "log",
      interpolation: "smooth",
      points: s.contour?.map(({ at, hz }) => ({ at, value: hz }))
    }
    const xs = {
      noise: () => times(n, random.W),
      fm: () => fm(s, n, 1, P, U),
      vocal: () => vocal(s, n, P, () => random),
      chirp: () =>
        chirp(
          s,
          n,
          (i) => read(contour, U(i)),
          U,
          () => random,
          true
        )
    }[s.kind]()
    for (const [i, l] of filtered(xs, layer).entries()) {
      const e = min(1, i / R / layer.attack, (n - 1 - i) / (R * layer.release))
      if (fr(layer.start) + i < out.length) out[fr(layer.start) + i] += (l * layer.gain * (1 - cos(PI * e))) / 2
    }
  }
  const [rms, peak] = [Math.sqrt(sum(out.map((x) => x * x)) / out.length), out.reduce((a, x) => max(a, x, -x), 0)]
  return pcm(out, min(10 ** (sound.output.rmsDb / 20) / rms, 10 ** (sound.output.peakDb / 20) / peak))
}

const addEvent = (out, sound, variant, sequence, k, step) => {
  const voice = sound.voices.find(({ id }) => id === step.voice)
  const streams = {}
  const stream = (purpose) => {
    const owner = `"${sound.name}",${sound.seed},"${variant.id}",${variant.seed},"${sequence.id}",${k},"${step.id}","${voice.id}"`
    streams[purpose] ??= generator(
      key(`["sound:curves-sequences-variation-resonator-loop:fixed-gain:pcm16",${owner},"${purpose}"]`)
    )
    return streams[purpose]
  }
  const draw = (purpose, [lo, hi]) => lo + (hi - lo) * stream(purpose).U()
  const first = fr(sequence.start + k * sequence.repeat.period + step.at + draw("timing", step.vary.timing))
  const n = fr(step.duration * draw("duration", step.vary.duration))
  const G = step.gain * draw("gain", step.vary.gain)
  const F = 2 ** ((step.pitchCents + draw("pitch", step.vary.pitchCents)) / 1200)
  const { source: s } = voice
  const U = (i) => min(1, i / (n - 1))
  const P = (i) => read(s.pitch, U(i)) * F
  const xs = {
    noise: () => times(n, stream("noise").W),
    fm: () => decimate(fm(s, n, 8, P, U)),
    vocal: () => vocal(s, n, P, stream),
    chirp: () => chirp(s, n, P, U, stream, false),
    resonator: () => resonator(s, n, F, stream)
  }[s.kind]()
  for (const [i, l] of filtered(xs, voice).entries()) out[first + i] += l * read(voice.gain, U(i)) * G
}

export const voicedSamples = (sound, variant) => {
  const raw = times(fr(sound.duration), () => 0)
  for (const sequence of byId(sound.sequences)) {
    for (let k = 0; k < sequence.repeat.count; k++) {
      for (const step of byId(sequence.steps)) addEvent(raw, sound, variant, sequence, k, step)
    }
  }
  const gain = 10 ** (sound.output.gainDb / 20)
  if (sound.playback.kind === "oneshot") return pcm(raw, gain)
  const [a, b, X] = [sound.playback.start, sound.playback.end, sound.playback.crossfade].map(fr)
  const seam = times(X, (j) => (1 - S(j / (X - 1))) * raw[b - X + j] + S(j / (X - 1)) * raw[a + j])
  return pcm([...raw.slice(a + X, b - X), ...seam], gain)
}
