import * as Effect from "effect/Effect"
import { Activity, type Advance } from "../../ports/activity.ts"

/** Starts a stretch of work, and gives the function that counts its items off. */
export const beginStage = (stage: Advance["stage"], total: number): Effect.Effect<(items: number) => void> =>
  Effect.gen(function* () {
    const tell = yield* Activity
    let done = 0
    if (total > 0) tell({ stage, done, total })
    return (items) => {
      done += items
      tell({ stage, done, total })
    }
  })
