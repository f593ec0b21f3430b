/** The cache, made safe to rely on: nothing here fails, and whatever comes back has been checked. */
import * as Effect from "effect/Effect"
import { concatBytes } from "../../../domain/bytes/bytes.ts"
import type { Digest } from "../../../domain/pack/file-record.ts"
import { decodeUtf8, encodeUtf8 } from "../../../domain/text/encoding.ts"
import type { Cache, CacheArea } from "../../../ports/cache.ts"
import { recentBytes } from "./recent.ts"

export interface Shelf {
  readonly get: (digest: Digest) => Effect.Effect<Uint8Array | undefined>
  /** `bytes` must be verified, and must not change afterwards. */
  readonly put: (digest: Digest, bytes: Uint8Array) => Effect.Effect<void>
  /** Small records by name, which are the last to be evicted. */
  readonly recall: (name: string) => Effect.Effect<Uint8Array | undefined>
  readonly remember: (name: string, bytes: Uint8Array) => Effect.Effect<void>
  readonly clear: Effect.Effect<void>
}

export type Sha256 = (bytes: Uint8Array) => Effect.Effect<string>

/** What the cache will not take stays in memory, so that a preload still saves a download. */
const OVERFLOW_BYTES = 64 * 1024 * 1024
const HASH_LENGTH = 64

export const makeShelf = (cache: Cache["Service"] | undefined, sha256: Sha256): Shelf => {
  const overflow = recentBytes(OVERFLOW_BYTES)
  const load = (area: CacheArea, key: string): Effect.Effect<Uint8Array | undefined> =>
    Effect.suspend(() => {
      const held = overflow.get(area + key)
      if (held || !cache) return Effect.succeed(held)
      return Effect.match(cache.getMany(area, [key]), { onFailure: () => undefined, onSuccess: ([bytes]) => bytes })
    })
  const save = (area: CacheArea, key: string, bytes: Uint8Array): Effect.Effect<void> => {
    const onFailure = (): void => overflow.set(area + key, bytes)
    if (!cache) return Effect.sync(onFailure)
    return Effect.match(cache.putMany(area, [{ key, bytes }]), {
      onFailure,
      onSuccess: () => overflow.delete(area + key)
    })
  }
  return {
    get: Effect.fnUntraced(function* (digest) {
      const bytes = yield* load("blob", digest.sha256)
      return bytes?.length === digest.byteLength && (yield* sha256(bytes)) === digest.sha256 ? bytes : undefined
    }),
    put: (digest, bytes) => save("blob", digest.sha256, bytes),
    recall: Effect.fnUntraced(function* (name) {
      const record = yield* load("memo", yield* sha256(encodeUtf8(name)))
      if (!record) return undefined
      const bytes = record.slice(HASH_LENGTH)
      return decodeUtf8(record.subarray(0, HASH_LENGTH)) === (yield* sha256(bytes)) ? bytes : undefined
    }),
    remember: Effect.fnUntraced(function* (name, bytes) {
      const record = concatBytes([encodeUtf8(yield* sha256(bytes)), bytes])
      yield* save("memo", yield* sha256(encodeUtf8(name)), record)
    }),
    clear: Effect.andThen(Effect.sync(overflow.clear), cache ? Effect.ignore(cache.clear) : Effect.void)
  }
}
