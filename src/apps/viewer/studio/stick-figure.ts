import { Color3 } from "@babylonjs/core/Maths/math.color.js"
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js"
import { CreateLines } from "@babylonjs/core/Meshes/Builders/linesBuilder.js"
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js"
import type { Model } from "../../../entries/babylon.ts"
import type { Exhibit } from "../collection.ts"
import { modelExhibit } from "./model-exhibit.ts"

/** Clips that no body plays: a line from each node to its parent. The exhibit frees the model. */
export const stickFigure = (model: Model, clip: string | undefined): Exhibit => {
  const joints = new Set(model.nodeNames.flatMap((name) => model.nodes(name)))
  const parents: ReadonlySet<unknown> = joints
  const meshes = [...joints].flatMap((joint): Mesh[] => {
    if (!parents.has(joint.parent)) return []
    const line = CreateLines("bone", { points: [Vector3.Zero(), joint.position.clone()] }, joint.getScene())
    return [Object.assign(line, { parent: joint.parent, color: new Color3(1, 0.57, 0.32) })]
  })
  const dispose = (): void => {
    for (const mesh of meshes) mesh.dispose()
    model.dispose()
  }
  return modelExhibit(model, { clip, meshes, dispose })
}
