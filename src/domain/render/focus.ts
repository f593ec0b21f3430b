/** Which of a model's placements the camera is framed on. All are drawn. */
import { warning } from "../diagnostic/diagnostic.ts"
import { type Report, refuse } from "../diagnostic/refusal.ts"
import type { Primitive } from "../gltf/json.ts"
import { capitalize, label } from "../gltf/label.ts"
import { sub, type Vec3 } from "../math/matrix.ts"
import { type Bounds, boundsOfPoints } from "../pose/bounds.ts"
import { choose } from "../pose/choose.ts"
import { type Placement, placementsOf } from "../pose/placement.ts"
import { poseAt } from "../pose/pose.ts"
import { type Rig, subtreeOf } from "../pose/rig.ts"
import { poseVertices } from "../pose/vertices.ts"

export type Focus = (placement: Placement) => boolean

/** Inside `attempt`: a node and all below it. */
export const focusOnNode = (rig: Rig, shown: readonly number[], wanted: string | number): Focus => {
  const names = rig.nodes.map(({ name }) => name)
  const root = choose("capture", "node", wanted, names)
  const members = new Set(subtreeOf(rig, [root]))
  const drawn = shown.filter((node) => members.has(node))
  if (placementsOf(rig, poseAt(rig), drawn).next().done) {
    refuse("capture.empty", `${capitalize(label("node", rig.nodes[root], root))} shows no mesh, nor does any below it.`)
  }
  return ({ node }) => members.has(node)
}

/** How many times wider than all that stands on it a ground is before it is left out of the framing. */
const GROUND_RATIO = 8

const sizeOfBox = (bounds: Bounds | undefined): Vec3 => (bounds ? sub(bounds.max, bounds.min) : [0, 0, 0])

/**
 * Everything, except that a level often stands on a plain that runs to the horizon, and would be a speck on it.
 * Such a ground is flat, far wider than the rest, and has under a tenth of the vertices.
 */
export const focusOnModel = (rig: Rig, shown: readonly number[], report: Report): Focus => {
  const pieces = Array.from(placementsOf(rig, poseAt(rig), shown), (placement) => {
    const { positions } = poseVertices(rig, placement)
    const bounds = boundsOfPoints([positions])
    const corners = new Float32Array(bounds ? [...bounds.min, ...bounds.max] : [])
    return { primitive: placement.primitive, vertices: positions.length / 3, size: sizeOfBox(bounds), corners }
  })
  const widthOf = (some: typeof pieces): number =>
    Math.max(...sizeOfBox(boundsOfPoints(some.map(({ corners }) => corners))))
  const verticesOf = (some: typeof pieces): number => some.reduce((sum, { vertices }) => sum + vertices, 0)
  const whole = widthOf(pieces)
  const plains = pieces.filter(({ size: [x, y, z] }) => Math.min(x, z) > whole / 4 && y < Math.min(x, z) / 20)
  const ground = new Set<Primitive>(plains.map(({ primitive }) => primitive))
  const rest = pieces.filter(({ primitive }) => !ground.has(primitive))
  if (!(widthOf(rest) * GROUND_RATIO < whole && verticesOf(rest) > 0.9 * verticesOf(pieces))) return () => true
  report(
    warning(
      "capture.wide-ground",
      "The ground is far wider than what stands on it, so the picture is framed on that.",
      {
        hint: "A zoom below 1 shows more."
      }
    )
  )
  return ({ primitive }) => !ground.has(primitive)
}
