/** Reads the channels of a model's clips as curves, each with the error that it may have. */

import { remember } from "../../base/collections.ts"
import { sinDegrees } from "../../base/math/portable.ts"
import { accessorAt } from "../../formats/gltf/accessor.ts"
import type { AnimationSampler, Channel } from "../../formats/gltf/json.ts"
import type { Pose } from "../pose/pose.ts"
import { type Curve, staysAt } from "./curve.ts"
import { modelExtent } from "./extents.ts"
import type { Rewrite } from "./rewrite.ts"

export interface Motion {
  readonly curve: Curve
  /** The value of the property when no clip plays. */
  readonly rest: readonly number[]
  /** Whether the curve never leaves that. */
  readonly atRest: boolean
}

export interface ClipTrack {
  readonly channel: Channel
  readonly sampler: AnimationSampler
  readonly times: Float32Array
  /** Left out for a channel that must stay as it is. */
  readonly motion?: Motion
}

/** The promise is 0.1°. An arc can stray 8% further between the times that are checked than at them. */
const ROTATION_DEGREES = 0.09
const TRANSLATION_ERROR = 1 / 16384
const TRANSLATION_METRES = 0.00025
const SCALE_ERROR = 1 / 4096
/** A scale that shrinks to nothing is held to the error of this share of its largest value. */
const LEAST_SCALE = 1 / 256
const WEIGHT_ERROR = 1 / 4096

const magnitudesOf = (values: ArrayLike<number>): { least: number; most: number } => {
  let least = Infinity
  let most = 0
  for (let at = 0; at < values.length; at++) {
    const size = values[at] < 0 ? -values[at] : values[at]
    if (size < least) least = size
    if (size > most) most = size
  }
  return { least, most }
}

/** For each node, how far its translation may be off, given the most that its ancestors ever magnify that. */
const translationErrors = ({ source }: Rewrite, { local, world }: Pose): number[] => {
  const gains = local.map(({ scale }) => magnitudesOf(scale).most || 1)
  for (const { channels, samplers } of source.model.json.animations ?? []) {
    channels.forEach(({ sampler, target }) => {
      if (target.path !== "scale" || target.node === undefined) return
      gains[target.node] = Math.max(gains[target.node], magnitudesOf(source.floats(samplers[sampler].output)).most)
    })
  }
  const { order, parents } = source.hierarchy
  for (const node of order) gains[node] *= gains[parents[node]] ?? 1
  const inWorld = Math.min(TRANSLATION_METRES, modelExtent(source, world) * TRANSLATION_ERROR || Infinity)
  return gains.map((_, node) => inWorld / (gains[parents[node]] ?? 1))
}

export const readClipTracks = (rewrite: Rewrite, pose: Pose): ClipTrack[][] => {
  const { source, pinned } = rewrite
  const { json } = source.model
  if (!json.animations) return []
  for (const { channels, samplers } of json.animations) {
    rewrite.spend(channels.reduce((sum, { sampler }) => sum + 4 * accessorAt(json, samplers[sampler].output).count, 0))
  }
  const translations = translationErrors(rewrite, pose)
  const turn = sinDegrees(ROTATION_DEGREES / 2)
  const rises = remember((input: number) =>
    source.floats(input).every((time, key, all) => key === 0 || time > all[key - 1])
  )

  const motionOf = ({ target: { node, path } }: Channel, sampler: AnimationSampler): ClipTrack["motion"] => {
    const { input, output, interpolation = "LINEAR" } = sampler
    if (node === undefined || (pinned && [input, output].some((at) => accessorAt(json, at).extensions)))
      return undefined
    if (path !== "translation" && path !== "rotation" && path !== "scale" && path !== "weights") return undefined
    const times = source.floats(input)
    const values = source.floats(output)
    const size = values.length / times.length / (interpolation === "CUBICSPLINE" ? 3 : 1)
    if (!Number.isInteger(size) || !rises(input)) return undefined
    let tolerance = path === "rotation" ? turn : path === "weights" ? WEIGHT_ERROR : translations[node]
    if (path === "scale") {
      const { least, most } = magnitudesOf(values)
      tolerance = Math.max(least, most * LEAST_SCALE) * SCALE_ERROR
    }
    const rest =
      path === "weights" ? Array.from({ length: size }, (_, at) => pose.weights[node][at] ?? 0) : pose.local[node][path]
    const curve: Curve = { path, interpolation, times, values, size, tolerance }
    return { curve, rest, atRest: staysAt(curve, rest) }
  }
  return json.animations.map(({ channels, samplers }) =>
    channels.map((channel) => {
      const sampler = samplers[channel.sampler]
      return { channel, sampler, times: source.floats(sampler.input), motion: motionOf(channel, sampler) }
    })
  )
}
