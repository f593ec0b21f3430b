import * as Effect from "effect/Effect"
import type { Cache } from "../../../src/ports/cache.ts"
import { assert, type Checks, equal, pattern, run, utf8 } from "./check.ts"

/** Each call opens the same store, which starts empty, anew. */
export type CacheSubject = () => Promise<Cache["Service"]>

const AREAS = ["blob", "result", "memo"] as const
const key = (nth: number) => nth.toString(16).padStart(64, "0")
const entry = (nth: number, text: string) => ({ key: key(nth), bytes: utf8(text) })

export const cacheChecks: Checks<CacheSubject> = {
  "answers in the order asked, with nothing for a miss": async (open) => {
    const cache = await open()
    equal(await run(cache.getMany("blob", [key(1)])), [undefined])
    await run(cache.putMany("blob", [entry(1, "one"), entry(2, "")]))
    equal(await run(cache.getMany("blob", [2, 3, 1, 1].map(key))), [utf8(""), undefined, utf8("one"), utf8("one")])
  },
  "takes empty and large batches, and views": async (open) => {
    const cache = await open()
    await run(cache.putMany("blob", []))
    equal(await run(cache.getMany("blob", [])), [])
    const bytes = pattern(1000)
    const entries = Array.from({ length: 200 }, (_, nth) => ({ key: key(nth), bytes: bytes.subarray(nth, 3 * nth) }))
    await run(cache.putMany("blob", entries))
    equal(
      await run(
        cache.getMany(
          "blob",
          entries.map(({ key }) => key)
        )
      ),
      entries.map(({ bytes }) => bytes)
    )
  },
  "keeps areas apart": async (open) => {
    const cache = await open()
    for (const area of AREAS) await run(cache.putMany(area, [entry(1, area)]))
    for (const area of AREAS) equal(await run(cache.getMany(area, [key(1)])), [utf8(area)])
  },
  "replaces an entry, and outlasts its layer": async (open) => {
    await run((await open()).putMany("memo", [entry(1, "a long first version")]))
    await run((await open()).putMany("memo", [entry(1, "short")]))
    equal(await run((await open()).getMany("memo", [key(1)])), [utf8("short")])
  },
  "two writers of one key leave one whole entry": async (open) => {
    const caches = [await open(), await open()]
    const texts = ["a".repeat(100_000), "b".repeat(50_000)]
    const puts = caches.map((cache, nth) => cache.putMany("result", [entry(1, texts[nth])]))
    await run(Effect.all(puts, { concurrency: 2 }))
    const [found] = await run(caches[0].getMany("result", [key(1)]))
    assert(texts.includes(new TextDecoder().decode(found)), "the entry is one of the two")
  },
  "clears every area, also when empty, and works afterwards": async (open) => {
    const cache = await open()
    await run(cache.clear)
    for (const area of AREAS) await run(cache.putMany(area, [entry(1, area)]))
    await run(cache.clear)
    for (const area of AREAS) equal(await run(cache.getMany(area, [key(1)])), [undefined])
    await run(cache.putMany("blob", [entry(1, "again")]))
    equal(await run(cache.getMany("blob", [key(1)])), [utf8("again")])
  }
}
