/** The script of a worker thread: one task in, one result out. */
import { parentPort } from "node:worker_threads"
import * as Effect from "effect/Effect"
import { makeEncoder } from "../../adapters/codecs/encoder.ts"
import { Encoder } from "../../ports/encoder.ts"
import type { Task } from "../../ports/executor.ts"
import { type Reply, serveTask } from "../worker/serve.ts"

const encoder = makeEncoder()

/** After a defect the codecs cannot be trusted, so this thread ends, and its task runs elsewhere. */
const reply: Reply = (result, transfer) => (result ? parentPort?.postMessage(result, transfer) : process.exit(1))

parentPort?.on("message", (task: Task) =>
  Effect.runFork(Effect.provideService(serveTask(task, reply), Encoder, encoder))
)
