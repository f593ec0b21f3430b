/** The lines that load an asset in PixiJS and in Phaser. */

import { isPartOfMap } from "../../../adapters/engines/flat/pack.ts"
import { quote } from "../../../domain/base/text/code.ts"
import type { Asset } from "../../../domain/deliveries/pack/manifest.ts"
import type { Exhibit } from "../collection.ts"
import { sceneKindOf } from "./files.ts"

/** Nothing for what is 3D. A page comes with its sprites, and a tileset with its map. */
export const flatLinesOf = (asset: Asset): Exhibit["codeIn"] => {
  const is3d = asset.kind === "model" || sceneKindOf(asset) || (asset.kind === "file" && asset.picture)
  if (is3d || asset.kind === "atlas" || isPartOfMap(asset)) return undefined
  const atlases = asset.kind === "file" && asset.format === "spine-skeleton" ? (asset.needs ?? []) : []
  const ids = atlases.length > 0 ? `[${[asset.id, ...atlases].map((id) => quote(id)).join(", ")}]` : quote(asset.id)
  return { pixi: `await Assets.load(${ids})`, phaser: `this.load.asset(${ids})` }
}
