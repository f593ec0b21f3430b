import { existsSync, readdirSync, statSync, utimesSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { afterEach, describe, expect, it, vi } from "vitest"
import { nodeCacheLayer } from "../../../src/adapters/node/cache.ts"
import { nodeFileSystemLayer } from "../../../src/adapters/node/file-system.ts"
import { Cache } from "../../../src/ports/cache.ts"
import { FileSystem } from "../../../src/ports/file-system.ts"
import { folderOf, readTree } from "../../support/cli.ts"
import { serviceOf } from "../../support/contract.ts"

afterEach(() => vi.restoreAllMocks())

describe("a stamp", async () => {
  const fs = await serviceOf(FileSystem, nodeFileSystemLayer)
  const stampOf = (path: string) => Effect.runPromise(fs.statMany([path])).then(([stat]) => stat.stamp)
  const settled = (path: string) => vi.waitUntil(() => stampOf(path), { timeout: 60_000, interval: 10 })

  it("sees an edit that restores size and modification time", async () => {
    const path = join(folderOf({ file: "before" }), "file")
    utimesSync(path, 1000, 1000)
    const first = await settled(path)
    expect(await stampOf(path)).toBe(first)
    writeFileSync(path, "after!")
    utimesSync(path, 1000, 1000)
    expect(statSync(path)).toMatchObject({ size: 6, mtimeMs: 1_000_000 })
    expect(await settled(path)).not.toBe(first)
  })

  it.each([1, -60_000])("is withheld %i ms after a change", async (ms) => {
    const path = join(folderOf({ file: "new" }), "file")
    vi.spyOn(Date, "now").mockReturnValue(statSync(path).ctimeMs + ms)
    expect(await stampOf(path)).toBeUndefined()
  })
})

describe("the cache on disk", () => {
  const put = async (directory: string, digit: string) => {
    const cache = await serviceOf(Cache, nodeCacheLayer(directory))
    await Effect.runPromise(cache.putMany("blob", [{ key: digit.repeat(64), bytes: Uint8Array.of(1) }]))
    return cache
  }

  it("clears nothing but its own entries", async () => {
    const directory = folderOf({ "blob/mine.txt": "mine" })
    await Effect.runPromise((await put(directory, "a")).clear)
    expect(readdirSync(directory, { recursive: true }).sort()).toEqual(["blob", join("blob", "mine.txt")])
  })

  it("drops entries that no build has used for a month", async () => {
    const directory = folderOf()
    await put(directory, "a")
    await put(directory, "b")
    const pathOf = (ending: string) =>
      join(directory, Object.keys(readTree(directory)).find((at) => at.endsWith(ending))!)
    const [old, recent, tag] = ["aaaa", "bbbb", "CACHEDIR.TAG"].map(pathOf)
    for (const path of [old, tag]) utimesSync(path, 1000, 1000)
    await put(directory, "c")
    expect([existsSync(old), existsSync(recent)]).toEqual([false, true])
  })

  it("fails with its own error where it cannot write", async () => {
    await expect(put(join(folderOf({ file: "" }), "file"), "a")).rejects.toThrow(/^Cannot write to the cache in/)
  })
})
