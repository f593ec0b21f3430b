/** `ashfox/babylon`: a pack's models, sprites and sounds, and a library's items, in Babylon.js. */

import type { AnimationGroup } from "@babylonjs/core/Animations/animationGroup.js"
import type { TargetCamera } from "@babylonjs/core/Cameras/targetCamera.js"
import { EngineStore } from "@babylonjs/core/Engines/engineStore.js"
import type { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js"
import type { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js"
import type { CubeTexture } from "@babylonjs/core/Materials/Textures/cubeTexture.js"
import type { Texture } from "@babylonjs/core/Materials/Textures/texture.js"
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js"
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js"
import type { Scene } from "@babylonjs/core/scene.js"
import { babylonEngine, type ClockOptions } from "../adapters/engines/babylon/engine.ts"
import { babylonLibraryEngine } from "../adapters/engines/babylon/library/engine.ts"
import { babylonPictures } from "../adapters/engines/babylon/pictures.ts"
import { babylonSceneEngine } from "../adapters/engines/babylon/scene/engine.ts"
import { loadTemplate, type BindOptions as NeutralBindOptions } from "../adapters/engines/bind.ts"
import type * as Items from "../adapters/engines/library/types.ts"
import type { LoadModelOptions as NeutralLoadOptions } from "../adapters/engines/model/template.ts"
import type { ModelCopies, ModelInstance, ModelTemplate } from "../adapters/engines/model/types.ts"
import type * as Pictures from "../adapters/engines/pictures/types.ts"
import type { SceneInstance } from "../adapters/engines/scene/types.ts"
import type { SpriteInstance } from "../adapters/engines/sprite/instance.ts"
import type { LibraryOptions as NeutralLibraryOptions } from "../apps/runtime/library/types.ts"
import type { Pack, RegisteredAssets } from "../apps/runtime/types.ts"
import { bindDeclared, type EngineAssets } from "./shared/engine-assets.ts"
import { EngineLibraryOn } from "./shared/engine-library.ts"
import type { EngineLibrary, InScene } from "./shared/engine-library-types.ts"
import { loadSceneWith, type LoadSceneOptions as NeutralSceneOptions } from "./shared/engine-scenes.ts"

export * from "./shared/engine-exports.ts"

type BindOptions = NeutralBindOptions & ClockOptions
type LoadModelOptions = NeutralLoadOptions & ClockOptions
/** One instance of a model, from `assets.model` or a template's `instantiate`. */
export type Model<
  Clip extends string = string,
  Cue extends string = string,
  Locator extends string = string
> = ModelInstance<TransformNode, Mesh, Clip, Cue, Locator>
/**
 * Keeps a model loaded, and makes instances and copies of it without waiting. From `assets.template` or `loadModel`.
 */
export type Template<
  Clip extends string = string,
  Cue extends string = string,
  Locator extends string = string
> = ModelTemplate<TransformNode, Mesh, Clip, Cue, Locator>
/** Copies of a model at rest that are drawn together, from a template's `copies`. */
export type Copies = ModelCopies<TransformNode, Mesh>
/** One sprite or sheet, from `assets.sprite`. */
export type Sprite = SpriteInstance<TransformNode, Texture, StandardMaterial>
/** A sky that lights a scene, from `assets.environment`. */
export type Environment = Pictures.Environment<CubeTexture>
/** What `bindPack` gives. */
export type Assets<Declared = RegisteredAssets> = EngineAssets<
  TransformNode,
  Mesh,
  Texture,
  StandardMaterial,
  Declared,
  Scene,
  CubeTexture
>

/**
 * Turns a pack's ids into Babylon.js models, sprites, sounds and skies. Instances appear in `scene` and move on as it
 * renders. Disposing the scene disposes them all. When the pack changes, living instances take the new version.
 *
 * @example
 * ```ts
 * import { Engine } from "@babylonjs/core/Engines/engine.js"
 * import { Scene } from "@babylonjs/core/scene.js"
 * import { bindPack } from "ashfox/babylon"
 * import { openPack } from "ashfox/runtime"
 *
 * const scene = new Scene(new Engine(document.querySelector("canvas")))
 * const assets = bindPack(await openPack("/game-assets"), scene)
 * const hero = await assets.model("hero.glb")
 * hero.play("Walk", { fadeSeconds: 0.2 })
 * console.log(hero.clip) // => "Walk"
 * ```
 */
export const bindPack = <Declared = RegisteredAssets>(
  pack: Pack<Declared>,
  scene: Scene,
  options?: BindOptions
): Assets<Declared> => {
  const assets = bindDeclared({ ...babylonEngine(scene, options), ...babylonPictures(scene) }, pack, options)
  scene.onDisposeObservable.addOnce(() => assets.dispose())
  return assets
}

/**
 * Loads a GLB that is in no pack, as a template to make instances of. They appear in `scene`, and move on as it
 * renders.
 *
 * @example
 * ```ts
 * import { Engine } from "@babylonjs/core/Engines/engine.js"
 * import { Scene } from "@babylonjs/core/scene.js"
 * import { loadModel } from "ashfox/babylon"
 *
 * const scene = new Scene(new Engine(document.querySelector("canvas")))
 * const response = await fetch("/hero.glb")
 * const template = await loadModel(await response.arrayBuffer(), scene)
 * const hero = template.instantiate()
 * console.log(hero.clips.map(({ name }) => name)) // => ["Idle", "Walk"]
 * ```
 */
export const loadModel = (glb: Uint8Array | ArrayBuffer, scene: Scene, options?: LoadModelOptions): Promise<Template> =>
  loadTemplate(babylonEngine(scene, options), glb, options)

const NO_SCENE = "There is no scene yet. Create one, or give the scene option."

type LoadSceneOptions = NeutralSceneOptions<Scene> & ClockOptions
/** What `loadScene` gives: a model, with the scene's cameras, prefabs, profile and environment. */
export type LoadedScene = SceneInstance<TransformNode, Mesh, TargetCamera, CubeTexture>

/**
 * Makes a new instance of a scene or a prefab, by its logical path. It goes to `scene`, or else the last one created.
 * By default it reads the `assets.json` beside the page, which `ashfox bundle` writes and `ashfox dev` serves.
 *
 * @example
 * ```ts
 * import { Engine } from "@babylonjs/core/Engines/engine.js"
 * import { Scene } from "@babylonjs/core/scene.js"
 * import { loadScene } from "ashfox/babylon"
 *
 * const scene = new Scene(new Engine(document.querySelector("canvas")))
 * const yard = await loadScene("@assets/yard.scene.yaml", { scene })
 * scene.activeCamera = yard.camera()
 * yard.instance("Guard").play("Walk")
 * console.log(yard.instance("Guard").clip) // => "Walk"
 * ```
 */
export const loadScene = async (path: string, options: LoadSceneOptions = {}): Promise<LoadedScene> => {
  const scene = options.scene ?? EngineStore.LastCreatedScene
  if (!scene) throw new TypeError(NO_SCENE)
  return loadSceneWith(babylonSceneEngine(scene, options), scene, path, { ...options, scene })
}

type LibraryOptions = NeutralLibraryOptions & InScene<Scene> & ClockOptions
/** A library's character, from `library.character`. It has a `root` at once, and a `model` once it is `ready`. */
export type Character = Items.Character<TransformNode, Mesh>

export type AssetLibrary = EngineLibrary<Scene, TransformNode, Mesh, Texture, PBRMaterial, AnimationGroup>

const BabylonLibrary = EngineLibraryOn<Scene, TransformNode, Mesh, Texture, PBRMaterial, AnimationGroup>

/**
 * Shows an asset library's materials, characters and props in Babylon.js, and has every call of the class in
 * `ashfox/runtime`. Items go to the call's `scene`, else the library's, else the last one created. Disposing a scene
 * disposes them.
 *
 * @example
 * ```ts
 * import { Engine } from "@babylonjs/core/Engines/engine.js"
 * import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js"
 * import { Scene } from "@babylonjs/core/scene.js"
 * import { AssetLibrary } from "ashfox/babylon"
 *
 * const scene = new Scene(new Engine(document.querySelector("canvas")))
 * const library = await new AssetLibrary({ scene }).open("/library")
 * CreateBox("crate").material = await library.material("oak", { uvOrigin: "bottom" })
 *
 * const heron = library.character("heron", { position: [2, 0, 0] })
 * const { group } = await library.bindClips(heron)
 * group("Wade").play()
 * console.log(group("Wade").isPlaying) // => true
 * ```
 */
export const AssetLibrary: new (options?: LibraryOptions) => AssetLibrary = class AssetLibrary extends BabylonLibrary {
  constructor(options: LibraryOptions = {}) {
    const engineOf = (scene: Scene | undefined, dispose: () => void) => {
      if (!scene) throw new TypeError(NO_SCENE)
      scene.onDisposeObservable.addOnce(dispose)
      return babylonLibraryEngine(scene, options)
    }
    super({ choose: (given) => given ?? options.scene ?? EngineStore.LastCreatedScene ?? undefined, engineOf }, options)
  }
}
