import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Executor } from "../../ports/executor.ts"

/** Runs each task in the caller's thread, one after another. The pause after a heavy one lets Ctrl-C be heard. */
export const inlineExecutorLayer: Layer.Layer<Executor> = Layer.succeed(Executor, {
  run: (tasks, here) =>
    Effect.forEach(tasks, (task) => (task.heavy ? Effect.tap(here(task), () => Effect.yieldNow) : here(task)))
})
