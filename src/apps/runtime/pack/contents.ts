/** One version of a manifest, as a game looks things up in it. */

import { didYouMean } from "../../../domain/base/text/nearest.ts"
import type { FileRecord } from "../../../domain/deliveries/pack/file-record.ts"
import { type Asset, type Manifest, pathsNamedBy } from "../../../domain/deliveries/pack/manifest.ts"
import { unknownIdMessage } from "../../../domain/deliveries/pack/unknown-id.ts"
import { fileKey } from "../store/completeness.ts"
import { AssetError } from "../types.ts"

export interface Contents {
  /** Of one tier, with each sound in one format. */
  readonly manifest: Manifest
  readonly tier: string | undefined
  readonly tiers: readonly string[]
  /** By id in NFC. */
  readonly assets: ReadonlyMap<string, Asset>
  readonly files: ReadonlyMap<string, FileRecord>
}

/** Ids and paths are compared in NFC. A game in plain JavaScript may pass anything, so it is made a string first. */
export const toNfc = (name: string): string => String(name).normalize("NFC")

/** A preload leaves it out, and an offline start does not wait for it. */
export const isStreamed = (asset: Asset): boolean => asset.kind === "sound" && asset.stream === true

const unknown = (what: string, name: string, names: Iterable<string>, otherwise = ""): AssetError =>
  new AssetError("asset.unknown", `${what} "${name}". ${didYouMean(toNfc(name), names) ?? otherwise}`.trim())

/** For a choice among a few names, which the message can list. */
export const unknownAmong = (what: string, name: string, names: readonly string[]): AssetError =>
  unknown(what, name, names, `It has: ${names.join(", ") || "none"}.`)

export const assetOf = ({ assets, manifest }: Contents, id: string): Asset => {
  const name = toNfc(id)
  const asset = assets.get(name)
  if (asset) return asset
  throw new AssetError("asset.unknown", unknownIdMessage(manifest, name))
}

export const recordOf = ({ files }: Contents, path: string): FileRecord => {
  const record = files.get(toNfc(path))
  if (!record) throw unknown("The pack has no file", path, files.keys())
  return record
}

/** The file that stands for an asset: a sound's variant, a known kind's own file, or an unknown kind's first. */
export const mainRecordOf = (contents: Contents, id: string, variant: string | undefined): FileRecord => {
  const asset = assetOf(contents, id)
  if (variant === undefined) {
    const path = pathsNamedBy(asset)?.[0] ?? asset.files[0]?.path
    if (path === undefined) throw new AssetError("asset.kind", `"${id}" is a ${asset.kind} with no file.`)
    return recordOf(contents, path)
  }
  if (asset.kind !== "sound") throw new AssetError("asset.kind", `"${id}" is a ${asset.kind}, and has no variants.`)
  const names = asset.variants.map((one) => toNfc(one.id))
  const chosen = asset.variants[names.indexOf(toNfc(variant))]
  if (!chosen) throw unknownAmong(`"${id}" has no variant`, variant, names)
  return recordOf(contents, chosen.file)
}

/**
 * The files that a preload of the whole pack fetches. A file's name changes with its content, so it is known from one
 * version to the next by its place in its asset.
 */
export const keyedRecords = ({ assets, manifest }: Contents): Map<string, FileRecord> => {
  const records = new Map<string, FileRecord>()
  for (const [id, asset] of assets) {
    if (isStreamed(asset)) continue
    for (const [at, record] of asset.files.entries()) records.set(fileKey(id, at), record)
  }
  for (const record of manifest.sharedTextures ?? []) records.set(fileKey(record.path, "shared"), record)
  return records
}

export const changedIds = (before: Contents, after: Contents): string[] => {
  // Only a pack with groups says which models use a shared texture. Elsewhere, one that changes under its name changes all.
  const textureChanged =
    !after.manifest.groups &&
    after.manifest.sharedTextures?.some(({ path, sha256 }) => (before.files.get(path)?.sha256 ?? sha256) !== sha256)
  // A page or a texture that keeps its name changes those who use it, though their entries stay the same.
  const stateIn = ({ assets, files }: Contents, id: string): string => {
    const asset = assets.get(id)
    const borrowed = asset?.kind === "sprite" ? [asset.image] : asset?.kind === "model" ? asset.sharedTextures : []
    return JSON.stringify([asset, borrowed?.map((path) => files.get(path)?.sha256)])
  }
  return [...new Map([...before.assets, ...after.assets])]
    .filter(([id, { kind }]) => (textureChanged && kind === "model") || stateIn(before, id) !== stateIn(after, id))
    .map(([, { id }]) => id)
    .sort()
}
