import { withoutExtension } from "../../domain/base/path/path.ts"
import type { FileRecord } from "../../domain/deliveries/pack/file-record.ts"
import { type Asset, type Manifest, renameFiles } from "../../domain/deliveries/pack/manifest.ts"
import { hasContentHash } from "../../domain/deliveries/pack/place-by-path.ts"

const hashedPath = ({ path, sha256 }: FileRecord): string => {
  const stem = withoutExtension(path)
  return hasContentHash(path, sha256) ? path : `${stem}.${sha256.slice(0, 12)}${path.slice(stem.length)}`
}

/** The last hash in a file's name. */
export const hashIn = (path: string): string | undefined => /^.*[./]([0-9a-f]{12})\.[^/]*$/.exec(path)?.[1]

/** Files that name each other share one hash, which follows the content of all. A further one would break those names. */
const isNamedWithCycle = (asset: Asset): boolean => {
  if (asset.kind !== "file") return false
  const hash = hashIn(asset.file)
  return hash !== undefined && Object.keys(asset.links ?? {}).some((name) => hashIn(name) === hash)
}

/**
 * The manifest with a content hash in each asset's file names. A request for `hero.glb` does not say which build's
 * manifest it came from, and one for `hero.<hash>.glb` does. Shared textures keep the names that models know them by.
 */
export const withHashedNames = (manifest: Manifest): Manifest => {
  const assets = [manifest, ...(manifest.tiers ?? [])].flatMap((tier) => tier.assets ?? [])
  const files = assets.flatMap((asset) => (isNamedWithCycle(asset) ? [] : asset.files))
  return renameFiles(manifest, new Map(files.map((file) => [file.path, hashedPath(file)])))
}
