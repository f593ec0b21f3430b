import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Semaphore from "effect/Semaphore"
import { Executor } from "../../ports/executor.ts"

/** Runs each task in the caller's thread, one after another. The pause after a heavy one lets Ctrl-C be heard. */
export const inlineExecutorLayer: Layer.Layer<Executor> = Layer.sync(Executor, () => {
  const turn = Semaphore.makeUnsafe(1)
  return Executor.of({
    run: (tasks, here) =>
      Effect.forEach(tasks, (task) =>
        task.heavy ? turn.withPermit(Effect.tap(here(task), () => Effect.yieldNow)) : here(task)
      )
  })
})
