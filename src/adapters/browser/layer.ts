import * as Layer from "effect/Layer"
import type { Http } from "../../ports/http.ts"
import type { PipelinePorts } from "../../ports/pipeline.ts"
import { portableEncoderLayer } from "../codecs/encoder.ts"
import type { MemoryDisk } from "../memory/disk.ts"
import { memoryFileSystemLayer } from "../memory/file-system.ts"
import { fetchHttpLayer } from "../portable/http.ts"
import { browserHasherLayer } from "./hasher.ts"
import { jobCacheLayer } from "./job-cache.ts"
import { type WorkerOptions, workerExecutorLayer } from "./worker-executor.ts"

export interface BrowserOptions extends WorkerOptions {
  /** The IndexedDB database that keeps jobs' results between visits. By default `ashfox-jobs`. */
  readonly cacheName?: string
  /** At this size, or at the browser's quota, the entries used longest ago go. By default 1 GiB. */
  readonly maxCacheBytes?: number
}

/**
 * Supplies every port that a use case needs, in a page or a worker. Files lie on `disk`, heavy jobs run in Web Workers,
 * and their results are kept in IndexedDB.
 *
 * @example
 * ```ts
 * import { browserLayer, buildFolder, MemoryDisk } from "ashfox/browser"
 * import * as Effect from "effect/Effect"
 *
 * const png = await (await fetch("/coin.png")).arrayBuffer()
 * const disk = new MemoryDisk({ "/art/coin.png": new Uint8Array(png) })
 * const built = await Effect.runPromise(Effect.provide(buildFolder("/art", "/out"), browserLayer(disk)))
 * console.log(built.manifest.assets.map(({ id }) => id)) // => ["coin.png"]
 * ```
 */
export const browserLayer = (disk: MemoryDisk, options: BrowserOptions = {}): Layer.Layer<PipelinePorts | Http> =>
  Layer.mergeAll(
    memoryFileSystemLayer(disk),
    jobCacheLayer(options.maxCacheBytes, options.cacheName),
    browserHasherLayer,
    portableEncoderLayer,
    workerExecutorLayer(options),
    fetchHttpLayer()
  )
