/** Where the bytes of one tier go. The command line and the viewer both get their figures here. */

import { cached } from "../../../base/collections.ts"
import { count } from "../../../base/text/amounts.ts"
import { downloadsOf } from "../downloads.ts"
import { totalBytes } from "../file-record.ts"
import type { Asset, Manifest } from "../manifest.ts"
import { adviceOn, ruleAdvice } from "./advice.ts"
import { type Cost, costsOf, type HeldTexture, sharesAmong, sumBytes } from "./costs.ts"
import { plainId } from "./cover.ts"
import { duplicatesAmong } from "./duplicates.ts"
import type { Measures } from "./measure.ts"
import { describeImage, noteOn } from "./notes.ts"
import { lightTierRemedies } from "./remedies.ts"
import { withoutSecondIds } from "./second-ids.ts"
import { foldersIn, type Leaf, largestFirst, type SizeTree, treeOf } from "./tree.ts"
import type { Advice, AssetSize, PackReport, SharedTextureSize, Subtotal } from "./types.ts"

export interface Weighed {
  readonly report: PackReport
  /** The advice that comes of a comparison with the default tier. It needs no measures, and is in the report too. */
  readonly tierAdvice: readonly Advice[]
  /** Three ways to divide the pack. That by group ends with the assets that no group reaches. */
  readonly trees: { readonly folder: SizeTree; readonly kind: SizeTree[]; readonly group: SizeTree[] }
}

/** No group's name has brackets. */
const UNREACHED_NAME = "(no group)"

const leavesOf = (costs: readonly Cost[]): Leaf[] =>
  sharesAmong(costs).map((share, at) => ({ id: costs[at].asset.id, kind: costs[at].asset.kind, ...share }))

const subtotal = ({ name, assetCount, downloadBytes, gpuBytes }: Subtotal): Subtotal => ({
  name,
  assetCount,
  downloadBytes,
  gpuBytes
})

const sharedTexturesOf = ({ sharedTextures = [] }: Manifest, costs: readonly Cost[], measures: Measures) => {
  const users = new Map<string, HeldTexture[]>()
  for (const texture of costs.flatMap(({ textures }) => textures)) {
    if (texture.file) cached(users, texture.file.path, () => []).push(texture)
  }
  return sharedTextures.map(({ path, sha256, byteLength }): SharedTextureSize => {
    const uses = users.get(path) ?? []
    const gpuBytes = uses.reduce((most, use) => Math.max(most, use.gpuBytes), 0)
    const words = [describeImage(measures.get(sha256)?.image), `shared by ${count(uses.length, "model")}`]
    return { path, downloadBytes: byteLength, gpuBytes, note: words.filter(Boolean).join(", ") }
  })
}

/** `given` is the manifest of one tier, which `tier` names. `measures` are of its `filesToMeasure`. `first` is the default tier's. */
export const weighPack = (given: Manifest, measures: Measures, tier?: string, first?: Manifest): Weighed => {
  const manifest = withoutSecondIds(given)
  const downloads = downloadsOf(manifest)
  const costs = costsOf(manifest, measures)
  const costOf = new Map(costs.map((cost) => [cost.asset, cost]))
  const leaves = leavesOf(costs)
  /** The download is the very figure that a budget is held to. */
  const fetched = (assets: readonly Asset[]): number => totalBytes(downloads.filesOf(assets))

  const reached = new Set<string>()
  const groups = Object.keys(manifest.groups ?? {}).map((name): SizeTree => {
    const members = downloads.group(name)
    for (const asset of members) reached.add(asset.id).add((asset.kind === "sprite" && asset.atlas) || asset.id)
    const tree = treeOf(name, leavesOf(members.flatMap((asset) => costOf.get(asset) ?? [])))
    return { ...tree, downloadBytes: fetched(members) }
  })
  const unreached = largestFirst(groups.length > 0 ? leaves.filter(({ id }) => !reached.has(id)) : [])

  const byKind = new Map<string, Leaf[]>()
  for (const leaf of leaves) cached(byKind, leaf.kind, () => []).push(leaf)
  const kinds = [...byKind].map(([kind, ofKind]) => treeOf(kind, ofKind))
  const folder = treeOf("", leaves)

  const assets = costs.map((cost, at): AssetSize => {
    const { id, kind, ...share } = leaves[at]
    const simplified = cost.asset.kind === "model" && cost.asset.simplified
    const own = sumBytes(cost.pieces.filter(({ isOwn }) => isOwn))
    return { id, kind, ...own, share, note: noteOn(cost), ...(simplified && { simplified }) }
  })
  const figures: Omit<PackReport, "advice"> = {
    ...(tier !== undefined && { tier }),
    downloadBytes: fetched(manifest.assets),
    gpuBytes: folder.gpuBytes,
    groups: largestFirst(groups.map(subtotal)),
    folders: largestFirst(foldersIn(folder).map((one) => subtotal({ ...one, name: one.path }))),
    kinds: largestFirst(kinds.map(subtotal)),
    assets: largestFirst(assets),
    sharedTextures: largestFirst(sharedTexturesOf(manifest, costs, measures)),
    duplicates: duplicatesAmong(costs, downloads),
    unreached: { ids: unreached.map(({ id }) => id), ...sumBytes(unreached) }
  }
  const needed = new Set(manifest.assets.flatMap(({ needs = [] }) => needs.map(plainId)))
  const linked = new Set(manifest.assets.flatMap((one) => (one.kind === "file" ? Object.values(one.links ?? {}) : [])))
  const subjects = costs.map((cost, at) => ({
    ...cost,
    share: assets[at].share,
    isNeeded: needed.has(plainId(cost.asset.id)),
    isLinked: linked.has(cost.asset.id)
  }))
  const ofTier = first && tier !== undefined ? lightTierRemedies(tier, manifest, withoutSecondIds(first)) : []
  return {
    report: { ...figures, advice: adviceOn(subjects, figures, ofTier) },
    tierAdvice: ofTier.flatMap((remedy) => ruleAdvice(remedy, subjects, figures)),
    trees: {
      folder,
      kind: kinds,
      group: unreached.length > 0 ? [...groups, treeOf(UNREACHED_NAME, unreached)] : groups
    }
  }
}
