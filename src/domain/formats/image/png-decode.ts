/**
 * fast-png 8.0.0 is not used: it throws on 22 of the 162 PngSuite images and misreads another (all are interlaced,
 * with under 8 bits a pixel), and it sets no limit on what it inflates.
 */
import { hasTag, viewOf } from "../../base/bytes/bytes.ts"
import { type InflateSink, MAX_INFLATE_RATIO } from "../../base/bytes/inflate.ts"
import type { Outcome } from "../../base/diagnostic/diagnostic.ts"
import { attempt, refuse } from "../../base/diagnostic/refusal.ts"
import { type Bitmap, createBitmap } from "./bitmap.ts"
import { refuseImpostor } from "./impostors.ts"
import { ColorType, PNG_SIGNATURE, type PngFile, readPngChunks } from "./png-chunks.ts"
import { unfilterRow } from "./png-filters.ts"
import { passesOf, readPngRows, rowBytesOf } from "./png-rows.ts"

/** The largest texture that most GPUs take, and 1 GiB of RGBA. */
const MAX_SIDE = 16384

/** Writes the `count` pixels of an unfiltered row as RGBA, from `start` on and `step` bytes apart. */
type RowWriter = (row: Uint8Array, count: number, pixels: Uint8Array, start: number, step: number) => void

/** For indexed colour and for grey of up to 8 bits: RGBA for each value that a pixel can have. */
const colorTable = ({ header, palette, transparency }: PngFile): Uint8Array => {
  const size = 1 << header.depth
  const table = new Uint8Array(4 * size)
  if (palette && header.colorType === ColorType.indexed) {
    // As in libpng, an index past the palette is opaque black, and alpha for more colours than it has is ignored.
    const alphas = transparency && 3 * transparency.length <= palette.length ? transparency : undefined
    for (let index = 0; index < size; index++) {
      table.set(palette.subarray(3 * index, 3 * index + 3), 4 * index)
      table[4 * index + 3] = alphas?.[index] ?? 255
    }
  } else {
    const clear = transparency?.length === 2 ? transparency[1] & (size - 1) : -1
    for (let grey = 0; grey < size; grey++) {
      table.fill((grey * 255) / (size - 1), 4 * grey, 4 * grey + 3)
      table[4 * grey + 3] = grey === clear ? 0 : 255
    }
  }
  return table
}

const tableWriter = (png: PngFile): RowWriter => {
  const { depth } = png.header
  const table = colorTable(png)
  const mask = (1 << depth) - 1
  return (row, count, pixels, start, step) => {
    for (let bit = 0, to = start; bit < count * depth; bit += depth, to += step) {
      const color = 4 * ((row[bit >>> 3] >> (8 - depth - (bit & 7))) & mask)
      for (let channel = 0; channel < 4; channel++) pixels[to + channel] = table[color + channel]
    }
  }
}

/** Most textures are plain RGB, which needs none of the general loop's tests. */
const writeRgb: RowWriter = (row, count, pixels, start, step) => {
  for (let from = 0, to = start; from < 3 * count; from += 3, to += step) {
    pixels[to] = row[from]
    pixels[to + 1] = row[from + 1]
    pixels[to + 2] = row[from + 2]
    pixels[to + 3] = 255
  }
}

const sampleWriter = ({ header: { channels, depth }, transparency }: PngFile): RowWriter => {
  const wide = depth === 16
  const hasAlpha = channels % 2 === 0
  const [green, blue] = channels < 3 ? [0, 0] : [1, 2]
  // The transparent colour is matched at full depth, before 16 bits are rounded to 8.
  const key = transparency?.length === 2 * channels ? viewOf(transparency) : undefined
  const [clearR, clearG, clearB] = [0, green, blue].map((at) => (key ? key.getUint16(2 * at) & ((1 << depth) - 1) : -1))
  const sample = (row: Uint8Array, at: number): number => (wide ? (row[2 * at] << 8) | row[2 * at + 1] : row[at])
  const narrow = (value: number): number => (wide ? ((value + 128) / 257) | 0 : value)
  return (row, count, pixels, start, step) => {
    if (channels === 4 && !wide && step === 4) return pixels.set(row, start)
    if (channels === 3 && !wide && !key) return writeRgb(row, count, pixels, start, step)
    for (let from = 0, to = start; from < count * channels; from += channels, to += step) {
      const r = sample(row, from)
      const g = sample(row, from + green)
      const b = sample(row, from + blue)
      pixels[to] = narrow(r)
      pixels[to + 1] = narrow(g)
      pixels[to + 2] = narrow(b)
      if (hasAlpha) pixels[to + 3] = narrow(sample(row, from + channels - 1))
      else pixels[to + 3] = r === clearR && g === clearG && b === clearB ? 0 : 255
    }
  }
}

/** Fills the bitmap as the rows are inflated, holding two of them. All of them would take as much as the bitmap. */
const pixelSink = (png: PngFile, { width, pixels }: Bitmap): InflateSink => {
  const { channels, depth } = png.header
  const writeRow = channels === 1 && depth <= 8 ? tableWriter(png) : sampleWriter(png)
  const pixelLength = Math.ceil((channels * depth) / 8)
  const passes = passesOf(png.header)
  const blankRow = (): Uint8Array => new Uint8Array(passes[0]?.rowLength ?? 0)
  let [row, above, filled, y] = [blankRow(), blankRow(), 0, 0]
  return (piece) => {
    for (let at = 0; at < piece.length; ) {
      const pass = passes[0]
      const part = piece.subarray(at, at + row.length - filled)
      row.set(part, filled)
      at += part.length
      filled = (filled + part.length) % row.length
      if (filled > 0) return
      const samples = row.subarray(1)
      unfilterRow(row[0], pixelLength, samples, above.subarray(1))
      writeRow(samples, pass.width, pixels, 4 * ((pass.top + y * pass.stepY) * width + pass.left), 4 * pass.stepX)
      ;[row, above] = [above, row]
      if (++y < pass.height) continue
      passes.shift()
      ;[row, above, y] = [blankRow(), blankRow(), 0]
    }
  }
}

/**
 * Reads any PNG as 8-bit RGBA. Samples are taken as stored, with no gamma or profile; an APNG gives its default image.
 *
 * @example
 * ```ts
 * import { readFileSync } from "node:fs"
 * import { decodePng } from "ashfox"
 *
 * const { value: image, diagnostics } = decodePng(readFileSync("art/coin.png"))
 * console.log([image?.width, image?.height]) // => [16, 16]
 * ```
 */
export const decodePng = (bytes: Uint8Array): Outcome<Bitmap> =>
  attempt((report) => {
    if (!hasTag(bytes, 0, PNG_SIGNATURE)) refuseImpostor(bytes, "a PNG image")
    const png = readPngChunks(bytes, report)
    const { width, height } = png.header
    if (width * height > MAX_SIDE * MAX_SIDE) {
      const message = `The PNG is ${width}×${height}, more pixels than the ${MAX_SIDE}×${MAX_SIDE} that can be decoded.`
      refuse("png.too-large", message, { hint: "Scale the image down, or split it." })
    }
    // Too little data for the declared size is refused before any room is made for it.
    if (rowBytesOf(passesOf(png.header)) > png.compressed.length * MAX_INFLATE_RATIO) readPngRows(png, report)
    const bitmap = createBitmap(width, height)
    readPngRows(png, report, pixelSink(png, bitmap))
    return bitmap
  })
