/** A model at one moment, as the rasterizer takes it. */
import { refuse } from "../../base/diagnostic/refusal.ts"
import type { Bounds } from "../../base/math/bounds.ts"
import { determinant } from "../../base/math/matrix.ts"
import { accessorAt, COMPONENTS } from "../../formats/gltf/accessor.ts"
import type { Primitive } from "../../formats/gltf/json.ts"
import { type Placement, placementsOf } from "../pose/placement.ts"
import type { Pose } from "../pose/pose.ts"
import type { Rig } from "../pose/rig.ts"
import type { Topology } from "../pose/topology.ts"
import { boundsOfPoints, type PosedVertices, poseVertices } from "../pose/vertices.ts"
import type { Focus } from "./focus.ts"
import type { Points } from "./framing.ts"
import type { Finish } from "./material.ts"

/** By accessor element, so reach it through the topology's `vertices`. */
export interface Attribute {
  readonly values: Float32Array
  readonly size: number
}

export interface Part extends Topology, PosedVertices {
  readonly finish: Finish
  /** Whether its transform turns clockwise faces outwards. */
  readonly mirrored: boolean
  /** Whether the camera is framed on it. */
  readonly focused: boolean
  readonly attribute: (semantic: string) => Attribute | undefined
}

export interface Scene {
  readonly parts: readonly Part[]
  readonly bounds: Bounds
  readonly focusedPoints: Points
}

/** What stays the same from frame to frame. */
export interface Subject {
  readonly rig: Rig
  readonly nodes: readonly number[]
  readonly focus: Focus
  readonly finishOf: (primitive: Primitive) => Finish
}

export const attributeOf = (rig: Rig, { attributes }: Primitive, semantic: string): Attribute | undefined => {
  const accessor: number | undefined = attributes[semantic]
  if (accessor === undefined) return undefined
  return { values: rig.floats(accessor), size: COMPONENTS[accessorAt(rig.model.json, accessor).type] }
}

const partOf = ({ rig, focus, finishOf }: Subject, placement: Placement): Part => {
  const { primitive, matrix } = placement
  const finish = finishOf(primitive)
  const { corners, vertices, indices } = rig.topology(primitive)
  const directions = finish.maps.normal ? (["NORMAL", "TANGENT"] as const) : (["NORMAL"] as const)
  const { positions, normals, tangents } = poseVertices(rig, placement, directions)
  const [mirrored, focused] = [determinant(matrix) < 0, focus(placement)]
  const attribute = (semantic: string) => attributeOf(rig, primitive, semantic)
  return { corners, vertices, indices, positions, normals, tangents, finish, mirrored, focused, attribute }
}

/** Inside `attempt`. */
export const sceneOf = (subject: Subject, pose: Pose): Scene => {
  const parts = Array.from(placementsOf(subject.rig, pose, subject.nodes), (placement) => partOf(subject, placement))
  const bounds =
    boundsOfPoints(parts.map(({ positions }) => positions)) ??
    refuse("capture.empty", "The model has nothing to draw: its scene shows no mesh.", {
      hint: "Run `ashfox inspect` on it to see what it holds."
    })
  if (![...bounds.min, ...bounds.max].every(Number.isFinite)) {
    refuse("capture.out-of-range", "The model's transforms put a vertex further away than a 32-bit float can say.", {
      hint: "Look for a huge scale on a node or in the clip."
    })
  }
  return { parts, bounds, focusedPoints: () => parts.flatMap(({ focused, positions }) => (focused ? [positions] : [])) }
}
