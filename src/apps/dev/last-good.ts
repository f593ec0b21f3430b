/** Fills the gaps of a partial pack from the manifest that was served before, so that a running game loses no asset. */

import { canonicalText } from "../../domain/base/json/canonical.ts"
import { splitVariant } from "../../domain/base/path/variant.ts"
import { sortBy } from "../../domain/base/text/order.ts"
import type { BrokenAsset } from "../../domain/deliveries/pack/broken.ts"
import type { Asset, Manifest } from "../../domain/deliveries/pack/manifest.ts"
import { withNeeds } from "../../domain/deliveries/pack/needs.ts"
import { eachTier, inTier, joinTiers, tierNames } from "../../domain/deliveries/pack/tiers.ts"

const byId = ({ assets }: Manifest): Map<string, Asset> => new Map(assets.map((asset) => [asset.id, asset]))

/**
 * A file that a map or a scene reads is spared packing, scaling and optimizing. While that reader is broken the build
 * does not know this, and may give the file a form that the reader's last version cannot use. In the same way, a file's
 * clips are put in place only for the body that plays them.
 */
const formOf = (asset: Asset): string =>
  canonicalText([
    asset.kind,
    asset.kind === "sprite" && [asset.atlas !== undefined, asset.resolution ?? 1],
    asset.kind === "model" && [asset.requiredExtensions, asset.clips.some(({ speed }) => speed !== undefined)]
  ])

/** The old entries of the broken assets, and of what those need and the partial pack cannot give them. */
const keptFrom = (old: ReadonlyMap<string, Asset>, fresh: ReadonlyMap<string, Asset>, broken: ReadonlySet<string>) => {
  const isBroken = (id: string): boolean =>
    !fresh.has(id) && (broken.has(id) || broken.has(splitVariant(id)?.source ?? id))
  // A body builds without the clips of a broken file, but the game still plays those.
  const lacksClips = (asset: Asset): boolean =>
    asset.kind === "model" &&
    fresh.has(asset.id) &&
    asset.clips.some(({ from }) => from !== undefined && isBroken(from))
  const held = [...old.values()].filter((asset) => isBroken(asset.id) || lacksClips(asset))
  return withNeeds(held, (id) => {
    const [before, now] = [old.get(id), fresh.get(id)]
    return before && now && formOf(before) === formOf(now) ? undefined : before
  })
}

/** A packed sprite stays on its old page. Where a new page has taken that one's id, the old one gets another. */
const withPages = (kept: readonly Asset[], old: ReadonlyMap<string, Asset>, fresh: ReadonlyMap<string, Asset>) =>
  kept.flatMap((asset): Asset[] => {
    const page = asset.kind === "sprite" && asset.atlas !== undefined ? old.get(asset.atlas) : undefined
    if (asset.kind !== "sprite" || page?.kind !== "atlas") return [asset]
    const rival = fresh.get(page.id)
    if (rival?.kind === "atlas" && rival.image === page.image) return [asset]
    const id = rival ? `${page.id}~${page.files[0].sha256.slice(0, 8)}` : page.id
    return [
      { ...asset, atlas: id },
      { ...page, id }
    ]
  })

const fillTier = (partial: Manifest, last: Manifest, broken: ReadonlySet<string>): Manifest => {
  const [old, fresh] = [byId(last), byId(partial)]
  const kept = withPages(keptFrom(old, fresh, broken), old, fresh)
  const keptIds = new Set(kept.map(({ id }) => id))
  // A model lists its shared textures only in a pack with groups.
  const isUsed = (path: string): boolean =>
    kept.some((asset) => asset.kind === "model" && (asset.sharedTextures?.includes(path) ?? !last.groups))
  const textures = [
    ...(last.sharedTextures ?? []).filter(({ path }) => isUsed(path)),
    ...(partial.sharedTextures ?? [])
  ]
  const before = new Map(Object.entries(last.groups ?? {}))
  const groups = Object.entries(partial.groups ?? {}).map(([name, ids]) => [
    name,
    [...new Set([...ids, ...(before.get(name) ?? []).filter((id) => keptIds.has(id))])].sort()
  ])
  return {
    ...partial,
    assets: sortBy(byId({ ...partial, assets: [...partial.assets, ...kept] }).values(), ({ id }) => id),
    ...(textures.length > 0 && {
      sharedTextures: sortBy(new Map(textures.map((file) => [file.path, file])).values(), ({ path }) => path)
    }),
    ...(partial.groups && { groups: Object.fromEntries(groups) })
  }
}

/** Both manifests must have hashes in their files' names, so that an old file and a new one never share a path. */
export const withLastGood = (partial: Manifest, last: Manifest, broken: readonly BrokenAsset[]): Manifest => {
  const ids = new Set(broken.flatMap(({ id, files }) => [id, ...files]))
  const tiers = eachTier(partial).map(({ name, manifest }) =>
    fillTier(manifest, inTier(last, name) ?? (inTier(last) as Manifest), ids)
  )
  return partial.tiers ? joinTiers(tierNames(partial), tiers) : tiers[0]
}
