/** The container of a PNG file: its signature, chunks and header (PNG specification, third edition, 5 and 11). */
import { bigEndian32, concatBytes, hasTag, readTag, viewOf, writeTag } from "../../base/bytes/bytes.ts"
import { crc32 } from "../../base/bytes/crc32.ts"
import { type Diagnostic, error, warning } from "../../base/diagnostic/diagnostic.ts"
import { type Report, refuse } from "../../base/diagnostic/refusal.ts"
import type { Size } from "./bitmap.ts"
import { DAMAGED, TRUNCATED } from "./hints.ts"

export const PNG_SIGNATURE = "\x89PNG\r\n\x1a\n"

export const ColorType = { grey: 0, rgb: 2, indexed: 3, greyAlpha: 4, rgba: 6 } as const

const LAYOUTS: Readonly<Record<number, { readonly channels: number; readonly depths: readonly number[] }>> = {
  [ColorType.grey]: { channels: 1, depths: [1, 2, 4, 8, 16] },
  [ColorType.rgb]: { channels: 3, depths: [8, 16] },
  [ColorType.indexed]: { channels: 1, depths: [1, 2, 4, 8] },
  [ColorType.greyAlpha]: { channels: 2, depths: [8, 16] },
  [ColorType.rgba]: { channels: 4, depths: [8, 16] }
}

export interface PngHeader extends Size {
  /** Bits a sample. */
  readonly depth: number
  readonly colorType: number
  readonly channels: number
  readonly interlaced: boolean
}

export interface PngFile {
  readonly header: PngHeader
  readonly palette: Uint8Array | undefined
  /** The body of the tRNS chunk. */
  readonly transparency: Uint8Array | undefined
  /** The IDAT chunks joined: one zlib stream. */
  readonly compressed: Uint8Array
  /** Where the IEND chunk ends. */
  readonly byteLength: number
}

/** Optional chunks that hold a part of the picture: its transparency and its animation. */
export const PICTURE_CHUNKS: readonly string[] = ["tRNS", "acTL", "fcTL", "fdAT"]

const BARE_CHUNKS = ["IHDR", "PLTE", "tRNS", "IDAT"]

const LARGEST_FIELD = 0x7fffffff

const readHeader = (body: Uint8Array): PngHeader => {
  const invalid = (fault: string): never => refuse("png.header", `The PNG's header ${fault}.`, DAMAGED)
  if (body.length !== 13) invalid(`has ${body.length} bytes, not 13`)
  const width = bigEndian32(body, 0)
  const height = bigEndian32(body, 4)
  const depth = body[8]
  const colorType = body[9]
  if (Math.min(width, height) === 0 || Math.max(width, height) > LARGEST_FIELD) {
    invalid(`gives the impossible size ${width}×${height}`)
  }
  const layout = LAYOUTS[colorType] ?? invalid(`names the unknown colour type ${colorType}`)
  if (!layout.depths.includes(depth))
    invalid(`gives ${depth} bits a sample, which colour type ${colorType} cannot have`)
  if (body[10] !== 0) invalid(`names the unknown compression method ${body[10]}`)
  if (body[11] !== 0) invalid(`names the unknown filter method ${body[11]}`)
  if (body[12] > 1) invalid(`names the unknown interlace method ${body[12]}`)
  return { width, height, depth, colorType, channels: layout.channels, interlaced: body[12] === 1 }
}

/** Calls `visit` for each sound chunk before IEND, and gives the offset after IEND. */
const walkChunks = (bytes: Uint8Array, report: Report, visit: (type: string, body: Uint8Array) => void): number => {
  let warned = false
  for (let at = PNG_SIGNATURE.length; ; ) {
    if (at + 8 > bytes.length) {
      refuse("png.truncated", `The PNG ends after ${bytes.length} bytes, before its IEND chunk.`, TRUNCATED)
    }
    const type = readTag(bytes, at + 4)
    if (!/^[A-Za-z]{4}$/.test(type)) refuse("png.chunk", `The PNG has no valid chunk at byte ${at}.`, DAMAGED)
    const end = at + 8 + bigEndian32(bytes, at)
    if (end + 4 > bytes.length) {
      refuse("png.truncated", `The PNG ends after ${bytes.length} bytes, inside its ${type} chunk.`, TRUNCATED)
    }
    if (crc32(bytes, at + 4, end) === bigEndian32(bytes, end)) {
      if (type === "IEND") return end + 4
      visit(type, bytes.subarray(at + 8, end))
    } else {
      const message = `The PNG's ${type} chunk at byte ${at} fails its checksum`
      if (isCritical(type)) refuse("png.crc", `${message}.`, DAMAGED)
      if (!warned) report(warning("png.ancillary-crc", `${message} and is ignored.`, DAMAGED))
      warned = true
    }
    at = end + 4
  }
}

/** A capital first letter marks a chunk without which the image cannot be shown. */
const isCritical = (type: string): boolean => type < "a"

