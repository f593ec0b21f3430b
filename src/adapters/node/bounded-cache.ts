/** A size-bounded cache on disk, for the runtime. A file's modification time records its last use. */
import * as fs from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Cache, type CacheArea, type CacheEntry } from "../../ports/cache.ts"
import { changeCache, defaultCacheDirectory } from "./cache.ts"
import { makeFolder, readBytes, removeTree, writeWhole } from "./disk.ts"
import { quietly } from "./system-error.ts"

/** Eviction lists the whole folder, so it makes some room ahead. */
const LEFT_AFTER_EVICTION = 0.9

const entriesIn = (folder: string) =>
  fs.readdirSync(folder).flatMap((name) => {
    const stats = fs.statSync(join(folder, name), { throwIfNoEntry: false })
    return stats?.isFile() ? [{ name, size: stats.size, used: stats.mtimeMs, isMemo: name.startsWith("memo-") }] : []
  })

let lastUsedMs = 0
/** Set by us, and rising: the filesystem's own clock gives many files the same time. */
const markUsed = (path: string): void => {
  lastUsedMs = Math.max(Date.now(), lastUsedMs + 0.01)
  fs.utimesSync(path, lastUsedMs / 1000, lastUsedMs / 1000)
}

export const boundedCacheLayer = (maxBytes: number, directory?: string): Layer.Layer<Cache> => {
  // Looked up late: under Deno the default needs permissions that a game with a local pack need not have.
  const folder = (): string => join(directory ?? defaultCacheDirectory(), "ashfox-runtime-1")
  const pathOf = (area: CacheArea, key: string): string => join(folder(), `${area}-${key}`)
  /** What other processes add is counted at the next eviction. */
  let total: number | undefined

  const evict = (room: number): number => {
    const entries = entriesIn(folder()).sort((a, b) => Number(a.isMemo) - Number(b.isMemo) || a.used - b.used)
    let left = entries.reduce((sum, { size }) => sum + size, 0)
    if (left + room <= maxBytes) return left
    for (const { name, size, isMemo } of entries) {
      if (left + room <= maxBytes * (isMemo ? 1 : LEFT_AFTER_EVICTION)) break
      fs.rmSync(join(folder(), name), { force: true })
      left -= size
    }
    return left
  }

  const get = (area: CacheArea, key: string): Uint8Array | undefined => {
    const bytes = quietly(() => readBytes(pathOf(area, key)))
    // A read-only cache still serves what it has.
    if (bytes) quietly(() => markUsed(pathOf(area, key)))
    return bytes
  }

  const put = (area: CacheArea, { key, bytes }: CacheEntry): void => {
    if (bytes.length > maxBytes) throw new Error("the entry is larger than all of it")
    const path = pathOf(area, key)
    makeFolder(folder())
    if (total === undefined || total + bytes.length > maxBytes) total = evict(bytes.length)
    // A partial file that a killed game leaves behind is evicted like any other.
    writeWhole(path, bytes)
    total += bytes.length
    quietly(() => markUsed(path))
  }

  return Layer.succeed(Cache, {
    getMany: (area, keys) => Effect.sync(() => keys.map((key) => get(area, key))),
    putMany: (area, entries) =>
      changeCache("write to the cache in", folder, () => {
        for (const entry of entries) put(area, entry)
      }),
    clear: changeCache("clear the cache in", folder, () => {
      total = undefined
      removeTree(folder())
    })
  })
}
