/** Which characters a font has. */

import { viewOf } from "../../base/bytes/bytes.ts"
import { firstReaching } from "../../base/collections.ts"
import type { Tables } from "./tables.ts"

/** A font has a few subtables for Unicode. */
const MOST_SUBTABLES = 8

/** Whether a code point has a glyph. What lies outside a damaged table reads as zero, which is no glyph. */
export const coverageOf = (tables: Tables): ((code: number) => boolean) => {
  const cmap = tables.get("cmap") ?? new Uint8Array()
  const view = viewOf(cmap)
  const short = (at: number): number => (at + 2 <= cmap.length ? view.getUint16(at) : 0)
  const long = (at: number): number => 0x1_0000 * short(at) + short(at + 2)

  const inSegments = (table: number, code: number): number => {
    const count = short(table + 6) >> 1
    const index = firstReaching(count, (at) => short(table + 14 + 2 * at), code)
    const [startAt, deltaAt, offsetAt] = [1, 2, 3].map((list) => table + 16 + 2 * (list * count + index))
    if (index === count || code < short(startAt)) return 0
    if (short(offsetAt) === 0) return (code + short(deltaAt)) & 0xffff
    return short(offsetAt + short(offsetAt) + 2 * (code - short(startAt)))
  }
  const inGroups = (table: number, code: number): number => {
    const count = long(table + 12)
    const index = firstReaching(count, (at) => long(table + 20 + 12 * at), code)
    const first = long(table + 16 + 12 * index)
    return index < count && code >= first ? long(table + 24 + 12 * index) + code - first : 0
  }
  const glyphIn = (table: number, code: number): number => {
    const format = short(table)
    if (format === 4) return inSegments(table, code)
    if (format === 12 || format === 13) return inGroups(table, code)
    if (format === 0) return code < 256 ? short(table + 5 + code) & 0xff : 0
    const place = code - short(table + 6)
    return format === 6 && place >= 0 && place < short(table + 8) ? short(table + 10 + 2 * place) : 0
  }

  const subtables = Array.from({ length: short(2) }, (_, index) => 4 + 8 * index)
    .filter((at) => short(at) === 0 || (short(at) === 3 && [1, 10].includes(short(at + 2))))
    .slice(0, MOST_SUBTABLES)
    .map((at) => long(at + 4))
  return (code) => subtables.some((table) => glyphIn(table, code) !== 0)
}
