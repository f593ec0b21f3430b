/** The value of an animated property at any time (glTF 2.0, appendix C). */
import { normalizeQuat, quatAt, slerp } from "../math/matrix.ts"
import type { Rig } from "./rig.ts"

const PATHS = ["translation", "rotation", "scale", "weights"] as const

export interface Track {
  readonly node: number
  readonly path: (typeof PATHS)[number]
  readonly interpolation: "STEP" | "LINEAR" | "CUBICSPLINE"
  readonly times: Float32Array
  /** For a spline, three values a key: the tangent in, the value, the tangent out. */
  readonly values: Float32Array
}

/** The channels of a clip that move a node or weigh its morph targets. */
export const readTracks = (rig: Rig, clip: number): Track[] => {
  const { channels = [], samplers = [] } = rig.model.json.animations?.[clip] ?? {}
  return channels.flatMap(({ sampler, target }) => {
    const path = PATHS.find((known) => known === target.path)
    if (target.node === undefined || !path) return []
    const { input, output, interpolation = "LINEAR" } = samplers[sampler]
    return { node: target.node, path, interpolation, times: rig.floats(input), values: rig.floats(output) }
  })
}

/** The last key at or before `time`, or else the first. */
const keyAt = (times: Float32Array, time: number): number => {
  let [low, high] = [0, times.length - 1]
  while (low < high) {
    const middle = (low + high + 1) >> 1
    if (times[middle] <= time) low = middle
    else high = middle - 1
  }
  return low
}

const interpolate = ({ path, interpolation, times, values }: Track, time: number): readonly number[] => {
  const spline = interpolation === "CUBICSPLINE"
  const size = values.length / times.length / (spline ? 3 : 1)
  const item = (index: number): number[] => Array.from(values.subarray(index * size, (index + 1) * size))
  const key = keyAt(times, time)
  const from = item(spline ? 3 * key + 1 : key)
  if (interpolation === "STEP" || time <= times[key] || key === times.length - 1) return from
  const span = times[key + 1] - times[key]
  const t = (time - times[key]) / span
  if (!spline) {
    const to = item(key + 1)
    if (path === "rotation") return slerp(normalizeQuat(quatAt(from)), normalizeQuat(quatAt(to)), t)
    return from.map((part, k) => part + (to[k] - part) * t)
  }
  const [leaving, arriving, to] = [item(3 * key + 2), item(3 * key + 3), item(3 * key + 4)]
  const eased = t * t * (3 - 2 * t)
  const bend = span * t * (1 - t)
  return from.map((part, k) => part + (to[k] - part) * eased + bend * (leaving[k] * (1 - t) - arriving[k] * t))
}

/** Before the first key and after the last, that key holds. Rotations come out with unit length. */
export const sampleTrack = (track: Track, time: number): readonly number[] => {
  const value = interpolate(track, time)
  return track.path === "rotation" ? normalizeQuat(quatAt(value)) : value
}
