import * as Layer from "effect/Layer"
import type { Http } from "../../ports/http.ts"
import { ModuleLoader } from "../../ports/module-loader.ts"
import type { PipelinePorts } from "../../ports/pipeline.ts"
import { fetchHttpLayer } from "../portable/http.ts"
import { nodeCacheLayer } from "./cache.ts"
import { nodeEncoderLayer } from "./encoder.ts"
import { nodeFileSystemLayer } from "./file-system.ts"
import { nodeHasherLayer } from "./hasher.ts"
import { moduleLoader } from "./module-loader.ts"
import { threadExecutorLayer } from "./thread-executor.ts"

export interface NodeOptions {
  /** Where jobs' results are kept between builds. By default `ASHFOX_CACHE_DIR`, else the user's cache folder. */
  readonly cacheDirectory?: string
  /** Only for `oggEncoder: "ffmpeg"`. By default `ASHFOX_FFMPEG_PATH`, else `ffmpeg`. */
  readonly ffmpegPath?: string
  /** For heavy jobs; 0 runs them in this thread. By default `ASHFOX_THREADS`, else one for each core, up to 8. */
  readonly threads?: number
}

/**
 * Supplies every port that a use case needs, with this machine's disk, cache and threads. To replace one port, provide
 * your own layer first.
 *
 * @example
 * ```ts
 * import { buildFolder, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const layer = nodeLayer({ cacheDirectory: ".cache", threads: 2 })
 * const built = await Effect.runPromise(Effect.provide(buildFolder("art", "dist"), layer))
 * console.log(built.manifest.assets.length) // => 2
 * ```
 */
export const nodeLayer = (options: NodeOptions = {}): Layer.Layer<PipelinePorts | Http> =>
  Layer.mergeAll(
    nodeFileSystemLayer,
    nodeCacheLayer(options.cacheDirectory),
    nodeHasherLayer,
    nodeEncoderLayer(options),
    threadExecutorLayer(options.threads),
    Layer.succeed(ModuleLoader, moduleLoader()),
    fetchHttpLayer()
  )
