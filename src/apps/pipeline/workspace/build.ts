/** Builds a workspace: all of its exports and packs, as one bundle that is published whole or not at all. */

import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { type Outcome, warning } from "../../../domain/base/diagnostic/diagnostic.ts"
import { aliasOf } from "../../../domain/base/path/logical.ts"
import { isForGodot } from "../../../domain/deliveries/godot/target.ts"
import { planJavaPack } from "../../../domain/deliveries/minecraft/java-pack.ts"
import type { Grown } from "../../../domain/deliveries/pack/grown.ts"
import type { Manifest } from "../../../domain/deliveries/pack/manifest.ts"
import { exportDelivery } from "../../../domain/deliveries/workspace/deliveries.ts"
import { WORKSPACE_NAME } from "../../../domain/deliveries/workspace/paths.ts"
import { type GamePack, outputDirectories, type Workspace } from "../../../domain/deliveries/workspace/workspace.ts"
import { type AssetRoots, withAssetRoots } from "../../../ports/aliases.ts"
import type { PipelinePorts } from "../../../ports/pipeline.ts"
import { type Failure, type Reported, type Step, stopOnErrors } from "../../failure.ts"
import { type CheckResult, sourceHashOf } from "../deliveries/check.ts"
import { OnPlanned, type PackPlan } from "../deliveries/pack.ts"
import { OnPartial } from "../deliveries/partial.ts"
import { withBuildAndPins } from "../deliveries/pins/select.ts"
import { type PlannedDelivery, type PublishedBundle, publishBundle } from "../deliveries/publish/bundle.ts"
import { claimDirectories } from "../deliveries/publish/claim.ts"
import { unmatchedGlobs } from "../deliveries/unmatched-globs.ts"
import type { Build, BuildReport, BuildScope } from "../engine/build.ts"
import { withPlugins } from "../toolkit/current.ts"
import type { PluginOptions } from "../toolkit/settings.ts"
import type { Compiled, Exported } from "./compile.ts"
import { encodeExports } from "./encode.ts"
import { publishForGodot } from "./godot.ts"
import { javaPackDelivery } from "./java-pack.ts"
import { idsLeavingPacks } from "./left.ts"
import { rootsOfWorkspace } from "./open.ts"
import { packDelivery, planGamePackOf, planManifest, selectPack } from "./packs.ts"
import { stopAfterOffering } from "./partial.ts"
import { openProject } from "./project.ts"
import { removeWithdrawnBundles } from "./withdrawn.ts"

export interface WorkspaceBuild extends PublishedBundle, BuildReport {
  /** The ids that a game pack of the bundle before had, and this one's lacks. */
  readonly left: readonly { readonly pack: string; readonly ids: readonly string[] }[]
  /** The models that a game pack ships larger than their compressed sources, if there are any. */
  readonly grown?: readonly Grown[]
}

const NOTHING_TO_DELIVER = warning(
  "workspace.empty",
  "The workspace has no exports and no packs, so its bundle is empty.",
  {
    file: WORKSPACE_NAME
  }
)

/** A workspace that uses no logical path gets no aliases, so a real folder named `@assets` stays what it is. */
const withWorkspace = Effect.fnUntraced(function* <A extends Pick<Reported, "warnings">>(
  { path, roots, cache }: { readonly path: string; readonly roots: AssetRoots; readonly cache: BuildScope["cache"] },
  work: (
    build: Build,
    workspace: Workspace,
    compile: Step<Compiled>
  ) => Effect.Effect<A, Failure, PipelinePorts | Scope.Scope>
) {
  const { root, purpose, read, compile } = yield* openProject(path)
  return yield* withBuildAndPins({ root, purpose, cache }, (build) =>
    Effect.flatMap(read(build), (workspace) => {
      const run = work(build, workspace, compile(build, workspace))
      return workspace.exports.some(({ source }) => "file" in source && aliasOf(source.file))
        ? withAssetRoots(rootsOfWorkspace(root, workspace, roots), run)
        : run
    })
  )
})

