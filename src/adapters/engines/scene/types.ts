/** What a game sees of a scene or a prefab, and what an engine does to show one. */

import type { Data, DataMap, Camera as Lens } from "../../../domain/deliveries/scene/formats.ts"
import type { Cubemap } from "../../../domain/formats/hdr/cubemap-file.ts"
import type { Irradiance } from "../../../domain/formats/hdr/irradiance-file.ts"
import type { ClipControls } from "../model/controls.ts"
import type { ModelEngine } from "../model/template.ts"
import type { ModelInstance } from "../model/types.ts"

/** The clips and locators of one prefab or model in a scene. It stays valid through a live reload. */
export type PrefabInstance<Node> = ClipControls & Pick<ModelInstance<Node, unknown>, "locators" | "locator">

export interface EnvironmentSettings {
  /** Multiplies the light. 1 by default. */
  readonly intensity: number
  /** About +Y, in radians. 0 by default. */
  readonly rotation: number
  /** Also shows the sky behind the scene. Off by default. */
  readonly background: boolean
}

export interface SceneEnvironment<Texture> extends EnvironmentSettings {
  /** The engine's cube texture. */
  readonly texture: Texture
}

export interface FreeData {
  readonly extras?: Data
  readonly extensions?: DataMap
}

/** Its own `clips` are those of the file that was loaded. `update` also moves every prefab in it on. */
export interface SceneInstance<Node, Mesh, Camera, Texture> extends ModelInstance<Node, Mesh> {
  /** The values of the scene's profile, with its `base` worked in. Empty without one. */
  readonly profile: DataMap
  /** The scene's sky and its settings, if it has one. */
  readonly environment: SceneEnvironment<Texture> | undefined
  /** The clips of the prefab or the model on the first node of that name that has one. */
  instance(name: string): PrefabInstance<Node>
  /** The same for every such node. */
  instances(name: string): PrefabInstance<Node>[]
  /** The camera on or below that node, or else the scene's first. It stays the same object through a live reload. */
  camera(name?: string): Camera
  /** The `extras` and `extensions` of the first node of that name, or else of the file. */
  data(name?: string): FreeData
}

export interface EnvironmentSource {
  readonly settings: EnvironmentSettings
  readonly cubemap: Cubemap
  /** Only an engine that asks has it worked out. */
  irradiance(): Irradiance
}

export interface LoadedEnvironment<Host, Texture> {
  readonly texture: Texture
  /** Lights the engine's scene, by default with the settings that it was loaded with. Gives the function that undoes it. */
  show(host: Host, settings?: EnvironmentSettings): () => void
  dispose(): void
}

export interface CameraView<Node, Camera> {
  readonly camera: Camera
  /** Holds the camera, which looks along its -Z. */
  readonly mount: Node
  /** `false` if this camera cannot take a lens of that kind. */
  setLens(lens: Lens): boolean
  dispose(): void
}

/** `Host` is the engine's own scene. */
export interface SceneEngine<Host, Node, Mesh, Camera, Texture> extends ModelEngine<Node, Mesh> {
  loadEnvironment(source: EnvironmentSource): Promise<LoadedEnvironment<Host, Texture>>
  createCamera(name: string, kind: Lens["kind"]): CameraView<Node, Camera>
}
