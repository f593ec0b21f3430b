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

/** Every port of the pipeline, with files on `disk`. Builds that use one such layer share its cache. */
export const memoryLayer = (disk: MemoryDisk): Layer.Layer<PipelinePorts | Http> =>
  Layer.mergeAll(
    memoryFileSystemLayer(disk),
    memoryCacheLayer(),
    portableHasherLayer,
    portableEncoderLayer,
    inlineExecutorLayer,
    fetchHttpLayer()
  )
