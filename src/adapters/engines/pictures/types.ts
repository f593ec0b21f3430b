/** What a game sees of skies and of textures that are files of their own, and what an engine does to show them. */

import type { HdrImage } from "../../../domain/formats/hdr/hdr-image.ts"
import type { EnvironmentSettings, LoadedEnvironment } from "../scene/types.ts"

export interface EnvironmentOptions<Host> {
  /** The scene to light. Without one, three.js only gets the texture, and Babylon lights the binding's scene. */
  readonly scene?: Host
  /** Multiplies the light. 1 by default. */
  readonly intensity?: number
  /** About +Y, in radians. At 0, the default, the picture's middle lies along glTF's +X. */
  readonly rotation?: number
  /** Also shows the sky behind the scene. Off by default. */
  readonly background?: boolean
}

/** Its settings may be changed at any time. Of several that light one scene, the latest shows. */
export interface Environment<Texture> {
  /** For a material's own reflections. A live reload replaces it. */
  readonly texture: Texture
  /** Multiplies the light. */
  intensity: number
  /** About +Y, in radians. */
  rotation: number
  /** Whether the sky also shows behind the scene. */
  background: boolean
  /** Puts back the light that the scene had before. */
  dispose(): void
}

export interface HeldTexture<Texture> {
  /** It stays the same object through a live reload. */
  readonly texture: Texture
  dispose(): void
}

/** One file's pixels on the GPU. */
export interface LoadedPixels<Texture> {
  /** Gives a texture these pixels in place of those that it had. */
  showIn(texture: Texture): void
  dispose?(): void
}

/** `Host` is the engine's own scene, and `Sky` its texture for an environment. */
export interface PictureEngine<Host, Sky, Texture> {
  /** The scene that a binding belongs to, in an engine where it does. */
  readonly host?: Host
  loadSky(panorama: HdrImage, settings: EnvironmentSettings): Promise<LoadedEnvironment<Host, Sky>>
  loadPixels(id: string, bytes: Uint8Array): Promise<LoadedPixels<Texture>>
  /** One without pixels. */
  createTexture(id: string): HeldTexture<Texture>
}
