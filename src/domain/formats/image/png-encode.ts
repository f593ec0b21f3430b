// The "browser" entry is the same code without the import of Node's worker threads.
import { zlibSync } from "fflate/browser"
import { concatBytes, tagBytes, viewOf } from "../../base/bytes/bytes.ts"
import type { Bitmap } from "./bitmap.ts"
import { ColorType, PNG_SIGNATURE, writePngChunk } from "./png-chunks.ts"
import { FILTER_COUNT, filterRow } from "./png-filters.ts"

/** The sum of the bytes' sizes as signed numbers: the specification's guess at how well a row will compress. */
const costOf = (row: Uint8Array): number => {
  let cost = 0
  for (let at = 0; at < row.length; at++) cost += Math.abs((row[at] << 24) >> 24)
  return cost
}

/** Each row under the cheapest of the first `filterCount` filters; the earlier wins a tie. */
const filterRows = ({ width, height, pixels }: Bitmap, filterCount: number): Uint8Array => {
  const length = 4 * width
  const rows = new Uint8Array((1 + length) * height)
  const trial = new Uint8Array(length)
  let above: Uint8Array = new Uint8Array(length)
  for (let y = 0; y < height; y++) {
    const row = pixels.subarray(y * length, (y + 1) * length)
    let least = Number.POSITIVE_INFINITY
    for (let filter = 0; filter < filterCount && least > 0; filter++) {
      filterRow(filter, 4, row, above, trial)
      const cost = costOf(trial)
      if (cost >= least) continue
      least = cost
      rows[y * (1 + length)] = filter
      rows.set(trial, y * (1 + length) + 1)
    }
    above = row
  }
  return rows
}

/** Left to itself, fflate sizes its hash table with `Math.log`, which differs between engines. */
const compress = (rows: Uint8Array): Uint8Array => zlibSync(rows, { level: 6, mem: rows.length <= 16384 ? 1 : 4 })

const hasFewColors = ({ pixels }: Bitmap): boolean => {
  const view = viewOf(pixels)
  const colors = new Set<number>()
  for (let at = 0; at < pixels.length && colors.size <= 256; at += 4) colors.add(view.getInt32(at))
  return colors.size <= 256
}

/** Filters break up the exact repeats that pixel art is made of, so such images are tried without them too. */
const compressPixels = (bitmap: Bitmap): Uint8Array => {
  const filtered = compress(filterRows(bitmap, FILTER_COUNT))
  if (!hasFewColors(bitmap)) return filtered
  const plain = compress(filterRows(bitmap, 1))
  return plain.length < filtered.length ? plain : filtered
}

/**
 * Writes an 8-bit RGBA PNG with no metadata. The same pixels give the same bytes on every host.
 *
 * @example
 * ```ts
 * import { writeFileSync } from "node:fs"
 * import { encodePng } from "ashfox"
 *
 * writeFileSync("red.png", encodePng({ width: 1, height: 1, pixels: Uint8Array.of(255, 0, 0, 255) }))
 * ```
 */
export const encodePng = (bitmap: Bitmap): Uint8Array => {
  const { width, height, pixels } = bitmap
  if (width < 1 || height < 1 || pixels.length !== 4 * width * height) {
    throw new RangeError(`${pixels.length} bytes are not a ${width}×${height} bitmap that PNG can hold.`)
  }
  const header = new Uint8Array(13)
  viewOf(header).setUint32(0, width)
  viewOf(header).setUint32(4, height)
  header.set([8, ColorType.rgba], 8)
  const bodies = { IHDR: header, IDAT: compressPixels(bitmap), IEND: new Uint8Array(0) }
  const chunks = Object.entries(bodies).map(([type, body]) => writePngChunk(type, body))
  return concatBytes([tagBytes(PNG_SIGNATURE), ...chunks])
}
