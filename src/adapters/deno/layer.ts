import * as Layer from "effect/Layer"
import type { Executor } from "../../ports/executor.ts"
import type { Http } from "../../ports/http.ts"
import type { PipelinePorts } from "../../ports/pipeline.ts"
import { nodeHasherLayer } from "../node/hasher.ts"
import type { NodeOptions } from "../node/layer.ts"
import { threadCount, threadExecutorLayer } from "../node/thread-executor.ts"
import { inlineExecutorLayer } from "../portable/executor.ts"
import { fetchHttpLayer } from "../portable/http.ts"
import { denoCacheLayer } from "./cache.ts"
import { denoEncoderLayer } from "./encoder.ts"
import { denoFileSystemLayer } from "./file-system.ts"
import { setting } from "./host.ts"

export type DenoOptions = NodeOptions

const executorLayer = (threads = threadCount(setting("ASHFOX_THREADS"))): Layer.Layer<Executor> => {
  try {
    return threadExecutorLayer(threads)
  } catch {
    // We may not look for the threads' script.
    return inlineExecutorLayer
  }
}

/** Every port of the pipeline, on this machine's disk. It needs only to read the sources and write the output. */
export const denoLayer = (options: DenoOptions = {}): Layer.Layer<PipelinePorts | Http> =>
  Layer.mergeAll(
    denoFileSystemLayer,
    denoCacheLayer(options.cacheDirectory),
    nodeHasherLayer,
    denoEncoderLayer(options.ffmpegPath),
    executorLayer(options.threads),
    fetchHttpLayer()
  )
