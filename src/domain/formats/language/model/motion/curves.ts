/**
 * Arithmetic on tracks. What a clip cannot hold as written becomes straight keys, one to a frame on curves and two at
 * one time for a jump, so every format plays the same thing.
 */

import { firstReaching } from "../../../../base/collections.ts"
import { add, lerp, scale, sub, type Vec3, vec3At } from "../../../../base/math/matrix.ts"
import { sinDegrees } from "../../../../base/math/portable.ts"
import { KEY_MODES, type Key } from "../../../cuboid/cuboid-model.ts"
import { valueBetween } from "../../../cuboid/sampling.ts"
import { PACES } from "./easing.ts"

export interface Timing {
  readonly duration: number
  readonly fps: number
  readonly loops: boolean
  /** Hears how many keys are about to be made. */
  readonly spend: (keys: number) => void
}

export interface EasedKey extends Omit<Key, "mode"> {
  /** One of `EASINGS`. */
  readonly mode: string
}

/** Times that differ only by rounding must meet, or a curve would have two keys where it means one. */
const GRID = 1e6

const snap = (seconds: number, { duration }: Timing): number =>
  duration - seconds < 1 / GRID ? duration : Math.max(0, Math.round(seconds * GRID) / GRID)

const straight = (seconds: number, value: Vec3, isSample = false): Key =>
  isSample ? { seconds, value, mode: "linear", isSample } : { seconds, value, mode: "linear" }
const isNative = (key: EasedKey): key is Key => KEY_MODES.some((mode) => mode === key.mode)

const framesBetween = (from: number, to: number, { fps, spend }: Timing): number[] => {
  const first = Math.floor(from * fps + 0.01) + 1
  const length = Math.max(0, Math.ceil(to * fps - 0.01) - first)
  spend(length)
  return Array.from({ length }, (_, nth) => (first + nth) / fps)
}

/** The speed at a key of a smooth curve. It is zero where the value turns back, so the curve never overshoots. */
const speedAt = (keys: readonly EasedKey[], index: number, { loops, duration }: Timing): Vec3 => {
  const spans = keys.length - 1
  const wraps = loops && keys[spans].seconds === duration
  const [before, after] = [index - 1, index].map((span): Vec3 => {
    if (!wraps && (span < 0 || span === spans)) return [0, 0, 0]
    const [from, to] = [keys[(span + spans) % spans], keys[((span + spans) % spans) + 1]]
    return scale(sub(to.value, from.value), 1 / Math.max(1 / GRID, to.seconds - from.seconds))
  })
  return vec3At(before.map((a, k) => (a * after[k] > 0 ? (2 * a * after[k]) / (a + after[k]) : 0)))
}

const curveFrom = (keys: readonly EasedKey[], index: number, timing: Timing): ((share: number) => Vec3) => {
  const [from, to] = [keys[index], keys[index + 1]]
  const pace = PACES.get(from.mode)
  if (pace) return (share) => lerp(from.value, to.value, pace(share))
  if (from.mode === "catmullrom") {
    const around = keys.slice(Math.max(0, index - 1), index + 3).map((key): Key => ({ ...key, mode: "catmullrom" }))
    return (share) => valueBetween(around, Math.min(index, 1), share)
  }
  const [leaving, arriving] = [index, index + 1].map((at) =>
    scale(speedAt(keys, at, timing), to.seconds - from.seconds)
  )
  return (t) => {
    const bend = sub(scale(leaving, t * (1 - t) * (1 - t)), scale(arriving, t * t * (1 - t)))
    return add(lerp(from.value, to.value, t * t * (3 - 2 * t)), bend)
  }
}

/** Straight keys from 0s, where the first of `keys` lies, to the clip's end. */
const straighten = (keys: readonly EasedKey[], timing: Timing): Key[] => {
  timing.spend(keys.length)
  return keys.flatMap(({ seconds, value, mode, isSample }, index) => {
    const own = straight(snap(seconds, timing), value, isSample)
    const until = keys.at(index + 1)?.seconds
    if (until === undefined) return own.seconds < timing.duration ? [own, straight(timing.duration, value)] : [own]
    if (mode === "linear") return [own]
    if (mode === "step") return [own, straight(snap(until, timing), value)]
    const at = curveFrom(keys, index, timing)
    const frames = framesBetween(seconds, until, timing)
    return [own, ...frames.map((time) => straight(snap(time, timing), at((time - seconds) / (until - seconds)), true))]
  })
}

/** The keys as they are, if a clip can hold their modes. */
export const playable = (keys: readonly EasedKey[], timing: Timing): readonly Key[] =>
  keys.every(isNative) ? keys : straighten(keys, timing)

