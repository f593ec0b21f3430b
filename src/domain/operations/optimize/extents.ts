/** The sizes that error bounds are measured against. */

import { remember } from "../../base/collections.ts"
import { boundsAround } from "../../base/math/bounds.ts"
import { IDENTITY, type Mat4, magnitude, sub, transformPoint, type Vec3, vec3At, ZERO } from "../../base/math/matrix.ts"
import { accessorAt, boundsOf } from "../../formats/gltf/accessor.ts"
import type { Gltf, Mesh, Primitive } from "../../formats/gltf/json.ts"
import type { Rig } from "../pose/rig.ts"
import { gather } from "./column.ts"
import type { Rewrite } from "./rewrite.ts"

const sidesOf = (points: readonly Vec3[]): Vec3 => {
  const { min, max } = boundsAround(points.length > 0 ? points : [ZERO])
  return sub(max, min)
}

/** Two opposite corners of each primitive's box. */
const cornersOf = (json: Gltf, { primitives }: Mesh): Vec3[] =>
  primitives.flatMap(({ attributes: { POSITION } }) => {
    const { min, max } = POSITION === undefined ? { min: undefined, max: undefined } : accessorAt(json, POSITION)
    return min && max ? [vec3At(min), vec3At(max)] : []
  })

/** As `cornersOf`, but of the vertices in use: meshes may share one large accessor and each draw a little of it. */
const drawnCornersIn = ({ source, components, spend }: Rewrite): ((primitive: Primitive) => Vec3[]) => {
  const { json } = source.model
  const once = remember((positions: number) =>
    remember((indices: number) => {
      spend(accessorAt(json, indices).count)
      const { min, max } = boundsOf(gather(source.floats(positions), 3, components(indices)), "VEC3")
      return [vec3At(min), vec3At(max)]
    })
  )
  return ({ attributes, indices }) =>
    attributes.POSITION === undefined || indices === undefined
      ? cornersOf(json, { primitives: [{ attributes }] })
      : once(attributes.POSITION)(indices)
}

const axisScales = (matrix: Mat4): Vec3 => vec3At([0, 4, 8].map((at) => magnitude(vec3At(matrix, at))))

/**
 * For each mesh, the longest side of its box. Where a node stretches a short side, and with it any error, the extent is
 * less by as much, so that a bound that follows from it holds in the world too.
 */
export const meshExtents = (rewrite: Rewrite, world: readonly Mat4[]): number[] => {
  const { model, nodes } = rewrite.source
  const drawnCorners = drawnCornersIn(rewrite)
  const sides = (model.json.meshes ?? []).map(({ primitives }) => sidesOf(primitives.flatMap(drawnCorners)))
  const extents = sides.map((each) => Math.max(...each))
  for (const [index, { mesh }] of nodes.entries()) {
    if (mesh === undefined) continue
    const scales = axisScales(world[index])
    const shown = Math.max(...sides[mesh].map((side, axis) => side * scales[axis])) / Math.max(...scales)
    if (shown > 0) extents[mesh] = Math.min(extents[mesh], shown)
  }
  return extents
}

/** The longest side of a box around the nodes and the corners of their meshes, at rest. */
export const modelExtent = ({ model: { json }, nodes }: Rig, world: readonly Mat4[]): number => {
  const corners = (json.meshes ?? []).map((mesh) => cornersOf(json, mesh).slice(0, 2))
  const points = nodes.flatMap(({ mesh, skin }, index) => [
    vec3At(world[index], 12),
    ...(corners[mesh ?? -1] ?? []).map((corner) => transformPoint(skin === undefined ? world[index] : IDENTITY, corner))
  ])
  return Math.max(...sidesOf(points))
}

const hasJoints = ({ primitives }: Mesh): boolean => primitives.some(({ attributes }) => "JOINTS_0" in attributes)

/**
 * For each mesh, its longest side in the world, on the node that shows it largest. Skinned meshes count as 0.
 * A scene keeps nodes and skins apart from a mesh, so there its own space counts too, and joints mark it as skinned.
 */
export const sceneryExtents = ({ source, takenApart }: Rewrite, world: readonly Mat4[]): number[] => {
  const { json } = source.model
  const { meshes = [] } = json
  const sides = meshes.map((mesh) => sidesOf(cornersOf(json, mesh)))
  const extents = sides.map((each, mesh) => (takenApart && !hasJoints(meshes[mesh]) ? Math.max(...each) : 0))
  for (const [index, { mesh, skin }] of source.nodes.entries()) {
    if (mesh === undefined || skin !== undefined || (takenApart && hasJoints(meshes[mesh]))) continue
    extents[mesh] = Math.max(extents[mesh], ...axisScales(world[index]).map((scale, axis) => scale * sides[mesh][axis]))
  }
  return extents
}
