/** Arguments: an empty folder, the URL of the HTTP suite's server, and the suite to run. */
import { mkdtempSync } from "node:fs"
import { denoLayer } from "../../../src/adapters/deno/layer.ts"
import { Cache } from "../../../src/ports/cache.ts"
import { Executor } from "../../../src/ports/executor.ts"
import { FileSystem } from "../../../src/ports/file-system.ts"
import { Hasher } from "../../../src/ports/hasher.ts"
import { cacheChecks } from "../suites/cache.ts"
import { executorChecks } from "../suites/executor.ts"
import { fileSystemChecks, linkChecks } from "../suites/file-system.ts"
import { hasherChecks } from "../suites/hasher.ts"
import { httpSuite, open, runSuite } from "./run-suites.ts"

const [scratch, base, name] = process.argv.slice(2)
const newFolder = () => mkdtempSync(`${scratch}/f`).replaceAll("\\", "/")
const onDisk = async () => ({ fs: await open(FileSystem, denoLayer()), root: newFolder() })

const suites = {
  files: [fileSystemChecks, onDisk],
  links: [linkChecks, onDisk],
  cache: [
    cacheChecks,
    () => {
      const cacheDirectory = newFolder()
      return () => open(Cache, denoLayer({ cacheDirectory }))
    }
  ],
  hasher: [hasherChecks, () => open(Hasher, denoLayer())],
  executor: [executorChecks, () => open(Executor, denoLayer({ threads: 2 }))],
  http: httpSuite(base)
}

console.log(JSON.stringify(await runSuite(suites[name])))
