import type { Cache } from "./cache.ts"
import type { Encoder } from "./encoder.ts"
import type { Executor } from "./executor.ts"
import type { FileSystem } from "./file-system.ts"
import type { Hasher } from "./hasher.ts"

/** What a host must provide to build. */
export type PipelinePorts = FileSystem | Hasher | Cache | Encoder | Executor
