/** The user's cache on disk: a file for each entry, at `<folder>/<area>/<two digits>/<key>`. */
import * as fs from "node:fs"
import { homedir } from "node:os"
import { dirname, join, resolve } from "node:path"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Cache, type CacheArea, CacheError } from "../../ports/cache.ts"
import { makeFolder, readBytes, removeTree, writeWhole } from "./disk.ts"
import { onPath, quietly } from "./system-error.ts"

const AREAS: readonly CacheArea[] = ["blob", "result", "memo"]
const DAY_MS = 24 * 60 * 60 * 1000
const KEEP_UNUSED_MS = 30 * DAY_MS

/** Backup tools skip a folder that holds this, and so does our own scan. Its time records the last trim. */
const TAG = { name: "CACHEDIR.TAG", text: "Signature: 8a477f597d28d172789f06886806bc55\n" }

export const defaultCacheDirectory = (): string => {
  const { ASHFOX_CACHE_DIR, XDG_CACHE_HOME, LOCALAPPDATA } = process.env
  if (ASHFOX_CACHE_DIR) return resolve(ASHFOX_CACHE_DIR)
  if (process.platform === "win32") return join(LOCALAPPDATA || join(homedir(), "AppData", "Local"), "ashfox", "Cache")
  if (process.platform === "darwin") return join(homedir(), "Library", "Caches", "ashfox")
  return join(XDG_CACHE_HOME || join(homedir(), ".cache"), "ashfox")
}

/** Once a day, removes what no build has read or written for a month. */
const trim = (folder: string): void => {
  const tag = join(folder, TAG.name)
  const now = Date.now()
  if (now - (fs.statSync(tag, { throwIfNoEntry: false })?.mtimeMs ?? 0) < DAY_MS) return
  makeFolder(folder)
  fs.writeFileSync(tag, TAG.text)
  for (const area of AREAS.map((name) => join(folder, name)).filter((path) => fs.existsSync(path))) {
    for (const name of fs.readdirSync(area, { recursive: true, encoding: "utf8" })) {
      const stats = fs.statSync(join(area, name), { throwIfNoEntry: false })
      if (stats?.isFile() && now - Math.max(stats.atimeMs, stats.mtimeMs) > KEEP_UNUSED_MS) {
        fs.rmSync(join(area, name), { force: true })
      }
    }
  }
}

/** `verb` completes "Cannot ...". */
export const changeCache = (verb: string, folder: () => string, work: () => void): Effect.Effect<void, CacheError> =>
  Effect.try({
    try: () => onPath(verb, folder(), work),
    catch: (cause) => new CacheError({ message: (cause as Error).message })
  })

export const nodeCacheLayer = (directory: string = defaultCacheDirectory()): Layer.Layer<Cache> => {
  // A folder of our own within the one we were given, so that clearing it removes nothing else.
  const folder = join(directory, "ashfox-cache-1")
  const pathOf = (area: CacheArea, key: string): string => join(folder, area, key.slice(0, 2), key)
  return Layer.succeed(Cache, {
    getMany: (area, keys) => Effect.sync(() => keys.map((key) => quietly(() => readBytes(pathOf(area, key))))),
    putMany: (area, entries) =>
      changeCache(
        "write to the cache in",
        () => directory,
        () => {
          // In a cache that several users share, the old files may be another's to remove.
          quietly(() => trim(folder))
          for (const { key, bytes } of entries) {
            makeFolder(dirname(pathOf(area, key)))
            writeWhole(pathOf(area, key), bytes)
          }
        }
      ),
    clear: changeCache(
      "clear the cache in",
      () => directory,
      () => removeTree(folder)
    )
  })
}
