/** Each method gives a block's raw form: row after row, and in a row channel after channel. */

import { adler32 } from "../../../base/bytes/adler32.ts"
import { viewOf } from "../../../base/bytes/bytes.ts"
import { MAX_INFLATE_RATIO } from "../../../base/bytes/inflate.ts"
import { inflateSized } from "../../../base/bytes/inflate-whole.ts"
import type { Size } from "../../image/bitmap.ts"
import { corrupt, unsupported } from "./faults.ts"
import type { Channel } from "./header.ts"
import { unpackPiz } from "./piz.ts"

type Unpack = (packed: Uint8Array, rawLength: number, size: Size, channels: readonly Channel[]) => Uint8Array

export interface Compression {
  /** In a block of a scanline file. */
  readonly rows: number
  /** No block shrinks by more, so a larger declared size is a lie. */
  readonly bestRatio: number
  readonly unpack: Unpack
}

const wrongSize = (): never => corrupt("a block is not of the declared size")

const unzlib = (packed: Uint8Array, length: number): Uint8Array => {
  const { status, bytesRead, bytesWritten, bytes } = inflateSized(packed.subarray(2), length)
  const isWhole = status === "complete" && bytesWritten === length && bytesRead + 6 <= packed.length
  if (!isWhole || viewOf(packed).getUint32(bytesRead + 2) !== adler32(bytes)) corrupt("a block does not inflate")
  return bytes
}

const unrun = (packed: Uint8Array, length: number): Uint8Array => {
  const bytes = new Uint8Array(length)
  let to = 0
  for (let at = 0; at < packed.length; ) {
    const code = packed[at++]
    const amount = code < 128 ? code + 1 : 256 - code
    const end = at + (code < 128 ? 1 : amount)
    if (to + amount > length || end > packed.length) wrongSize()
    if (code < 128) bytes.fill(packed[at], to, to + amount)
    else bytes.set(packed.subarray(at, end), to)
    to += amount
    at = end
  }
  return to === length ? bytes : wrongSize()
}

/** RLE and ZIP store the even bytes, then the odd ones, each as its difference from the one before. */
const unshuffle = (deltas: Uint8Array): Uint8Array => {
  const raw = new Uint8Array(deltas.length)
  let value = 128
  let from = 0
  for (let parity = 0; parity < 2; parity++) {
    for (let to = parity; to < raw.length; to += 2) {
      value = (value + deltas[from++] - 128) & 255
      raw[to] = value
    }
  }
  return raw
}

const PXR24_PLANES = { uint: 4, half: 2, float: 3 }

/** A row of a channel is planes of bytes, highest first, of the differences between samples. A float lacks its last. */
const unpackPxr24: Unpack = (packed, rawLength, { width, height }, channels) => {
  const planes = unzlib(packed, width * height * channels.reduce((sum, { type }) => sum + PXR24_PLANES[type], 0))
  const raw = new Uint8Array(rawLength)
  const view = viewOf(raw)
  for (let from = 0, to = 0; to < rawLength; ) {
    for (const { type, byteLength } of channels) {
      const end = from + width * PXR24_PLANES[type]
      for (let x = 0, sample = 0; x < width; x++, to += byteLength) {
        let difference = 0
        for (let at = from + x; at < end; at += width) difference = (difference << 8) | planes[at]
        sample = (sample + difference) | 0
        if (type === "half") view.setUint16(to, sample, true)
        else view.setUint32(to, type === "float" ? sample << 8 : sample, true)
      }
      from = end
    }
  }
  return raw
}

const unpackZip: Unpack = (packed, rawLength) => unshuffle(unzlib(packed, rawLength))

/** By the header's number: none, RLE, ZIPS, ZIP, PIZ and PXR24, then the names of those that we do not read. */
const COMPRESSIONS: readonly (Compression | string)[] = [
  { rows: 1, bestRatio: 1, unpack: wrongSize },
  { rows: 1, bestRatio: 64, unpack: (packed, rawLength) => unshuffle(unrun(packed, rawLength)) },
  { rows: 1, bestRatio: MAX_INFLATE_RATIO, unpack: unpackZip },
  { rows: 16, bestRatio: MAX_INFLATE_RATIO, unpack: unpackZip },
  // 255 words from nine bits.
  { rows: 32, bestRatio: 454, unpack: unpackPiz },
  { rows: 16, bestRatio: (MAX_INFLATE_RATIO * 4) / 3, unpack: unpackPxr24 },
  ...["B44", "B44A", "DWAA", "DWAB", "HTJ2K", "HTJ2K"]
]

export const compressionOf = (code: number): Compression => {
  const method = COMPRESSIONS[code] ?? `an unknown (${code})`
  return typeof method === "string" ? unsupported(`${method} compression`) : method
}
