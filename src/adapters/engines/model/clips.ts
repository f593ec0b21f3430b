/**
 * glTF animation, sampled here and not by the engines: a pose and a cross-fade are then the same in both, and an
 * instance does not copy every track of every clip, as Babylon's animation groups must.
 * The values are those of `domain/pose/clip.ts`, which allocates for each sample and so cannot run in a frame loop.
 */
import { readFloats } from "../../../domain/gltf/accessor.ts"
import { describeModel } from "../../../domain/gltf/describe.ts"
import { type Animation, isObject } from "../../../domain/gltf/json.ts"
import type { Model } from "../../../domain/gltf/model.ts"

const PROPERTIES = ["translation", "rotation", "scale", "weights"] as const
export type Property = (typeof PROPERTIES)[number]

export interface Track {
  readonly node: number
  readonly property: Property
  readonly interpolation: "LINEAR" | "STEP" | "CUBICSPLINE"
  readonly times: Float32Array
  readonly values: Float32Array
  /** Numbers in one value. */
  readonly size: number
}

export interface ClipInfo<Name extends string = string> {
  readonly name: Name
  readonly durationSeconds: number
  /** What the clip does at its end, unless `play` says otherwise. After `once` the model returns to rest. */
  readonly loop: "loop" | "once" | "hold_on_last_frame"
}

export interface Clip extends ClipInfo {
  /** Read on first use: a character has dozens of clips, and plays a few. */
  tracks(): readonly Track[]
}

const readTracks = (model: Model, { channels, samplers }: Animation): Track[] =>
  channels.flatMap(({ sampler, target: { node, path } }) => {
    const property = PROPERTIES.find((known) => known === path)
    if (node === undefined || !property) return []
    const { input, output, interpolation = "LINEAR" } = samplers[sampler]
    const times = readFloats(model, input)
    const values = readFloats(model, output)
    const size = values.length / times.length / (interpolation === "CUBICSPLINE" ? 3 : 1)
    return Number.isInteger(size) ? [{ node, property, interpolation, times, values, size }] : []
  })

export const readClips = (model: Model): Clip[] => {
  const summaries = describeModel(model.json).clips
  return (model.json.animations ?? []).map((animation, index) => {
    const { ashfoxLoop: loop, ashfoxDurationSeconds: declared } = isObject(animation.extras) ? animation.extras : {}
    let tracks: Track[] | undefined
    return {
      name: summaries[index].name,
      // A clip may go on after its last key.
      durationSeconds: Math.max(summaries[index].durationSeconds, typeof declared === "number" ? declared : 0),
      loop: loop === "once" || loop === "hold_on_last_frame" ? loop : "loop",
      tracks: () => (tracks ??= readTracks(model, animation))
    }
  })
}

const normalize = (quaternion: Float64Array): void => {
  const [x, y, z, w] = quaternion
  const length = Math.sqrt(x * x + y * y + z * z + w * w) || 1
  for (let part = 0; part < 4; part++) quaternion[part] /= length
}

/**
 * Moves `value` by `amount` towards the one at `offset`; a rotation goes the short way round.
 * In place, since this runs for every track of every instance in every frame.
 */
export const mixInto = (
  value: Float64Array,
  property: Property,
  towards: ArrayLike<number>,
  offset: number,
  amount: number
): void => {
  let kept = 1 - amount
  let taken = amount
  if (property === "rotation") {
    let cosine = 0
    for (let part = 0; part < 4; part++) cosine += value[part] * towards[offset + part]
    if (Math.abs(cosine) < 0.9999) {
      const angle = Math.acos(Math.abs(cosine))
      kept = Math.sin(kept * angle)
      taken = Math.sin(taken * angle)
    }
    if (cosine < 0) taken = -taken
  }
  for (let part = 0; part < value.length; part++) value[part] = value[part] * kept + towards[offset + part] * taken
  if (property === "rotation") normalize(value)
}

/** The last key at or before `time`, or the first key. */
const keyAt = (times: Float32Array, time: number): number => {
  let low = 0
  let high = times.length - 1
  while (low < high) {
    const middle = (low + high + 1) >> 1
    if (times[middle] <= time) low = middle
    else high = middle - 1
  }
  return low
}

export const sampleInto = (value: Float64Array, track: Track, seconds: number): void => {
  const { times, values, size, property, interpolation } = track
  // Key times are 32-bit, so a seek to 0.1 would otherwise fall just short of the key at 0.1.
  const key = keyAt(times, Math.fround(seconds))
  const span = key + 1 < times.length ? times[key + 1] - times[key] : 0
  const t = span > 0 && interpolation !== "STEP" ? Math.max(0, (seconds - times[key]) / span) : 0
  // A spline's key holds three values: the tangent in, the value, and the tangent out.
  const at = (interpolation === "CUBICSPLINE" ? 3 * key + 1 : key) * size
  for (let part = 0; part < size; part++) value[part] = values[at + part]
  if (t > 0 && interpolation === "LINEAR") {
    mixInto(value, property, values, at + size, t)
    return
  }
  if (t > 0) {
    const toNext = t * t * (3 - 2 * t)
    for (let part = 0, from = at; part < size; part++, from++) {
      const tangents = (1 - t) * values[from + size] - t * values[from + 2 * size]
      value[part] += toNext * (values[from + 3 * size] - value[part]) + span * t * (1 - t) * tangents
    }
  }
  if (property === "rotation") normalize(value)
}
