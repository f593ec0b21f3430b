/** The zlib stream of a PNG, and the filtered rows in it. */
import { adler32 } from "../../base/bytes/adler32.ts"
import { bigEndian32 } from "../../base/bytes/bytes.ts"
import { type InflateSink, inflate } from "../../base/bytes/inflate.ts"
import { warning } from "../../base/diagnostic/diagnostic.ts"
import { type Report, refuse } from "../../base/diagnostic/refusal.ts"
import { DAMAGED } from "./hints.ts"
import type { PngFile, PngHeader } from "./png-chunks.ts"

/** A grid of pixels that is stored as an image of its own: the whole image, or one of Adam7's seven parts. */
export interface Pass {
  readonly left: number
  readonly top: number
  readonly stepX: number
  readonly stepY: number
  readonly width: number
  readonly height: number
  /** Bytes a row, with the filter byte that leads it. */
  readonly rowLength: number
}

const WHOLE = [[0, 0, 1, 1]]
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2]
]

/** The passes that hold pixels. An empty one has no bytes in the file, not even filter bytes. */
export const passesOf = (header: PngHeader): Pass[] =>
  (header.interlaced ? ADAM7 : WHOLE)
    .map(([left, top, stepX, stepY]) => {
      const width = Math.ceil((header.width - left) / stepX)
      const height = Math.ceil((header.height - top) / stepY)
      const rowLength = 1 + Math.ceil((width * header.channels * header.depth) / 8)
      return { left, top, stepX, stepY, width, height, rowLength }
    })
    .filter(({ width, height }) => width > 0 && height > 0)

export const rowBytesOf = (passes: readonly Pass[]): number =>
  passes.reduce((sum, pass) => sum + pass.rowLength * pass.height, 0)

/** RFC 1950: deflate, a window of at most 32 KiB, no preset dictionary, and a multiple of 31. */
const isZlibHeader = (method: number, flags: number): boolean =>
  (method & 15) === 8 && method >> 4 <= 7 && (flags & 0x20) === 0 && ((method << 8) | flags) % 31 === 0

/** Some encoders leave bytes after the last row, which browsers skip. Far more than the image itself is a bomb. */
const SURPLUS_ALLOWANCE = 65536

const LAST_FILTER = 4

/**
 * Inflates the pixel data in constant memory and checks its length, its checksum and each row's filter byte.
 * `keep` gets the rows' bytes in pieces, each valid only during the call.
 */
export const readPngRows = ({ header, compressed }: PngFile, report: Report, keep?: InflateSink): void => {
  const invalid = (fault: string): never => refuse("png.data", `The PNG's pixel data ${fault}.`, DAMAGED)
  if (!isZlibHeader(compressed[0], compressed[1])) invalid("is not a zlib stream")
  const passes = passesOf(header)
  const needed = rowBytesOf(passes)
  let adler = 1
  let pass = 0
  let row = 0
  let rowStart = 0
  let badFilter: number | undefined
  const inflated = inflate(compressed.subarray(2), 2 * needed + SURPLUS_ALLOWANCE, (piece, offset) => {
    adler = adler32(piece, adler)
    for (const end = Math.min(offset + piece.length, needed); rowStart < end; ) {
      if (piece[rowStart - offset] > LAST_FILTER) badFilter ??= piece[rowStart - offset]
      rowStart += passes[pass].rowLength
      if (++row === passes[pass].height) {
        pass++
        row = 0
      }
    }
    if (keep && offset < needed) keep(piece.subarray(0, needed - offset), offset)
  })

  const { status, bytesWritten } = inflated
  const checksumAt = 2 + inflated.bytesRead
  const image = `a ${header.width}×${header.height} image`
  if (status === "corrupt") invalid("cannot be decompressed")
  if (status === "too-long") invalid(`is far longer than ${image} needs`)
  if (status === "truncated" || checksumAt + 4 > compressed.length) invalid("stops before the end of its zlib stream")
  if (bigEndian32(compressed, checksumAt) !== adler) invalid("fails its checksum")
  if (bytesWritten < needed) invalid(`has ${bytesWritten} of the ${needed} bytes that ${image} needs`)
  if (badFilter !== undefined) invalid(`has a row with the unknown filter ${badFilter}`)
  if (bytesWritten > needed) {
    const message = `The PNG's pixel data has ${bytesWritten} bytes where ${image} needs ${needed}; the rest is ignored.`
    report(warning("png.surplus-data", message, { hint: "Export the image again if it looks cropped." }))
  }
}
