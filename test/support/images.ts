/** Small images for tests, made without the code that they test. */
import { crc32, deflateSync } from "node:zlib"
import { zlibSync } from "fflate"

const join = (...parts: Uint8Array[]) => new Uint8Array(Buffer.concat(parts))

export const pngChunk = (type: string, body: ArrayLike<number> = []) => {
  const bytes = Buffer.alloc(12 + body.length)
  bytes.writeUInt32BE(body.length)
  bytes.write(type, 4, "latin1")
  bytes.set(body, 8)
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), 8 + body.length)
  return bytes
}

export const pngHeader = (width: number, height: number, depth = 8, colorType = 6, methods = [0, 0, 0]) => {
  const body = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, depth, colorType, ...methods])
  body.writeUInt32BE(width, 0)
  body.writeUInt32BE(height, 4)
  return pngChunk("IHDR", body)
}

/** An IDAT chunk of these rows, each led by its filter byte. */
export const pngData = (rows: ArrayLike<number>) => pngChunk("IDAT", deflateSync(Uint8Array.from(rows)))

/** The signature, these chunks and IEND. */
export const pngFrom = (...chunks: Uint8Array[]) =>
  join(Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), ...chunks, pngChunk("IEND"))

/** Opaque RGBA noise. Each seed gives other pixels; the bytes are the same on every host, so they may be frozen. */
export const pngOf = (width: number, height: number, seed = 0) => {
  const rows = new Uint8Array((1 + 4 * width) * height)
  let state = seed
  for (let y = 0, at = 0; y < height; y++) {
    at++
    for (let x = 0; x < width; x++, at += 4) {
      state = (Math.imul(state, 1664525) + 1013904223) | 0
      rows.set([state >>> 24, state >>> 16, state >>> 8, 255], at)
    }
  }
  return pngFrom(pngHeader(width, height), pngChunk("IDAT", zlibSync(rows, { mem: 1 })))
}

const fromBase64 = (text: string) => new Uint8Array(Buffer.from(text, "base64"))

/** An orange baseline JPEG, 16 wide and 8 high, from FFmpeg. */
export const tinyJpeg = () =>
  fromBase64(
    "/9j/4AAQSkZJRgABAgAAAQABAAD/2wBDAAgEBAQEBAUFBQUFBQYGBgYGBgYGBgYGBgYHBwcICAgHBwcGBgcHCAgICAkJCQgICAgJ" +
      "CQoKCgwMCwsODg4RERT/xABMAAEBAAAAAAAAAAAAAAAAAAAABgEBAQAAAAAAAAAAAAAAAAAABgcQAQAAAAAAAAAAAAAAAAAAAAAR" +
      "AQAAAAAAAAAAAAAAAAAAAAD/wAARCAAIABADASIAAhEAAxEA/9oADAMBAAIRAxEAPwCtAR06f//Z"
  )

/** An 8 by 8 JPEG with Adobe's marker and four channels, each at half. FFmpeg reads it. */
export const cmykJpeg = () => {
  const segment = (marker: number, ...body: number[]) => [0xff, marker, 0, body.length + 2, ...body]
  const channels = [1, 2, 3, 4]
  return Uint8Array.from([
    ...[0xff, 0xd8],
    ...segment(0xee, ...Buffer.from("Adobe"), 0, 100, 0, 0, 0, 0, 0),
    ...segment(0xdb, 0, ...Array(64).fill(1)),
    ...segment(0xc0, 8, 0, 8, 0, 8, 4, ...channels.flatMap((id) => [id, 0x11, 0])),
    ...[0x00, 0x10].flatMap((table) => segment(0xc4, table, 1, ...Array(16).fill(0))),
    ...segment(0xda, 4, ...channels.flatMap((id) => [id, 0]), 0, 63, 0),
    ...[0, 0xff, 0xd9]
  ])
}

/** An orange lossless WebP, 6 wide and 4 high, from FFmpeg. */
export const tinyWebp = () => fromBase64("UklGRhwAAABXRUJQVlA4TBAAAAAvBcAAAAdQ0vpH/wMR0f8A")
