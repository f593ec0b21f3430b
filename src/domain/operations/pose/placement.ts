/** Each copy of each primitive that some nodes show. */

import { remember } from "../../base/collections.ts"
import { refuse } from "../../base/diagnostic/refusal.ts"
import { compose, IDENTITY, type Mat4, mat4At, multiply, NO_ROTATION, quatAt, vec3At } from "../../base/math/matrix.ts"
import { count } from "../../base/text/amounts.ts"
import { accessorAt } from "../../formats/gltf/accessor.ts"
import type { Node, Primitive } from "../../formats/gltf/json.ts"
import type { Pose } from "./pose.ts"
import type { Rig } from "./rig.ts"
import { sizeOf } from "./topology.ts"

export interface Placement {
  readonly node: number
  readonly primitive: Primitive
  /** From the mesh's space to the world. Where there are `joints`, they take its place. */
  readonly matrix: Mat4
  /** Sixteen numbers for each joint of the skin: from the mesh's space to the world. */
  readonly joints?: Float64Array
  readonly weights: readonly number[]
}

const primitivesOf = ({ model }: Rig, { mesh = -1 }: Node): readonly Primitive[] =>
  model.json.meshes?.[mesh]?.primitives ?? []

const instanceAttributes = (node: Node) => node.extensions?.EXT_mesh_gpu_instancing?.attributes ?? {}

/** One for a node without GPU instancing. */
export const instanceCount = ({ model }: Rig, node: Node): number => {
  const [accessor] = Object.values(instanceAttributes(node))
  return accessor === undefined ? 1 : accessorAt(model.json, accessor).count
}

const instanceMatrix = (rig: Rig, node: Node, instance: number): Mat4 => {
  const { TRANSLATION, ROTATION, SCALE } = instanceAttributes(node)
  return compose({
    translation: TRANSLATION === undefined ? [0, 0, 0] : vec3At(rig.floats(TRANSLATION), 3 * instance),
    rotation: ROTATION === undefined ? NO_ROTATION : quatAt(rig.floats(ROTATION), 4 * instance),
    scale: SCALE === undefined ? [1, 1, 1] : vec3At(rig.floats(SCALE), 3 * instance)
  })
}

const jointMatrices = (rig: Rig, pose: Pose, skin: number): Float64Array => {
  const { joints = [], inverseBindMatrices } = rig.model.json.skins?.[skin] ?? {}
  const inverses = inverseBindMatrices === undefined ? undefined : rig.floats(inverseBindMatrices)
  const matrices = new Float64Array(16 * joints.length)
  for (const [index, joint] of joints.entries()) {
    matrices.set(multiply(pose.world[joint], inverses ? mat4At(inverses, 16 * index) : IDENTITY), 16 * index)
  }
  return matrices
}

export function* placementsOf(rig: Rig, pose: Pose, nodes: Iterable<number>): Generator<Placement> {
  const jointsOf = remember((skin: number) => jointMatrices(rig, pose, skin))
  for (const index of nodes) {
    const node = rig.nodes[index]
    const primitives = primitivesOf(rig, node).filter((primitive) => sizeOf(rig.model.json, primitive).elements > 0)
    for (let instance = 0; primitives.length > 0 && instance < instanceCount(rig, node); instance++) {
      const matrix = multiply(pose.world[index], instanceMatrix(rig, node, instance))
      for (const primitive of primitives) {
        const { skin } = node
        const joints = skin === undefined || primitive.attributes.JOINTS_0 === undefined ? undefined : jointsOf(skin)
        yield { node: index, primitive, matrix, joints, weights: pose.weights[index] }
      }
    }
  }
}

/** A placement costs about as much time and memory as this many vertices. */
const LEAST_VERTICES = 32

/** What posing these nodes costs, in vertices. */
export const vertexCost = (rig: Rig, nodes: Iterable<number>): number => {
  const { json } = rig.model
  const costOf = remember((primitives: readonly Primitive[]) =>
    primitives.reduce((sum, primitive) => {
      const { vertices, elements } = sizeOf(json, primitive)
      // Morph targets add time but no memory, and few are in use at once.
      const morphing = 1 + Math.floor((primitive.targets?.length ?? 0) / 64)
      return sum + Math.max(LEAST_VERTICES, vertices * morphing, Math.ceil(elements / 2))
    }, 0)
  )
  let total = 0
  for (const node of nodes) total += instanceCount(rig, rig.nodes[node]) * costOf(primitivesOf(rig, rig.nodes[node]))
  return total
}

/** Inside `attempt`, before any work: nodes and instances let a small file ask for any number of vertices. */
export const limitVertices = (rig: Rig, nodes: Iterable<number>, limit: number, frames = 1): void => {
  if (vertexCost(rig, nodes) * frames <= limit) return
  const amount = count(limit, "vertex", "vertices")
  const counted = frames > 1 ? `copy of its meshes in ${frames} frames` : "copy of its meshes"
  refuse("pose.too-large", `With every ${counted} counted, the model has more than ${amount}.`, {
    hint: frames > 1 ? "Ask for fewer frames." : "Export a part of the scene."
  })
}
