/** Builds a workspace: all of its exports and packs, as one bundle that is published whole or not at all. */
import * as Effect from "effect/Effect"
import { warning } from "../../../domain/diagnostic/diagnostic.ts"
import { type ExportProduct, exportDelivery } from "../../../domain/workspace/deliveries.ts"
import { WORKSPACE_NAME } from "../../../domain/workspace/paths.ts"
import { outputDirectories } from "../../../domain/workspace/workspace.ts"
import { stopOnErrors } from "../../failure.ts"
import { type BuildReport, withBuild } from "../build.ts"
import { type CheckResult, sourceHashOf } from "../check.ts"
import type { Step } from "../contents.ts"
import { type PlannedDelivery, type PublishedBundle, publishBundle } from "../publish/bundle.ts"
import { claimDirectories } from "../publish/claim.ts"
import { boundProducts, packDelivery, planManifest } from "./packs.ts"
import { openProject } from "./project.ts"

export interface WorkspaceBuild extends PublishedBundle, BuildReport {}

const NOTHING_TO_DELIVER = warning(
  "workspace.empty",
  "The workspace has no exports and no packs, so its bundle is empty.",
  {
    file: WORKSPACE_NAME
  }
)

/**
 * `path` is a `.ashfoxworkspace`, the folder that holds one, or a source. A source inside a workspace builds that
 * whole workspace; any other builds alone, into `dist/<name>` beside it.
 */
export const buildWorkspace: (path: string) => Step<WorkspaceBuild> = Effect.fnUntraced(function* (path) {
  const { root, purpose, read, compile } = yield* openProject(path)
  return yield* withBuild(
    { root, purpose, cache: "write" },
    Effect.fnUntraced(function* (build) {
      const workspace = yield* read(build)
      yield* claimDirectories(root, outputDirectories(workspace))
      const compiled = yield* compile(build, workspace)
      const packs = yield* Effect.forEach(workspace.packs, (pack) => packDelivery(build, pack, compiled))
      const warnings = yield* stopOnErrors(root, [
        ...compiled.warnings,
        ...(workspace.exports.length + workspace.packs.length === 0 ? [NOTHING_TO_DELIVER] : []),
        ...packs.flatMap(({ diagnostics }) => diagnostics)
      ])
      const deliveries = [
        ...workspace.exports.map((item) =>
          exportDelivery(item, compiled.exports.get(item.name)?.product as ExportProduct)
        ),
        ...packs.map(({ value }) => value as PlannedDelivery)
      ]
      const sourceHash = yield* sourceHashOf(build, workspace.written)
      const published = yield* publishBundle(build, workspace.buildDirectory, sourceHash, deliveries)
      return { ...published, warnings: [...warnings, ...published.warnings] }
    })
  )
})

/** Reads and checks the settings and every source. Writes nothing, and starts no sound encoder. */
export const checkWorkspace: (path: string) => Step<CheckResult> = Effect.fnUntraced(function* (path) {
  const { root, purpose, read, compile } = yield* openProject(path)
  return yield* withBuild(
    { root, purpose, cache: "read" },
    Effect.fnUntraced(function* (build) {
      const workspace = yield* read(build)
      const compiled = yield* compile(build, workspace)
      const layouts = workspace.packs.flatMap((pack) => planManifest(pack, boundProducts(pack, compiled)).diagnostics)
      const warnings = yield* stopOnErrors(root, [...compiled.warnings, ...layouts])
      return {
        sourceHash: yield* sourceHashOf(build, workspace.written),
        products: [...compiled.products.values()],
        warnings
      }
    })
  )
})
