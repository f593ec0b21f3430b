import * as Cause from "effect/Cause"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import { type Diagnostic, error, hasErrors, type Outcome } from "../domain/base/diagnostic/diagnostic.ts"
import { inSourceOrder } from "../domain/base/diagnostic/order.ts"
import { renderDiagnostic } from "../domain/base/diagnostic/render.ts"
import { type FileSystemError, LOCK_NAME } from "../ports/file-system.ts"
import type { PipelinePorts } from "../ports/pipeline.ts"

/**
 * How a use case fails when it refuses its input. At least one diagnostic is an error, and their files are relative to
 * `root`.
 *
 * @example
 * ```ts
 * import { checkFolder, DiagnosticError, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const failure = await Effect.runPromise(Effect.provide(Effect.flip(checkFolder("broken")), nodeLayer()))
 * if (failure instanceof DiagnosticError) {
 *   console.log(failure.diagnostics.map(({ file }) => file)) // => ["coin.png"]
 * }
 * ```
 */
export class DiagnosticError extends Data.TaggedError("DiagnosticError")<{
  readonly root: string
  readonly diagnostics: readonly Diagnostic[]
}> {
  override get message(): string {
    return this.diagnostics.map((diagnostic) => renderDiagnostic(diagnostic)).join("\n")
  }
}

export type Failure = DiagnosticError | FileSystemError

/** A piece of a build. */
export type Step<A> = Effect.Effect<A, Failure, PipelinePorts>

/** What every use case's result has. The warnings' files are relative to `root`. */
export interface Reported {
  /** The folder that the warnings' files are relative to. */
  readonly root: string
  readonly warnings: readonly Diagnostic[]
}

export const fail = (root: string, ...diagnostics: Diagnostic[]): Effect.Effect<never, DiagnosticError> =>
  Effect.fail(new DiagnosticError({ root, diagnostics }))

/** Fails if any diagnostic is an error, and gives the warnings otherwise. */
export const stopOnErrors = (
  root: string,
  found: readonly Diagnostic[]
): Effect.Effect<Diagnostic[], DiagnosticError> => {
  const diagnostics = inSourceOrder(found)
  return hasErrors(diagnostics) ? Effect.fail(new DiagnosticError({ root, diagnostics })) : Effect.succeed(diagnostics)
}

/** For steps that give no warnings. */
export const valueOrFail = <A>(root: string, step: Outcome<A>): Effect.Effect<A, DiagnosticError> =>
  Effect.as(stopOnErrors(root, step.diagnostics), step.value as A)

/** As V8, JavaScriptCore, SpiderMonkey and Node's own buffers word it. No engine gives it a type or a code to test. */
const NO_MEMORY = /allocation failed|out of memory|failed to allocate|could not allocate/i

/** For an exception that no code expected. It is our bug, unless the machine ran out of memory. */
export const diagnosticOfDefect = (cause: Cause.Cause<unknown>): Diagnostic => {
  const defect = Cause.squash(cause)
  if (defect instanceof Error && NO_MEMORY.test(defect.message)) {
    const hint = "Give it more memory, set ASHFOX_THREADS=0, or split the largest source."
    return error("build.failure", "The build ran out of memory.", { hint })
  }
  const hint = "This is a bug in Ashfox. Please report it, with the files that cause it."
  return error("build.failure", Cause.pretty(cause), { hint })
}

/**
 * Gives any failure of a use case as diagnostics, whether its input was refused or the disk failed.
 *
 * @example
 * ```ts
 * import { checkFolder, diagnosticsOf, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const failure = await Effect.runPromise(Effect.provide(Effect.flip(checkFolder("broken")), nodeLayer()))
 * console.log(diagnosticsOf(failure).map(({ code }) => code)) // => ["png.truncated"]
 * ```
 */
export const diagnosticsOf = (failure: Failure): readonly Diagnostic[] => {
  if (failure._tag === "DiagnosticError") return failure.diagnostics
  return failure.reason === "locked"
    ? [
        error("output.locked", failure.message, {
          hint: `Wait for it to end. If it was killed on another machine, delete ${LOCK_NAME} in that folder.`
        })
      ]
    : [error("build.failure", failure.message)]
}
