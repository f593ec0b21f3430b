/**
 * Which files in a folder build's output are ours. The folder may hold the user's files too, so nothing is
 * replaced or removed unless the ledger names it. A path enters the ledger before its file is written, so whatever
 * a killed build leaves behind is known to the next one.
 */

import { parseJson, parseShallow } from "../json/stored-file.ts"
import type { FileRecord } from "../pack/file-record.ts"
import { MANIFEST_FORMAT } from "../pack/manifest.ts"
import { hasContentHash } from "../pack/place-by-path.ts"
import { unsafePathReason } from "../path/safe-path.ts"
import { encodeUtf8 } from "../text/encoding.ts"

export const LEDGER_NAME = ".ashfox-owned.json"
const FORMAT = "ashfox-owned"

/**
 * For each path, the hashes that we may have left there. An old file with other content was put there by someone
 * else, and stays. A name that holds its content's hash needs none: nobody else would choose it.
 */
export type Ledger = ReadonlyMap<string, readonly string[]>

/** Nothing if the bytes are no ledger. Paths that could reach outside the folder are dropped. */
export const parseLedger = (bytes: Uint8Array): Ledger | undefined => {
  const { format, version, files } = (parseJson(bytes) ?? {}) as Record<string, unknown>
  if (format !== FORMAT || version !== 1 || typeof files !== "object" || files === null) return undefined
  const ledger = new Map<string, readonly string[]>()
  for (const path of Object.keys(files)) {
    const hashes = (files as Record<string, unknown>)[path]
    if (Array.isArray(hashes) && !unsafePathReason(path)) ledger.set(path, hashes)
  }
  return ledger
}

/** Canonical JSON, written directly: an object with a key for each of 100,000 files is slow to build. */
export const encodeLedger = (ledger: Ledger): Uint8Array => {
  const files = [...ledger.keys()].sort().map((path) => {
    const hashes = ledger.get(path)
    return `${JSON.stringify(path)}:${hashes?.length ? JSON.stringify(hashes) : "[]"}`
  })
  return encodeUtf8(`{"files":{${files.join(",")}},"format":"${FORMAT}","version":1}\n`)
}

const NO_HASHES: readonly string[] = []

export const withFiles = (ledger: Ledger, files: readonly FileRecord[]): Ledger => {
  const grown = new Map(ledger)
  for (const { path, sha256 } of files) {
    const known = grown.get(path) ?? NO_HASHES
    grown.set(path, hasContentHash(path, sha256) || known.includes(sha256) ? known : [...known, sha256])
  }
  return grown
}

export const isAsWritten = (hashes: readonly string[], sha256: string): boolean =>
  hashes.length === 0 || hashes.includes(sha256)

/** No manifest names the pack's ZIP, so it is told by its place, its ending and a name that holds no hash. */
export const archivesIn = (ledger: Ledger): string[] =>
  [...ledger].filter(([path, hashes]) => /^[^/]+\.zip$/.test(path) && hashes.length > 0).map(([path]) => path)

/** The files that a manifest names, or nothing if the bytes are no manifest. Quick, and checks no more than that. */
export const filesNamedBy = (bytes: Uint8Array): FileRecord[] | undefined => {
  const { format, assets, sharedTextures } = (parseShallow(bytes) ?? {}) as Record<string, unknown>
  if (format !== MANIFEST_FORMAT || !Array.isArray(assets)) return undefined
  return [...assets.map((asset) => asset?.files), sharedTextures]
    .flat()
    .filter((file) => typeof file?.path === "string" && typeof file.sha256 === "string" && !unsafePathReason(file.path))
}
