/**
 * Reads a ZIP in three steps that do no I/O, so that a caller can take one file from a huge archive or a URL:
 * the tail gives the directory's range, the directory gives each entry's range, and that range gives the file.
 */

import { equalBytes, getUint64, hasTag, viewOf } from "../../base/bytes/bytes.ts"
import { crc32 } from "../../base/bytes/crc32.ts"
import { MAX_INFLATE_RATIO } from "../../base/bytes/inflate.ts"
import { inflateSized } from "../../base/bytes/inflate-whole.ts"
import { sumOf } from "../../base/collections.ts"
import { type Details, error, type Outcome } from "../../base/diagnostic/diagnostic.ts"
import { attempt, refuse, take } from "../../base/diagnostic/refusal.ts"
import { type EntryFields, readFields } from "./fields.ts"
import type { ZipFile } from "./format.ts"
import { DIRECTORY_HEADER, END_RECORD, LOCAL_HEADER, MAX_16, ZIP64_END_RECORD, ZIP64_LOCATOR } from "./format.ts"
import { decodeName, parseName } from "./names.ts"

/** This many bytes from the end hold the end records behind any comment. Without a comment, 98 are enough. */
export const ZIP_TAIL_LENGTH = ZIP64_END_RECORD.length + ZIP64_LOCATOR.length + END_RECORD.length + MAX_16

/** The most that one call inflates: what an array holds on every host. Stored files are views and need no room. */
const MAX_INFLATED_LENGTH = 0x7fffffff

export interface ZipDirectoryLocation {
  readonly offset: number
  readonly byteLength: number
  /** Entries, folders among them. */
  readonly count: number
}

export interface ZipEntry {
  readonly path: string
  /** Of the file once it is unpacked. */
  readonly byteLength: number
  /** `[start, end)` of the archive holds the entry's local header and its data. */
  readonly start: number
  readonly end: number
  /** What the directory says, which the local header must repeat. */
  readonly declared: EntryFields
}

const STORED = 0
const DEFLATED = 8
const ENCRYPTED_FLAG = 1
/** The local header's CRC and sizes were not known yet, and follow the data. */
const DESCRIPTOR_FLAG = 1 << 3

/** May close the directory, and has its length after its tag. It is not checked. */
const SIGNATURE = { tag: "PK\x05\x05", length: 6 } as const

const METHOD_NAMES: Readonly<Record<number, string>> = { 9: "Deflate64", 12: "bzip2", 14: "LZMA", 93: "Zstandard" }

const DAMAGED: Details = { hint: "Download or build the archive again." }

const quote = (name: string): string => JSON.stringify(name)

/** What the end record at `at` says, if the directory that it describes ends where the end records start. */
const readEndRecords = (tail: Uint8Array, at: number, tailOffset: number): ZipDirectoryLocation | undefined => {
  const view = viewOf(tail)
  if (at + END_RECORD.length + view.getUint16(at + 20, true) > tail.length) return undefined
  const endingAt = (end: number, count: number, byteLength: number, offset: number) =>
    offset + byteLength === tailOffset + end && count * DIRECTORY_HEADER.length <= byteLength
      ? { offset, byteLength, count }
      : undefined

  const locator = at - ZIP64_LOCATOR.length
  if (hasTag(tail, locator, ZIP64_LOCATOR.tag)) {
    const wide = getUint64(view, locator + 8) - tailOffset
    if (wide + ZIP64_END_RECORD.length <= locator && hasTag(tail, wide, ZIP64_END_RECORD.tag)) {
      return endingAt(wide, getUint64(view, wide + 32), getUint64(view, wide + 40), getUint64(view, wide + 48))
    }
  }
  return endingAt(at, view.getUint16(at + 10, true), view.getUint32(at + 12, true), view.getUint32(at + 16, true))
}

