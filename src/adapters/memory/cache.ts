import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Cache } from "../../ports/cache.ts"

/**
 * A cache in memory, in place of the host's. It keeps its entries in `entries`, so that they outlast one use of the
 * layer.
 *
 * @example
 * ```ts
 * import { buildFolder, memoryCacheLayer, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const entries = new Map<string, Uint8Array>()
 * const build = Effect.provide(buildFolder("art", "dist"), memoryCacheLayer(entries))
 * await Effect.runPromise(Effect.provide(build, nodeLayer()))
 * console.log(entries.size > 0) // => true
 * ```
 */
export const memoryCacheLayer = (entries: Map<string, Uint8Array> = new Map()): Layer.Layer<Cache> =>
  Layer.succeed(Cache, {
    getMany: (area, keys) => Effect.sync(() => keys.map((key) => entries.get(`${area}/${key}`))),
    putMany: (area, added) =>
      Effect.sync(() => {
        for (const { key, bytes } of added) entries.set(`${area}/${key}`, bytes)
      }),
    clear: Effect.sync(() => entries.clear())
  })
