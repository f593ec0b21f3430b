import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import { hashedPart, isIntact } from "../domain/base/cache/entry.ts"
import { Hasher } from "./hasher.ts"

/** How the `Cache` port fails. A build goes on without the cache, with a warning. */
export class CacheError extends Data.TaggedError("CacheError")<{ readonly message: string }> {}

/**
 * `blob` holds bytes under their own hash, and `result` what a job gave under the job's key; both are the same on
 * every machine. `memo` holds what is true of this machine only, such as file stamps.
 */
export type CacheArea = "blob" | "result" | "memo"

export interface CacheEntry {
  /** 64 hex digits. */
  readonly key: string
  readonly bytes: Uint8Array
}

/** Bytes by key. An adapter may lose or damage any entry at any time: callers check all that they get. */
export class Cache extends Context.Service<
  Cache,
  {
    readonly getMany: (
      area: CacheArea,
      keys: readonly string[]
    ) => Effect.Effect<(Uint8Array | undefined)[], CacheError>
    /** Replaces an entry that is already there. */
    readonly putMany: (area: CacheArea, entries: readonly CacheEntry[]) => Effect.Effect<void, CacheError>
    /** Which entries are there, without reading them. Where an adapter lacks this, `getMany` stands in. */
    readonly hasMany?: (area: CacheArea, keys: readonly string[]) => Effect.Effect<boolean[], CacheError>
    /**
     * For an adapter that evicts. Entries under these keys, in any area and also those put later, stay until the
     * returned function is called or the program ends, even if the cache then passes its bound.
     */
    readonly hold?: (keys: readonly string[]) => () => void
    readonly clear: Effect.Effect<void, CacheError>
  }
>()("ashfox/Cache") {}

const NOTHING = new Uint8Array()

/** What `getMany` gave, without the entries that are damaged. */
export const intactOnly = /* @__PURE__ */ Effect.fnUntraced(function* (
  area: CacheArea,
  keys: readonly string[],
  found: readonly (Uint8Array | undefined)[]
): Effect.fn.Return<(Uint8Array | undefined)[], never, Hasher> {
  const form = area === "blob" ? "blob" : "json"
  const hashes = yield* (yield* Hasher).sha256Many(found.map((entry) => hashedPart(form, entry ?? NOTHING)))
  return found.map((entry, at) => (entry && isIntact(form, keys[at], entry, hashes[at]) ? entry : undefined))
})
