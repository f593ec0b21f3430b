/** A lossless WebP that plays for ever (RFC 9649, section 2.7.1.1). */
import { concatBytes } from "../../base/bytes/bytes.ts"
import { type AnimationFrame, changedPart } from "./animation.ts"
import { crop } from "./bitmap.ts"
import { encodeLosslessWebp } from "./vp8l/encode.ts"
import { WebpFlag, writeWebp } from "./webp.ts"

const RIFF_HEADER_LENGTH = 12
/** A frame replaces what lies under it, alpha and all. */
const NO_BLENDING = 2

const uint24s = (...values: number[]): number[] => values.flatMap((value) => [value, value >> 8, value >> 16])

export const encodeAnimatedWebp = (frames: readonly AnimationFrame[], isOpaque: boolean): Uint8Array => {
  const canvas = frames[0].bitmap
  const flags = WebpFlag.animation | (isOpaque ? 0 : WebpFlag.alpha)
  const pictures = frames.map(({ bitmap, milliseconds }, at) => {
    const part = changedPart(bitmap, frames[at - 1]?.bitmap)
    const header = uint24s(part.x / 2, part.y / 2, part.width - 1, part.height - 1, milliseconds)
    const still = encodeLosslessWebp(crop(bitmap, part), false, isOpaque)
    const body = concatBytes([Uint8Array.of(...header, NO_BLENDING), still.subarray(RIFF_HEADER_LENGTH)])
    return { tag: "ANMF", body }
  })
  return writeWebp([
    { tag: "VP8X", body: Uint8Array.of(flags, ...uint24s(0, canvas.width - 1, canvas.height - 1)) },
    // A clear background, and no end to the loops.
    { tag: "ANIM", body: new Uint8Array(6) },
    ...pictures
  ])
}
