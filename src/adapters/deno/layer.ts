import { resolve } from "node:path"
import * as Layer from "effect/Layer"
import type { Http } from "../../ports/http.ts"
import { ModuleLoader } from "../../ports/module-loader.ts"
import type { PipelinePorts } from "../../ports/pipeline.ts"
import { nodeCacheLayer } from "../node/cache.ts"
import { defaultCacheDirectory } from "../node/cache-directory.ts"
import { nodeHasherLayer } from "../node/hasher.ts"
import type { NodeOptions } from "../node/layer.ts"
import { moduleLoader } from "../node/module-loader.ts"
import { memoryBudget, threadCount, threadExecutorLayer } from "../node/thread-executor.ts"
import { fetchHttpLayer } from "../portable/http.ts"
import { denoEncoderLayer } from "./encoder.ts"
import { denoFileSystemLayer } from "./file-system.ts"
import { setting } from "./host.ts"

export type DenoOptions = NodeOptions

/** Node's `homedir` would need `--allow-sys`. */
const home = (): string => {
  const folder = setting("HOME")
  if (!folder) throw new Error("Cannot find the cache: run with --allow-env, or pass a cacheDirectory.")
  return folder
}

/**
 * Supplies every port that a use case needs, with this machine's disk. Deno must be allowed to read the sources and to
 * write the output. The cache also takes `--allow-env`.
 *
 * @example
 * ```ts
 * import { buildFolder, denoLayer } from "ashfox/deno"
 * import * as Effect from "effect/Effect"
 *
 * const built = await Effect.runPromise(Effect.provide(buildFolder("art", "dist"), denoLayer()))
 * console.log(built.manifest.assets.length) // => 2
 * ```
 */
export const denoLayer = ({
  cacheDirectory,
  ffmpegPath,
  threads
}: DenoOptions = {}): Layer.Layer<PipelinePorts | Http> =>
  Layer.mergeAll(
    denoFileSystemLayer,
    nodeCacheLayer(cacheDirectory ? resolve(cacheDirectory) : () => defaultCacheDirectory(setting, home)),
    nodeHasherLayer,
    denoEncoderLayer(ffmpegPath),
    threadExecutorLayer(
      threads ?? threadCount(setting("ASHFOX_THREADS")),
      undefined,
      memoryBudget(setting("ASHFOX_MEMORY"))
    ),
    Layer.succeed(ModuleLoader, moduleLoader()),
    fetchHttpLayer()
  )
