/** For the commands that serve. */
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Mount } from "../../adapters/node/serve/mounts.ts"
import { serveMounts } from "../../adapters/node/serve/server.ts"
import { DEFAULT_PORT } from "../../domain/base/default-port.ts"
import { error } from "../../domain/base/diagnostic/diagnostic.ts"
import { type DiagnosticError, fail } from "../failure.ts"
import { usageError } from "./arguments.ts"
import type { Flags } from "./command.ts"

export const PORT_FLAG = {
  port: {
    type: "number",
    short: "p",
    help: `Where to listen; 0 for any free port (${DEFAULT_PORT}, or the next free one)`
  }
} as const satisfies Flags

/** Gives the server's URL. A port that was asked for is never swapped for another: a game may have it written down. */
export const serveOnPort = (
  mounts: readonly Mount[],
  port: number | undefined
): Effect.Effect<string, DiagnosticError, Scope.Scope> => {
  if (port !== undefined && !(Number.isInteger(port) && port >= 0 && port <= 65_535)) {
    return fail(".", usageError(`--port takes a whole number from 0 to 65535, not ${port}.`))
  }
  return Effect.catch(serveMounts(mounts, { port: port ?? DEFAULT_PORT, orNext: port === undefined }), ({ message }) =>
    fail(".", error("cli.port", message, { hint: "Choose another with --port, or any free one with --port 0." }))
  )
}
