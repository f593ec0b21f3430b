/** A workspace with scenes is several builds: each of its packs with the scenes in it, and then the workspace itself. */

import * as Effect from "effect/Effect"
import { inSourceOrder } from "../../domain/base/diagnostic/order.ts"
import { joinPath } from "../../domain/base/path/path.ts"
import { FileSystem } from "../../ports/file-system.ts"
import { type DiagnosticError, fail, type Step } from "../failure.ts"
import { OnPartial, type PartialListener } from "../pipeline/deliveries/partial.ts"
import type { FolderBuild } from "../pipeline/pack/build.ts"
import type { WorkspaceBuild } from "../pipeline/workspace/build.ts"

/**
 * The workspace is built, and so published, only if all of `packs` build. Where a server listens, one pack's error does
 * not stop the others, and after any error the server is given each pack as far as it builds.
 */
export const buildInTurn = Effect.fnUntraced(function* (
  packs: ReadonlyMap<string | undefined, Step<FolderBuild>>,
  workspace: Step<WorkspaceBuild>
) {
  const tell = yield* OnPartial
  const [first] = packs.keys()
  const withScenes = new Map<string | undefined, FolderBuild>()
  const failures: DiagnosticError[] = []
  const attempt = <A>(build: Step<A>, listener?: PartialListener): Step<A | undefined> =>
    Effect.catchTag(Effect.provideService(build, OnPartial, listener), "DiagnosticError", (failure) =>
      tell ? Effect.sync(() => void failures.push(failure)) : Effect.fail(failure)
    )
  for (const [name, build] of packs) {
    const pack = yield* attempt(build, tell && ((part, read) => tell({ ...part, name, isFirst: name === first }, read)))
    if (pack) withScenes.set(name, pack)
  }
  const built = failures.length === 0 ? yield* attempt(workspace) : undefined
  if (built) return { withScenes, built }

  const fs = yield* FileSystem
  for (const [name, { manifest, directory }] of withScenes) {
    const pack = { name, isFirst: name === first, manifest, broken: [] }
    if (tell) yield* tell(pack, (files) => fs.readMany(files.map(({ path }) => joinPath(directory, path))))
  }
  return yield* fail(failures[0].root, ...inSourceOrder(failures.flatMap(({ diagnostics }) => diagnostics)))
})
