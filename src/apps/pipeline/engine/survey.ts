import * as Effect from "effect/Effect"
import type { Digest } from "../../../domain/deliveries/pack/file-record.ts"
import { isLfsPointer } from "../../../domain/formats/source/lfs-pointer.ts"
import { type EntryKind, type FileStat, FileSystem, type FileSystemError } from "../../../ports/file-system.ts"
import type { Hasher } from "../../../ports/hasher.ts"
import { digestFiles } from "../../files/digests.ts"
import type { Memo } from "./memo.ts"

/** What lies at a path. */
export interface Found {
  readonly kind: EntryKind
  readonly byteLength: number
  /** For a plain file that was admitted. */
  readonly digest?: Digest
  readonly lfsPointer?: boolean
}

export interface SurveyOptions {
  readonly maxBytes?: number
  /** Asked of each file above `aboveBytes` before it is read, by its place among the paths. */
  readonly screen?: {
    readonly aboveBytes: number
    readonly admits: (at: number, byteLength: number) => Effect.Effect<boolean, FileSystemError, FileSystem>
  }
  readonly onRead?: (digest: Digest, bytes: Uint8Array) => void
}

/** The memo's mark for a file is its SHA-256, one character for whether it is an LFS pointer, and its stamp, if any. */
const STAMP_AT = 65
const POINTER = "!"

/** Files are examined in small batches, so that V8 frees the results in its cheap young-generation collection. */
export const STAT_SLICE = 500

export const hashIn = (mark: string): string => mark.slice(0, STAMP_AT - 1)

export const isUnstamped = (mark: string): boolean => mark.length === STAMP_AT

export const isCurrent = (mark: string, stamp: string | undefined): boolean =>
  stamp !== undefined && mark.length === STAMP_AT + stamp.length && mark.endsWith(stamp)

/**
 * Digests files, reading only those whose stamp the memo has not seen. The stamp is taken before the read, so an
 * edit in between leaves a stamp that no longer matches, never a wrong digest under a current one.
 */
export const survey = Effect.fnUntraced(function* (
  memo: Memo,
  paths: readonly string[],
  { maxBytes = Infinity, screen, onRead }: SurveyOptions = {}
): Effect.fn.Return<(Found | undefined)[], FileSystemError, FileSystem | Hasher> {
  const stale: { at: number; path: string; byteLength: number; stamp?: string }[] = []
  const found: (Found | undefined)[] = []
  const judge = (stat: FileStat | undefined, at: number): Found | undefined => {
    if (stat?.kind !== "file" || stat.byteLength > maxBytes) return stat
    const { byteLength, stamp } = stat
    const mark = memo.files.get(paths[at])
    if (mark && isCurrent(mark, stamp)) {
      return {
        kind: "file",
        byteLength,
        digest: { sha256: hashIn(mark), byteLength },
        lfsPointer: mark[STAMP_AT - 1] === POINTER
      }
    }
    stale.push({ at, path: paths[at], byteLength, stamp })
    return undefined
  }
  const fs = yield* FileSystem
  while (found.length < paths.length) {
    const stats = yield* fs.statMany(paths.slice(found.length, found.length + STAT_SLICE))
    stats.forEach((stat) => {
      found.push(judge(stat, found.length))
    })
  }
  const unread: typeof stale = []
  for (const file of stale) {
    const { at, byteLength } = file
    if (!screen || byteLength <= screen.aboveBytes || (yield* screen.admits(at, byteLength))) unread.push(file)
    else found[at] = { kind: "file", byteLength }
  }
  const pointers = new Set<string>()
  const digests = yield* digestFiles(unread, (digest, bytes) => {
    if (isLfsPointer(bytes)) pointers.add(digest.sha256)
    onRead?.(digest, bytes)
  })
  unread.forEach(({ at, path, stamp }, index) => {
    const digest = digests[index]
    const lfsPointer = pointers.has(digest.sha256)
    found[at] = { kind: "file", byteLength: digest.byteLength, digest, lfsPointer }
    memo.files.set(path, digest.sha256 + (lfsPointer ? POINTER : " ") + (stamp ?? ""))
  })
  return found
})
