/** Runs a command on this machine's ports, until it ends or a signal ends it. */
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import { nodeLayer } from "../../adapters/node/layer.ts"
import { error } from "../../domain/diagnostic/diagnostic.ts"
import { diagnosticsOf } from "../failure.ts"
import type { Arguments } from "./arguments.ts"
import type { Command } from "./command.ts"
import type { Ending } from "./output.ts"

export const runCommand = async (command: Command, { args, flags }: Arguments): Promise<Ending> => {
  const cancel = new AbortController()
  // Once only: a second signal has its default effect, and the next build tidies up.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => cancel.abort())
  const program = Effect.suspend(() => command.run(args, flags)).pipe(
    Effect.scoped,
    Effect.provide(nodeLayer()),
    Effect.match({
      onSuccess: (reply): Ending => ({ reply, root: reply.root, diagnostics: reply.warnings ?? [] }),
      onFailure: (failure): Ending => ({
        root: failure._tag === "DiagnosticError" ? failure.root : undefined,
        diagnostics: diagnosticsOf(failure)
      })
    })
  )
  const exit = await Effect.runPromiseExit(program, { signal: cancel.signal })
  if (Exit.isSuccess(exit)) return exit.value
  if (cancel.signal.aborted) return { diagnostics: [error("build.cancelled", "Stopped by a signal.")] }
  const hint = "This is a bug in Ashfox. Please report it, with the files that cause it."
  return { diagnostics: [error("build.failure", Cause.pretty(exit.cause), { hint })] }
}
