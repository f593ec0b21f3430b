/** The cache port, made safe to trust: what is damaged reads as missing, and a failure costs one warning. */
import * as Effect from "effect/Effect"
import { concatBytes } from "../../domain/bytes/bytes.ts"
import { type Diagnostic, warning } from "../../domain/diagnostic/diagnostic.ts"
import type { Digest } from "../../domain/pack/file-record.ts"
import { decodeUtf8, encodeUtf8 } from "../../domain/text/encoding.ts"
import { Cache, type CacheArea, type CacheEntry, type CacheError } from "../../ports/cache.ts"
import { Hasher } from "../../ports/hasher.ts"

type JsonArea = Exclude<CacheArea, "blob">

export interface CheckedCache {
  readonly getBlobs: (digests: readonly Digest[]) => Effect.Effect<(Uint8Array | undefined)[]>
  readonly putBlobs: (blobs: readonly CacheEntry[]) => Effect.Effect<void>
  readonly getJson: (area: JsonArea, keys: readonly string[]) => Effect.Effect<unknown[]>
  readonly putJson: (area: JsonArea, entries: readonly (readonly [string, unknown])[]) => Effect.Effect<void>
  readonly warnings: () => Diagnostic[]
}

const HEX_LENGTH = 64
const NOTHING = new Uint8Array()

export const openCache = Effect.fnUntraced(function* (
  access: "read" | "write"
): Effect.fn.Return<CheckedCache, never, Cache | Hasher> {
  const cache = yield* Cache
  const { sha256Many } = yield* Hasher
  let trouble: CacheError | undefined
  const note = <A>(fallback: A) =>
    Effect.catch((cause: CacheError) => {
      trouble ??= cause
      return Effect.succeed(fallback)
    })
  const get = (area: CacheArea, keys: readonly string[]): Effect.Effect<(Uint8Array | undefined)[]> =>
    keys.length === 0 ? Effect.succeed([]) : cache.getMany(area, keys).pipe(note(keys.map(() => undefined)))
  const put = (area: CacheArea, entries: readonly CacheEntry[]): Effect.Effect<void> =>
    access === "read" || entries.length === 0 ? Effect.void : cache.putMany(area, entries).pipe(note(undefined))

  return {
    getBlobs: Effect.fnUntraced(function* (digests) {
      const keys = digests.map(({ sha256 }) => sha256)
      const found = yield* get("blob", keys)
      const hashes = yield* sha256Many(found.map((bytes) => bytes ?? NOTHING))
      return found.map((bytes, at) => (hashes[at] === keys[at] ? bytes : undefined))
    }),
    putBlobs: (blobs) => put("blob", blobs),

    // An entry is a hash of the rest, then its own key, then JSON: neither damage nor a mix-up gets through.
    getJson: Effect.fnUntraced(function* (area, keys) {
      const found = (yield* get(area, keys)).map((bytes) => bytes ?? NOTHING)
      const hashes = yield* sha256Many(found.map((bytes) => bytes.subarray(HEX_LENGTH)))
      return found.map((bytes, at) => {
        const text = decodeUtf8(bytes)
        return text?.startsWith(hashes[at] + keys[at]) ? JSON.parse(text.slice(2 * HEX_LENGTH)) : undefined
      })
    }),
    putJson: Effect.fnUntraced(function* (area, entries) {
      const bodies = entries.map(([key, value]) => encodeUtf8(key + JSON.stringify(value)))
      const hashes = yield* sha256Many(bodies)
      yield* put(
        area,
        entries.map(([key], at) => ({ key, bytes: concatBytes([encodeUtf8(hashes[at]), bodies[at]]) }))
      )
    }),

    warnings: () =>
      trouble
        ? [warning("cache.unavailable", trouble.message, { hint: "The output is the same; builds only take longer." })]
        : []
  }
})
