/** `ashfox/three`: a pack's models, sprites and sounds in three.js. */
import type { Mesh, MeshBasicMaterial, Object3D, SpriteMaterial, Texture } from "three"
import { type BindOptions, loadTemplate } from "../adapters/engines/bind.ts"
import type { LoadModelOptions } from "../adapters/engines/model/template.ts"
import type { ModelInstance, ModelTemplate } from "../adapters/engines/model/types.ts"
import type { SpriteInstance } from "../adapters/engines/sprite.ts"
import { threeEngine } from "../adapters/engines/three/engine.ts"
import type { Pack, RegisteredAssets } from "../apps/runtime/types.ts"
import { bindDeclared, type EngineAssets } from "./shared/engine-assets.ts"

export type { PlaySoundOptions, Sound, SoundOptions } from "../adapters/engines/audio/sound.ts"
export type { Voice } from "../adapters/engines/audio/voice.ts"
export type { ClipInfo } from "../adapters/engines/model/clips.ts"
export type { PlayClipOptions } from "../adapters/engines/model/player.ts"
export type { PoseLayer } from "../adapters/engines/model/types.ts"
export type { SpriteOptions } from "../adapters/engines/sprite.ts"
export { AssetError } from "../ports/asset-error.ts"
export type { BindOptions, LoadModelOptions }

type Material = SpriteMaterial | MeshBasicMaterial

export type Model<Clip extends string = string> = ModelInstance<Object3D, Mesh, Clip>
export type Template<Clip extends string = string> = ModelTemplate<Object3D, Mesh, Clip>
export type Sprite = SpriteInstance<Object3D, Texture, Material>
export type Assets<Declared = RegisteredAssets> = EngineAssets<Object3D, Mesh, Texture, Material, Declared>

/** Add each `root` to your scene, and call `update` in every frame. */
export const bindPack = <Declared = RegisteredAssets>(pack: Pack<Declared>, options?: BindOptions): Assets<Declared> =>
  bindDeclared(threeEngine, pack, options)

/** A GLB from anywhere. Call each instance's `update` in every frame. */
export const loadModel = (glb: Uint8Array | ArrayBuffer, options?: LoadModelOptions): Promise<Template> =>
  loadTemplate(threeEngine, glb, options)
