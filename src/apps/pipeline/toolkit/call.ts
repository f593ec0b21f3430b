/** Runs a plain function of a format, a transform or a job, and turns what it reports or throws into diagnostics. */

import * as Effect from "effect/Effect"
import { type Diagnostic, error, type Outcome, outcome, warning } from "../../../domain/base/diagnostic/diagnostic.ts"
import { Refusal, type Report, refuse, take } from "../../../domain/base/diagnostic/refusal.ts"
import { decodeText } from "../../../domain/base/text/encoding.ts"
import { Encoder } from "../../../ports/encoder.ts"
import { ModuleLoader, whereThrown } from "../../../ports/module-loader.ts"
import type { Work } from "../engine/jobs/job.ts"
import { isPromise } from "../engine/jobs/of-values.ts"
import type { Answer, Tools } from "../engine/plugin.ts"
import type { Author, Running } from "../engine/toolkit.ts"

const makeTools = (report: Report, encoder: Encoder["Service"]): Tools => ({
  report,
  warn: (message, { code = "plugin.warning", ...details } = {}) => report(warning(code, message, details)),
  fail: (message, { code = "plugin.error", ...details } = {}) => refuse(code, message, details),
  text: (bytes) => take(decodeText(bytes), report),
  decodeImage: async (bytes) => {
    const { bitmapOf } = await import("../media/decode.ts")
    return take(await Effect.runPromise(Effect.provideService(bitmapOf(bytes), Encoder, encoder)), report)
  },
  encodePng: async (bitmap) => (await import("../../../domain/formats/image/png-encode.ts")).encodePng(bitmap)
})

const encoders = new WeakMap<Tools, Encoder["Service"]>()

/** Runs a function of Ashfox's own from within one that was given `tools`. */
export const callWithin = <A>(tools: Tools, work: (own: Tools) => Answer<A | undefined>): Promise<Outcome<A>> =>
  Effect.runPromise(Effect.provideService(call(undefined, work), Encoder, encoders.get(tools) as Encoder["Service"]))

export const pluginFailure = (name: string, cause: unknown): Diagnostic => {
  const reason = cause instanceof Error ? cause.message : String(cause)
  return error("plugin.failed", `The plugin "${name}" failed: ${reason}`, { hint: whereThrown(cause) })
}

/** An exception is the fault of the plugin that `author` names, and with no author our own bug. */
export const call = <A>(author: Author | undefined, work: (tools: Tools) => Answer<A | undefined>): Running<A> =>
  Encoder.use((encoder) => {
    const diagnostics: Diagnostic[] = []
    const ended = (value: A | undefined, more: readonly Diagnostic[] = []) => outcome(value, [...diagnostics, ...more])
    const thrown = (cause: unknown): Running<A> => {
      if (cause instanceof Refusal) return Effect.succeed(ended(undefined, cause.diagnostics))
      return author ? Effect.succeed(ended(undefined, [pluginFailure(author.name, cause)])) : Effect.die(cause)
    }
    try {
      const tools = makeTools((found) => void diagnostics.push(found), encoder)
      if (author) encoders.set(tools, encoder)
      const answer = work(tools)
      if (Effect.isEffect(answer)) {
        return Effect.matchEager(answer as Work<A>, {
          onSuccess: (result) => ended(result.value, result.diagnostics),
          onFailure: ({ message, hint }) => ended(undefined, [error("build.failure", message, { hint })])
        })
      }
      if (!isPromise(answer)) return Effect.succeed(ended(answer as A))
      const settled = Effect.callback<Outcome<A>, never, Encoder>((resume) => {
        answer.then(
          (value) => resume(Effect.succeed(ended(value as A))),
          (cause) => resume(thrown(cause))
        )
      })
      if (!author) return settled
      const stalled = ModuleLoader.use((loader) => loader.stalled ?? Effect.never)
      return Effect.raceFirst(
        settled,
        Effect.flatMap(stalled, () => thrown("It gave a promise that never settles."))
      )
    } catch (cause) {
      return thrown(cause)
    }
  })
