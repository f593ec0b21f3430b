/** The shared cache and the queue, for each command that runs jobs. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { TeamOptions } from "../../adapters/team/layer.ts"
import type { SetupError } from "../../adapters/team/setup-error.ts"
import type { PipelinePorts } from "../../ports/pipeline.ts"
import { type DiagnosticError, fail } from "../failure.ts"
import { BUILD } from "../version.ts"
import { usageError } from "./arguments.ts"
import type { Flags, FlagValues } from "./command.ts"

export const TEAM_FLAGS = {
  "remote-cache": { type: "text", value: "url", help: "A shared cache: a folder, or s3://bucket/prefix" },
  "remote-cache-read-only": { type: "switch", help: "Take from the shared cache, and put nothing in" },
  queue: { type: "text", value: "url", help: "Send slow jobs to the workers at this redis:// URL" }
} as const satisfies Flags

export const teamOptions = (flags: FlagValues<typeof TEAM_FLAGS>): TeamOptions => ({
  remoteCache: flags["remote-cache"] ?? (process.env.ASHFOX_REMOTE_CACHE || undefined),
  remoteCacheReadOnly: flags["remote-cache-read-only"],
  queue: flags.queue ?? (process.env.ASHFOX_QUEUE || undefined)
})

export const asUsageError = ({ message, hint }: SetupError): Effect.Effect<never, DiagnosticError> =>
  fail(".", usageError(message, hint))

/** For a command's `run`. Without those flags, none of their code is loaded. */
export const withTeam = <A, E, R>(
  work: Effect.Effect<A, E, R>,
  _args: readonly string[],
  flags: FlagValues<typeof TEAM_FLAGS>
): Effect.Effect<A, E | DiagnosticError, R | PipelinePorts> => {
  const options = teamOptions(flags)
  if (options.remoteCache === undefined && options.queue === undefined && !options.remoteCacheReadOnly) return work
  return Effect.gen(function* () {
    const { teamLayerFor } = yield* Effect.promise(() => import("../../adapters/team/layer.ts"))
    const services = yield* Effect.catch(Layer.build(teamLayerFor(BUILD, options)), asUsageError)
    return yield* Effect.provide(work, services)
  }).pipe(Effect.scoped)
}