/** Of straight keys: the value on arriving at a time, and on leaving it. They differ at a jump. */
const valuesAt = (keys: readonly Key[], seconds: number): [Vec3, Vec3] => {
  const low = firstReaching(keys.length - 1, (at) => keys[at].seconds, seconds)
  const [before, next] = [keys[Math.max(0, low - 1)], keys[low]]
  if (next.seconds > seconds && low > 0) {
    const value = lerp(before.value, next.value, (seconds - before.seconds) / (next.seconds - before.seconds))
    return [value, value]
  }
  let high = low
  while (keys[high + 1]?.seconds === seconds) high++
  return [next.value, keys[high].value]
}

/** Later by a share of the clip. In a loop, what leaves at the end comes in at the start. Otherwise it is cut off. */
export const delayed = (written: readonly Key[], share: number, timing: Timing): readonly Key[] => {
  const { duration, loops } = timing
  const lag = (loops ? share - Math.floor(share) : Math.min(1, Math.max(-1, share))) * duration
  if (lag === 0) return written
  const keys = straighten(written, timing)
  const moved = (by: number, offset: Vec3 = [0, 0, 0]): Key[] =>
    keys.map(({ seconds, value, isSample }) => straight(seconds + by, add(value, offset), isSample))
  // A track that spins starts each round some whole turns on.
  const all = [...(loops ? moved(lag - duration, sub(keys[0].value, keys[keys.length - 1].value)) : []), ...moved(lag)]
  const onGrid = all.map((key) =>
    key.seconds < -0.5 / GRID || key.seconds > duration + 0.5 / GRID
      ? key
      : straight(snap(key.seconds, timing), key.value, key.isSample)
  )
  const [start, end] = [valuesAt(onGrid, 0)[1], valuesAt(onGrid, duration)]
  const inner = onGrid.filter(({ seconds }) => seconds > 0 && seconds < duration)
  const closing = end[0] === end[1] ? [end[0]] : end
  return [straight(0, start), ...inner, ...closing.map((value) => straight(duration, value))]
}

/** Each layer moves the bone away from `rest`, and the moves add up. */
export const summed = (layers: readonly (readonly Key[])[], rest: Vec3, timing: Timing): readonly Key[] => {
  if (layers.length === 1) return layers[0]
  const lines = layers.map((keys) => straighten(keys, timing))
  const times = [...new Set(lines.flat().map(({ seconds }) => seconds))].sort((a, b) => a - b)
  timing.spend(times.length * lines.length)
  const chosen = new Set(lines.flat().flatMap(({ seconds, isSample }) => (isSample ? [] : seconds)))
  return times.flatMap((seconds) => {
    const values = lines.map((keys) => valuesAt(keys, seconds))
    const sides = values.some(([arriving, leaving]) => arriving !== leaving) ? [0, 1] : [0]
    return sides.map((side) =>
      straight(
        seconds,
        values.reduce((sum, own) => add(sum, sub(own[side], rest)), rest),
        !chosen.has(seconds)
      )
    )
  })
}

/** A jump at the very end comes a hair early, or its second key would make the clip a hair too long. */
export const endingOnTime = (keys: readonly Key[], { duration }: Timing): readonly Key[] => {
  const first = keys.findIndex(({ seconds }) => seconds === duration)
  if (first < 1 || first === keys.length - 1) return keys
  const early = Math.max(keys[first - 1].seconds, duration * (1 - 1 / GRID))
  return [...keys.slice(0, first), { ...keys[first], seconds: early }, keys[keys.length - 1]]
}

/** Each takes turns and gives -1 to 1. It starts at 0 and rises first. */
const WAVE_SHAPES = {
  sine: (turns: number): number => sinDegrees(360 * turns),
  half: (turns: number): number => Math.max(0, sinDegrees(360 * turns)),
  triangle: (turns: number): number => 4 * Math.abs(turns - 0.75 - Math.round(turns - 0.75)) - 1
}

export interface Wave {
  readonly amplitude: Vec3
  readonly center: Vec3
  readonly cycles: number
  /** How late it is, as a share of one cycle. */
  readonly phase: number
  readonly shape: keyof typeof WAVE_SHAPES
}

/** Each quarter of a cycle gets a key, so that no peak or corner falls between two frames. */
export const waveKeys = ({ amplitude, center, cycles, phase, shape }: Wave, timing: Timing): Key[] => {
  const { duration } = timing
  const first = Math.ceil(-4 * phase)
  const length = Math.floor(4 * (cycles - phase)) - first + 1
  timing.spend(length)
  const quarters = Array.from({ length }, (_, nth) => (((first + nth) / 4 + phase) / cycles) * duration)
  const frames = shape === "triangle" ? [] : framesBetween(0, duration, timing)
  const times = new Map([...frames, ...quarters, 0, duration].map((exact) => [snap(exact, timing), exact]))
  const chosen = new Set([...quarters, 0, duration].map((exact) => snap(exact, timing)))
  return [...times]
    .sort(([a], [b]) => a - b)
    .map(([seconds, exact]) => {
      const level = WAVE_SHAPES[shape]((exact / duration) * cycles - phase)
      return straight(seconds, add(center, scale(amplitude, level)), !chosen.has(seconds))
    })
}
