/** Other programs go by a file's ending, so nothing is written under one that names another format. */
import * as Effect from "effect/Effect"
import { extensionOf } from "../../domain/base/path/path.ts"
import { inWords } from "../../domain/base/text/lists.ts"
import { type DiagnosticError, fail } from "../failure.ts"
import { usageError } from "./arguments.ts"

/** These say nothing of what a file holds. Scripts write under them, and rename the file afterwards. */
const SILENT_ENDINGS = new Set(["", "bin", "dat", "new", "out", "part", "temp", "tmp"])

const listOf = (endings: readonly string[]): string =>
  inWords(
    endings.map((ending) => `.${ending}`),
    "or"
  )

/** The ending of `path`, or nothing if it names no format. One that is not among `endings` is refused. */
export const checkEnding = <Ending extends string>(
  path: string | undefined,
  endings: readonly Ending[],
  writer: string
): Effect.Effect<Ending | undefined, DiagnosticError> => {
  const given = extensionOf((path ?? "").replaceAll("\\", "/"))
  const ending = endings.find((one) => one === given)
  if (ending || SILENT_ENDINGS.has(given)) return Effect.succeed(ending)
  const message = `"${path}" ends in .${given}, but ${writer} writes only ${listOf(endings)}.`
  return fail(".", usageError(message, "Give the file such an ending."))
}
