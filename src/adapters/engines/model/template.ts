/** From the bytes of a GLB to what all its instances share. No pack is involved. */

import type { ModelLocator } from "../../../domain/deliveries/pack/product.ts"
import type { Gltf } from "../../../domain/formats/gltf/json.ts"
import { type Outline, outlineOf } from "../../../domain/formats/gltf/outline.ts"
import { AssetError } from "../../../ports/asset-error.ts"
import { unreadable } from "../errors.ts"
import type { Graph } from "../graph.ts"
import { type Clip, readClips } from "./clips.ts"
import type { WriterOf } from "./pose.ts"
import { type ModelSource, outsideFiles, parseGlb, readSource } from "./read.ts"

/** One instance's own objects. Arrays go by glTF node index, and have gaps for nodes outside the scene. */
export interface Rig<Node, Mesh> {
  /** Above the scene's roots, with no transform yet. */
  readonly top: Node
  readonly nodes: readonly Node[]
  /** One for each primitive of the node's own mesh. */
  readonly meshes: readonly (readonly Mesh[] | undefined)[]
  /** Every object of the rig, to tell them from what a game has attached. */
  readonly owned: ReadonlySet<Node>
  readonly writerOf: WriterOf
  setVisible(node: number, visible: boolean): void
  dispose(): void
}

/** The engine's loaded model: never drawn, only copied. It owns geometry, materials and textures. */
export interface Original<Node, Mesh> {
  copy(): Rig<Node, Mesh>
  dispose(): void
}

export interface ModelEngine<Node, Mesh> {
  readonly graph: Graph<Node>
  /** The glTF extensions that `load` handles without fetching anything. */
  readonly extensions: readonly string[]
  load(source: ModelSource): Promise<Original<Node, Mesh>>
}

export interface LoadModelOptions {
  /** For the root node and for messages. */
  readonly name?: string
  /** How many of the game's units make a metre. 1 by default. */
  readonly unitsPerMeter?: number
  /** Where the GLB lies among the paths that `readFile` takes. */
  readonly path?: string
  /** Reads a file that the GLB names by a relative URI. */
  readonly readFile?: (path: string) => Promise<Uint8Array>
}

export interface LoadedModel<Node, Mesh> extends Original<Node, Mesh> {
  readonly name: string
  readonly unitsPerMeter: number
  readonly json: Gltf
  readonly outline: Outline
  readonly clips: readonly Clip[]
  readonly locators?: readonly ModelLocator[]
}

const reading = async <A>(name: string, work: () => A | Promise<A>): Promise<A> => {
  try {
    return await work()
  } catch (cause) {
    throw unreadable(`The model "${name}"`, cause)
  }
}

export const readModel = async (
  { extensions }: Pick<ModelEngine<unknown, unknown>, "extensions">,
  bytes: Uint8Array,
  { name = "model", path = "model.glb", readFile }: LoadModelOptions = {}
): Promise<ModelSource> => {
  const file = await reading(name, () => parseGlb(bytes, extensions))
  // Outside `reading`, so that a failed download keeps the pack's own error.
  const files = await Promise.all(
    [...(await reading(name, () => outsideFiles(file, path)))].map(async ([uri, target]) => {
      if (readFile) return [uri, await readFile(target)] as const
      const message = `The model "${name}" needs the file "${target}". Give a readFile option.`
      throw new AssetError("asset.unreadable", message)
    })
  )
  return reading(name, () => readSource(file, new Map(files)))
}

export const loadSource = <Node, Mesh>(
  engine: ModelEngine<Node, Mesh>,
  source: ModelSource,
  { name = "model", unitsPerMeter = 1 }: LoadModelOptions = {},
  clipsOf = (own: Pick<LoadedModel<Node, Mesh>, "json" | "clips">): readonly Clip[] => own.clips
): Promise<LoadedModel<Node, Mesh>> =>
  reading(name, async () => {
    const { json } = source
    const facts = {
      name,
      unitsPerMeter,
      json,
      outline: outlineOf(json),
      clips: clipsOf({ json, clips: readClips(source) })
    }
    return { ...facts, ...(await engine.load(source)) }
  })

export const loadModelWith = async <Node, Mesh>(
  engine: ModelEngine<Node, Mesh>,
  bytes: Uint8Array,
  options?: LoadModelOptions
): Promise<LoadedModel<Node, Mesh>> => loadSource(engine, await readModel(engine, bytes, options), options)
