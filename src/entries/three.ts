/** `ashfox/three`: a pack's models, sprites and sounds, and a library's items, in three.js. */
import type {
  AnimationAction,
  CubeTexture,
  Mesh,
  MeshBasicMaterial,
  Object3D,
  Scene,
  SpriteMaterial,
  Texture
} from "three"
import { type BindOptions, loadTemplate } from "../adapters/engines/bind.ts"
import type * as Items from "../adapters/engines/library/types.ts"
import type { LoadModelOptions } from "../adapters/engines/model/template.ts"
import type { ModelCopies, ModelInstance, ModelTemplate } from "../adapters/engines/model/types.ts"
import type * as Pictures from "../adapters/engines/pictures/types.ts"
import type { SceneInstance } from "../adapters/engines/scene/types.ts"
import type { SpriteInstance } from "../adapters/engines/sprite/instance.ts"
import { threeEngine } from "../adapters/engines/three/engine.ts"
import { threeLibraryEngine } from "../adapters/engines/three/library/engine.ts"
import type { LibraryMaterial } from "../adapters/engines/three/library/material.ts"
import { threePictures } from "../adapters/engines/three/pictures.ts"
import { type Camera, threeSceneEngine } from "../adapters/engines/three/scene/engine.ts"
import type { LibraryOptions as NeutralLibraryOptions } from "../apps/runtime/library/types.ts"
import type { Pack, RegisteredAssets } from "../apps/runtime/types.ts"
import { bindDeclared, type EngineAssets } from "./shared/engine-assets.ts"
import { EngineLibraryOn } from "./shared/engine-library.ts"
import type { EngineLibrary, InScene } from "./shared/engine-library-types.ts"
import { loadSceneWith, type LoadSceneOptions as NeutralSceneOptions } from "./shared/engine-scenes.ts"

export * from "./shared/engine-exports.ts"

type Material = SpriteMaterial | MeshBasicMaterial

/** One instance of a model, from `assets.model` or a template's `instantiate`. */
export type Model<
  Clip extends string = string,
  Cue extends string = string,
  Locator extends string = string
> = ModelInstance<Object3D, Mesh, Clip, Cue, Locator>
/**
 * Keeps a model loaded, and makes instances and copies of it without waiting. From `assets.template` or `loadModel`.
 */
export type Template<
  Clip extends string = string,
  Cue extends string = string,
  Locator extends string = string
> = ModelTemplate<Object3D, Mesh, Clip, Cue, Locator>
/** Copies of a model at rest that are drawn together, from a template's `copies`. */
export type Copies = ModelCopies<Object3D, Mesh>
/** One sprite or sheet, from `assets.sprite`. */
export type Sprite = SpriteInstance<Object3D, Texture, Material>
/** A sky that lights a scene, from `assets.environment`. */
export type Environment = Pictures.Environment<Texture>
/** What `bindPack` gives. */
export type Assets<Declared = RegisteredAssets> = EngineAssets<
  Object3D,
  Mesh,
  Texture,
  Material,
  Declared,
  Scene,
  Texture
>

/**
 * Turns a pack's ids into three.js models, sprites, sounds and skies. Add each `root` to your scene, and call `update`
 * in every frame. When the pack changes, living instances take the new version.
 *
 * @example
 * ```ts
 * import { openPack } from "ashfox/runtime"
 * import { bindPack } from "ashfox/three"
 * import { Scene } from "three"
 *
 * const scene = new Scene()
 * const assets = bindPack(await openPack("/game-assets"))
 * const hero = await assets.model("hero.glb")
 * scene.add(hero.root)
 * hero.play("Walk")
 *
 * assets.update(0.25) // In every frame, with the seconds since the last.
 * console.log(hero.time) // => 0.25
 * ```
 */
export const bindPack = <Declared = RegisteredAssets>(pack: Pack<Declared>, options?: BindOptions): Assets<Declared> =>
  bindDeclared({ ...threeEngine, ...threePictures }, pack, options)

/**
 * Loads a GLB that is in no pack, as a template to make instances of. Add each instance's `root` to your scene, and
 * call its `update` in every frame.
 *
 * @example
 * ```ts
 * import { loadModel } from "ashfox/three"
 *
 * const response = await fetch("/hero.glb")
 * const template = await loadModel(await response.arrayBuffer())
 * const hero = template.instantiate()
 * console.log(hero.clips.map(({ name }) => name)) // => ["Idle", "Walk"]
 * ```
 */
export const loadModel = (glb: Uint8Array | ArrayBuffer, options?: LoadModelOptions): Promise<Template> =>
  loadTemplate(threeEngine, glb, options)

type LoadSceneOptions = NeutralSceneOptions<Scene>
/** What `loadScene` gives: a model, with the scene's cameras, prefabs, profile and environment. */
export type LoadedScene = SceneInstance<Object3D, Mesh, Camera, CubeTexture>

/**
 * Makes a new instance of a scene or a prefab, by its logical path. By default it reads the `assets.json` beside the
 * page, which `ashfox bundle` writes and `ashfox dev` serves. Call the result's `update` in every frame.
 *
 * @example
 * ```ts
 * import { loadScene } from "ashfox/three"
 * import { Scene } from "three"
 *
 * const scene = new Scene()
 * const yard = await loadScene("@assets/yard.scene.yaml", { scene })
 * yard.instance("Guard").play("Walk")
 *
 * yard.update(0.25) // In every frame, with the seconds since the last.
 * console.log(yard.instance("Guard").time) // => 0.25
 * ```
 */
export const loadScene = async (path: string, options: LoadSceneOptions = {}): Promise<LoadedScene> => {
  const loaded = await loadSceneWith(threeSceneEngine(), threeEngine, path, options)
  options.scene?.add(loaded.root)
  return loaded
}

type LibraryOptions = NeutralLibraryOptions & InScene<Object3D>
/** A library's character, from `library.character`. It has a `root` at once, and a `model` once it is `ready`. */
export type Character = Items.Character<Object3D, Mesh>

export type AssetLibrary = EngineLibrary<Object3D, Object3D, Mesh, Texture, LibraryMaterial, AnimationAction>

const ThreeLibrary = EngineLibraryOn<Object3D, Object3D, Mesh, Texture, LibraryMaterial, AnimationAction>

/**
 * Shows an asset library's materials, characters and props in three.js, and has every call of the class in
 * `ashfox/runtime`. Characters and props are added to `scene`, if there is one. Call `update` in every frame.
 *
 * @example
 * ```ts
 * import { AssetLibrary } from "ashfox/three"
 * import { BoxGeometry, Mesh, Scene } from "three"
 *
 * const scene = new Scene()
 * const library = await new AssetLibrary({ scene }).open("/library")
 * scene.add(new Mesh(new BoxGeometry(), await library.material("oak", { uvOrigin: "bottom" })))
 *
 * const heron = library.character("heron", { position: [2, 0, 0] })
 * const player = await library.locomotion(heron, { speed: 1 })
 * library.update(0.25) // In every frame, with the seconds since the last.
 * console.log(player.state) // => "move"
 * ```
 */
export const AssetLibrary: new (options?: LibraryOptions) => AssetLibrary = class AssetLibrary extends ThreeLibrary {
  constructor(options: LibraryOptions = {}) {
    super({ choose: (given) => given ?? options.scene, engineOf: threeLibraryEngine }, options)
  }
}
