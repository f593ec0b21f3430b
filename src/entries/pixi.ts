/** `ashfox/pixi`: a pack's assets through the `Assets` of PixiJS 8. */
import { Assets, type BitmapFont, type ProgressCallback, type Texture } from "pixi.js"
import type { Sound } from "../adapters/engines/audio/sound.ts"
import { bindPixi, type PixiOptions } from "../adapters/engines/pixi/bind.ts"
import type { LoadedMap, Sheet, SpriteTexture, WithTextures } from "../adapters/engines/pixi/values.ts"
import type { AnyAssets, AssetId, GroupName, Pack, RegisteredAssets, VariantName } from "../apps/runtime/types.ts"

export type { TiledMap } from "../domain/formats/tiled/types.ts"
export { AssetError } from "../ports/asset-error.ts"
export type { LoadedMap, Sheet, SpriteTexture }

interface ByFormat {
  sheet: Sheet
  "multi-atlas": Sheet
  "bitmap-font": BitmapFont
  "tiled-map": LoadedMap
  "tiled-world": WithTextures<unknown>
  "ldtk-project": WithTextures<unknown>
  "ldtk-level": WithTextures<unknown>
  svg: Texture
  font: FontFace
}

type ValueOf<Id extends keyof Declared, Declared> = Declared[Id] extends { kind: "sprite" }
  ? SpriteTexture
  : Declared[Id] extends { kind: "sound" }
    ? Sound<VariantName<Id, Declared>>
    : Declared[Id] extends { format: infer Format extends keyof ByFormat }
      ? ByFormat[Format]
      : unknown

/** Pixi's own functions of these names, which there take any string and give `any`. */
export interface PackAssets<Declared = RegisteredAssets> {
  /** Loads an asset, or several by id. It refuses an unknown id, and suggests the nearest. */
  load<Id extends AssetId<Declared>>(id: Id, onProgress?: ProgressCallback): Promise<ValueOf<Id, Declared>>
  load<Id extends AssetId<Declared>>(
    ids: Id[],
    onProgress?: ProgressCallback
  ): Promise<{ [One in Id]: ValueOf<One, Declared> }>
  /** An asset that has been loaded. */
  get<Id extends AssetId<Declared>>(id: Id): ValueOf<Id, Declared>
  /** Frees these assets. An atlas page goes with its last sprite. */
  unload(ids: AssetId<Declared> | AssetId<Declared>[]): Promise<void>
  /** Loads all assets of these groups. Progress goes by their bytes, from 0 to 1. */
  loadBundle(groups: GroupName<Declared> | GroupName<Declared>[], onProgress?: ProgressCallback): Promise<unknown>
  /** Undoes `loadBundle`. What another loaded group has stays. */
  unloadBundle(groups: GroupName<Declared> | GroupName<Declared>[]): Promise<void>
  /** Unloads all that came from the pack, and takes its ids out of Pixi. The pack stays open. */
  dispose(): void
}

/**
 * Makes a pack's ids aliases of Pixi's own `Assets`, and its groups bundles. The result has Pixi's loading functions
 * with typed ids. Any URL that is no id loads as it did.
 *
 * @example
 * ```ts
 * import { bindPack } from "ashfox/pixi"
 * import { openPack } from "ashfox/runtime"
 * import { Sprite } from "pixi.js"
 *
 * const assets = bindPack(await openPack("/game-assets"))
 * await assets.loadBundle("hud")
 * const coin = Sprite.from("coin.png")
 * console.log(coin.width) // => 16
 * ```
 */
export const bindPack = <Declared = RegisteredAssets>(
  pack: Pack<Declared>,
  options?: PixiOptions
): PackAssets<Declared> => {
  const untyped = pack as unknown as Pack<AnyAssets>
  const dispose = bindPixi(untyped, options)
  // Pixi would ask the server for an unknown id, and would give nothing for an unknown bundle.
  const check = (names: string | string[], find: (name: string) => unknown): void => [names].flat().forEach(find)
  return {
    load: async (ids: string | string[], onProgress?: ProgressCallback) => {
      check(ids, untyped.get)
      return Assets.load(ids as string, onProgress)
    },
    get: (id) => Assets.get(id),
    unload: (ids) => Assets.unload(ids),
    loadBundle: async (groups, onProgress) => {
      check(groups, untyped.group)
      return Assets.loadBundle(groups, onProgress)
    },
    unloadBundle: (groups) => Assets.unloadBundle(groups),
    dispose
  }
}
