import * as Layer from "effect/Layer"
import type { Http } from "../../ports/http.ts"
import type { PipelinePorts } from "../../ports/pipeline.ts"
import { portableEncoderLayer } from "../codecs/encoder.ts"
import { inlineExecutorLayer } from "../portable/executor.ts"
import { portableHasherLayer } from "../portable/hasher.ts"
import { fetchHttpLayer } from "../portable/http.ts"
import { memoryCacheLayer } from "./cache.ts"
import type { MemoryDisk } from "./disk.ts"
import { memoryFileSystemLayer } from "./file-system.ts"

/**
 * Supplies every port that a use case needs, with files on `disk` and none on the machine's own. Builds that use one
 * such layer share its cache. It has no threads and no FFmpeg.
 *
 * @example
 * ```ts
 * import { readFileSync } from "node:fs"
 * import { buildFolder, MemoryDisk, memoryLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const disk = new MemoryDisk({ "/art/coin.png": readFileSync("art/coin.png") })
 * await Effect.runPromise(Effect.provide(buildFolder("/art", "/out"), memoryLayer(disk)))
 * console.log(disk.stat("/out/assets.json")?.kind) // => "file"
 * ```
 */
export const memoryLayer = (disk: MemoryDisk): Layer.Layer<PipelinePorts | Http> =>
  Layer.mergeAll(
    memoryFileSystemLayer(disk),
    memoryCacheLayer(),
    portableHasherLayer,
    portableEncoderLayer,
    inlineExecutorLayer,
    fetchHttpLayer()
  )