const checkPalette = (palette: Uint8Array | undefined): void => {
  if (!palette) refuse("png.palette", "The PNG has indexed colour but no PLTE chunk before its pixels.", DAMAGED)
  if (palette.length === 0 || palette.length > 3 * 256 || palette.length % 3 !== 0) {
    refuse("png.palette", `The PNG's palette has ${palette.length} bytes, which is not 1 to 256 colours.`, DAMAGED)
  }
}

/** For bytes that start with `PNG_SIGNATURE`. Checks all but the compressed pixels. */
export const readPngChunks = (bytes: Uint8Array, report: Report): PngFile => {
  if (hasTag(bytes, 12, "CgBI")) {
    refuse("png.cgbi", "The file is in Apple's CgBI variant of PNG, which only Apple's software reads.", {
      hint: "Use the image as it was before Xcode compressed it, or export it again as a standard PNG."
    })
  }
  let header: PngHeader | undefined
  let palette: Uint8Array | undefined
  let transparency: Uint8Array | undefined
  let pastPixels = false
  const parts: Uint8Array[] = []
  const byteLength = walkChunks(bytes, report, (type, body) => {
    pastPixels ||= parts.length > 0 && type !== "IDAT"
    if (!header) {
      if (type !== "IHDR") refuse("png.header", `The PNG starts with a ${type} chunk, not with IHDR.`, DAMAGED)
      header = readHeader(body)
    } else if (type === "IDAT") {
      // Browsers read only the first unbroken run of IDAT chunks.
      if (!pastPixels && body.length > 0) parts.push(body)
    } else if (type === "PLTE") {
      if (palette) refuse("png.palette", "The PNG has two palettes.", DAMAGED)
      if (!pastPixels) palette = body
    } else if (type === "tRNS") {
      if (!pastPixels) transparency ??= body
    } else if (isCritical(type)) {
      refuse("png.chunk", `The PNG has an unexpected ${type} chunk, which decoders may not skip.`, DAMAGED)
    }
  })
  if (!header || parts.length === 0) refuse("png.data", "The PNG has no pixel data.", DAMAGED)
  if (header.colorType === ColorType.indexed) checkPalette(palette)
  return { header, palette, transparency, compressed: parts.length === 1 ? parts[0] : concatBytes(parts), byteLength }
}

export interface PngChunk {
  readonly type: string
  readonly body: Uint8Array
  /** With its length, type and checksum. */
  readonly whole: Uint8Array
}

/** Each whole chunk up to and with IEND. Nothing is checked, so this costs next to nothing. */
export const listPngChunks = (bytes: Uint8Array): PngChunk[] => {
  const chunks: PngChunk[] = []
  for (let at = PNG_SIGNATURE.length; at + 12 <= bytes.length && chunks.at(-1)?.type !== "IEND"; ) {
    const end = at + 12 + bigEndian32(bytes, at)
    if (end > bytes.length) break
    chunks.push({ type: readTag(bytes, at + 4), body: bytes.subarray(at + 8, end - 4), whole: bytes.subarray(at, end) })
    at = end
  }
  return chunks
}

/** Whether a sound file is only its header, its palette and its pixels, as one from an optimizer is. */
export const isBarePng = (bytes: Uint8Array): boolean => {
  if (!hasTag(bytes, 0, PNG_SIGNATURE)) return false
  let at = PNG_SIGNATURE.length
  for (const type of BARE_CHUNKS) while (hasTag(bytes, at + 4, type)) at += 12 + bigEndian32(bytes, at)
  return hasTag(bytes, at + 4, "IEND") && at + 12 === bytes.length
}

export const isSoundChunk = ({ whole }: PngChunk): boolean =>
  crc32(whole, 4, whole.length - 4) === bigEndian32(whole, whole.length - 4)

/** A decoder skips such a chunk if it fails its checksum, and then shows another picture than the one that was made. */
export const pictureFaults = (bytes: Uint8Array): Diagnostic[] => {
  const broken = listPngChunks(bytes).find((chunk) => PICTURE_CHUNKS.includes(chunk.type) && !isSoundChunk(chunk))
  if (!broken) return []
  const part = broken.type === "tRNS" ? "transparency" : "animation"
  return [error("png.crc", `The PNG's ${broken.type} chunk fails its checksum, so its ${part} is lost.`, DAMAGED)]
}

/** The body of a chunk that says how to show the pixels. Browsers heed the first sound one before the pixels. */
export const findLeadingChunk = (chunks: readonly PngChunk[], type: string): Uint8Array | undefined => {
  const found = chunks.find((chunk) => chunk.type === "IDAT" || (chunk.type === type && isSoundChunk(chunk)))
  return found?.type === type ? found.body : undefined
}

export const writePngChunk = (type: string, body: Uint8Array): Uint8Array => {
  const bytes = new Uint8Array(12 + body.length)
  const view = viewOf(bytes)
  view.setUint32(0, body.length)
  writeTag(bytes, 4, type)
  bytes.set(body, 8)
  view.setUint32(8 + body.length, crc32(bytes, 4, 8 + body.length))
  return bytes
}
