/** `ashfox/browser/worker`: the script of a Web Worker that runs the pipeline's heavy tasks. */
import { runMain } from "@effect/platform-browser/BrowserRuntime"
import * as BrowserWorkerRunner from "@effect/platform-browser/BrowserWorkerRunner"
import * as Effect from "effect/Effect"
import { WorkerRunnerPlatform } from "effect/workers/WorkerRunner"
import type { WorkerMessage } from "../adapters/browser/worker-messages.ts"
import { portableEncoderLayer } from "../adapters/codecs/encoder.ts"
import { serveTask } from "../apps/worker/serve.ts"
import type { Task } from "../ports/executor.ts"

const serve = Effect.gen(function* () {
  const runner = yield* (yield* WorkerRunnerPlatform).start<WorkerMessage, Task>()
  yield* runner.run((port, task) => serveTask(task, (result, buffers) => runner.sendUnsafe(port, { result }, buffers)))
})

runMain(Effect.provide(serve, [BrowserWorkerRunner.layer, portableEncoderLayer]))
