/** A size-bounded cache in IndexedDB. docs/architecture.md says why it is not in the Cache API. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Cache, type CacheArea, type CacheEntry, CacheError } from "../../ports/cache.ts"

/** Bytes are kept apart from their bookkeeping, so that noting a use does not write them again. */
const BYTES = "bytes"
const USES = "uses"
/** In `USES`. It changes in the same transaction as the entries, so several tabs keep to one bound. */
const TOTAL = "total"
/** Opening can hang for good, as behind another tab's blocked upgrade. */
const OPEN_TIMEOUT_MS = 3000

interface Use {
  readonly size: number
  /** The order of eviction: memos after everything else, and otherwise by last use. */
  readonly rank: readonly [isMemo: number, time: number]
}

const done = <A>(request: IDBRequest<A>): Promise<A> =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result)
    request.onerror = () => reject(request.error)
  })

const sizeOf = (use: Use | undefined): number => Number(use?.size) || 0

let lastTime = 0
const useOf = (area: CacheArea, size: number): Use => {
  lastTime = Math.max(Date.now(), lastTime + 0.001)
  return { size, rank: [area === "memo" ? 1 : 0, lastTime] }
}

const totalIn = async (uses: IDBObjectStore): Promise<number> =>
  sizeOf(await done(uses.get(TOTAL))) || (await done(uses.getAll())).reduce((sum, use) => sum + sizeOf(use), 0)

/** Removes entries until `total` is at most `limit`. Gives what is left. */
const evict = async (transaction: IDBTransaction, total: number, limit: number): Promise<number> => {
  const uses = transaction.objectStore(USES)
  let left = total
  while (left > limit) {
    const oldest = await done(uses.index("rank").openCursor())
    left = oldest ? left - sizeOf(oldest.value) : 0
    if (oldest) transaction.objectStore(BYTES).delete(oldest.primaryKey)
    oldest?.delete()
  }
  return Math.max(0, left)
}

export const indexedDbCacheLayer = (maxBytes: number, name = "ashfox"): Layer.Layer<Cache> => {
  let connection: Promise<IDBDatabase>[] | undefined
  const connect = (): Promise<IDBDatabase>[] => {
    const request = indexedDB.open(name, 1)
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
    work: (transaction: IDBTransaction) => Promise<A>
  ): Promise<A> => {
    connection ??= connect()
    // The first wins once both have settled, so a database that opens late is still used.
    const transaction = (await Promise.race(connection)).transaction(stores, mode, { durability: "relaxed" })
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve
      transaction.onabort = () => reject(transaction.error)
    })
    return (await Promise.all([work(transaction), committed]))[0]
  }

  const getMany = async (area: CacheArea, keys: readonly string[]): Promise<(Uint8Array | undefined)[]> => {
    const names = keys.map((key) => `${area}/${key}`)
    const values = await transact([BYTES], "readonly", (transaction) =>
      Promise.all(names.map((key) => done(transaction.objectStore(BYTES).get(key))))
    )
    const hits = names.filter((_, at) => values[at])
    // Nobody waits for this, and a full disk must not turn a hit into a miss.
    if (hits.length > 0) {
      transact([USES], "readwrite", async (transaction) => {
        const uses = transaction.objectStore(USES)
        for (const key of hits) {
          const use = await done(uses.get(key))
          if (use) uses.put(useOf(area, sizeOf(use)), key)
        }
      }).catch(() => {})
    }
    return values.map((value) => (value instanceof Uint8Array ? value : undefined))
  }

  const put = (area: CacheArea, entries: readonly CacheEntry[]): Promise<void> =>
    transact([BYTES, USES], "readwrite", async (transaction) => {
      const uses = transaction.objectStore(USES)
      let total = await totalIn(uses)
      for (const { key, bytes } of entries) {
        total += bytes.length - sizeOf(await done(uses.get(`${area}/${key}`)))
        // Of a view, the whole buffer would be stored.
        const own = bytes.length === bytes.buffer.byteLength ? bytes : bytes.slice()
        transaction.objectStore(BYTES).put(own, `${area}/${key}`)
        uses.put(useOf(area, bytes.length), `${area}/${key}`)
      }
      uses.put({ size: await evict(transaction, total, maxBytes) }, TOTAL)
    })

  const putMany = async (area: CacheArea, entries: readonly CacheEntry[]): Promise<void> => {
    const size = entries.reduce((sum, { bytes }) => sum + bytes.length, 0)
    if (size > maxBytes) throw new Error("the entries are larger than all of it")
    try {
      await put(area, entries)
    } catch (cause) {
      if ((cause as Error | null)?.name !== "QuotaExceededError") throw cause
      // The browser's quota is below our bound. Old files make room, but not for one that would displace them all.
      await transact([BYTES, USES], "readwrite", async (transaction) => {
        const uses = transaction.objectStore(USES)
        const total = await totalIn(uses)
        if (total <= 2 * size) return
        await evict(transaction, total, total - 2 * size)
        // Over its quota, Chromium commits a transaction only if all that it does is delete.
        uses.delete(TOTAL)
      })
      await put(area, entries)
    }
  }

  const attempt = <A>(work: () => Promise<A>): Effect.Effect<A, CacheError> =>
    Effect.tryPromise({
      try: work,
      catch: (cause) => new CacheError({ message: `Cannot use the database "${name}": ${(cause as Error)?.message}.` })
    })
  return Layer.succeed(Cache, {
    getMany: (area, keys) => attempt(() => getMany(area, keys)),
    putMany: (area, entries) => attempt(() => putMany(area, entries)),
    clear: attempt(() =>
      transact([BYTES, USES], "readwrite", async (transaction) => {
        for (const store of [BYTES, USES]) transaction.objectStore(store).clear()
      })
    )
  })
}
