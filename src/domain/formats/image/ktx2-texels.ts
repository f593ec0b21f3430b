/** The largest level of a KTX2 file that needs no transcoder. */
import { inflateSized } from "../../base/bytes/inflate-whole.ts"
import { decompressZstandard } from "../../base/bytes/zstandard.ts"
import type { Outcome } from "../../base/diagnostic/diagnostic.ts"
import { attempt, refuse } from "../../base/diagnostic/refusal.ts"
import { quietly } from "../../base/thrown.ts"
import { HALF_ONE } from "../hdr/half.ts"
import { type Ktx2Info, type PlainTexels, refuseKtx2 } from "./ktx2.ts"

/** RGBA bytes, half floats or floats, with the top row first. */
export type Texels = Uint8Array | Uint16Array | Float32Array

const MAX_KTX2_LEVEL_BYTES = 1 << 30

const unpack = ({ first, supercompression }: Ktx2Info, length: number): Uint8Array | undefined => {
  if (supercompression === "none") return new Uint8Array(first)
  if (supercompression === "zstandard") return quietly(() => decompressZstandard(first, length))
  if (supercompression !== "zlib") return undefined
  const { status, bytesWritten, bytes } = inflateSized(first.subarray(2), length)
  return status === "complete" && bytesWritten === length ? bytes : undefined
}

/** Of a 2D texture. As on a GPU, a colour that is not stored is 0, and alpha 1. */
export const texelsOf = (info: Ktx2Info, { channels, channelBytes }: PlainTexels): Outcome<Texels> =>
  attempt(() => {
    const { width, height } = info
    const total = width * height
    if (4 * total * channelBytes > MAX_KTX2_LEVEL_BYTES) {
      refuse("image.container", `A texture of ${width}×${height} is too large for a GPU.`)
    }
    const bytes = unpack(info, total * channels * channelBytes) ?? refuseKtx2("is damaged: its pixels do not unpack")
    const [List, opaque] =
      channelBytes === 1 ? [Uint8Array, 255] : channelBytes === 2 ? [Uint16Array, HALF_ONE] : [Float32Array, 1]
    const stored = new List(bytes.buffer as ArrayBuffer)
    if (channels === 4) return stored
    const texels = new List(4 * total)
    for (let texel = 0; texel < total; texel++) {
      for (let channel = 0; channel < channels; channel++)
        texels[4 * texel + channel] = stored[channels * texel + channel]
      texels[4 * texel + 3] = opaque
    }
    return texels
  })
