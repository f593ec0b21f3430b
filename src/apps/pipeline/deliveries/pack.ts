/** From selected assets to a game pack's manifest: transform, place, link, describe. */

import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { type Diagnostic, error, type Outcome, outcome } from "../../../domain/base/diagnostic/diagnostic.ts"
import type { Settings } from "../../../domain/base/settings.ts"
import { budgetFaults } from "../../../domain/deliveries/pack/budget.ts"
import { type Placement, planGamePack } from "../../../domain/deliveries/pack/game-pack.ts"
import { type Grown, grownAmong, mostGrown } from "../../../domain/deliveries/pack/grown.ts"
import { filesOf } from "../../../domain/deliveries/pack/kinds/all.ts"
import { MANIFEST_NAME, type Manifest } from "../../../domain/deliveries/pack/manifest.ts"
import { entryFaults } from "../../../domain/deliveries/pack/manifest-read.ts"
import { type Namer, namerAfter, placeAssets, withAliases } from "../../../domain/deliveries/pack/place.ts"
import type { PackAsset } from "../../../domain/deliveries/pack/product.ts"
import { hasRules, settingsByTier, settingsFor } from "../../../domain/deliveries/pack/settings/rules.ts"
import { sectionsOf } from "../../../domain/deliveries/pack/settings/sections.ts"
import { type PlannedTier, wholeManifest } from "../../../domain/deliveries/pack/whole-manifest.ts"
import type { PipelinePorts } from "../../../ports/pipeline.ts"
import type { Failure, Step } from "../../failure.ts"
import type { Build } from "../engine/build.ts"
import type { Contents } from "../engine/contents.ts"
import { isAskedFor } from "../engine/toolkit.ts"
import { applyTransforms } from "../engine/transform.ts"
import { meshesTransform } from "../transforms/meshes.ts"
import { copySources } from "./copy.ts"
import { linkAssets } from "./link.ts"
import { atOwnSize } from "./own-size.ts"

export interface PackContent {
  readonly assets: readonly PackAsset[]
  /** Where there are scenes: logical paths that are second ids of some of the assets. */
  readonly aliases?: ReadonlyMap<string, string>
  /** Of a bundle: the sources that its scenes do not reach, for which a glob in its settings may be meant. */
  readonly unreached?: readonly string[]
}

export interface PackPlan extends Outcome<Manifest> {
  /** The ids whose files depend on each other. */
  readonly together: readonly (readonly string[])[]
  /** Those that the pack's shared files come from. */
  readonly sharers: readonly string[]
  readonly grown: readonly Grown[]
}

/** Of a rebuild, which plans only some assets and leaves their files where they were. */
export type Placer = (assets: readonly PackAsset[]) => readonly Placement[]

export const placerOf = ({ toolkit }: Build, settings: Settings): Placer => {
  const folders = toolkit.transforms.flatMap((one) =>
    "folder" in one && one.folder && isAskedFor(one, settings) ? one.folder : []
  )
  const reserved = [MANIFEST_NAME, ...(settings.name === undefined ? [] : [`${settings.name}.zip`])]
  return (assets) => placeAssets(assets, { hash: settings.hash === true, reserved, folders })
}

/** A file that another one names by its URL cannot lie on an atlas page. */
const keepingLinked = (assets: readonly PackAsset[]): readonly PackAsset[] => {
  const named = new Set(assets.flatMap(({ product }) => (product.links && product.needs) ?? []))
  if (named.size === 0) return assets
  const placed = new Set(assets.flatMap(({ product }) => (product.cuts && product.needs) ?? []))
  const cut = new Set(assets.flatMap(({ product }) => product.cuts ?? []))
  return assets.map((one) => {
    const usedAs = cut.has(one.id) ? "pieces" : placed.has(one.id) ? "whole" : undefined
    return named.has(one.id) ? { ...one, product: { ...one.product, keepsFile: true, usedAs } } : one
  })
}

/** The asset, with each id that it links to replaced by the one that `aliases` gives for it. */
export const linkedThrough = (asset: PackAsset, aliases: ReadonlyMap<string, string>): PackAsset => {
  const { links, needs = [], cuts } = asset.product
  if (!links) return asset
  const firstOf = (id: string): string => aliases.get(id) ?? id
  const ids = Object.fromEntries(Object.entries(links.ids).map(([name, id]) => [name, firstOf(id)]))
  const connections = { links: { ...links, ids }, needs: [...new Set(needs.map(firstOf))].sort() }
  return { ...asset, product: { ...asset.product, ...connections, cuts: cuts?.map(firstOf) } }
}

/** Ashfox's own values are tested, but a plugin's may give an entry that no game could read. */
const pluginFaults = ({ assets }: Manifest): Diagnostic[] => {
  const byId = new Map(assets.map((asset) => [asset.id, asset]))
  return assets.flatMap((asset) =>
    entryFaults(asset, (id) => byId.get(id)).map((fault) =>
      error("plugin.failed", `A plugin made an asset that is not valid. ${fault}`, { file: asset.id })
    )
  )
}

