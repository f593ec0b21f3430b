/** Slow tasks on other machines. Whatever goes wrong with one, it runs on this machine after all. */
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import { hasErrors, warning } from "../../domain/diagnostic/diagnostic.ts"
import type { Executor, Task, TaskResult } from "../../ports/executor.ts"
import { Hasher } from "../../ports/hasher.ts"
import { notify } from "../../ports/notices.ts"
import type { QueueLocation } from "./locations.ts"
import {
  fetchBlobs,
  loadBullmq,
  type QueuedResult,
  type QueuedTask,
  queueNameFor,
  sendBlobs
} from "./queue-protocol.ts"
import type { SharedStore } from "./shared-store.ts"

/** Why a task runs here after all, as a sentence. */
type Setback = string

const PATIENCE_MS = 5000
const ROLL_CALL_MS = 1000
/** A killed build leaves its jobs' records behind. */
const KEEP_RECORDS = { age: 600 }

export const makeQueueExecutor = Effect.fnUntraced(function* (
  { label, connection }: QueueLocation,
  build: string,
  store: SharedStore,
  local: Executor["Service"]
) {
  const { Queue, QueueEvents } = yield* loadBullmq
  const hasher = yield* Hasher
  const name = queueNameFor(build)

  const ask = <A>(request: () => Promise<A>): Effect.Effect<A, Setback> => {
    const down = `The queue ${label} did not answer, or refused the password.`
    return Effect.tryPromise({ try: request, catch: () => down }).pipe(
      Effect.timeoutOrElse({ duration: PATIENCE_MS, orElse: () => Effect.fail(down) })
    )
  }

  // Connected on first use, so that a build with nothing slow to do needs no Redis; and anew after a failure.
  const connect = () => {
    const options = { connection: { ...connection, retryStrategy: () => null } }
    const [queue, events] = [new Queue<QueuedTask, QueuedResult>(name, options), new QueueEvents(name, options)]
    queue.on("error", () => {})
    events.on("error", () => {})
    return { queue: queue.setMaxListeners(0), events: events.setMaxListeners(0) }
  }
  let link: ReturnType<typeof connect> | undefined
  const disconnect = Effect.suspend(() => {
    const clients = link ? [link.queue, link.events] : []
    link = undefined
    return Effect.ignore(ask(() => Promise.allSettled(clients.map((client) => client.close()))))
  })
  yield* Effect.addFinalizer(() => disconnect)

  const rollCall = yield* Effect.cachedWithTTL(
    ask(async () => {
      link ??= connect()
      const current = link
      await current.events.waitUntilReady()
      return { ...current, workers: await current.queue.getWorkersCount() }
    }).pipe(
      Effect.tapError(() => disconnect),
      Effect.filterOrFail(
        ({ workers }) => workers > 0,
        () => `No worker of this version of Ashfox is alive on ${label}.`
      )
    ),
    ROLL_CALL_MS
  )

  const elsewhere = Effect.fnUntraced(function* ({
    kind,
    options,
    inputs
  }: Task): Effect.fn.Return<TaskResult, Setback, Hasher> {
    const { queue, events } = yield* rollCall
    const keys = yield* sendBlobs(store, inputs)
    if (!keys) return yield* Effect.fail("A job's inputs could not be put in the shared cache.")
    const settings = { removeOnComplete: KEEP_RECORDS, removeOnFail: KEEP_RECORDS }
    const job = yield* ask(() => queue.add(kind, { kind, options, inputs: keys }, settings))
    const finished = Effect.tryPromise({
      try: () => job.waitUntilFinished(events),
      catch: (cause) => `A worker could not do a job: ${(cause as Error).message}`
    })
    const abandoned = Effect.andThen(Effect.repeat(rollCall, Schedule.spaced(ROLL_CALL_MS)), Effect.never)
    const result = yield* Effect.onError(Effect.raceFirst(finished, abandoned), () =>
      Effect.ignore(ask(() => job.remove()))
    )
    const blobs = yield* fetchBlobs(
      store,
      result.outputs.filter((output) => typeof output !== "number")
    )
    if (!blobs) return yield* Effect.fail("A worker's output is not in this build's shared cache.")
    return {
      ...result,
      outputs: result.outputs.map((output) => (typeof output === "number" ? output : (blobs.shift() as Uint8Array)))
    }
  })

  const run: Executor["Service"]["run"] = (tasks, here) => {
    if (!tasks.some(({ heavy, slow }) => heavy && slow)) return local.run(tasks, here)
    const runOne = (task: Task): Effect.Effect<TaskResult> => {
      const locally = Effect.map(local.run([task], here), ([result]) => result)
      if (!task.heavy || !task.slow) return locally
      return elsewhere(task).pipe(
        Effect.provideService(Hasher, hasher),
        // An error may be the worker's machine's fault, so it is believed only once it happens here too.
        Effect.flatMap((result) => (hasErrors(result.diagnostics) ? locally : Effect.succeed(result))),
        Effect.catch((setback) =>
          Effect.andThen(notify(warning("queue.local", setback, { hint: "The build goes on locally." })), locally)
        )
      )
    }
    return Effect.forEach(tasks, runOne, { concurrency: "unbounded" })
  }
  return { run }
})
