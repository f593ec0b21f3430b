/** Numbers about a model's shape, rounded for reading. */

import type { Bounds } from "../../base/math/bounds.ts"
import { add, decompose, scale, sub, type Trs } from "../../base/math/matrix.ts"
import { accessorAt } from "../../formats/gltf/accessor.ts"
import type { Gltf, Primitive } from "../../formats/gltf/json.ts"
import { limitVertices } from "../pose/placement.ts"
import type { Pose } from "../pose/pose.ts"
import { type Rig, subtreeOf } from "../pose/rig.ts"
import { sizeOf } from "../pose/topology.ts"
import { posedBounds } from "../pose/vertices.ts"

/** Measuring holds one primitive at a time, so this bounds time and not memory. */
const MAX_MEASURED_VERTICES = 100_000_000

/** To the seven digits that a 32-bit float holds, and without the dust that rotations leave in place of zero. */
export const tidy = (value: number): number => Number(Number(value.toFixed(6)).toPrecision(7)) + 0

type Numbers<Key extends string> = Readonly<Record<Key, readonly number[]>>
export type Box = Numbers<"min" | "max" | "size" | "center">
type Transform = Numbers<keyof Trs>

const boxOf = ({ min, max }: Bounds): Box => ({
  min: min.map(tidy),
  max: max.map(tidy),
  size: sub(max, min).map(tidy),
  center: scale(add(min, max), 0.5).map(tidy)
})

/** Inside `attempt`. In world space; `null` where the nodes draw nothing. */
export const measure = (rig: Rig, pose: Pose, nodes: readonly number[]): Box | null => {
  limitVertices(rig, nodes, MAX_MEASURED_VERTICES)
  const bounds = posedBounds(rig, pose, nodes)
  return bounds ? boxOf(bounds) : null
}

const transformOf = (trs: Trs): Transform => ({
  translation: trs.translation.map(tidy),
  rotation: trs.rotation.map(tidy),
  scale: trs.scale.map(tidy)
})

export interface NodeMeasures {
  readonly local: Transform
  readonly world: Transform & Numbers<"matrix">
  /** Of the node's own mesh. */
  readonly bounds: Box | null
  /** Of its mesh and all below it. */
  readonly subtreeBounds: Box | null
}

export const measureNode = (rig: Rig, pose: Pose, node: number): NodeMeasures => ({
  local: transformOf(pose.local[node]),
  world: { ...transformOf(decompose(pose.world[node])), matrix: pose.world[node].map(tidy) },
  bounds: measure(rig, pose, [node]),
  subtreeBounds: measure(rig, pose, subtreeOf(rig, [node]))
})

export interface Amounts {
  readonly vertices: number
  readonly triangles: number
  readonly lines: number
  readonly points: number
}

export const amountsOf = (json: Gltf, primitives: readonly Primitive[]): Amounts => {
  const elements = [0, 0, 0]
  const positions = new Set<number>()
  for (const primitive of primitives) {
    const size = sizeOf(json, primitive)
    elements[size.corners - 1] += size.elements
    if (size.vertices > 0) positions.add(primitive.attributes.POSITION)
  }
  const vertices = [...positions].reduce((sum, accessor) => sum + accessorAt(json, accessor).count, 0)
  return { vertices, triangles: elements[2], lines: elements[1], points: elements[0] }
}
