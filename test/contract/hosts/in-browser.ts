import { indexedDbCacheLayer } from "../../../src/adapters/browser/cache.ts"
import { browserLayer, Cache, Executor, FileSystem, Hasher, MemoryDisk } from "../../../src/entries/browser.ts"
import { cacheChecks } from "../suites/cache.ts"
import { executorChecks } from "../suites/executor.ts"
import { fileSystemChecks, linkChecks } from "../suites/file-system.ts"
import { hasherChecks } from "../suites/hasher.ts"
import { httpSuite, open, runSuite } from "./run-suites.ts"

const port = (tag, options?) => open(tag, browserLayer(new MemoryDisk(), options))

const inNewDatabase = (openCache) => () => {
  const name = `cache-${Math.random()}`
  return () => openCache(name)
}

const onDisk = async () => {
  const disk = new MemoryDisk()
  disk.makeFolder("/root")
  return { fs: await open(FileSystem, browserLayer(disk)), root: "/root" }
}

const suitesFor = (base: string) => ({
  files: [fileSystemChecks, onDisk],
  links: [linkChecks, onDisk],
  cache: [cacheChecks, inNewDatabase((cacheName) => port(Cache, { cacheName }))],
  "runtime cache": [cacheChecks, inNewDatabase((name) => open(Cache, indexedDbCacheLayer(2 ** 30, name)))],
  hasher: [hasherChecks, () => port(Hasher)],
  executor: [executorChecks, () => port(Executor, { workers: 2 })],
  "executor whose workers do not start": [
    executorChecks,
    () => port(Executor, { spawnWorker: () => new Worker("no-such-script.js") })
  ],
  http: httpSuite(base)
})

globalThis.runSuite = (name: string, base: string) => runSuite(suitesFor(base)[name])
