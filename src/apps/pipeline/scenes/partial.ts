import * as Effect from "effect/Effect"
import { reach, usersOf } from "../../../domain/base/graph.ts"
import type { LogicalPath } from "../../../domain/base/path/logical.ts"
import type { UnreadAsset } from "../../../domain/deliveries/pack/broken.ts"
import { OnPartial } from "../deliveries/partial.ts"
import { type ClosureOptions, closureOf } from "./closure.ts"
import type { Assets } from "./project.ts"

/**
 * One reference to an excluded file empties a whole closure. Where a development server listens, this gives the closure
 * of the entries that reach no such file, and the others as `unread`.
 */
export const closureOfAllowed = Effect.fnUntraced(function* (
  build: Assets,
  entries: readonly LogicalPath[],
  options: ClosureOptions
) {
  const whole = yield* closureOf(build, entries, options)
  const refused = whole.diagnostics.flatMap(({ code, file }) => (code === "source.excluded" && file ? file : []))
  if (refused.length === 0 || whole.assets.length > 0 || !(yield* OnPartial)) return { ...whole, unread: [] }
  const users = usersOf(whole.graph.edges)
  const unread = refused.flatMap((file) =>
    [...reach([file], users).keys()].map((id): UnreadAsset => ({ id, sources: [id, file] }))
  )
  const barred = new Set(unread.map(({ id }) => id))
  const allowed = entries.filter((path) => !barred.has(path))
  const rest = yield* closureOf(build, allowed, options)
  return { ...rest, unread, diagnostics: [...whole.diagnostics, ...rest.diagnostics] }
})
