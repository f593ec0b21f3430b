/** Moves a clip set's tracks onto a character's nodes, by name. */

import {
  compose,
  decompose,
  invertQuat,
  magnitude,
  multiplyQuat,
  NO_ROTATION,
  ONE,
  type Quat,
  quatAt,
  type Trs,
  transformDirection,
  vec3At,
  ZERO
} from "../../base/math/matrix.ts"
import { hierarchyOf } from "../../formats/gltf/hierarchy.ts"
import type { Gltf } from "../../formats/gltf/json.ts"
import { jointsOf, matchNodes } from "../../formats/gltf/match-nodes.ts"
import type { Track } from "./clip.ts"
import { restOf, restWorldOf } from "./pose.ts"
import { posedFactors } from "./posed.ts"

/** A bone shorter than this share of its whole skeleton sits on its parent, and has no length to compare. */
const NO_LENGTH = 1e-3

/** The cosine of half of 45°. Exporters' axes differ by right angles, and less is a difference in pose. */
const ALIKE_AXES = 0.92

/** Each value becomes `(value - from) * factor + to`, and a spline's tangents are only scaled. */
const remap = (track: Track, from: readonly number[], factor: readonly number[], to: readonly number[]): Float32Array =>
  track.values.map((value, at) => {
    const axis = at % 3
    const isTangent = track.interpolation === "CUBICSPLINE" && Math.floor(at / 3) % 3 !== 1
    return isTangent ? value * factor[axis] : (value - from[axis]) * factor[axis] + to[axis]
  })

const mapValues = (values: Float32Array, size: number, change: (at: number) => readonly number[]): Float32Array => {
  const changed = new Float32Array(values.length)
  for (let at = 0; at < values.length; at += size) changed.set(change(at), at)
  return changed
}

/**
 * One exporter stands a Z-up skeleton upright with a turned node above it, and another turns the hips. For each of the
 * set's nodes above the bones that move, gives the turn from its axes to those of the body's, if they differ.
 */
const axesBetween = (clips: Gltf, body: Gltf, matches: ReadonlyMap<number, number>) => {
  const [theirs, ours] = [clips, body].map((json) => ({ ...hierarchyOf(json.nodes), world: restWorldOf(json) }))
  const turned = new Set(
    clips.animations?.flatMap(({ channels }) => channels.map(({ target }) => target.path === "rotation" && target.node))
  )
  const joints = jointsOf(body)
  const holders = new Set([-1])
  for (const node of theirs.order) {
    const isBone = turned.has(node) && (joints.size === 0 || joints.has(matches.get(node) ?? -1))
    if (!isBone && holders.has(theirs.parents[node])) holders.add(node)
  }
  const between = (from: number, to: number): Quat | undefined => {
    if (!holders.has(from)) return undefined
    const [own, other] = [theirs.world[from], ours.world[to]].map((at) => (at ? decompose(at).rotation : NO_ROTATION))
    const turn = multiplyQuat(invertQuat(other), own)
    return Math.abs(turn[3]) < ALIKE_AXES ? turn : undefined
  }
  return (from: number, to: number) => ({
    ofParent: between(theirs.parents[from], ours.parents[to]),
    ofNode: between(from, to)
  })
}

/**
 * On the skeleton that they were made for, tracks keep their values. On another, rotations do too, while each bone
 * keeps its own rest position and scale and takes only the motion around them, in proportion to its length: a tall
 * body is not squashed to the short one's bones, and its hips bob higher.
 */
export const retargeter = (clips: Gltf, body: Gltf, sameSkeleton: boolean): ((track: Track) => Track | undefined) => {
  const matches = matchNodes(clips, body)
  const rests = new Map<number, readonly [theirs: Trs, ours: Trs]>()
  let [theirSize, ourSize] = [0, 0]
  for (const [from, to] of matches) {
    const [theirs, ours] = [restOf(clips.nodes?.[from] ?? {}), restOf(body.nodes?.[to] ?? {})]
    rests.set(from, [theirs, ours])
    theirSize += magnitude(theirs.translation)
    ourSize += magnitude(ours.translation)
  }
  const axesOf = axesBetween(clips, body, matches)
  const posedFactorOf = posedFactors(clips, body, matches)
  const valuesOf = (track: Track, node: number, [theirs, ours]: readonly [Trs, Trs]): Float32Array => {
    const { path, values } = track
    if (sameSkeleton || path === "weights") return values
    if (path === "scale") {
      if (posedFactorOf?.(track)) return values
      const factor = ours.scale.map((part, axis) => part / (theirs.scale[axis] || 1))
      return remap(track, theirs.scale, factor, ours.scale)
    }
    const { ofParent, ofNode } = axesOf(track.node, node)
    if (path === "rotation") {
      if (!ofParent && !ofNode) return values
      const [before, after] = [ofParent ?? NO_ROTATION, invertQuat(ofNode ?? NO_ROTATION)]
      return mapValues(values, 4, (at) => multiplyQuat(multiplyQuat(before, quatAt(values, at)), after))
    }
    const [length, ourLength] = [magnitude(theirs.translation), magnitude(ours.translation)]
    const overall = theirSize > 0 ? ourSize / theirSize : 1
    const haveLengths = length > NO_LENGTH * theirSize && ourLength > NO_LENGTH * ourSize
    const posed = posedFactorOf?.(track)
    const ratio = posed ?? (haveLengths ? ourLength / length : overall)
    const factor = [ratio, ratio, ratio]
    const [from, to] = posed === undefined ? [theirs.translation, ours.translation] : [ZERO, ZERO]
    if (!ofParent) return remap(track, from, factor, to)
    const turn = compose({ translation: ZERO, rotation: ofParent, scale: ONE })
    const upright = mapValues(values, 3, (at) => transformDirection(turn, vec3At(values, at)))
    return remap({ ...track, values: upright }, transformDirection(turn, from), factor, to)
  }
  return (track) => {
    const [node, rest] = [matches.get(track.node), rests.get(track.node)]
    return node === undefined || !rest ? undefined : { ...track, node, values: valuesOf(track, node, rest) }
  }
}
