/** `ashfox/runtime` in Node and Deno: the same as in a browser, with paths as well as URLs. */
import { statSync } from "node:fs"
import { fileURLToPath, pathToFileURL } from "node:url"
import * as Layer from "effect/Layer"
import { boundedCacheLayer } from "../adapters/node/cache.ts"
import { nodeFileSystemLayer } from "../adapters/node/file-system.ts"
import { nodeHasherLayer } from "../adapters/node/hasher.ts"
import { fetchHttpLayer } from "../adapters/portable/http.ts"
import type { Host } from "../apps/runtime/host.ts"
import { LibraryOn } from "../apps/runtime/library/library.ts"
import type { Library, LibraryOptions } from "../apps/runtime/library/types.ts"
import { openPackOn } from "../apps/runtime/pack/pack.ts"
import { diskTransport } from "../apps/runtime/store/disk.ts"
import { createStoreOn } from "../apps/runtime/store/store.ts"
import type { AssetStore, Pack, PackOptions, RegisteredAssets, StoreOptions, TierName } from "../apps/runtime/types.ts"

export * from "./shared/runtime.ts"

const locate = (location: string): URL => {
  // Two letters at least, since "C://pack" is a path.
  if (/^(blob:|[a-z][a-z\d+.-]+:\/\/)/i.test(location) && !/^file:/i.test(location)) return new URL(location)
  const path = /^file:/i.test(location) ? fileURLToPath(location) : location
  return pathToFileURL(statSync(path, { throwIfNoEntry: false })?.isDirectory() ? `${path}/` : path)
}

const host: Host = {
  ports: ({ fetch }) => Layer.merge(fetchHttpLayer({ fetch }), nodeHasherLayer),
  cache: boundedCacheLayer,
  locate,
  disk: diskTransport(nodeFileSystemLayer, (url) => fileURLToPath(url)),
  listen: (stream, onData) =>
    void import("../adapters/node/event-stream.ts").then(({ listen }) => listen(stream, onData))
}

/**
 * Opens a built pack, so that a game can read its assets by id. `location` is the path or the URL of its folder, its
 * `assets.json` or its ZIP.
 *
 * Only the manifest is read now. Each file is fetched when it is asked for, checked against its hash, and kept for the
 * next visit. A failure is an `AssetError`.
 *
 * @example
 * ```ts
 * import { openPack } from "ashfox/runtime"
 *
 * const pack = await openPack("public/game-assets")
 * await pack.preload(["coin.png"], { onProgress: ({ loaded, total }) => console.log(loaded / total) })
 * const png = await pack.bytes("coin.png")
 * console.log(pack.get("coin.png").kind) // => "sprite"
 * console.log(png.length > 0) // => true
 * ```
 */
export const openPack = <Assets = RegisteredAssets>(
  location: string | URL,
  options?: PackOptions<NoInfer<TierName<Assets>>>
): Promise<Pack<Assets>> => openPackOn(host, location, options)

/**
 * Makes a store with a cache, retries or a `fetch` of its own. Give it as the `store` option of `openPack` or
 * `AssetLibrary`. Without one, all packs and libraries share a store with the default settings.
 *
 * @example
 * ```ts
 * import { createStore, openPack } from "ashfox/runtime"
 *
 * const store = createStore({ cache: { maxBytes: 2 ** 30 }, concurrency: 12 })
 * const pack = await openPack("public/game-assets", { store })
 * console.log(await pack.json("items.json")) // => { sword: 12 }
 * ```
 */
export const createStore = (options?: StoreOptions): AssetStore => createStoreOn(host, options)

export type AssetLibrary = Library

// Typed by its interface, which names no Effect.
/**
 * Reads an asset library's materials, characters and clips by id, with no engine. Call `open` first. To show items in a
 * scene, use the class of this name in `ashfox/three` or `ashfox/babylon`.
 *
 * @example
 * ```ts
 * import { AssetLibrary } from "ashfox/runtime"
 *
 * const library = await new AssetLibrary({ tier: "low" }).open("public/library")
 * console.log(library.list({ type: "character" }).map(({ id }) => id)) // => ["heron"]
 * const glb = await library.bytes("heron")
 * ```
 */
export const AssetLibrary: new (options?: LibraryOptions) => AssetLibrary = class AssetLibrary extends LibraryOn {
  constructor(options?: LibraryOptions) {
    super(host, options)
  }
}