/** `tail` is the archive's last `ZIP_TAIL_LENGTH` bytes, or all of a shorter one. */
export const locateZipDirectory = (tail: Uint8Array, archiveLength: number): Outcome<ZipDirectoryLocation> =>
  attempt(() => {
    let split = false
    // A comment or a stored ZIP may hold the same signature, but its offsets will not fit this archive.
    for (let at = tail.length - END_RECORD.length; at >= 0; at--) {
      if (!hasTag(tail, at, END_RECORD.tag)) continue
      const location = readEndRecords(tail, at, archiveLength - tail.length)
      const disk = viewOf(tail).getUint16(at + 4, true)
      if (disk === 0 || disk === MAX_16) {
        if (location) return location
      } else if (location) split = true
    }
    if (split) {
      refuse("zip.unsupported", "The file is one part of a split ZIP.", { hint: "Zip the pack again as one file." })
    }
    refuse("zip.truncated", "The file does not end in a ZIP directory: it is cut short, or not a ZIP.", DAMAGED)
  })

const readHeaders = (bytes: Uint8Array, { byteLength, count }: ZipDirectoryLocation): EntryFields[] => {
  if (bytes.length < byteLength) {
    refuse("zip.truncated", `Only ${bytes.length} of the ZIP directory's ${byteLength} bytes could be read.`, DAMAGED)
  }
  const view = viewOf(bytes)
  const headers: EntryFields[] = []
  let at = 0
  while (headers.length < count) {
    const fields = readFields(bytes, at, DIRECTORY_HEADER)
    if (!fields) refuse("zip.directory", `The ZIP's directory is damaged at entry ${headers.length + 1}.`, DAMAGED)
    headers.push(fields)
    const commentLength = view.getUint16(at + 32, true)
    at = fields.end + commentLength
  }
  if (at + SIGNATURE.length <= byteLength && hasTag(bytes, at, SIGNATURE.tag)) {
    at += SIGNATURE.length + view.getUint16(at + 4, true)
  }
  if (at !== byteLength) refuse("zip.directory", "The ZIP's directory does not have the length it declares.", DAMAGED)
  return headers
}

/** `bytes` start at `location.offset`. Gives the files, without folders, in the order of their data. */
export const readZipDirectory = (bytes: Uint8Array, location: ZipDirectoryLocation): Outcome<ZipEntry[]> =>
  attempt((report) => {
    const headers = readHeaders(bytes, location).sort((a, b) => a.offset - b.offset)
    const entries: ZipEntry[] = []
    const paths = new Set<string>()
    for (const [index, declared] of headers.entries()) {
      const name = decodeName(declared)
      const { path, isFolder, fault } = parseName(name)
      const start = declared.offset
      const leastEnd = start + LOCAL_HEADER.length + declared.name.length + declared.compressedLength
      const next = Math.min(headers[index + 1]?.offset ?? location.offset, location.offset)
      if (leastEnd > next) refuse("zip.overlap", `The ZIP's entry ${quote(name)} overlaps what follows it.`, DAMAGED)
      if (fault) {
        const hint = "Zip the pack again from inside its folder."
        report(error("zip.path", `The ZIP's entry ${quote(name)} ${fault}.`, { hint }))
      } else if (isFolder) {
        if (declared.byteLength > 0) {
          report(error("zip.directory", `The ZIP's entry ${quote(name)} is named as a folder but holds data.`, DAMAGED))
        }
      } else {
        if (paths.has(path)) {
          const hint = "Zip the pack into a new archive: tools differ on which of the two they take."
          report(error("zip.duplicate", `The ZIP holds ${quote(path)} twice.`, { hint }))
        }
        paths.add(path)
        // Only the local header knows the length of its extra fields.
        entries.push({ path, byteLength: declared.byteLength, start, end: Math.min(next, leastEnd + MAX_16), declared })
      }
    }
    return entries
  })

const agrees = (local: EntryFields, declared: EntryFields): boolean =>
  equalBytes(local.name, declared.name) &&
  local.method === declared.method &&
  (local.flags & ENCRYPTED_FLAG) === 0 &&
  ((local.flags & DESCRIPTOR_FLAG) !== 0 ||
    (local.crc === declared.crc &&
      local.byteLength === declared.byteLength &&
      local.compressedLength === declared.compressedLength))

