/** What a model stands on: lines that give its scale, and its shadow. */
import { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js"
import { BackgroundMaterial } from "@babylonjs/core/Materials/Background/backgroundMaterial.js"
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js"
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js"
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js"
import { CreateLineSystem } from "@babylonjs/core/Meshes/Builders/linesBuilder.js"
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js"
import type { Bounds } from "./bounds.ts"
import type { Studio } from "./studio.ts"

/** Squares from the middle to the rim. */
const REACH = 9

export const createFloor = ({ scene, key }: Studio) => {
  const steps = Array.from({ length: 2 * REACH + 1 }, (_, at) => at - REACH)
  const lines = steps.flatMap((a) => [steps.map((b) => new Vector3(a, 0, b)), steps.map((b) => new Vector3(b, 0, a))])
  const colors = lines.map((line) => line.map((at) => new Color4(1, 1, 1, 0.17 * Math.max(0, 1 - at.length() / REACH))))
  const grid = CreateLineSystem("floor lines", { lines, colors, useVertexAlpha: true }, scene)
  const ground = CreateGround("floor", { width: 2 * REACH, height: 2 * REACH }, scene)
  const material = new BackgroundMaterial("floor", scene)
  Object.assign(material, { shadowOnly: true, primaryColor: Color3.Black(), alpha: 0.4, disableDepthWrite: true })
  Object.assign(ground, { material, receiveShadows: true, parent: grid, alphaIndex: 0 })
  const shadows = new ShadowGenerator(1024, key)
  shadows.usePercentageCloserFiltering = true
  shadows.transparencyShadow = true
  const cast = (meshes: readonly Mesh[]): void => {
    const map = shadows.getShadowMap()
    if (map) map.renderList = [...meshes]
    // A shader that was made while nothing cast a shadow would never draw one.
    material.markAsDirty(BackgroundMaterial.LightDirtyFlag)
    grid.setEnabled(meshes.length > 0)
  }
  cast([])
  return {
    /** Gives the side of a square. */
    lay: ({ min, max }: Bounds, casters: readonly Mesh[]): number => {
      const span = Vector3.Distance(min, max)
      const decade = 10 ** Math.floor(Math.log10(span / 4))
      const side = decade * ([5, 2].find((factor) => factor * decade <= span / 4) ?? 1)
      const snapped = (at: number): number => Math.round(at / side) * side
      grid.scaling.setAll(side)
      grid.position.set(snapped((min.x + max.x) / 2), min.y - span / 1000, snapped((min.z + max.z) / 2))
      Object.assign(key, { shadowFrustumSize: span * 2, shadowMinZ: span / 10, shadowMaxZ: span * 5 })
      cast(casters)
      return side
    },
    remove: () => cast([])
  }
}
