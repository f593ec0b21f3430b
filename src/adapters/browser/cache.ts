/** A size-bounded cache in IndexedDB. src/README.md says why it is not in the Cache API. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Cache, type CacheArea, type CacheEntry, CacheError } from "../../ports/cache.ts"
import { oldestFiles, overBound, type StoredEntry, shortKey, writesBeforeNextListing } from "../portable/eviction.ts"
import { FIRST_HOLD_KEY, holdsIn } from "./cache-holds.ts"
import { done } from "./request.ts"

/** Bytes are kept apart from their bookkeeping, so that noting a use does not write them again. */
const BYTES = "bytes"
const USES = "uses"
/** In `USES`. It changes in the same transaction as the entries, so several tabs keep to one bound. */
const TOTAL = "total"
/** Opening can hang for good, as behind another tab's blocked upgrade. */
const OPEN_TIMEOUT_MS = 3000
/** A browser counts deleted entries against its quota for a moment longer. */
const QUOTA_PAUSE_MS = 250

interface Use {
  readonly size: number
  /** The order of eviction: memos after everything else, and otherwise by last use. */
  readonly rank: readonly [isMemo: number, time: number]
}

const sizeOf = (use: Use | undefined): number => Number(use?.size) || 0

let lastTime = 0
const useOf = (area: CacheArea, size: number): Use => {
  lastTime = Math.max(Date.now(), lastTime + 0.001)
  return { size, rank: [area === "memo" ? 1 : 0, lastTime] }
}

const totalIn = async (uses: IDBObjectStore): Promise<number> =>
  sizeOf(await done(uses.get(TOTAL))) || (await done(uses.getAll())).reduce((sum, use) => sum + sizeOf(use), 0)

/** Memos come last, and otherwise the one used longest ago comes first. */
const entriesIn = async (uses: IDBObjectStore, held: ReadonlySet<string>): Promise<StoredEntry[]> => {
  const byRank = uses.index("rank")
  const [names, values] = await Promise.all([done(byRank.getAllKeys()), done<Use[]>(byRank.getAll())])
  return names.map(String).map((name, at) => ({
    name,
    size: sizeOf(values[at]),
    isMemo: name.startsWith("memo/"),
    isHeld: held.has(shortKey(name))
  }))
}

