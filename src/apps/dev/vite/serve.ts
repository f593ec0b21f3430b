/** The plugin in Vite's development server. */

import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import type { Connect, Logger, ViteDevServer } from "vite"
import { middlewareOf } from "../../../adapters/node/serve/mounts.ts"
import { describeGrown, describeLeft, describeSkipped } from "../left.ts"
import { followChanges } from "../news.ts"
import { openDevSession } from "../session.ts"
import type { Round } from "../watch.ts"
import { describe, errorOf, PLUGIN_NAME } from "./messages.ts"
import { folderOf, portsOf, settingsOf } from "./options.ts"
import { driveOverlay } from "./overlay.ts"
import type { AshfoxOptions } from "./plugin.ts"

export interface Serving {
  /** To be called once Vite has added its own middleware. */
  readonly settle: () => void
  readonly close: () => Promise<void>
}

/** The code may import a source by Vite's own means, from a folder that has the pack's name. */
const VITE_QUERY = /[?&](import|raw|url|inline)\b/

/** Notes on the whole pack are printed when they are new, and not at each save. */
export const logRounds = (logger: Pick<Logger, "info" | "warn" | "error">) => {
  const newsOf = followChanges()
  let told: string[] = []
  return Effect.fnUntraced(function* (round: Round) {
    const { built } = round
    const level = !built ? "error" : round.diagnostics.length > 0 ? "warn" : "info"
    const headline = built ? `Built the assets. ${yield* newsOf(built)}`.trimEnd() : "The assets do not build."
    const notes = built ? [...describeSkipped(built, 'the option "include"'), ...describeGrown(built)] : told
    const lines = [...(built ? describeLeft(built) : []), ...notes.filter((note) => !told.includes(note))]
    told = notes
    logger[level]([`[${PLUGIN_NAME}] ${headline}`, ...lines, describe(round)].join("\n").trimEnd(), { timestamp: true })
  })
}

/** Vite 6 puts a plugin's middleware before its Host check and its CORS headers, and Vite 7 after them. */
const moveBehindGuards = ({ stack }: Connect.Server, ours: Connect.NextHandleFunction): void => {
  const from = stack.findIndex(({ handle }) => handle === ours)
  const to = stack.findIndex(({ handle }) => "name" in handle && handle.name === "viteCachedTransformMiddleware")
  if (from >= 0 && to > from) stack.splice(to - 1, 0, ...stack.splice(from, 1))
}

export const serveInVite = async (server: ViteDevServer, options: AshfoxOptions): Promise<Serving> => {
  const { base, logger } = server.config
  const showOverlay = driveOverlay(server)
  const log = logRounds(logger)
  const report = (round: Round) => Effect.map(log(round), () => showOverlay(round))
  const scope = Scope.makeUnsafe()
  const close = (): Promise<void> => Effect.runPromise(Scope.close(scope, Exit.void))
  const start = Effect.gen(function* () {
    const session = yield* openDevSession(yield* settingsOf(options, server.config))
    yield* Effect.forkScoped(session.watch(report))
    return session.main
  })
  const route = await Effect.runPromise(
    start.pipe(
      Scope.provide(scope),
      Effect.provide(portsOf(server.config)),
      Effect.mapError(errorOf),
      Effect.onError(() => Effect.promise(close))
    )
  )
  // A server that has Vite as middleware may have taken the base off the path.
  const bases = [decodeURI(base), ...(server.config.server.middlewareMode ? ["/"] : [])]
  const serve = middlewareOf(
    bases.map((site) => ({ at: `${site}${folderOf(options)}/`, route })),
    scope
  )
  const middleware: Connect.NextHandleFunction = (request, response, next) =>
    VITE_QUERY.test(request.url ?? "") ? next() : serve(request, response, next)
  server.middlewares.use(middleware)
  return { settle: () => moveBehindGuards(server.middlewares, middleware), close }
}
