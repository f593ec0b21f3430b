/** The pipeline's cache in IndexedDB. When it is full it starts afresh, which costs one slow build. */
import * as BrowserKeyValueStore from "@effect/platform-browser/BrowserKeyValueStore"
import * as IndexedDb from "@effect/platform-browser/IndexedDb"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { KeyValueStore, type KeyValueStoreError } from "effect/persistence/KeyValueStore"
import * as Semaphore from "effect/Semaphore"
import { Cache, type CacheArea, type CacheEntry, CacheError } from "../../ports/cache.ts"

export interface JobCacheOptions {
  /** The IndexedDB database. By default `ashfox-jobs`. */
  readonly cacheName?: string
  /** By default 1 GiB. */
  readonly maxCacheBytes?: number
}

/** The bytes written since the cache was last empty. Tabs that write at the same instant may count too few. */
const WRITTEN = "written"

/** `IndexedDb.layerWindow` would die in a worker. */
const indexedDbLayer = Layer.effect(
  IndexedDb.IndexedDb,
  Effect.try({
    try: () => IndexedDb.make({ indexedDB, IDBKeyRange }),
    catch: () => ({ message: "this page has no IndexedDB" })
  })
)

const isOverQuota = ({ cause }: KeyValueStoreError): boolean => (cause as Error | null)?.name === "QuotaExceededError"

export const jobCacheLayer = (options: JobCacheOptions = {}): Layer.Layer<Cache> => {
  const { cacheName = "ashfox-jobs", maxCacheBytes = 2 ** 30 } = options
  const storeLayer = Layer.provide(BrowserKeyValueStore.layerIndexedDb({ database: cacheName }), indexedDbLayer)
  const writer = Semaphore.makeUnsafe(1)

  /** Open for one batch only: a connection left open would block another tab that deletes the database. */
  const withStore = <A>(work: (store: KeyValueStore) => Effect.Effect<A, { readonly message: string }>) =>
    KeyValueStore.use(work).pipe(
      Effect.provide(storeLayer),
      Effect.mapError((failure) => {
        const { message } = (failure as { cause?: Error }).cause ?? failure
        return new CacheError({ message: `Cannot use the database "${cacheName}": ${message || "it is full"}` })
      })
    )

  const put = Effect.fnUntraced(function* (store: KeyValueStore, area: CacheArea, entries: readonly CacheEntry[]) {
    const size = entries.reduce((sum, { bytes }) => sum + bytes.length, 0)
    if (size > maxCacheBytes) return yield* Effect.fail({ message: "the entries are larger than all of it" })
    const write = (written: number) =>
      Effect.andThen(
        store.set(WRITTEN, `${written}`),
        Effect.forEach(
          entries,
          // Of a view, the whole buffer would be stored.
          ({ key, bytes }) =>
            store.set(`${area}/${key}`, bytes.length < bytes.buffer.byteLength ? bytes.slice() : bytes),
          { concurrency: "unbounded", discard: true }
        )
      )
    const afresh = Effect.andThen(store.clear, write(size))
    const written = size + (Number(yield* store.get(WRITTEN)) || 0)
    yield* written > maxCacheBytes ? afresh : Effect.catchIf(write(written), isOverQuota, () => afresh)
  })

  return Layer.succeed(Cache, {
    getMany: (area, keys) =>
      withStore((store) =>
        Effect.forEach(keys, (key) => store.getUint8Array(`${area}/${key}`), { concurrency: "unbounded" })
      ),
    putMany: (area, entries) => writer.withPermit(withStore((store) => put(store, area, entries))),
    clear: writer.withPermit(withStore((store) => store.clear))
  })
}