const checkRoom = (subject: string, byteLength: number): void => {
  if (byteLength <= MAX_INFLATED_LENGTH) return
  refuse("zip.too-large", `${subject} would inflate to ${byteLength} bytes, and the limit is 2 GiB.`, {
    hint: "Unpack the archive and use the folder, or zip it again without compression."
  })
}

const inflateData = (subject: string, data: Uint8Array, byteLength: number): Uint8Array => {
  checkRoom(subject, byteLength)
  const { status, bytesWritten, bytes } = inflateSized(data, byteLength)
  if (status === "corrupt" || status === "truncated") refuse("zip.entry", `${subject} cannot be decompressed.`, DAMAGED)
  if (status === "too-long" || bytesWritten < byteLength) {
    refuse("zip.entry", `${subject} does not hold the ${byteLength} bytes that it declares.`, DAMAGED)
  }
  return bytes
}

/** `range` is `[entry.start, entry.end)` of the archive. A stored file comes back as a view of it. */
export const readZipEntry = ({ path, start, end, declared }: ZipEntry, range: Uint8Array): Outcome<Uint8Array> =>
  attempt(() => {
    const { method, byteLength, compressedLength } = declared
    const subject = `The ZIP's entry ${quote(path)}`
    if (declared.flags & ENCRYPTED_FLAG) {
      refuse("zip.encrypted", `${subject} is encrypted.`, { hint: "Zip the pack again without a password." })
    }
    if (method !== STORED && method !== DEFLATED) {
      refuse("zip.unsupported", `${subject} is compressed with ${METHOD_NAMES[method] ?? `method ${method}`}.`, {
        hint: "Zip the pack again with Deflate or with no compression."
      })
    }
    if (range.length < end - start) refuse("zip.truncated", `${subject} could be read only in part.`, DAMAGED)
    const local = readFields(range, 0, LOCAL_HEADER)
    if (!local || !agrees(local, declared) || local.end + compressedLength > end - start) {
      refuse("zip.entry", `${subject} has a header that disagrees with the directory.`, DAMAGED)
    }
    if (method === STORED ? byteLength !== compressedLength : byteLength > compressedLength * MAX_INFLATE_RATIO) {
      refuse("zip.entry", `${subject} does not hold the ${byteLength} bytes that it declares.`, DAMAGED)
    }
    const data = range.subarray(local.end, local.end + compressedLength)
    // Some tools mark an empty file as deflated and give it no stream.
    const bytes = method === STORED || data.length === 0 ? data : inflateData(subject, data, byteLength)
    if (crc32(bytes) !== declared.crc) refuse("zip.crc", `${subject} fails its checksum.`, DAMAGED)
    return bytes
  })

/**
 * Gives every file of an archive that is all in memory. Each damaged entry gets its own error.
 *
 * @example
 * ```ts
 * import { readFileSync } from "node:fs"
 * import { readZip } from "ashfox"
 *
 * const { value: files, diagnostics } = readZip(readFileSync("public/game-assets/assets.zip"))
 * console.log(files?.some(({ path }) => path === "assets.json")) // => true
 * ```
 */
export const readZip = (bytes: Uint8Array): Outcome<ZipFile[]> =>
  attempt((report) => {
    const location = take(locateZipDirectory(bytes.subarray(-ZIP_TAIL_LENGTH), bytes.length), report)
    const entries = take(readZipDirectory(bytes.subarray(location.offset), location), report)
    const inflatedLength = sumOf(entries, ({ declared }) => (declared.method === DEFLATED ? declared.byteLength : 0))
    checkRoom("The ZIP", inflatedLength)
    return entries.flatMap((entry) => {
      const { value, diagnostics } = readZipEntry(entry, bytes.subarray(entry.start, entry.end))
      for (const diagnostic of diagnostics) report(diagnostic)
      return value ? [{ path: entry.path, bytes: value }] : []
    })
  })
