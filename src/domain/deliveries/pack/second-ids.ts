import { aliasOf } from "../../base/path/logical.ts"
import type { Asset } from "./manifest.ts"

const entryWithoutId = (asset: Asset): string => JSON.stringify({ ...asset, id: "" })

/** Where there are scenes, an asset has its logical path as a second id. Such an entry differs only in its id. */
export const secondIdsAmong = (assets: readonly Asset[]): Set<string> => {
  const logical = assets.filter(({ id }) => aliasOf(id))
  const firsts = new Set(logical.length > 0 ? assets.filter(({ id }) => !aliasOf(id)).map(entryWithoutId) : [])
  return new Set(logical.filter((asset) => firsts.has(entryWithoutId(asset))).map(({ id }) => id))
}
