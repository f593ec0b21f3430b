/** A pack's assets as an engine's objects. Ids are plain strings here; the entry points add the pack's own types. */

import type { Asset, ModelAsset, SoundAsset, SpriteAsset } from "../../domain/deliveries/pack/manifest.ts"
import { speakers, unlock } from "./audio/context.ts"
import { createSound, type LoadedSound, loadSound, type SoundFiles, type SoundOptions } from "./audio/sound.ts"
import { type GroupOptions, type GroupSource, trackGroups } from "./groups.ts"
import { filesOf, liveAssets } from "./live-assets.ts"
import { createInstance, createTemplate } from "./model/instance.ts"
import { loadPackModel } from "./model/pack-model.ts"
import { type LoadedModel, type LoadModelOptions, loadModelWith, type ModelEngine } from "./model/template.ts"
import type { ModelInstance, ModelTemplate } from "./model/types.ts"
import { bindPictures } from "./pictures/bind.ts"
import type { PictureEngine } from "./pictures/types.ts"
import { type Shared, share } from "./shared.ts"
import { type SpriteImage, spriteImages } from "./sprite/image.ts"
import { type CreateSpriteView, createSprite, type SpriteOptions } from "./sprite/instance.ts"

export interface Engine<Node, Mesh, Texture, Material> extends ModelEngine<Node, Mesh> {
  readonly createSpriteView: CreateSpriteView<Node, Texture, Material>
}

export interface PackSource extends GroupSource, SoundFiles {
  onChange(listener: (ids: readonly string[]) => void): () => void
}

export interface BindOptions {
  /** Where sounds go. By default the speakers, through an `AudioContext` that all bindings share. */
  readonly destination?: AudioNode
  /** Called once a change of the pack has reached every living instance, with the ids that changed. */
  readonly onReload?: (ids: readonly string[]) => void
  /** For failures that no call can report: a reload, or a stream that breaks off. By default `console.error`. */
  readonly onError?: (error: unknown) => void
}

export const bind = <Node extends object, Mesh extends Node, Texture, Material, Host extends object, Sky>(
  engine: Engine<Node, Mesh, Texture, Material> & PictureEngine<Host, Sky, Texture>,
  pack: PackSource,
  { destination: defaultDestination, onReload, onError = console.error }: BindOptions = {}
) => {
  const groups = trackGroups(pack, onError)
  const models = liveAssets<"model", LoadedModel<Node, Mesh>>(pack, "model", onError, groups.keep)
  const sprites = liveAssets<"sprite", SpriteImage>(pack, "sprite", onError, groups.keep)
  const sounds = liveAssets<"sound", LoadedSound>(pack, "sound", onError, groups.keep)
  const pictures = bindPictures(engine, pack, onError, groups.keep)
  const kinds = [models, sprites, sounds, ...pictures.kinds]
  const instances = new Set<{ update(seconds: number): void }>()
  const loadSpriteImage = spriteImages((path) => pack.file(path))

  const instantiate = (shared: Shared<LoadedModel<Node, Mesh>>): ModelInstance<Node, Mesh> => {
    const instance = createInstance(engine.graph, shared, (): void => void instances.delete(instance))
    instances.add(instance)
    return instance
  }
  const loadModel = (asset: ModelAsset) => loadPackModel(engine, pack, asset)
  const loadSprite = (asset: SpriteAsset) => loadSpriteImage(asset, JSON.stringify([asset.image, filesOf(pack, asset)]))

  const takeSound = <Handle>(
    id: string,
    { stream, destination = defaultDestination ?? speakers() }: SoundOptions,
    use: (shared: Shared<LoadedSound>, destination: AudioNode) => Handle
  ) => {
    unlock(destination.context)
    const load = (asset: SoundAsset) => loadSound(asset, pack, destination.context, stream)
    return sounds.take(id, String(stream), load, (shared) => use(shared, destination))
  }
  const loadForGroup = (asset: Asset): Promise<void> | undefined => {
    // The group has its own hold by then. Where it was given up meanwhile, this frees what was loaded.
    const letGo = (shared: Shared<unknown>): void => shared.hold()()
    if (asset.kind === "model") return models.take(asset.id, "", loadModel, letGo)
    if (asset.kind === "sprite") return sprites.take(asset.id, "", loadSprite, letGo)
    if (asset.kind === "file" && asset.format === "sky") return pictures.takeSky(asset.id, letGo)
    // A worker has no Web Audio.
    if (asset.kind === "sound" && !asset.stream && globalThis.AudioContext) return takeSound(asset.id, {}, letGo)
    return undefined
  }

  // One reload at a time, so that a slow download cannot put an older version over a newer one.
  let reloading = Promise.resolve()
  const unsubscribe = pack.onChange((ids) => {
    reloading = reloading
      .then(() => Promise.all(kinds.map((kind) => kind.reload())))
      .then(() => onReload?.(ids))
      .catch(onError)
  })

  return {
    model: (id: string) => models.take(id, "", loadModel, instantiate),
    template: (id: string) => models.take(id, "", loadModel, (shared) => createTemplate(shared, instantiate)),
    sprite: (id: string, options?: SpriteOptions) =>
      sprites.take(id, "", loadSprite, (shared) => {
        const leave = (): void => void instances.delete(sprite)
        const sprite = createSprite(engine.graph, engine.createSpriteView, shared, options, leave)
        instances.add(sprite)
        return sprite
      }),
    sound: async (id: string, options: SoundOptions = {}) =>
      takeSound(id, options, (shared, destination) => createSound(shared, destination, onError)),
    environment: pictures.environment,
    texture: pictures.texture,
    group: (name: string, options?: GroupOptions) => groups.load(name, loadForGroup, options),
    update: (seconds: number) => {
      for (const instance of instances) instance.update(seconds)
    },
    dispose: () => {
      unsubscribe()
      groups.dispose()
      for (const kind of kinds) kind.dispose()
    }
  }
}

/** A template that belongs to no pack. */
export const loadTemplate = async <Node extends object, Mesh extends Node>(
  engine: ModelEngine<Node, Mesh>,
  bytes: Uint8Array | ArrayBuffer,
  options?: LoadModelOptions
): Promise<ModelTemplate<Node, Mesh>> => {
  // A copy, since clips are read from it later and the caller may reuse its buffer.
  const copy = new Uint8Array(bytes instanceof ArrayBuffer ? bytes.slice(0) : bytes)
  const model = await loadModelWith(engine, copy, options)
  return createTemplate(share(model), (shared) => createInstance(engine.graph, shared))
}
