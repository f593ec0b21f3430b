import * as Effect from "effect/Effect"
import type { Cache } from "../../ports/cache.ts"
import type { SharedStore } from "./shared-store.ts"

/** This machine's cache in front of a shared one. The memo, and clearing, stay on this machine. */
export const tieredCache = (local: Cache["Service"], shared: SharedStore, readOnly: boolean): Cache["Service"] => ({
  getMany: Effect.fnUntraced(function* (area, keys) {
    const found = yield* local.getMany(area, keys)
    const missing = area === "memo" ? [] : keys.filter((_, at) => !found[at])
    if (missing.length === 0) return found
    const fetched = (yield* shared.get(area, missing)).flatMap((bytes, at) =>
      bytes ? [{ key: missing[at], bytes }] : []
    )
    if (fetched.length > 0) yield* Effect.ignore(local.putMany(area, fetched))
    const byKey = new Map(fetched.map(({ key, bytes }) => [key, bytes]))
    return keys.map((key, at) => found[at] ?? byKey.get(key))
  }),
  putMany: (area, entries) =>
    Effect.andThen(readOnly || area === "memo" ? Effect.void : shared.put(area, entries), local.putMany(area, entries)),
  clear: local.clear
})
