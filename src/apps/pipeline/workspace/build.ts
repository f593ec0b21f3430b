/** Builds a workspace: all of its exports and packs, as one bundle that is published whole or not at all. */
import * as Effect from "effect/Effect"
import { type ExportProduct, exportDelivery } from "../../../domain/workspace/deliveries.ts"
import { outputDirectories } from "../../../domain/workspace/workspace.ts"
import { stopOnErrors } from "../../failure.ts"
import { type BuildReport, withBuild } from "../build.ts"
import { type CheckResult, sourceHashOf } from "../check.ts"
import type { Step } from "../contents.ts"
import { type PlannedDelivery, type PublishedBundle, publishBundle } from "../publish/bundle.ts"
import { claimDirectories } from "../publish/claim.ts"
import { compileWorkspace } from "./compile.ts"
import { readWorkspace, workspaceRoot } from "./open.ts"
import { boundProducts, packDelivery, planManifest } from "./packs.ts"

export interface WorkspaceBuild extends PublishedBundle, BuildReport {}

/** `path` is a `.ashfoxworkspace` or the folder that holds one. */
export const buildWorkspace: (path: string) => Step<WorkspaceBuild> = Effect.fnUntraced(function* (path) {
  const root = yield* workspaceRoot(path)
  return yield* withBuild(
    { root, purpose: "workspace", cache: "write" },
    Effect.fnUntraced(function* (build) {
      const workspace = yield* readWorkspace(build)
      yield* claimDirectories(root, outputDirectories(workspace))
      const compiled = yield* compileWorkspace(build, workspace)
      const packs = yield* Effect.forEach(workspace.packs, (pack) => packDelivery(build, pack, compiled))
      const warnings = yield* stopOnErrors(root, [
        ...compiled.warnings,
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
  const root = yield* workspaceRoot(path)
  return yield* withBuild(
    { root, purpose: "workspace", cache: "read" },
    Effect.fnUntraced(function* (build) {
      const workspace = yield* readWorkspace(build)
      const compiled = yield* compileWorkspace(build, workspace)
      const layouts = workspace.packs.flatMap((pack) => planManifest(pack, boundProducts(pack, compiled)).diagnostics)
      const warnings = yield* stopOnErrors(root, [...compiled.warnings, ...layouts])
      return { sourceHash: yield* sourceHashOf(build, workspace.written), products: compiled.products, warnings }
    })
  )
})
