import { concatBytes } from "../../../base/bytes/bytes.ts"
import { inflateZlib } from "../../../base/bytes/inflate-whole.ts"
import { encodeUtf8 } from "../../../base/text/encoding.ts"
import { readExifCopyright, readOrientation, UPRIGHT, writeExif } from "../exif.ts"
import {
  findLeadingChunk,
  isSoundChunk,
  listPngChunks,
  PICTURE_CHUNKS,
  PNG_SIGNATURE,
  type PngChunk,
  writePngChunk
} from "../png-chunks.ts"
import { joinNotices, readIptcCopyright, readXmpCopyright, textOf } from "./copyright.ts"
import type { Keep } from "./keep.ts"

const COLOR_CHUNKS = ["cICP", "iCCP", "sRGB", "gAMA", "cHRM", "mDCV", "cLLI"]

/** These hold only numbers, which some readers use: a background, a scale, an offset, Android's nine-patch borders. */
const LAYOUT_CHUNKS = ["bKGD", "hIST", "pHYs", "sBIT", "oFFs", "sCAL", "sTER", "grAb", "npTc", "npLb", "npOl"]

const TEXT_CHUNKS = ["tEXt", "zTXt", "iTXt"]

/** Bounds the work that a file of many compressed texts can ask for. */
const MAX_TEXT_BYTES = 4 * 1024 * 1024
const MAX_TEXTS_READ = 16

const keywordOf = ({ type, body }: PngChunk): string =>
  TEXT_CHUNKS.includes(type) ? textOf(body.subarray(0, 80)).split("\0")[0].toLowerCase() : ""

const contentOf = ({ type, body }: PngChunk): Uint8Array | undefined => {
  const start = body.indexOf(0) + 1
  if (type === "tEXt") return body.subarray(start)
  if (type === "zTXt") return inflateZlib(body.subarray(start + 1), MAX_TEXT_BYTES)
  // Two bytes tell of the compression, and then come a language and a translated keyword.
  const text = body.subarray(body.indexOf(0, body.indexOf(0, start + 2) + 1) + 1)
  return body[start] ? inflateZlib(text, MAX_TEXT_BYTES) : text
}

/** ImageMagick and GIMP store other formats' metadata as text: a name, a length, and lines of hexadecimal digits. */
const fromRawProfile = (content: Uint8Array): Uint8Array => {
  const digits = textOf(content).trim().split(/\s+/).slice(2).join("")
  return new Uint8Array(digits.length >> 1).map((_, at) => Number.parseInt(digits.slice(2 * at, 2 * at + 2), 16))
}

const NOTICE_READERS = new Map<string, (content: Uint8Array) => Uint8Array | undefined>([
  ["exif:copyright", (content) => content],
  ["xml:com.adobe.xmp", readXmpCopyright],
  ["raw profile type xmp", (content) => readXmpCopyright(fromRawProfile(content))],
  ["raw profile type exif", (content) => readExifCopyright(fromRawProfile(content))],
  ["raw profile type app1", (content) => readExifCopyright(fromRawProfile(content))],
  ["raw profile type iptc", (content) => readIptcCopyright(fromRawProfile(content))],
  ["raw profile type 8bim", (content) => readIptcCopyright(fromRawProfile(content))]
])

const noticeIn = (chunk: PngChunk): Uint8Array | undefined => {
  if (chunk.type === "eXIf") return readExifCopyright(chunk.body)
  const content = contentOf(chunk)
  return content && NOTICE_READERS.get(keywordOf(chunk))?.(content)
}

/** The chunk for a notice that only the removed metadata had. Every reader knows tEXt, but it cannot hold UTF-8. */
const noticeChunks = (chunks: readonly PngChunk[]): Uint8Array[] => {
  const holders = chunks.filter((chunk) => chunk.type === "eXIf" || NOTICE_READERS.has(keywordOf(chunk)))
  const notice = joinNotices(holders.slice(0, MAX_TEXTS_READ).map(noticeIn))
  if (notice.length === 0) return []
  const [type, head] = notice.every((byte) => byte < 0x80) ? ["tEXt", "Copyright\0"] : ["iTXt", "Copyright\0\0\0\0\0"]
  return [writePngChunk(type, concatBytes([encodeUtf8(head), notice]))]
}

/** Keeps the chunks that it knows, since a private one may hold anything: Fireworks stores its whole document. */
export const stripPng = (bytes: Uint8Array, keep: Keep): Uint8Array => {
  const chunks = listPngChunks(bytes)
  if (chunks[0]?.type !== "IHDR" || chunks.at(-1)?.type !== "IEND") return bytes
  let pastPixels = false
  const kept = chunks.filter((chunk, at) => {
    const { type } = chunk
    pastPixels ||= type !== "IDAT" && chunks[at - 1]?.type === "IDAT" && chunks[at - 1].body.length > 0
    // Browsers read only the first run of IDAT chunks, which a later one must not join.
    if (type === "IDAT") return !pastPixels
    if (type < "a" || PICTURE_CHUNKS.includes(type)) return true
    const isWanted = LAYOUT_CHUNKS.includes(type) || (keep.color && COLOR_CHUNKS.includes(type))
    return (isWanted || keywordOf(chunk) === "copyright") && isSoundChunk(chunk)
  })
  const keptLength = kept.reduce((sum, { whole }) => sum + whole.length, PNG_SIGNATURE.length)
  if (keptLength === bytes.length) return bytes

  const exif = keep.orientation ? findLeadingChunk(chunks, "eXIf") : undefined
  const orientation = exif ? readOrientation(exif) : UPRIGHT
  const [header, ...others] = kept.map(({ whole }) => whole)
  return concatBytes([
    bytes.subarray(0, PNG_SIGNATURE.length),
    header,
    ...(orientation === UPRIGHT ? [] : [writePngChunk("eXIf", writeExif(orientation, new Uint8Array()))]),
    ...(kept.some((chunk) => keywordOf(chunk) === "copyright") ? [] : noticeChunks(chunks)),
    ...others
  ])
}

/** Gives a PNG that we encoded the copyright notices of the one that it was made from. */
export const withPngNotices = (made: Uint8Array, source: Uint8Array): Uint8Array => {
  const notices = listPngChunks(source).filter((chunk) => keywordOf(chunk) === "copyright")
  const [header, ...others] = listPngChunks(made)
  const chunks = [header, ...notices, ...others].map(({ whole }) => whole)
  return concatBytes([made.subarray(0, PNG_SIGNATURE.length), ...chunks])
}
