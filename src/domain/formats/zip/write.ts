/** A ZIP whose bytes depend on nothing but its files' paths, contents and order. */
import {
  concatBytes,
  tagBytes,
  totalLength,
  uint16s,
  uint32s,
  uint64s,
  viewOf,
  writeTag
} from "../../base/bytes/bytes.ts"
import { crc32 } from "../../base/bytes/crc32.ts"
import { encodeUtf8 } from "../../base/text/encoding.ts"
import { sortBy } from "../../base/text/order.ts"
import {
  DIRECTORY_HEADER,
  END_RECORD,
  LOCAL_HEADER,
  MAX_16,
  MAX_32,
  type RecordKind,
  UTF8_FLAG,
  ZIP64_END_RECORD,
  ZIP64_EXTRA_ID,
  ZIP64_LOCATOR,
  type ZipFile
} from "./format.ts"

/** 1980-01-01, where ZIP's calendar starts. A true date would change the hash of a pack whose files are the same. */
const DOS_DATE = (1 << 5) | 1

/**
 * The system that "made" the archive is VFAT, under which Info-ZIP's unzip 6.0 gets both names and modes right.
 * Under MS-DOS it garbles UTF-8 names despite their flag; under Unix, zero attributes give files nobody may read.
 */
const HOST_SYSTEM = 14 << 8

const PLAIN_VERSION = 20
const ZIP64_VERSION = 45

/** Where a file's own bytes lie in the archive, for a range request. */
export interface ZipPlacement {
  readonly path: string
  readonly dataOffset: number
  readonly byteLength: number
}

export interface ZipWriter {
  /** The chunks to append for one file; the last is `bytes` itself, which is neither copied nor kept. */
  add(path: string, bytes: Uint8Array): Uint8Array[]
  /** The last chunk: the directory and the end records. */
  finish(): Uint8Array
  /** One for each file added so far. */
  readonly placements: readonly ZipPlacement[]
}

interface Entry {
  readonly name: Uint8Array
  readonly crc: number
  readonly byteLength: number
  readonly offset: number
}

const versionOf = ({ byteLength, offset }: Entry): number =>
  Math.max(byteLength, offset) >= MAX_32 ? ZIP64_VERSION : PLAIN_VERSION

/** Both headers have the same run of fields, at `start`, and end in the name and the values too `wide` for them. */
const header = (kind: RecordKind, start: number, entry: Entry, wide: number[]): Uint8Array => {
  const { name, crc, byteLength } = entry
  const extraAt = kind.length + name.length
  const extraLength = wide.length > 0 ? 4 + 8 * wide.length : 0
  const bytes = new Uint8Array(extraAt + extraLength)
  const view = viewOf(bytes)
  writeTag(bytes, 0, kind.tag)
  view.setUint16(start, versionOf(entry), true)
  view.setUint16(start + 2, UTF8_FLAG, true)
  view.setUint16(start + 8, DOS_DATE, true)
  view.setUint32(start + 10, crc, true)
  view.setUint32(start + 14, Math.min(byteLength, MAX_32), true)
  view.setUint32(start + 18, Math.min(byteLength, MAX_32), true)
  view.setUint16(start + 22, name.length, true)
  view.setUint16(start + 24, extraLength, true)
  bytes.set(name, kind.length)
  if (wide.length > 0) bytes.set(concatBytes([uint16s(ZIP64_EXTRA_ID, extraLength - 4), uint64s(...wide)]), extraAt)
  return bytes
}

const localHeader = (entry: Entry): Uint8Array =>
  header(LOCAL_HEADER, 4, entry, entry.byteLength >= MAX_32 ? [entry.byteLength, entry.byteLength] : [])

const directoryHeader = (entry: Entry): Uint8Array => {
  const wide = [entry.byteLength, entry.byteLength, entry.offset].filter((value) => value >= MAX_32)
  const bytes = header(DIRECTORY_HEADER, 6, entry, wide)
  const view = viewOf(bytes)
  view.setUint16(4, HOST_SYSTEM | versionOf(entry), true)
  view.setUint32(42, Math.min(entry.offset, MAX_32), true)
  return bytes
}

/** The zeros in the end records are numbers of disks, of which the archive has one, and a comment's length. */
const zip64EndRecords = (count: number, byteLength: number, offset: number): Uint8Array[] => [
  tagBytes(ZIP64_END_RECORD.tag),
  uint64s(ZIP64_END_RECORD.length - 12),
  uint16s(HOST_SYSTEM | ZIP64_VERSION, ZIP64_VERSION),
  uint64s(0, count, count, byteLength, offset),
  tagBytes(ZIP64_LOCATOR.tag),
  uint32s(0),
  uint64s(offset + byteLength),
  uint32s(1)
]

const endRecord = (count: number, byteLength: number, offset: number): Uint8Array[] => [
  tagBytes(END_RECORD.tag),
  uint16s(0, 0, Math.min(count, MAX_16), Math.min(count, MAX_16)),
  uint32s(Math.min(byteLength, MAX_32), Math.min(offset, MAX_32)),
  uint16s(0)
]

/** Stores files in the order given and holds only their headers. Paths are taken as sound and distinct. */
export const createZipWriter = (): ZipWriter => {
  const directory: Uint8Array[] = []
  const placements: ZipPlacement[] = []
  let offset = 0
  return {
    placements,
    add(path, bytes) {
      const name = encodeUtf8(path)
      if (name.length > MAX_16) throw new RangeError(`A ZIP cannot hold a name of ${name.length} bytes.`)
      const entry = { name, crc: crc32(bytes), byteLength: bytes.length, offset }
      const local = localHeader(entry)
      directory.push(directoryHeader(entry))
      placements.push({ path, dataOffset: offset + local.length, byteLength: bytes.length })
      offset += local.length + bytes.length
      return [local, bytes]
    },
    finish() {
      const count = directory.length
      const byteLength = totalLength(directory)
      const needsZip64 = count >= MAX_16 || Math.max(byteLength, offset) >= MAX_32
      const zip64 = needsZip64 ? zip64EndRecords(count, byteLength, offset) : []
      return concatBytes([...directory, ...zip64, ...endRecord(count, byteLength, offset)])
    }
  }
}

/**
 * Writes a whole archive in memory, sorted by path. The same files give the same bytes.
 *
 * @example
 * ```ts
 * import { writeFileSync } from "node:fs"
 * import { writeZip } from "ashfox"
 *
 * writeFileSync("notes.zip", writeZip([{ path: "todo.txt", bytes: new TextEncoder().encode("Draw the coin") }]))
 * ```
 */
export const writeZip = (files: readonly ZipFile[]): Uint8Array => {
  const writer = createZipWriter()
  const chunks = sortBy(files, ({ path }) => path).flatMap(({ path, bytes }) => writer.add(path, bytes))
  return concatBytes([...chunks, writer.finish()])
}
