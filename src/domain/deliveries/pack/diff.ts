/** How one pack differs from another, to a player who has cached the first by hash. */

import { canonicalText } from "../../base/json/canonical.ts"
import { inFormat } from "./downloads.ts"
import { type Digest, type FileRecord, recordAt, totalBytes } from "./file-record.ts"
import { type Asset, formatsOfSound, MANIFEST_NAME, type Manifest, manifestFiles, pathsNamedBy } from "./manifest.ts"

export interface AssetChange {
  readonly id: string
  readonly kind: string
  /** Of its own files that the player lacks. A file that several assets share counts for each. */
  readonly downloadBytes: number
}

export interface PackDiff {
  /** The player's, where the new pack has tiers. */
  readonly tier?: string
  /** Where sounds come in several formats: the one that the figures are for, which makes the update largest. */
  readonly codec?: string
  /** The assets whose ids are new. */
  readonly added: readonly AssetChange[]
  /** The same id, with other content or other facts. */
  readonly changed: readonly AssetChange[]
  readonly removed: readonly { readonly id: string; readonly kind: string }[]
  /** The same content under another id, or under the same id at another path. They cost nothing. */
  readonly moved: readonly { readonly from: string; readonly to: string; readonly kind: string }[]
  /** How many other assets there are. */
  readonly unchanged: number
  /** The files that the player must fetch: each new hash once, and the manifest if it differs. */
  readonly download: readonly FileRecord[]
  /** Their size, before any compression by the server. */
  readonly downloadBytes: number
  /** The same sum for a player with nothing cached. */
  readonly totalBytes: number
}

interface Side {
  /** Of one tier. */
  readonly manifest: Manifest
  /** Of the manifest's own file. */
  readonly digest: Digest
}

/** An asset without its names: its facts, and hashes in place of the paths. A packed sprite's image is its page. */
const contentsOf = (manifest: Manifest): Map<string, string> => {
  const hashes = new Map(manifestFiles(manifest).map(({ path, sha256 }) => [path, sha256]))
  return new Map(
    manifest.assets.map((asset) => {
      const paths = new Set([...(pathsNamedBy(asset) ?? []), ...asset.files.map(({ path }) => path)])
      const hashed = (key: string, value: unknown): unknown =>
        key !== "kind" && typeof value === "string" && paths.has(value) ? hashes.get(value) : value
      const files = asset.files.map(({ sha256 }) => sha256).sort()
      return [asset.id, canonicalText(JSON.parse(JSON.stringify({ ...asset, id: undefined, files }, hashed)))]
    })
  )
}

/** What a host that plays just `codec` fetches of an asset. Of a sound that lacks it, it tries the first format. */
const fetchedWith = (codec: string | undefined, asset: Asset): readonly FileRecord[] => {
  if (asset.kind !== "sound" || !asset.alternatives) return asset.files
  const formats = formatsOfSound(asset)
  return inFormat(asset, formats.find((format) => format.codec === codec) ?? formats[0]).files
}

const codecsIn = ({ manifest }: Side): string[] =>
  manifest.assets.flatMap((asset) =>
    asset.kind === "sound" && asset.alternatives ? formatsOfSound(asset).map(({ codec }) => codec) : []
  )

const distinctFiles = ({ manifest, digest }: Side, codec: string | undefined): Map<string, FileRecord> => {
  const files = new Map<string, FileRecord>()
  const assets = manifest.assets.map((asset) => ({ ...asset, files: fetchedWith(codec, asset) }))
  for (const file of [recordAt(MANIFEST_NAME, digest), ...manifestFiles({ ...manifest, assets })]) {
    if (!files.has(file.sha256)) files.set(file.sha256, recordAt(file.path, file))
  }
  return files
}

/** A later version may have more codecs, but no real pack has many. */
const MAX_CODECS = 8

/** A player has one format of each sound, the same before and after. This is the one for whom the update is largest. */
const dearestUpdate = (before: Side, after: Side) => {
  const codecs = [...new Set([...codecsIn(after), ...codecsIn(before)])].slice(0, MAX_CODECS)
  const updates = (codecs.length > 0 ? codecs : [undefined]).map((codec) => {
    const cached = distinctFiles(before, codec)
    const needed = [...distinctFiles(after, codec).values()]
    const isNew = ({ sha256 }: Digest): boolean => !cached.has(sha256)
    return { codec, needed, isNew, download: needed.filter(isNew) }
  })
  return updates.sort(
    (a, b) => totalBytes(b.download) - totalBytes(a.download) || totalBytes(b.needed) - totalBytes(a.needed)
  )[0]
}

export const diffManifests = (before: Side, after: Side): PackDiff => {
  const { codec, needed, isNew, download } = dearestUpdate(before, after)
  const change = (asset: Asset): AssetChange => ({
    id: asset.id,
    kind: asset.kind,
    downloadBytes: totalBytes(fetchedWith(codec, asset).filter(isNew))
  })

  const [was, is] = [contentsOf(before.manifest), contentsOf(after.manifest)]
  const earlier = new Map(before.manifest.assets.map((asset) => [asset.id, asset]))
  const gone = new Set(before.manifest.assets.filter(({ id }) => !is.has(id)))
  // In reverse, so that `pop` pairs equal assets in the order of their ids.
  const goneByContent = new Map<string | undefined, Asset[]>()
  for (const asset of [...gone].reverse()) {
    const content = was.get(asset.id)
    if (!goneByContent.get(content)?.push(asset)) goneByContent.set(content, [asset])
  }

  const added: AssetChange[] = []
  const changed: AssetChange[] = []
  const moved: PackDiff["moved"][number][] = []
  for (const asset of after.manifest.assets) {
    const { id, kind } = asset
    const old = earlier.get(id) ?? goneByContent.get(is.get(id))?.pop()
    if (!old) added.push(change(asset))
    else if (was.get(old.id) !== is.get(id)) changed.push(change(asset))
    else if (gone.delete(old) || canonicalText(old) !== canonicalText(asset)) moved.push({ from: old.id, to: id, kind })
  }
  return {
    ...(codec !== undefined && { codec }),
    added,
    changed,
    removed: [...gone].map(({ id, kind }) => ({ id, kind })),
    moved,
    unchanged: after.manifest.assets.length - added.length - changed.length - moved.length,
    download,
    downloadBytes: totalBytes(download),
    totalBytes: totalBytes(needed)
  }
}
