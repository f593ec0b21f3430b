import * as Effect from "effect/Effect"
import { isUrl } from "../../domain/base/path/path.ts"
import { DiagnosticError, type Failure } from "../failure.ts"

/** The terminal resolves a diagnostic's file against its root as a path, so files on a server keep their own names. */
export const printableRoot = (root: string): string => (isUrl(root) ? "." : root)

export const withUrlsAsNames = <A, R>(work: Effect.Effect<A, Failure, R>): Effect.Effect<A, Failure, R> =>
  Effect.mapError(work, (failure) =>
    failure._tag === "DiagnosticError"
      ? new DiagnosticError({ root: printableRoot(failure.root), diagnostics: failure.diagnostics })
      : failure
  )
