/** An environment's cubemap on disk: a plain KTX 2.0 file of six `R16G16B16A16_SFLOAT` faces and one level. */
import { hasTag, tagBytes, uint32s, uint64s, viewOf } from "../../base/bytes/bytes.ts"
import type { Outcome } from "../../base/diagnostic/diagnostic.ts"
import { attempt, refuse } from "../../base/diagnostic/refusal.ts"
import { KTX2_MAGIC } from "../image/containers.ts"

/**
 * Linear radiance, laid out as OpenGL samples it with a direction in glTF's space. So the faces go to the GPU as
 * they are, with no flip in Y, and a shader must not mirror X.
 */
export interface Cubemap {
  /** A power of two. */
  readonly size: number
  /** +X, -X, +Y, -Y, +Z, -Z. Each is `size` rows of RGBA half floats, with an alpha of 1. */
  readonly faces: readonly Uint16Array[]
}

export const MAX_CUBEMAP_SIZE = 2048

const RGBA_HALF = 97
const TEXEL_BYTES = 8
const LEVEL_INDEX = 80
const DESCRIPTOR = 104
const DESCRIPTOR_BYTES = 92
const TEXELS = 200

/** From the format to the supercompression scheme. */
const headerWords = (size: number): number[] => [RGBA_HALF, 2, size, size, 0, 0, 6, 1, 0]

/** Khronos Data Format 1.3: linear BT.709 RGBA, each sample a signed 16-bit float whose range is -1.0 to 1.0. */
const descriptorWords = (): number[] => [
  ...[DESCRIPTOR_BYTES, 0, ((DESCRIPTOR_BYTES - 4) << 16) | 2, 0x010101, 0, TEXEL_BYTES, 0],
  ...[0, 1, 2, 15].flatMap((id, at) => [((0xc0 | id) << 24) | (15 << 16) | (16 * at), 0, 0xbf800000, 0x3f800000])
]

export const encodeCubemap = ({ size, faces }: Cubemap): Uint8Array => {
  const levelBytes = 6 * size * size * TEXEL_BYTES
  const bytes = new Uint8Array(TEXELS + levelBytes)
  bytes.set(tagBytes(KTX2_MAGIC))
  bytes.set(uint32s(...headerWords(size), DESCRIPTOR, DESCRIPTOR_BYTES), KTX2_MAGIC.length)
  bytes.set(uint64s(TEXELS, levelBytes, levelBytes), LEVEL_INDEX)
  bytes.set(uint32s(...descriptorWords()), DESCRIPTOR)
  const texels = new Uint16Array(bytes.buffer, TEXELS)
  for (const [at, face] of faces.entries()) texels.set(face, at * face.length)
  return bytes
}

/** Of a file that `encodeCubemap` wrote, by its length. */
export const cubemapSizeOf = (byteLength: number): number =>
  Math.max(1, Math.round(Math.sqrt(Math.max(0, byteLength - TEXELS) / (6 * TEXEL_BYTES))))

export const hasCubemapHeader = (bytes: Uint8Array): boolean => {
  if (!hasTag(bytes, 0, KTX2_MAGIC) || bytes.length < DESCRIPTOR) return false
  const word = (offset: number): number => viewOf(bytes).getUint32(offset, true)
  return headerWords(word(20)).every((wanted, at) => word(KTX2_MAGIC.length + 4 * at) === wanted)
}

/** The faces share the memory of `bytes` where its alignment allows. */
export const decodeCubemap = (bytes: Uint8Array): Outcome<Cubemap> =>
  attempt(() => {
    const hint = 'Generate it again with "ashfox import".'
    if (!hasTag(bytes, 0, KTX2_MAGIC)) refuse("cubemap.format", "The cubemap is not a KTX 2.0 file.", { hint })
    if (bytes.length < DESCRIPTOR) refuse("cubemap.truncated", "The cubemap ends within its header.", { hint })
    const view = viewOf(bytes)
    const word = (offset: number): number => view.getUint32(offset, true)
    const size = word(20)
    if (!hasCubemapHeader(bytes) || size === 0 || size > MAX_CUBEMAP_SIZE || (size & (size - 1)) !== 0) {
      refuse("cubemap.format", "The file does not hold six square faces of half floats in one level.", { hint })
    }
    const faceLength = size * size * 4
    const start = word(LEVEL_INDEX)
    const end = start + 6 * size * size * TEXEL_BYTES
    if (word(LEVEL_INDEX + 8) !== end - start || end > bytes.length) {
      refuse("cubemap.truncated", "The cubemap is not of the size that it declares.", { hint })
    }
    const level = bytes.subarray(start, end)
    const { buffer, byteOffset } = level.byteOffset % 2 === 0 ? level : new Uint8Array(level)
    const faceAt = (at: number) => new Uint16Array(buffer, byteOffset + 2 * at * faceLength, faceLength)
    return { size, faces: [0, 1, 2, 3, 4, 5].map(faceAt) }
  })
