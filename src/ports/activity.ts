import * as Context from "effect/Context"

/** How far one stretch of work has come. A build has several, and each ends with `done` equal to `total`. */
export interface Advance {
  readonly stage: "read" | "convert" | "write"
  readonly done: number
  readonly total: number
}

/** Told of a build's progress. By default nobody listens. */
export const Activity = Context.Reference<(advance: Advance) => void>("ashfox/Activity", {
  defaultValue: () => () => {}
})
