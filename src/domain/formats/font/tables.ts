/** A font's tables, out of its container and back into one (OpenType 1.9, "The OpenType font file"; WOFF 1.0 and 2.0). */

import { hasTag, readTag, viewOf, writeTag } from "../../base/bytes/bytes.ts"
import { inflateZlib } from "../../base/bytes/inflate-whole.ts"
import { sumOf } from "../../base/collections.ts"
import { refuse } from "../../base/diagnostic/refusal.ts"
import { showSize } from "../../base/text/amounts.ts"
import { DAMAGED, TRUNCATED } from "../image/hints.ts"

/** By tag. */
export type Tables = ReadonlyMap<string, Uint8Array>

/** Each is also the usual extension. */
export type Container = "ttf" | "otf" | "woff" | "woff2"

/** Unpacked. Chromium refuses a larger one. */
const MAX_FONT_BYTES = 128 * 1024 * 1024

/** Unpacked. The reference decoder stops here. */
export const MAX_WOFF2_BYTES = 30 * 1024 * 1024

const SIGNATURES: readonly (readonly [string, Container])[] = [
  ["\0\x01\0\0", "ttf"],
  ["true", "ttf"],
  ["ttcf", "ttf"],
  ["OTTO", "otf"],
  ["wOFF", "woff"],
  ["wOF2", "woff2"]
]

/** By the first four bytes, whatever the file is called. */
export const sniffFont = (bytes: Uint8Array): Container | undefined =>
  SIGNATURES.find(([tag]) => hasTag(bytes, 0, tag))?.[1]

export const damaged = (what: string): never => refuse("font.invalid", `The font is damaged: ${what}.`, DAMAGED)

const need = (bytes: Uint8Array, end: number): void => {
  if (end > bytes.length) {
    refuse("font.truncated", `The font needs ${end} bytes, but the file has ${bytes.length}.`, TRUNCATED)
  }
}

const checkSize = (byteLength: number, limit: number): void => {
  if (byteLength <= limit) return
  const message = `The font unpacks to ${showSize(byteLength)}, and the limit is ${showSize(limit)}.`
  refuse("font.too-large", message, { hint: "Split it by script, or remove the characters that the game never shows." })
}

const SFNT = { header: 12, record: 16 }
const WOFF = { header: 44, record: 20 }
const WOFF2_HEADER = 48

/** Of a collection, the first font, which is the one that a browser takes. */
const sfntTables = (bytes: Uint8Array): Tables => {
  const view = viewOf(bytes)
  need(bytes, SFNT.header + SFNT.record)
  const start = hasTag(bytes, 0, "ttcf") ? view.getUint32(12) : 0
  need(bytes, start + SFNT.header)
  const tables = new Map<string, Uint8Array>()
  for (let index = 0; index < view.getUint16(start + 4); index++) {
    const at = start + SFNT.header + SFNT.record * index
    need(bytes, at + SFNT.record)
    const [offset, length] = [view.getUint32(at + 8), view.getUint32(at + 12)]
    need(bytes, offset + length)
    tables.set(readTag(bytes, at), bytes.subarray(offset, offset + length))
  }
  // Tables may overlap, so this bounds what writing them again takes.
  checkSize(
    sumOf([...tables.values()], ({ length }) => length),
    MAX_FONT_BYTES
  )
  return tables
}

const woffTables = (bytes: Uint8Array): Tables => {
  const view = viewOf(bytes)
  need(bytes, WOFF.header)
  const places = Array.from({ length: view.getUint16(12) }, (_, index) => WOFF.header + WOFF.record * index)
  need(bytes, Math.max(view.getUint32(8), WOFF.header + WOFF.record * places.length))
  checkSize(
    sumOf(places, (at) => Math.max(view.getUint32(at + 8), view.getUint32(at + 12))),
    MAX_FONT_BYTES
  )
  return new Map(
    places.map((at) => {
      const [offset, packedLength, length] = [4, 8, 12].map((field) => view.getUint32(at + field))
      need(bytes, offset + packedLength)
      const packed = bytes.subarray(offset, offset + packedLength)
      const table = packedLength === length ? packed : inflateZlib(packed, length)
      return [readTag(bytes, at), table?.length === length ? table : damaged("one of its tables does not unpack")]
    })
  )
}

