/** From a logical path to what all instances of that scene or prefab share. */

import { remember } from "../../../domain/base/collections.ts"
import type { LogicalPath } from "../../../domain/base/path/logical.ts"
import { composeScene, modelFilesOf, type PlacedClip } from "../../../domain/deliveries/scene/compose/compose.ts"
import type { ImagePlace } from "../../../domain/deliveries/scene/compose/parts.ts"
import { type ExtractedScene, extractScene } from "../../../domain/deliveries/scene/extract.ts"
import { documentKindOf, type Environment, type Prefab } from "../../../domain/deliveries/scene/formats.ts"
import { withOpaqueCopies } from "../../../domain/deliveries/scene/textures.ts"
import { decodeCubemap } from "../../../domain/formats/hdr/cubemap-file.ts"
import { decodeIrradiance } from "../../../domain/formats/hdr/irradiance-file.ts"
import { AssetError } from "../../../ports/asset-error.ts"
import { valueIn } from "../errors.ts"
import { type Clip, readClips } from "../model/clips.ts"
import { contentKey, type ModelImage, type ModelSource } from "../model/read.ts"
import { playedClips, readClipFiles } from "../model/shared-clips.ts"
import { type LoadedModel, loadSource, readModel } from "../model/template.ts"
import { cubemapOf, readSky } from "../pictures/sky.ts"
import type { SceneFiles } from "./files.ts"
import type { EnvironmentSource, SceneEngine, SceneEnvironment } from "./types.ts"

export interface LoadedScene<Host, Node, Mesh, Texture> {
  readonly files: SceneFiles
  readonly document: Prefab
  readonly scene: ExtractedScene
  readonly model: LoadedModel<Node, Mesh>
  readonly environment?: SceneEnvironment<Texture>
  readonly showEnvironment?: (host: Host) => () => void
  /** Of the prefab or the model on a node. Nothing for a node that has neither. */
  clipsOf(node: number): readonly Clip[] | undefined
  /** Of the model on a node, each with its node in the scene. */
  locatorsOf(node: number): readonly { readonly name: string; readonly node: number }[]
  dispose(): void
}

const readGlb = async (extensions: readonly string[], files: SceneFiles, id: LogicalPath): Promise<ModelSource> => {
  const asset = files.entry(id)
  const path = asset.kind === "model" ? asset.model : asset.files[0].path
  return readModel({ extensions }, await files.bytes(id), { name: id, path, readFile: (at) => files.pack.file(at) })
}

const readEnvironment = async (files: SceneFiles, environment: Environment): Promise<EnvironmentSource> => {
  const { cubemap, irradiance, intensity = 1, rotation = 0, background = false } = environment
  const entry = files.entry(cubemap)
  const [bytes, harmonics] = await Promise.all([files.bytes(cubemap), files.bytes(irradiance)])
  const isSky = entry.kind === "file" && entry.format === "sky"
  const faces = isSky ? cubemapOf(await readSky(entry, bytes)) : valueIn(cubemap, decodeCubemap(bytes))
  const diffuse = valueIn(irradiance, decodeIrradiance(harmonics))
  return { cubemap: faces, irradiance: () => diffuse, settings: { intensity, rotation, background } }
}

/** Those of a file, and all that it plays as a whole model. */
const readSceneClips = async (files: SceneFiles, id: LogicalPath, model: ModelSource) => {
  const [asset, own] = [files.entry(id), { json: model.json, clips: readClips(model) }]
  if (asset.kind !== "model") return { own: own.clips, played: own.clips }
  const pack = {
    has: (other: string) => files.has(other),
    get: (other: string) => files.entry(other),
    file: (path: string) => files.pack.file(path)
  }
  // A scene is in metres.
  return { own: own.clips, played: playedClips({ ...asset, unitsPerMeter: 1 }, own, await readClipFiles(pack, asset)) }
}

