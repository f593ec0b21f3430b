/** Walks a JPEG's markers (ITU-T T.81, annex B) from start to end. The coded pixels have no checksum to test. */
import { hasTag, viewOf } from "../bytes/bytes.ts"
import { warning } from "../diagnostic/diagnostic.ts"
import { type Report, refuse } from "../diagnostic/refusal.ts"
import type { Size } from "./bitmap.ts"
import { findOrientation, isSideways, UPRIGHT } from "./exif.ts"
import { DAMAGED, TRUNCATED } from "./hints.ts"

const Marker = { startOfImage: 0xd8, endOfImage: 0xd9, startOfScan: 0xda, quantization: 0xdb, exif: 0xe1 } as const

/** 0xc0 to 0xcf start a frame, but for three that came to mean tables. */
const isFrame = (marker: number): boolean => marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker)

/** Inside coded data: an escaped 0xff, a fill byte or a restart marker. */
const isFiller = (marker: number): boolean => marker <= 0x01 || marker === 0xff || (marker >= 0xd0 && marker <= 0xd7)

const invalid = (fault: string): never => refuse("jpeg.invalid", `The JPEG ${fault}.`, DAMAGED)

const unsupported = (feature: string): never =>
  refuse("jpeg.unsupported", `The JPEG uses ${feature}, which many decoders cannot read.`, {
    hint: "Export it again as an ordinary 8-bit JPEG, baseline or progressive."
  })

/** Browsers show one, each with a conversion of its own, so it may ship. */
const CMYK = /* @__PURE__ */ warning(
  "jpeg.cmyk",
  "The JPEG is in CMYK, so its colours differ from one decoder to the next, and Ashfox cannot draw or convert it.",
  { hint: "Export it again in RGB." }
)

interface Frame extends Size {
  readonly channels: number
}

const readFrame = (marker: number, body: Uint8Array): Frame => {
  if (body.length < 9 || body.length !== 6 + 3 * body[5]) invalid("has a frame header of the wrong length")
  if (marker >= 0xc9) unsupported("arithmetic coding")
  if (marker >= 0xc5) unsupported("hierarchical coding")
  if (marker === 0xc3) unsupported("lossless coding")
  if (body[0] !== 8) unsupported(`${body[0]} bits a sample`)
  const height = viewOf(body).getUint16(1)
  const width = viewOf(body).getUint16(3)
  if (width === 0) invalid("has a width of 0")
  if (height === 0) unsupported("a height that is given only after the pixels")
  return { width, height, channels: body[5] }
}

/** The size as stored, and the byte that turns it. Segments are skipped whole, so a thumbnail's markers are never seen. */
const walk = (bytes: Uint8Array, until: "pixels" | "end"): { size: Frame; orientationAt: number } => {
  const truncated = (): never =>
    refuse("jpeg.truncated", `The JPEG ends after ${bytes.length} bytes, before its end marker.`, TRUNCATED)
  let size: Frame | undefined
  let orientationAt: number | undefined
  let quantized = false
  let scanned = false
  for (let at = 2; !scanned || until === "end"; ) {
    // This passes over coded data, and over the stray bytes between segments that libjpeg also skips.
    at = bytes.indexOf(0xff, at) + 1
    if (at === 0 || at === bytes.length) truncated()
    const marker = bytes[at]
    if (isFiller(marker)) continue
    if (marker === Marker.endOfImage) break
    if (marker < 0xc0 || marker === Marker.startOfImage) invalid(`has a stray marker at byte ${at - 1}`)
    if (at + 3 > bytes.length) truncated()
    const end = at + 1 + ((bytes[at + 1] << 8) | bytes[at + 2])
    if (end > bytes.length) truncated()
    const body = bytes.subarray(at + 3, end)

    if (isFrame(marker)) {
      if (size) invalid("has two frame headers")
      size = readFrame(marker, body)
    } else if (marker === Marker.quantization) {
      quantized = true
    } else if (marker === Marker.exif && !scanned && hasTag(body, 0, "Exif\0")) {
      const within = findOrientation(body.subarray(6))
      orientationAt ??= within === undefined ? -1 : at + 9 + within
    } else if (marker === Marker.startOfScan) {
      if (!size) invalid("has no frame header before its pixels")
      if (!quantized) invalid("has no quantization table before its pixels")
      if (body.length < 6 || body.length !== 4 + 2 * body[0]) invalid("has a scan header of the wrong length")
      scanned = true
    }
    at = end
  }
  if (!size || !scanned) return invalid("has no pixel data")
  return { size, orientationAt: orientationAt ?? -1 }
}

/** The size as a browser shows it. */
export const inspectJpeg = (bytes: Uint8Array, report: Report): Size => {
  const { size, orientationAt } = walk(bytes, "end")
  const { width, height, channels } = size
  if (channels === 4) report(CMYK)
  return isSideways(bytes[orientationAt] ?? UPRIGHT) ? { width: height, height: width } : { width, height }
}

/** For a sound JPEG: a copy that every decoder shows as stored, or nothing if they all do already. */
export const withoutOrientation = (bytes: Uint8Array): Uint8Array | undefined => {
  const { orientationAt } = walk(bytes, "pixels")
  if ((bytes[orientationAt] ?? UPRIGHT) === UPRIGHT) return undefined
  const copy = new Uint8Array(bytes)
  copy[orientationAt] = UPRIGHT
  return copy
}