/** Of any font but a WOFF2, which needs a decoder first. */
export const tablesOf = (bytes: Uint8Array): Tables => {
  const container = sniffFont(bytes)
  if (container === "woff") return woffTables(bytes)
  if (container === "ttf" || container === "otf") return sfntTables(bytes)
  if (bytes.length === 0) refuse("font.truncated", "The file is empty.", TRUNCATED)
  const hint = "Export or download it again: a new name does not convert a file."
  return refuse("font.invalid", "The file is not a TrueType, OpenType, WOFF or WOFF2 font.", { hint })
}

/** What can be told of a WOFF2 without unpacking it. The decoder sizes its buffers by the table directory. */
export const checkWoff2 = (bytes: Uint8Array): void => {
  const view = viewOf(bytes)
  need(bytes, WOFF2_HEADER)
  need(bytes, view.getUint32(8))
  let at = WOFF2_HEADER
  const base128 = (): number => {
    for (let value = 0, digits = 0; digits < 5; digits++) {
      need(bytes, at + 1)
      value = 128 * value + (bytes[at] & 0x7f)
      if (bytes[at++] < 0x80) return value
    }
    return damaged("a table's length is too long")
  }
  let total = 0
  for (let left = view.getUint16(12); left > 0; left--) {
    const [known, version] = [bytes[at] & 0x3f, bytes[at++] >> 6]
    // Tags 10 and 11 are `glyf` and `loca`, whose version 0 is a transform. 63 says that the tag follows.
    const isOutline =
      known === 63 ? hasTag(bytes, at, "glyf") || hasTag(bytes, at, "loca") : known === 10 || known === 11
    if (known === 63) at += 4
    const length = base128()
    total += isOutline === (version === 0) ? Math.max(length, base128()) : length
  }
  checkSize(Math.max(total, view.getUint32(16)), MAX_WOFF2_BYTES)
}

const padded = (length: number): number => 4 * Math.ceil(length / 4)

const checksumOf = (view: DataView, start: number, end: number): number => {
  let sum = 0
  for (let at = start; at < end; at += 4) sum = (sum + view.getUint32(at)) >>> 0
  return sum
}

/** A TTF, or an OTF if the outlines are PostScript's. */
export const writeSfnt = (tables: Tables): Uint8Array => {
  const tags = [...tables.keys()].sort()
  let offset = SFNT.header + SFNT.record * tags.length
  const bytes = new Uint8Array(offset + sumOf([...tables.values()], ({ length }) => padded(length)))
  const view = viewOf(bytes)
  writeTag(bytes, 0, tables.has("CFF ") || tables.has("CFF2") ? "OTTO" : "\0\x01\0\0")
  const levels = 31 - Math.clz32(tags.length)
  const searched = SFNT.record << levels
  for (const [index, field] of [tags.length, searched, levels, SFNT.record * tags.length - searched].entries())
    view.setUint16(4 + 2 * index, field)
  let adjustmentAt: number | undefined
  for (const [index, tag] of tags.entries()) {
    const [table, at] = [tables.get(tag) as Uint8Array, SFNT.header + SFNT.record * index]
    bytes.set(table, offset)
    if (tag === "head") {
      adjustmentAt = offset + 8
      view.setUint32(adjustmentAt, 0)
    }
    writeTag(bytes, at, tag)
    view.setUint32(at + 4, checksumOf(view, offset, offset + table.length))
    view.setUint32(at + 8, offset)
    view.setUint32(at + 12, table.length)
    offset += padded(table.length)
  }
  if (adjustmentAt) view.setUint32(adjustmentAt, 0xb1b0afba - checksumOf(view, 0, bytes.length))
  return bytes
}
