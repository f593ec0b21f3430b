/**
 * A scene as one glTF model, so that whatever draws a model draws a scene. Clips stay in their files: a hundred
 * characters with 76 clips each would otherwise be a million channels, of which a game plays a few.
 */

import { remember } from "../../../base/collections.ts"
import type { Outcome } from "../../../base/diagnostic/diagnostic.ts"
import { attempt, refuse } from "../../../base/diagnostic/refusal.ts"
import { normalizeQuat } from "../../../base/math/matrix.ts"
import type { LogicalPath } from "../../../base/path/logical.ts"
import { add, addLight, addNode } from "../../../formats/gltf/builder.ts"
import type { Node } from "../../../formats/gltf/json.ts"
import type { Model } from "../../../formats/gltf/model.ts"
import type { ExpandedNode } from "../expand.ts"
import type { ExtractedScene } from "../extract.ts"
import type { Light, Material, MeshUse, SkinUse } from "../formats.ts"
import { addMaterial, asJson } from "./material.ts"
import { type ImagePlace, Parts } from "./parts.ts"

/** An animation in a file, for one use of a prefab or a model. */
export interface PlacedClip {
  /** Absent for a whole model's, which go by the names that they have there. */
  readonly name?: string
  readonly file: LogicalPath
  /** Absent for all that a whole model plays. */
  readonly index?: number
  /** The composed model's node for one of the file's. Nothing if the prefab has lost it. */
  readonly nodeOf: (node: number) => number | undefined
}

export interface ComposedScene {
  /** Its first nodes are the scene's, at the same indices. Those of whole models follow. */
  readonly model: Model
  /** In place of `model.json.images`. */
  readonly images: readonly ImagePlace[]
  /** For each node that holds a prefab or a model, and for the entry itself at -1. */
  readonly clips: ReadonlyMap<number, readonly PlacedClip[]>
}

/** The GLBs that `composeScene` needs. */
export const modelFilesOf = ({ draws, models, instances }: ExtractedScene): Set<LogicalPath> =>
  new Set([
    ...draws.flatMap(({ mesh, skin }) => (skin ? [mesh.file, skin.file] : [mesh.file])),
    ...models.map(({ model }) => model),
    ...instances.flatMap(({ clips }) => clips.map(({ file }) => file))
  ])

const lightOf = ({ kind, innerConeAngle, outerConeAngle, ...light }: Light): object => ({
  ...light,
  type: kind,
  spot: kind === "spot" ? { innerConeAngle, outerConeAngle } : undefined
})

const held = <A>(list: readonly A[] | undefined, index: number, noun: string, file: LogicalPath): A =>
  list?.[index] ?? refuse("scene.binary", `"${file}" has no ${noun} ${index}.`)

/** A node's `model`, with its own materials, skins and lights. Gives the composed node for each of the file's. */
const addWholeModel = (parts: Parts, file: LogicalPath, parent: number): ((node: number) => number) => {
  const copier = parts.from(file)
  const { nodes = [], scenes = [], scene = 0 } = copier.source.json
  const composed = parts.draft.json.nodes ?? []
  const first = composed.length
  const moved = (node: number): number => first + node
  const skinOf = remember((skin: number) => add(parts.draft, "skins", copier.skin(skin, moved)))
  for (const [index, { children, skin }] of nodes.entries()) {
    const links = { children: children?.map(moved), skin: skin === undefined ? undefined : skinOf(skin) }
    add(parts.draft, "nodes", { ...copier.node(index), ...links })
  }
  const roots = (scenes[scene]?.nodes ?? []).map(moved)
  if (roots.length > 0) composed[parent].children = [...(composed[parent].children ?? []), ...roots]
  return moved
}

/** `models` holds each of `modelFilesOf`. */
export const composeScene = (scene: ExtractedScene, models: ReadonlyMap<LogicalPath, Model>): Outcome<ComposedScene> =>
  attempt(() => {
    const parts = new Parts(models)
    const { draft } = parts
    const nameIn = (file: LogicalPath, node: number): string => parts.model(file).json.nodes?.[node]?.name ?? ""
    const byKey = (file: LogicalPath, instance: number) => (node: number) =>
      scene.instances[instance].keys.get(nameIn(file, node))

    const meshOf = ({ file, index = 0, materials }: MeshUse, skinned: boolean): number => {
      const slots = held(parts.model(file).json.meshes, index, "mesh", file).primitives.map((_, slot) => {
        const path = materials?.[slot]
        return path ? addMaterial(parts, path, scene.materials.get(path) as Material) : undefined
      })
      return parts.from(file).mesh(index, slots, skinned)
    }
    const skinOf = ({ file, index = 0 }: SkinUse, instance: number): number =>
      parts.once(["skin", file, index, instance], () => {
        const nodeOf = byKey(file, instance)
        const { joints } = held(parts.model(file).json.skins, index, "skin", file)
        const lost = joints.find((joint) => nodeOf(joint) === undefined)
        if (lost === undefined) return add(draft, "skins", parts.from(file).skin(index, nodeOf))
        const { path } = scene.instances[instance]
        return refuse("scene.binary", `"${file}" needs the node "${nameIn(file, lost)}", which "${path}" lacks.`)
      })
    const instancingOf = ({ file, instances }: MeshUse): Node["extensions"] => {
      if (instances === undefined) return undefined
      const { attributes } =
        parts.model(file).json.nodes?.[instances]?.extensions?.EXT_mesh_gpu_instancing ??
        refuse("scene.binary", `"${file}" has no node ${instances} with EXT_mesh_gpu_instancing.`)
      return { EXT_mesh_gpu_instancing: { attributes: parts.from(file).attributes(attributes) } }
    }
    const convert = (node: ExpandedNode): Node => {
      const { name, translation, rotation, scale, mesh, skin, light, visible, extras, instance } = node
      return {
        name,
        translation,
        rotation: rotation && normalizeQuat(rotation),
        scale,
        mesh: mesh && meshOf(mesh, skin !== undefined),
        skin: skin && skinOf(skin, instance),
        weights: mesh?.weights,
        extras: asJson(extras),
        extensions: {
          ...(mesh && instancingOf(mesh)),
          ...(light && { KHR_lights_punctual: addLight(draft, lightOf(light)) }),
          ...(visible === false && { KHR_node_visibility: { visible } })
        }
      }
    }

    draft.json.scene = add(draft, "scenes", { nodes: [] })
    for (const node of scene.nodes) addNode(draft, convert(node), node.parent)

    const clips = new Map<number, PlacedClip[]>()
    for (const [instance, { node, clips: uses }] of scene.instances.entries()) {
      const placed = uses.map(({ name, file, index = 0 }) => {
        held(parts.model(file).json.animations, index, "animation", file)
        return { name, file, index, nodeOf: byKey(file, instance) }
      })
      clips.set(node, placed)
    }
    for (const { node, model: file } of scene.models) {
      const nodeOf = addWholeModel(parts, file, node)
      clips.set(node, [...(clips.get(node) ?? []), { file, nodeOf }])
    }
    return { model: draft, images: parts.images, clips }
  })
