import * as Effect from "effect/Effect"
import { type Diagnostic, type Outcome, outcome } from "../../../domain/base/diagnostic/diagnostic.ts"
import { settingsAmong } from "../../../domain/base/settings.ts"
import { GAME_PACK_ROOT } from "../../../domain/deliveries/bundle/catalog.ts"
import type { Parts } from "../../../domain/deliveries/folder/grace.ts"
import { matchTyped } from "../../../domain/deliveries/folder/selection.ts"
import type { UnreadAsset } from "../../../domain/deliveries/pack/broken.ts"
import { underFolder } from "../../../domain/deliveries/pack/file-record.ts"
import { planGamePack } from "../../../domain/deliveries/pack/game-pack.ts"
import { MANIFEST_NAME, type Manifest } from "../../../domain/deliveries/pack/manifest.ts"
import type { PackAsset } from "../../../domain/deliveries/pack/product.ts"
import { hasRules, settingsFor } from "../../../domain/deliveries/pack/settings/rules.ts"
import { namedAfterExport } from "../../../domain/deliveries/workspace/deliveries.ts"
import { excludedFrom } from "../../../domain/deliveries/workspace/exclusion.ts"
import { type GamePack, readingOf, type Workspace } from "../../../domain/deliveries/workspace/workspace.ts"
import { checkBudget, placerOf, planPack } from "../deliveries/pack.ts"
import type { PlannedDelivery } from "../deliveries/publish/bundle.ts"
import { packFiles } from "../deliveries/publish/game-pack.ts"
import { readPaths } from "../deliveries/select.ts"
import { unreadSettingsFaults } from "../deliveries/unread-settings.ts"
import type { Build } from "../engine/build.ts"
import { passingOver } from "../engine/sources/exclusion.ts"
import { candidatesFor, settingsOf } from "../engine/toolkit.ts"
import { optimizeModels } from "../transforms/meshes.ts"
import type { Bound, Compiled } from "./compile.ts"

/** The assets that a pack's bindings name, and after them those that they need from elsewhere. */
export const selectPack = (
  { assets: bindings }: GamePack,
  compiled: Compiled
): { assets: PackAsset[]; parts: Parts; skipped: string[]; unread: UnreadAsset[] } => {
  const named: PackAsset[] = []
  const needed = new Map<string, PackAsset>()
  const unread: UnreadAsset[] = []
  for (const binding of bindings) {
    if (!("glob" in binding || compiled.exports.has(binding.source))) {
      unread.push({ id: binding.id, sources: compiled.sources.get(binding.source) ?? [] })
      continue
    }
    const { path: folder, span } = binding
    const bound = ("glob" in binding ? compiled.globs.get(binding) : compiled.exports.get(binding.source)) as Bound
    for (const asset of bound.needed) needed.set(asset.id, "glob" in binding ? { ...asset, folder } : asset)
    for (const asset of bound.assets) {
      named.push(
        "glob" in binding
          ? { ...asset, folder }
          : { ...asset, id: binding.id, folder, export: { name: binding.source, span } }
      )
    }
  }
  for (const { id } of named) needed.delete(id)
  const globbed = bindings.flatMap((binding) => ("glob" in binding ? (compiled.globs.get(binding) ?? []) : []))
  const parts = new Map(globbed.flatMap((one) => [...one.parts]))
  const skipped = globbed.flatMap((one) => one.skipped)
  return { assets: [...named, ...needed.values()], parts, skipped, unread }
}

/** All packs share one reading of the sources, so an asset for which a rule gives a format other settings is read again. */
export const selectRuled = Effect.fnUntraced(function* (
  build: Build,
  workspace: Workspace,
  pack: GamePack,
  compiled: Compiled
) {
  const selected = selectPack(pack, compiled)
  const diagnostics: Diagnostic[] = []
  if (!hasRules(pack.settings)) return { ...selected, diagnostics }
  const searching = passingOver(passingOver(build, matchTyped(workspace.ignore)), excludedFrom(pack, workspace))
  for (const [at, asset] of selected.assets.entries()) {
    const own = settingsAmong(
      settingsOf(candidatesFor(build.toolkit, asset.path)),
      settingsFor(pack.settings, asset.id)
    )
    if (Object.keys(own).length === 0) continue
    const read = yield* readPaths(searching, [asset.path], { ...readingOf(workspace), ...own })
    diagnostics.push(...read.diagnostics)
    const product = read.products.get(asset.path)
    if (!product) continue
    const named = asset.export && product.kind !== "file" ? namedAfterExport(product, asset.export.name) : product
    const isOptimized = "optimized" in asset.product && asset.product.optimized
    const fresh = { ...asset, product: named }
    selected.assets[at] = isOptimized ? (yield* optimizeModels(build, [fresh])).assets[0] : fresh
  }
  return { ...selected, diagnostics }
})

export const planGamePackOf = Effect.fnUntraced(function* (
  build: Build,
  workspace: Workspace,
  pack: GamePack,
  compiled: Compiled
) {
  const selected = yield* selectRuled(build, workspace, pack, compiled)
  const plan = yield* planPack(build, selected, pack.settings)
  const unread = yield* unreadSettingsFaults(build, selected.assets, undefined)
  const over = plan.value ? yield* checkBudget(plan.value, pack.settings) : []
  return { ...plan, ...outcome(plan.value, [...selected.diagnostics, ...unread, ...plan.diagnostics, ...over]) }
})

/** The pack as it would be with no transform run, which shows its clashes of ids and paths. */
export const planManifest = (build: Build, pack: GamePack, compiled: Compiled): Outcome<Manifest> =>
  planGamePack(placerOf(build, pack.settings)(selectPack(pack, compiled).assets), pack.settings)

export const packDelivery = Effect.fnUntraced(function* (build: Build, pack: GamePack, planned: Manifest) {
  const { name, directory, settings } = pack
  const { manifest, assets, archive } = yield* packFiles(build, planned, settings.archive ? `${name}.zip` : undefined)
  return {
    id: name,
    kind: "pack",
    directory,
    metadata: { resourceRoot: GAME_PACK_ROOT, manifest: MANIFEST_NAME, archive: archive?.path ?? null },
    files: [...underFolder(GAME_PACK_ROOT, [manifest, ...assets]), ...(archive ? [archive] : [])]
  } satisfies PlannedDelivery
})
