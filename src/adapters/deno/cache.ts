/** Node's cache, in the same place, found with no more than the variables that name it. */
import { join, resolve } from "node:path"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Cache, CacheError } from "../../ports/cache.ts"
import { nodeCacheLayer } from "../node/cache.ts"
import { setting } from "./host.ts"

const under = (variable: string, ...names: string[]): string | undefined => {
  const folder = setting(variable)
  return folder && join(folder, ...names)
}

const userCache = (): string | undefined => {
  if (process.platform === "win32") return under("LOCALAPPDATA", "ashfox", "Cache")
  if (process.platform === "darwin") return under("HOME", "Library", "Caches", "ashfox")
  return under("XDG_CACHE_HOME", "ashfox") ?? under("HOME", ".cache", "ashfox")
}

const nowhere = Effect.suspend(() =>
  Effect.fail(new CacheError({ message: "Cannot find the cache: run with --allow-env, or pass a cacheDirectory." }))
)

export const denoCacheLayer = (directory = setting("ASHFOX_CACHE_DIR") ?? userCache()): Layer.Layer<Cache> =>
  directory
    ? nodeCacheLayer(resolve(directory))
    : Layer.succeed(Cache, { getMany: () => nowhere, putMany: () => nowhere, clear: nowhere })
