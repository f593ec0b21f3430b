/// <reference path="./embedded.d.ts" />
/** Heavy tasks on Web Workers, so that the page keeps drawing. */
import * as BrowserWorker from "@effect/platform-browser/BrowserWorker"
import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import { WorkerPlatform } from "effect/workers/Worker"
import type { Executor, Task } from "../../ports/executor.ts"
import { type TaskReply, workerPoolLayer } from "../portable/worker-pool.ts"
import { gunzip } from "./gunzip.ts"
import { loadWasm } from "./wasm.ts"
import type { WasmRequest } from "./worker-wasm.ts"

export interface WorkerOptions {
  /** How many may run at once; 0 keeps all work in this thread. By default one for each core, up to 4. */
  readonly workers?: number
  /** Starts `ashfox/browser/worker` from your own origin, for a page whose policy forbids `blob:` workers. */
  readonly spawnWorker?: () => Worker
}

/** A tab has far less memory than a process. */
const MOST_WORKERS = 4
const BUDGET_BYTES = 1024 * 1024 * 1024

const unpackScript = async (): Promise<string> => {
  const { default: gzip } = await import("embedded:worker")
  return URL.createObjectURL(new Blob([await gunzip(gzip)], { type: "text/javascript" }))
}

let scriptUrl: Promise<string> | undefined

/** From a blob, which needs nothing of the user's bundler. Nothing if the script's chunk does not arrive. */
const spawnEmbedded = async (): Promise<(() => Worker) | undefined> => {
  scriptUrl ??= unpackScript()
  const url = await scriptUrl.catch(() => undefined)
  if (url) return () => new Worker(url, { type: "module", name: "ashfox" })
  scriptUrl = undefined
  return undefined
}

const lendWasm = ({ specifier, replyTo }: WasmRequest): Effect.Effect<void> =>
  Effect.promise(() =>
    loadWasm(specifier)
      .then((module) => replyTo.postMessage(module))
      .catch((cause) => replyTo.postMessage(`${cause}`))
  )

const spawn = Effect.fnUntraced(function* ({ spawnWorker }: WorkerOptions) {
  const create = spawnWorker ?? (yield* Effect.promise(spawnEmbedded))
  if (!create) return undefined
  const thread = yield* Effect.try(create)
  const worker = yield* WorkerPlatform.use((platform) => platform.spawn<TaskReply | WasmRequest, Task>(0)).pipe(
    Effect.provide(BrowserWorker.layer(() => thread))
  )
  return { worker, terminate: () => thread.terminate(), onRequest: lendWasm }
})

export const workerExecutorLayer = (options: WorkerOptions = {}): Layer.Layer<Executor> => {
  const size = options.workers ?? Math.min(MOST_WORKERS, globalThis.navigator?.hardwareConcurrency || 1)
  return workerPoolLayer<WasmRequest>(Math.floor(size), BUDGET_BYTES, spawn(options))
}