const planTier = Effect.fnUntraced(function* (
  build: Build,
  { assets: selected, aliases }: PackContent,
  settings: Settings,
  { again, namer }: { readonly again?: Placer; readonly namer?: Namer }
): Effect.fn.Return<PackPlan, Failure, PipelinePorts> {
  const ruled = hasRules(settings)
  const alone = again ?? placerOf(build, settings)
  const place: Placer = (some) => {
    const placements = alone(some)
    if (!ruled && !namer) return placements
    return placements.map((placement, at) => {
      const files = filesOf(placement.product)
      const { paths: own, nameHash } = some[at]
      // A file in a cycle is named before its content is final. Its hash tells the tiers apart, or else their marks.
      const rename = own || (nameHash && settings.hash) ? undefined : namer
      const paths = placement.paths.map((path, nth) => {
        const { file } = files[nth]
        return rename?.(path, { ...file, sha256: nameHash ?? file.sha256 }) ?? path
      })
      return { ...placement, paths, settings: some[at].settings }
    })
  }
  const pathsOf = (some: readonly PackAsset[]) => place(some).map(({ paths }) => paths[0])
  const given = ruled ? selected.map((one) => ({ ...one, settings: settingsFor(settings, one.id) })) : selected
  // A second id has no file of its own to be named by.
  const named = aliases ? given.map((one) => linkedThrough(one, aliases)) : given
  const sized = yield* atOwnSize(build, keepingLinked(named))
  const copied = yield* copySources(build, sized.assets, settings)
  const made = yield* applyTransforms(build, copied.assets, settings, { pathsOf, pathFor: namer, isWhole: !again })
  const linked = yield* linkAssets(build, made.assets, place)
  const placements = place(linked.value ?? made.assets)
  const plan = planGamePack(aliases ? withAliases(placements, aliases) : placements, settings, made.sharedFiles)
  const faults = plan.value && build.toolkit.plugins.length > 0 ? pluginFaults(plan.value) : []
  const diagnostics = [sized, copied, made, linked, plan].flatMap((step) => step.diagnostics).concat(faults)
  return {
    ...outcome(plan.value, diagnostics),
    together: made.together,
    sharers: made.sharers,
    grown: grownAmong(made.assets)
  }
})

export const idsIn = ({ assets, aliases }: PackContent): string[] => [
  ...assets.map(({ id }) => id),
  ...(aliases?.keys() ?? [])
]

/** Plans each tier, and joins them. `settings` are resolved. A rebuild gets its part of one tier, with no groups. */
export const planPack: (build: Build, content: PackContent, settings: Settings, again?: Placer) => Step<PackPlan> =
  Effect.fnUntraced(function* (build, content, given, again) {
    if (again) return yield* planTier(build, content, given, { again })
    const settings = content.unreached ? { ...given, unreached: content.unreached } : given
    const plans: PackPlan[] = []
    const planned: PlannedTier[] = []
    for (const { tier, settings: own } of settingsByTier(settings)) {
      const namer = tier && planned.length > 0 ? namerAfter(planned, tier.name) : undefined
      const plan = yield* planTier(build, content, own, { namer })
      if (!plan.value) return plan
      plans.push(plan)
      planned.push({ name: tier?.name ?? "", manifest: plan.value })
    }
    const { value, diagnostics } = wholeManifest(planned, settings, { ids: idsIn(content), aliases: content.aliases })
    return {
      ...plans[0],
      grown: mostGrown(plans.flatMap(({ grown }) => grown)),
      ...outcome(value, [...plans.flatMap((plan) => plan.diagnostics), ...diagnostics])
    }
  })

/** Under a development server, a pack that is over its budget is still served. */
export const BudgetOnlyWarns = Context.Reference<boolean>("ashfox/BudgetOnlyWarns", { defaultValue: () => false })

export const checkBudget = (manifest: Manifest, settings: Settings): Effect.Effect<Diagnostic[]> =>
  BudgetOnlyWarns.useSync((warns) =>
    budgetFaults(manifest, settings).map((fault) => (warns ? { ...fault, severity: "warning" } : fault))
  )

/**
 * The settings to read sources with, where all of them go into one pack as they are read. A format may then optimize
 * meshes at once, unless the tiers differ, or another transform has to see the model first.
 */
export const readingFor = ({ toolkit: { transforms, authorOf } }: Build, settings: Settings): Settings => {
  const { tiers, rules } = sectionsOf(settings)
  const given = [settings, ...rules.map((rule) => rule.settings)]
  const isPreceded = transforms
    .slice(0, transforms.indexOf(meshesTransform))
    .some((one) => authorOf(one) || (one.kind === meshesTransform.kind && given.some((own) => isAskedFor(one, own))))
  return { ...settings, transformsFollow: tiers.length === 0 && !isPreceded }
}

/** A pack that is planned and has no errors, but is not published yet. `name` is a workspace's name for it. */
export interface PlannedPack {
  readonly name?: string
  readonly manifest: Manifest
  readonly warnings: readonly Diagnostic[]
  readonly read: Contents["read"]
}

/** Lets a development server show an edit before the build has written its output. By default nobody listens. */
export const OnPlanned = Context.Reference<((pack: PlannedPack) => Step<void>) | undefined>("ashfox/OnPlanned", {
  defaultValue: () => undefined
})