/** The database is opened when it is first used. `open` is for a caller whose database has another version. */
export const indexedDbCacheLayer = (
  maxBytes: number,
  name = "ashfox",
  open = () => indexedDB.open(name, 1)
): Layer.Layer<Cache> => {
  let connection: Promise<IDBDatabase>[] | undefined
  const connect = (): Promise<IDBDatabase>[] => {
    const request = open()
    request.onupgradeneeded = () => {
      request.result.createObjectStore(BYTES)
      request.result.createObjectStore(USES).createIndex("rank", "rank")
    }
    const opened = done(request).then((database) => {
      // Another tab deletes the database, or the player clears the site's data.
      database.onversionchange = database.onclose = () => {
        database.close()
        connection = undefined
      }
      return database
    })
    return [opened, new Promise((_, reject) => setTimeout(reject, OPEN_TIMEOUT_MS, new Error("it does not open")))]
  }

  const transact = async <A>(
    stores: string[],
    mode: IDBTransactionMode,
    work: (...stores: IDBObjectStore[]) => Promise<A>
  ): Promise<A> => {
    connection ??= connect()
    // The first wins once both have settled, so a database that opens late is still used.
    const transaction = (await Promise.race(connection)).transaction(stores, mode, { durability: "relaxed" })
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve
      transaction.onabort = () => reject(transaction.error)
    })
    return (await Promise.all([work(...stores.map((store) => transaction.objectStore(store))), committed]))[0]
  }

  const getMany = async (area: CacheArea, keys: readonly string[]): Promise<(Uint8Array | undefined)[]> => {
    const names = keys.map((key) => `${area}/${key}`)
    const values = await transact([BYTES], "readonly", (files) => Promise.all(names.map((key) => done(files.get(key)))))
    const hits = names.filter((_, at) => values[at])
    // Nobody waits for this, and a full disk must not turn a hit into a miss.
    if (hits.length > 0) {
      transact([USES], "readwrite", async (uses) => {
        for (const key of hits) {
          const use = await done(uses.get(key))
          if (use) uses.put(useOf(area, sizeOf(use)), key)
        }
      }).catch(() => {})
    }
    return values.map((value) => (value instanceof Uint8Array ? value : undefined))
  }

  const hasMany = (area: CacheArea, keys: readonly string[]): Promise<boolean[]> =>
    transact([BYTES], "readonly", async (files) => {
      const names = new Set(await done(files.getAllKeys()))
      return keys.map((key) => names.has(`${area}/${key}`))
    })

  const holds = holdsIn((work) => transact([USES], "readwrite", work))

  /** Removes what `choose` picks, and says whether there was any. It never picks the entries under `spared`. */
  const evict = async (spared: readonly CacheEntry[], choose: (all: StoredEntry[]) => StoredEntry[]) => {
    const heldIn = await holds.look()
    return transact([BYTES, USES], "readwrite", async (files, uses) => {
      const held = await heldIn(uses)
      for (const { key } of spared) held.add(shortKey(key))
      const chosen = choose(await entriesIn(uses, held))
      for (const { name } of chosen) {
        files.delete(name)
        uses.delete(name)
      }
      // The next write counts again. Over its quota, Chromium commits a transaction only if all that it does is delete.
      uses.delete(TOTAL)
      return chosen.length > 0
    })
  }

  /** Gives the size of the cache afterwards. */
  const put = (area: CacheArea, entries: readonly CacheEntry[]): Promise<number> =>
    transact([BYTES, USES], "readwrite", async (files, uses) => {
      let total = await totalIn(uses)
      for (const { key, bytes } of entries) {
        total += bytes.length - sizeOf(await done(uses.get(`${area}/${key}`)))
        // Of a view, the whole buffer would be stored.
        const own = bytes.length === bytes.buffer.byteLength ? bytes : bytes.slice()
        files.put(own, `${area}/${key}`)
        uses.put(useOf(area, bytes.length), `${area}/${key}`)
      }
      uses.put({ size: total }, TOTAL)
      return total
    })

  let writesBeforeListing = 0
  const putMany = async (area: CacheArea, entries: readonly CacheEntry[]): Promise<void> => {
    const size = entries.reduce((sum, { bytes }) => sum + bytes.length, 0)
    if (size > maxBytes && !entries.every(({ key }) => holds.has(key))) {
      throw new Error("the entries are larger than all of it")
    }
    const total = await put(area, entries).catch(async (cause) => {
      // The browser's quota is below our bound, so old files make room.
      if (cause?.name !== "QuotaExceededError" || !(await evict([], (all) => oldestFiles(all, 2 * size)))) throw cause
      await new Promise((resolve) => setTimeout(resolve, QUOTA_PAUSE_MS))
      return put(area, entries)
    })
    if (total <= maxBytes || writesBeforeListing-- > 0) return
    await evict(entries, (all) => {
      writesBeforeListing = writesBeforeNextListing(all, maxBytes)
      return overBound(all, maxBytes, area)
    })
  }

  const attempt = <A>(work: () => Promise<A>): Effect.Effect<A, CacheError> =>
    Effect.tryPromise({
      try: work,
      catch: (cause) =>
        new CacheError({ message: `Cannot use the database "${name}": ${(cause as Error)?.message || "it is full"}.` })
    })
  return Layer.succeed(Cache, {
    getMany: (area, keys) => attempt(() => getMany(area, keys)),
    hasMany: (area, keys) => attempt(() => hasMany(area, keys)),
    hold: holds.hold,
    putMany: (area, entries) => attempt(() => putMany(area, entries)),
    clear: attempt(() =>
      transact([BYTES, USES], "readwrite", async (files, uses) => {
        files.clear()
        uses.delete(IDBKeyRange.upperBound(FIRST_HOLD_KEY))
      })
    )
  })
}
