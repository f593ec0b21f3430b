/** A placement's vertices in world space (morphed, then skinned or moved with their node), and their bounds. */

import type { Bounds } from "../../base/math/bounds.ts"
import { vec3At } from "../../base/math/matrix.ts"
import { accessorAt, COMPONENTS } from "../../formats/gltf/accessor.ts"
import { type Placement, placementsOf } from "./placement.ts"
import type { Pose } from "./pose.ts"
import type { Rig } from "./rig.ts"

/** Three numbers for each of the topology's `vertices`, in that order. Directions are of unit length or zero. */
export interface PosedVertices {
  readonly positions: Float32Array
  readonly normals?: Float32Array
  readonly tangents?: Float32Array
}

const addScaled = (rig: Rig, sum: Float32Array, vertices: Uint32Array, accessor: number, weight: number): void => {
  const values = rig.floats(accessor)
  const size = COMPONENTS[accessorAt(rig.model.json, accessor).type]
  for (let vertex = 0, to = 0; vertex < vertices.length; vertex++) {
    const from = vertices[vertex] * size
    sum[to++] += values[from] * weight
    sum[to++] += values[from + 1] * weight
    sum[to++] += values[from + 2] * weight
  }
}

const morph = (rig: Rig, { primitive, weights }: Placement, semantic: string): Float32Array => {
  const { vertices } = rig.topology(primitive)
  const sum = new Float32Array(3 * vertices.length)
  addScaled(rig, sum, vertices, primitive.attributes[semantic], 1)
  for (const [index, target] of primitive.targets?.entries() ?? []) {
    if (weights[index] && target[semantic] !== undefined)
      addScaled(rig, sum, vertices, target[semantic], weights[index])
  }
  return sum
}

/** Gives a function that writes a vertex's blend of joint matrices into `matrix`. */
const skinner = (rig: Rig, { primitive }: Placement, joints: Float64Array, matrix: Float64Array) => {
  const { attributes } = primitive
  const sets: { indices: Float32Array; weights: Float32Array }[] = []
  for (let set = 0; `JOINTS_${set}` in attributes && `WEIGHTS_${set}` in attributes; set++) {
    sets.push({ indices: rig.floats(attributes[`JOINTS_${set}`]), weights: rig.floats(attributes[`WEIGHTS_${set}`]) })
  }
  return (vertex: number): void => {
    matrix.fill(0)
    for (const { indices, weights } of sets) {
      for (let at = 4 * vertex; at < 4 * vertex + 4; at++) {
        if (weights[at] === 0) continue
        for (let cell = 0; cell < 15; cell++) matrix[cell] += weights[at] * joints[16 * indices[at] + cell]
      }
    }
  }
}

const transform = (m: Float64Array, values: Float32Array, at: number, w: number): void => {
  const x = values[at]
  const y = values[at + 1]
  const z = values[at + 2]
  values[at] = m[0] * x + m[4] * y + m[8] * z + m[12] * w
  values[at + 1] = m[1] * x + m[5] * y + m[9] * z + m[13] * w
  values[at + 2] = m[2] * x + m[6] * y + m[10] * z + m[14] * w
}

const turn = (m: Float64Array, values: Float32Array, at: number): void => {
  transform(m, values, at, 0)
  const length = Math.sqrt(values[at] * values[at] + values[at + 1] * values[at + 1] + values[at + 2] * values[at + 2])
  for (let axis = 0; axis < 3 && length > 0; axis++) values[at + axis] /= length
}

/** The inverse transpose but for a positive factor. Made of cofactors, it exists for a flattened mesh too. */
const writeNormalMatrix = (m: Float64Array, out: Float64Array): void => {
  for (let column = 0; column < 3; column++) {
    const a = 4 * ((column + 1) % 3)
    const b = 4 * ((column + 2) % 3)
    out[4 * column] = m[a + 1] * m[b + 2] - m[a + 2] * m[b + 1]
    out[4 * column + 1] = m[a + 2] * m[b] - m[a] * m[b + 2]
    out[4 * column + 2] = m[a] * m[b + 1] - m[a + 1] * m[b]
  }
  if (m[0] * out[0] + m[1] * out[1] + m[2] * out[2] < 0) for (let cell = 0; cell < 11; cell++) out[cell] = -out[cell]
}

type Direction = "NORMAL" | "TANGENT"

/** `directions` names the attributes to pose besides the positions, where the primitive has them. */
export const poseVertices = (rig: Rig, placement: Placement, directions: readonly Direction[] = []): PosedVertices => {
  const { primitive, joints } = placement
  const { vertices } = rig.topology(primitive)
  const wanted = (semantic: Direction): Float32Array | undefined =>
    directions.includes(semantic) && semantic in primitive.attributes ? morph(rig, placement, semantic) : undefined
  const [positions, normals, tangents] = [morph(rig, placement, "POSITION"), wanted("NORMAL"), wanted("TANGENT")]
  const matrix = new Float64Array(placement.matrix)
  const normalMatrix = new Float64Array(16)
  const skin = joints && skinner(rig, placement, joints, matrix)
  for (let vertex = 0; vertex < vertices.length; vertex++) {
    skin?.(vertices[vertex])
    transform(matrix, positions, 3 * vertex, 1)
    if (tangents) turn(matrix, tangents, 3 * vertex)
    if (!normals) continue
    if (skin || vertex === 0) writeNormalMatrix(matrix, normalMatrix)
    turn(normalMatrix, normals, 3 * vertex)
  }
  return { positions, normals, tangents }
}

export const longestSide = ({ min, max }: Bounds): number => Math.max(...max.map((most, axis) => most - min[axis]))

/** Of lists of x, y, z; nothing where there is no point. */
export const boundsOfPoints = (lists: Iterable<Float32Array>): Bounds | undefined => {
  const min = new Float64Array(3).fill(Infinity)
  const max = new Float64Array(3).fill(-Infinity)
  let empty = true
  for (const points of lists) {
    empty &&= points.length === 0
    for (let axis = 0; axis < 3; axis++) {
      for (let at = axis; at < points.length; at += 3) {
        min[axis] = Math.min(min[axis], points[at])
        max[axis] = Math.max(max[axis], points[at])
      }
    }
  }
  return empty ? undefined : { min: vec3At(min), max: vec3At(max) }
}

/** One placement at a time, so that memory follows the largest. */
function* posedPositions(rig: Rig, pose: Pose, nodes: Iterable<number>): Generator<Float32Array> {
  for (const placement of placementsOf(rig, pose, nodes)) yield poseVertices(rig, placement).positions
}

/** The tightest box along the world's axes around the vertices that `nodes` draw. */
export const posedBounds = (rig: Rig, pose: Pose, nodes: Iterable<number>): Bounds | undefined =>
  boundsOfPoints(posedPositions(rig, pose, nodes))
