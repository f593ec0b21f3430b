/** Removes what earlier builds left. Only what Ashfox wrote, and under the same locks as a build. */

import * as Effect from "effect/Effect"
import { error } from "../../domain/base/diagnostic/diagnostic.ts"
import { parentOf } from "../../domain/base/path/path.ts"
import { POINTER_NAME } from "../../domain/deliveries/bundle/catalog.ts"
import { LEDGER_NAME } from "../../domain/deliveries/folder/ledger.ts"
import { WORKSPACE_NAME } from "../../domain/deliveries/workspace/paths.ts"
import { Cache } from "../../ports/cache.ts"
import { FileSystem } from "../../ports/file-system.ts"
import { type DiagnosticError, fail, type Reported, type Step } from "../failure.ts"
import { namesIn } from "../files/folders.ts"
import { isOwned } from "./deliveries/publish/claim.ts"
import { cleanPackFolder } from "./deliveries/publish/clean-folder.ts"
import { cleanDirectories, cleanWorkspace } from "./workspace/clean.ts"
import { workspaceRoot } from "./workspace/open.ts"

export interface CleanOptions {
  /** Remove the current delivery too, and not only older ones. Off by default. */
  readonly all?: boolean
}

export interface CleanResult extends Reported {
  /** The files and bundle folders that are gone. */
  readonly removed: readonly string[]
}

/**
 * Removes what earlier builds left, and only what Ashfox wrote. `target` is a workspace, its build directory, or a
 * folder build's output.
 *
 * @example
 * ```ts
 * import { existsSync } from "node:fs"
 * import { clean, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * await Effect.runPromise(Effect.provide(clean("public/game-assets", { all: true }), nodeLayer()))
 * console.log(existsSync("public/game-assets/assets.json")) // => false
 * ```
 */
export const clean: (target: string, options?: CleanOptions) => Step<CleanResult> = Effect.fnUntraced(function* (
  target,
  { all = false } = {}
) {
  const fs = yield* FileSystem
  const root = yield* fs.realPath(target)
  const names = yield* namesIn(root, [WORKSPACE_NAME, POINTER_NAME, LEDGER_NAME])
  const done = (removed: readonly string[], at = root): CleanResult => ({ root: at, warnings: [], removed })
  if (names.has(LEDGER_NAME)) return done(yield* cleanPackFolder(root, all))
  if (names.has(POINTER_NAME) && (yield* isOwned(root))) return done(yield* cleanDirectories([root], all))
  if ((yield* fs.statMany([root]))[0]?.kind === "folder" && !names.has(WORKSPACE_NAME)) {
    const message = `"${target}" is not a workspace, a build directory or the output of a folder build.`
    return yield* fail(parentOf(root), error("source.file", message))
  }
  const project = yield* workspaceRoot(target)
  return done(yield* cleanWorkspace(project, all), project)
})

/**
 * Empties the cache of the layer that it is given. The next build does all of its work again.
 *
 * @example
 * ```ts
 * import { buildFolder, clearCache, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const rebuild = Effect.andThen(clearCache, buildFolder("art", "dist"))
 * const { jobs } = await Effect.runPromise(Effect.provide(rebuild, nodeLayer()))
 * console.log(jobs.cached) // => 0
 * ```
 */
export const clearCache: Effect.Effect<void, DiagnosticError, Cache> = Effect.gen(function* () {
  yield* Effect.catch((yield* Cache).clear, ({ message }) => fail("", error("build.failure", message)))
})