/** A file's keys are decoded once, and every prefab that plays the clip shares them. */
const clipBinder = async (files: SceneFiles, models: ReadonlyMap<LogicalPath, ModelSource>) => {
  const read = await Promise.all([...models].map(([id, model]) => readSceneClips(files, id, model)))
  const byFile = new Map([...models.keys()].map((id, at) => [id, read[at]]))
  return ({ file, index, name, nodeOf }: PlacedClip): Clip[] => {
    const { own = [], played = [] } = byFile.get(file) ?? {}
    return (index === undefined ? played : [own[index]]).map((clip) => {
      const tracks: Clip["tracks"] = () =>
        clip.tracks().flatMap((track) => {
          const node = nodeOf(track.node)
          return node === undefined ? [] : [{ ...track, node }]
        })
      return { ...clip, name: name ?? clip.name, tracks }
    })
  }
}

export const loadSceneTemplate = async <Host, Node, Mesh, Texture>(
  engine: SceneEngine<Host, Node, Mesh, unknown, Texture>,
  files: SceneFiles,
  path: LogicalPath
): Promise<LoadedScene<Host, Node, Mesh, Texture>> => {
  const kind = documentKindOf(files.entry(path).id)
  if (kind !== "scene" && kind !== "prefab") {
    throw new AssetError("asset.kind", `The asset "${path}" is not a *.scene.yaml or a *.prefab.yaml.`)
  }
  const documents = await files.documents(path, kind)
  const scene = valueIn(path, extractScene(documents, path))
  const [glbs, sky] = await Promise.all([
    Promise.all([...modelFilesOf(scene)].map(async (id) => [id, await readGlb(engine.extensions, files, id)] as const)),
    scene.environment && readEnvironment(files, scene.environment)
  ])
  const models = new Map(glbs)
  const materials = new Map(
    [...scene.materials].map(([id, material]) => [id, withOpaqueCopies(material, (copy) => files.has(copy))])
  )
  const composed = valueIn(path, composeScene({ ...scene, materials }, models))
  // With a key, an image is one GPU texture for all scenes that show it, and outlasts a live reload.
  const readImage = async ({ file, index }: ImagePlace): Promise<ModelImage> => {
    const image =
      index === undefined ? { bytes: await files.bytes(file) } : (models.get(file) as ModelSource).images[index]
    return { sharedKey: contentKey(file, image.bytes), ...image }
  }
  const images = await Promise.all(composed.images.map(readImage))
  const { json, views } = composed.model
  const extensionsUsed = json.extensionsUsed?.filter((name) => engine.extensions.includes(name))

  const bindClips = await clipBinder(files, models)
  const clipsOf = remember((node: number) => composed.clips.get(node)?.flatMap(bindClips))
  const placedLocators = ({ file, index, nodeOf }: PlacedClip) => {
    const [asset, { nodes = [] }] = [files.entry(file), (models.get(file) as ModelSource).json]
    if (index !== undefined || asset.kind !== "model") return []
    return (asset.locators ?? []).flatMap(({ name, node: own }) => {
      const at = nodes.findIndex((one) => one.name === own)
      const node = at < 0 ? undefined : nodeOf(at)
      return node === undefined ? [] : { name, node }
    })
  }
  const locatorsOf = remember((node: number) => composed.clips.get(node)?.flatMap(placedLocators) ?? [])

  const model = await loadSource(engine, { json: { ...json, extensionsUsed }, views, images }, { name: path })
  const lit = await (sky && engine.loadEnvironment(sky))?.catch((cause) => {
    model.dispose()
    throw cause
  })
  return {
    files,
    document: documents.get(path)?.value as Prefab,
    scene,
    model: { ...model, clips: clipsOf(-1) ?? [] },
    environment: sky && lit && { texture: lit.texture, ...sky.settings },
    showEnvironment: lit?.show,
    clipsOf,
    locatorsOf,
    dispose: () => {
      lit?.dispose()
      model.dispose()
    }
  }
}