const buildBundle = Effect.fnUntraced(function* (build: Build, workspace: Workspace, compile: Step<Compiled>) {
  const { root } = build
  const tell = yield* OnPlanned
  const claim = claimDirectories(root, outputDirectories(workspace))
  // A build that cannot have its directories should fail before the work, but a page that waits for an edit goes first.
  // So does one that shows the good assets, since a server writes nothing while there is an error.
  const claimsLate = tell !== undefined || (yield* OnPartial) !== undefined
  if (!claimsLate) yield* claim
  const compiled = yield* encodeExports(build, workspace, yield* compile)
  yield* stopAfterOffering(build, workspace, compiled, compiled.warnings)
  const plans = yield* Effect.forEach(
    workspace.packs,
    (pack): Step<Outcome<Manifest | PlannedDelivery> & Partial<Pick<PackPlan, "grown">>> =>
      pack.format === "game_assets"
        ? planGamePackOf(build, workspace, pack, compiled)
        : javaPackDelivery(build, pack, compiled)
  )
  const warnings = yield* stopAfterOffering(build, workspace, compiled, [
    ...compiled.warnings,
    ...(workspace.exports.length + workspace.packs.length === 0 ? [NOTHING_TO_DELIVER] : []),
    ...plans.flatMap(({ diagnostics }) => diagnostics)
  ])
  const deliveries: PlannedDelivery[] = workspace.exports.map((item) => {
    const { product } = compiled.exports.get(item.name) as Exported
    return exportDelivery(item, product, compiled.minecraftModels.get(item.name)?.files)
  })
  const manifests = new Map<GamePack, Manifest>()
  for (const [at, pack] of workspace.packs.entries()) {
    const manifest = plans[at].value as Manifest
    if (pack.format === "game_assets") {
      if (tell) yield* tell({ name: pack.name, manifest, warnings, read: build.contents.read })
      deliveries.push(yield* packDelivery(build, pack, manifest))
      manifests.set(pack, manifest)
    } else deliveries.push(plans[at].value as PlannedDelivery)
  }
  if (claimsLate) yield* claim
  const sourceHash = yield* sourceHashOf(build, workspace.written)
  const left = yield* idsLeavingPacks(build, workspace, deliveries)
  const inPlace = [...manifests.keys()].flatMap(({ settings, directory }) => (isForGodot(settings) ? directory : []))
  const published = yield* publishBundle(build, workspace.buildDirectory, sourceHash, deliveries, inPlace)
  const ofGodot = yield* publishForGodot(build, workspace, manifests)
  yield* removeWithdrawnBundles(build, workspace, compiled, { ...published, left })
  const grown = plans.flatMap((plan) => plan.grown ?? [])
  return {
    ...published,
    left,
    ...(grown.length > 0 && { grown }),
    warnings: [...warnings, ...published.warnings, ...ofGodot]
  }
})

const checkSources = Effect.fnUntraced(function* (build: Build, workspace: Workspace, compile: Step<Compiled>) {
  const compiled = yield* compile
  const layouts = workspace.packs.map((pack) =>
    pack.format === "game_assets" ? planManifest(build, pack, compiled) : planJavaPack(pack, compiled)
  )
  const unmatched = yield* Effect.forEach(workspace.packs, (pack) =>
    pack.format === "game_assets"
      ? unmatchedGlobs(build, selectPack(pack, compiled), pack.settings)
      : Effect.succeed([])
  )
  const warnings = yield* stopOnErrors(build.root, [
    ...compiled.warnings,
    ...layouts.flatMap(({ diagnostics }) => diagnostics),
    ...unmatched.flat()
  ])
  const sourceHash = yield* sourceHashOf(build, workspace.written)
  return { sourceHash, products: [...compiled.products.values()], warnings }
})

/**
 * Builds all of a workspace's exports and packs, and publishes them together or not at all.
 *
 * `path` is a `.ashfoxworkspace`, the folder that holds one, or a source. A source inside a workspace builds that whole
 * workspace; any other builds alone, into `dist/<name>` beside it.
 *
 * @example
 * ```ts
 * import { buildWorkspace, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const built = await Effect.runPromise(Effect.provide(buildWorkspace("studio/.ashfoxworkspace"), nodeLayer()))
 * console.log(built.exports.map(({ id }) => id)) // => ["logo", "web"]
 * ```
 */
export const buildWorkspace = (path: string, roots: AssetRoots & PluginOptions = {}): Step<WorkspaceBuild> =>
  withPlugins(roots, withWorkspace({ path, roots, cache: "write" }, buildBundle))

/**
 * Reads and checks a workspace's settings and every source. It writes nothing, and starts no sound encoder. `path` is
 * as for `buildWorkspace`.
 *
 * @example
 * ```ts
 * import { checkWorkspace, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const { warnings } = await Effect.runPromise(Effect.provide(checkWorkspace("studio"), nodeLayer()))
 * console.log(warnings) // => []
 * ```
 */
export const checkWorkspace = (path: string, roots: AssetRoots & PluginOptions = {}): Step<CheckResult> =>
  withPlugins(roots, withWorkspace({ path, roots, cache: "read" }, checkSources))
