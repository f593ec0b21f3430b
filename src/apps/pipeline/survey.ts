import * as Effect from "effect/Effect"
import type { Digest } from "../../domain/pack/file-record.ts"
import { isLfsPointer } from "../../domain/source/source-kind.ts"
import { type EntryKind, FileSystem, type FileSystemError } from "../../ports/file-system.ts"
import type { Hasher } from "../../ports/hasher.ts"
import { digestFiles } from "../files/digests.ts"
import type { Memo } from "./memo.ts"

/** What lies at a path. */
export interface Found {
  readonly kind: EntryKind
  readonly byteLength: number
  /** For a plain file within `maxBytes`. */
  readonly digest?: Digest
  readonly lfsPointer?: boolean
}

export interface SurveyOptions {
  readonly maxBytes?: number
  readonly onRead?: (digest: Digest, bytes: Uint8Array) => void
}

type Remembered = readonly [stamp: string, sha256: string, lfsPointer?: 1]

/**
 * Digests files, reading only those whose stamp the memo has not seen. The stamp is taken before the read, so an
 * edit in between leaves a stamp that no longer matches, never a wrong digest under a current one.
 */
export const survey = Effect.fnUntraced(function* (
  memo: Memo,
  paths: readonly string[],
  { maxBytes = Infinity, onRead }: SurveyOptions = {}
): Effect.fn.Return<(Found | undefined)[], FileSystemError, FileSystem | Hasher> {
  const stats = yield* (yield* FileSystem).statMany(paths)
  const unread: { at: number; path: string; byteLength: number; stamp?: string }[] = []
  const found = stats.map((stat, at): Found | undefined => {
    if (stat?.kind !== "file" || stat.byteLength > maxBytes) return stat
    const { byteLength, stamp } = stat
    const known = memo.get(paths[at]) as Remembered | undefined
    if (known && known[0] === stamp) {
      return { kind: "file", byteLength, digest: { sha256: known[1], byteLength }, lfsPointer: known[2] === 1 }
    }
    unread.push({ at, path: paths[at], byteLength, stamp })
    return undefined
  })
  const pointers = new Set<string>()
  const digests = yield* digestFiles(unread, (digest, bytes) => {
    if (isLfsPointer(bytes)) pointers.add(digest.sha256)
    onRead?.(digest, bytes)
  })
  for (const [index, { at, path, stamp }] of unread.entries()) {
    const digest = digests[index]
    const lfsPointer = pointers.has(digest.sha256)
    found[at] = { kind: "file", byteLength: digest.byteLength, digest, lfsPointer }
    if (stamp !== undefined) memo.set(path, lfsPointer ? [stamp, digest.sha256, 1] : [stamp, digest.sha256])
  }
  return found
})
