/** What meshes draw, counted as `inspect` counts it. From the engine's meshes, since a scene or an assembly is no one file. */
import { Material } from "@babylonjs/core/Materials/material.js"
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js"
import { Mode } from "../../../domain/formats/gltf/json.ts"
import { elementsOf } from "../../../domain/operations/pose/topology.ts"
import type { Fact } from "../collection.ts"

/** Babylon keeps a primitive's mode in its material. */
const MODES = new Map<number | undefined, number>([
  [Material.PointListDrawMode, Mode.points],
  [Material.LineListDrawMode, Mode.lines],
  [Material.LineLoopDrawMode, Mode.lineLoop],
  [Material.LineStripDrawMode, Mode.lineStrip],
  [Material.TriangleStripDrawMode, Mode.strip],
  [Material.TriangleFanDrawMode, Mode.fan]
])

/** What Babylon's loader gives a primitive that has no material. */
const STAND_IN = "__GLTFLoader._default"

/** Babylon makes a material again for each mode that it is drawn in. */
const materialCount = (meshes: readonly Mesh[]): number => {
  const modes = new Map<string, number>()
  return [...new Set(meshes.flatMap(({ material }) => material ?? []))].filter(({ name, fillMode }) => {
    if (!modes.has(name)) modes.set(name, fillMode)
    return name !== STAND_IN && modes.get(name) === fillMode
  }).length
}

export const figuresOf = (meshes: readonly Mesh[]): Fact[] => {
  const amounts = [0, 0, 0]
  for (const mesh of meshes.filter((one) => one.isEnabled())) {
    const mode = MODES.get(mesh.material?.fillMode) ?? Mode.triangles
    const { corners, elements } = elementsOf(mode, mesh.getTotalIndices() || mesh.getTotalVertices())
    amounts[corners - 1] += elements * (mesh.hasThinInstances ? mesh.thinInstanceCount : 1)
  }
  const [points, lines, triangles] = amounts
  const figures = { Triangles: triangles, ...(lines > 0 && { Lines: lines }), ...(points > 0 && { Points: points }) }
  return Object.entries({ ...figures, Materials: materialCount(meshes) }).map(([name, amount]) => [
    name,
    amount.toLocaleString("en")
  ])
}
