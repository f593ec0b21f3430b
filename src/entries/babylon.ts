/** `ashfox/babylon`: a pack's models, sprites and sounds in Babylon.js. */
import type { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js"
import type { Texture } from "@babylonjs/core/Materials/Textures/texture.js"
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js"
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js"
import type { Scene } from "@babylonjs/core/scene.js"
import { babylonEngine, type ClockOptions } from "../adapters/engines/babylon/engine.ts"
import { loadTemplate, type BindOptions as NeutralBindOptions } from "../adapters/engines/bind.ts"
import type { LoadModelOptions as NeutralLoadOptions } from "../adapters/engines/model/template.ts"
import type { ModelInstance, ModelTemplate } from "../adapters/engines/model/types.ts"
import type { SpriteInstance } from "../adapters/engines/sprite.ts"
import type { Pack, RegisteredAssets } from "../apps/runtime/types.ts"
import { bindDeclared, type EngineAssets } from "./shared/engine-assets.ts"

export type { PlaySoundOptions, Sound, SoundOptions } from "../adapters/engines/audio/sound.ts"
export type { Voice } from "../adapters/engines/audio/voice.ts"
export type { ClipInfo } from "../adapters/engines/model/clips.ts"
export type { PlayClipOptions } from "../adapters/engines/model/player.ts"
export type { PoseLayer } from "../adapters/engines/model/types.ts"
export type { SpriteOptions } from "../adapters/engines/sprite.ts"
export { AssetError } from "../ports/asset-error.ts"

export type BindOptions = NeutralBindOptions & ClockOptions
export type LoadModelOptions = NeutralLoadOptions & ClockOptions
export type Model<Clip extends string = string> = ModelInstance<TransformNode, Mesh, Clip>
export type Template<Clip extends string = string> = ModelTemplate<TransformNode, Mesh, Clip>
export type Sprite = SpriteInstance<TransformNode, Texture, StandardMaterial>
export type Assets<Declared = RegisteredAssets> = EngineAssets<TransformNode, Mesh, Texture, StandardMaterial, Declared>

/** Instances appear in `scene` and move on as it renders. Disposing the scene disposes them all. */
export const bindPack = <Declared = RegisteredAssets>(
  pack: Pack<Declared>,
  scene: Scene,
  options?: BindOptions
): Assets<Declared> => {
  const assets = bindDeclared(babylonEngine(scene, options), pack, options)
  scene.onDisposeObservable.addOnce(() => assets.dispose())
  return assets
}

/** A GLB from anywhere. */
export const loadModel = (glb: Uint8Array | ArrayBuffer, scene: Scene, options?: LoadModelOptions): Promise<Template> =>
  loadTemplate(babylonEngine(scene, options), glb, options)
