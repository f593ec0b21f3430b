import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Cache } from "../../ports/cache.ts"

/** Keeps entries in `entries`, so that they outlast one use of the layer. */
export const memoryCacheLayer = (entries: Map<string, Uint8Array> = new Map()): Layer.Layer<Cache> =>
  Layer.succeed(Cache, {
    getMany: (area, keys) => Effect.sync(() => keys.map((key) => entries.get(`${area}/${key}`))),
    putMany: (area, added) =>
      Effect.sync(() => {
        for (const { key, bytes } of added) entries.set(`${area}/${key}`, bytes)
      }),
    clear: Effect.sync(() => entries.clear())
  })
