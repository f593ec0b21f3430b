/** The script of a worker thread: one task in, one result out. A defect ends the thread, and its task runs elsewhere. */
import { parentPort } from "node:worker_threads"
import * as Effect from "effect/Effect"
import { makeEncoder } from "../../adapters/codecs/encoder.ts"
import { Encoder } from "../../ports/encoder.ts"
import type { Task } from "../../ports/executor.ts"
import { perform } from "../pipeline/jobs/perform.ts"

const encoder = makeEncoder()

parentPort?.on("message", async (task: Task) => {
  const result = await Effect.runPromise(Effect.provideService(perform(task), Encoder, encoder))
  // Copied first, since an output may be a view of a codec's whole memory.
  const outputs = result.outputs.map((output) => (typeof output === "number" ? output : new Uint8Array(output)))
  const buffers = outputs.flatMap((output) => (typeof output === "number" ? [] : [output.buffer]))
  parentPort?.postMessage({ ...result, outputs }, buffers)
})
