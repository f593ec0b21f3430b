import * as Context from "effect/Context"
import * as Effect from "effect/Effect"

/** How far one stretch of work has come. A build has several, and each ends with `done` equal to `total`. */
export interface Advance {
  readonly stage: "read" | "convert" | "write"
  readonly done: number
  readonly total: number
}

/**
 * A function that is told of a build's progress. By default nobody listens.
 *
 * @example
 * ```ts
 * import { Activity, buildFolder, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const finished = new Set<string>()
 * const build = Effect.provideService(buildFolder("art", "dist"), Activity, ({ stage, done, total }) => {
 *   if (done === total) finished.add(stage)
 * })
 * await Effect.runPromise(Effect.provide(build, nodeLayer()))
 * console.log(finished.has("write")) // => true
 * ```
 */
export const Activity = Context.Reference<(advance: Advance) => void>("ashfox/Activity", {
  defaultValue: () => () => {}
})

/** Starts a stretch of work, and gives the function that counts its items off. */
export const beginStage = Effect.fnUntraced(function* (stage: Advance["stage"], total: number) {
  const tell = yield* Activity
  let done = 0
  if (total > 0) tell({ stage, done, total })
  return (items: number): void => {
    done += items
    tell({ stage, done, total })
  }
})
