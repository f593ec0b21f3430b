/**
 * What the last build of this project learned, as one cache entry: the digests of files by their stamps, and the
 * results of jobs too quick to be worth an entry each. A build that changes nothing reads this and no source.
 */
import * as Effect from "effect/Effect"
import { encodeUtf8 } from "../../domain/text/encoding.ts"
import type { Hasher } from "../../ports/hasher.ts"
import { sha256Of } from "../files/digests.ts"
import { BUILD } from "../version.ts"
import type { CheckedCache } from "./checked-cache.ts"

export interface Memo {
  readonly get: (key: string) => unknown
  readonly set: (key: string, value: unknown) => void
  /** After a whole build, what it did not use is dropped. After a failed one, that may yet be needed. */
  readonly save: (keep: "used" | "all") => Effect.Effect<void>
}

export const openMemo = Effect.fnUntraced(function* (
  cache: CheckedCache,
  project: readonly string[]
): Effect.fn.Return<Memo, never, Hasher> {
  const key = yield* sha256Of(encodeUtf8(JSON.stringify([BUILD, ...project])))
  const [stored] = yield* cache.getJson("memo", [key])
  const earlier = new Map((stored ?? []) as [string, unknown][])
  const used = new Map<string, unknown>()
  let learned = false
  return {
    get: (name) => {
      const value = used.get(name) ?? earlier.get(name)
      if (value !== undefined) used.set(name, value)
      return value
    },
    set: (name, value) => {
      used.set(name, value)
      learned = true
    },
    save: (keep) =>
      Effect.suspend(() => {
        if (!learned) return Effect.void
        return cache.putJson("memo", [[key, keep === "all" ? [...new Map([...earlier, ...used])] : [...used]]])
      })
  }
})
