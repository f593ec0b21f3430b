/** The script of a worker thread. */

import { parentPort } from "node:worker_threads"
import * as NodeWorkerRunner from "@effect/platform-node/NodeWorkerRunner"
import * as Effect from "effect/Effect"
import { portableEncoderLayer } from "../../adapters/codecs/encoder.ts"
import { moduleLoader } from "../../adapters/node/module-loader.ts"
import { warnOfStrayFailures } from "../../adapters/node/stray-failures.ts"
import { ModuleLoader } from "../../ports/module-loader.ts"
import { workerLoop } from "../worker/loop.ts"

// Effect closes the port when the thread is told to end, and Deno's has no such method.
if (parentPort) parentPort.close ??= () => {}

const loop = Effect.provideService(workerLoop, ModuleLoader, moduleLoader(".", parentPort))
warnOfStrayFailures()
// A failure of the loop ends the thread, and its task runs elsewhere.
Effect.runPromise(Effect.provide(loop, [NodeWorkerRunner.layer, portableEncoderLayer])).catch(() => process.exit(1))
