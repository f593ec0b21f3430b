/** What `Assets.load` gives, where Pixi has no type for it. */

import type { FrameObject, Spritesheet, Texture } from "pixi.js"
import type { PlacedTile } from "../../../domain/formats/tiled/tiles.ts"
import type { TiledMap } from "../../../domain/formats/tiled/types.ts"

/** For `new AnimatedSprite(...)`. A tag that ends has all of its passes here, and `loop` is then false. */
export type Animation = FrameObject[] & { readonly loop: boolean }

/** A sprite. That of an Aseprite file or a GIF shows its first frame. */
export interface SpriteTexture extends Texture {
  readonly frames: readonly Texture[]
  /** By tag. A sheet without tags has one, `all`. */
  readonly animations: Readonly<Record<string, Animation>>
}

/** The `animations` that the file itself lists have no times, and are plain textures as ever. */
export type Sheet = Omit<Spritesheet, "animations"> & {
  readonly animations: Readonly<Record<string, Animation | (Texture[] & { readonly loop?: undefined })>>
}

export interface WithTextures<Data> {
  /** Each file that it names is an id. */
  readonly data: Data
  /** Its images, by id. */
  readonly textures: Readonly<Record<string, Texture>>
}

export interface MapTile extends PlacedTile {
  readonly texture: Texture
  /** Swaps x and y, before the other two flips. */
  readonly flipDiagonal: boolean
  readonly flipX: boolean
  readonly flipY: boolean
  readonly animation: Animation | undefined
}

/** A Tiled map as data, since Pixi draws none: its tilesets are embedded, its templates applied, its layers decoded. */
export interface LoadedMap extends WithTextures<TiledMap> {
  /** For a cell of a layer, or an object's `gid`. Nothing for an empty cell. */
  tile(gid: number): MapTile | undefined
}
