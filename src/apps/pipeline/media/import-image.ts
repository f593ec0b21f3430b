import * as Effect from "effect/Effect"
import { outcome } from "../../../domain/base/diagnostic/diagnostic.ts"
import { attempt } from "../../../domain/base/diagnostic/refusal.ts"
import type { FileBytes, SpriteProduct } from "../../../domain/deliveries/pack/product.ts"
import { isCmyk, orientationOf } from "../../../domain/formats/image/appearance.ts"
import { UPRIGHT } from "../../../domain/formats/image/exif.ts"
import { type ImageInfo, inspectImage, sniffImage } from "../../../domain/formats/image/inspect.ts"
import { KEEP_APPEARANCE } from "../../../domain/formats/image/metadata/keep.ts"
import { stripMetadata } from "../../../domain/formats/image/metadata/strip.ts"
import { isBarePng, pictureFaults } from "../../../domain/formats/image/png-chunks.ts"
import type { Work } from "../engine/jobs/job.ts"

type Sprite = SpriteProduct<FileBytes>

export const spriteOf = ({ format, width, height }: Omit<ImageInfo, "byteLength">, bytes: Uint8Array): Sprite => ({
  kind: "sprite",
  file: { extension: format === "jpeg" ? "jpg" : format, bytes },
  width,
  height
})

const mend = Effect.fnUntraced(function* ({ format }: ImageInfo, bytes: Uint8Array) {
  const { turnPng, jpegInRgb } = yield* Effect.promise(() => import("./mend-image.ts"))
  const { value, diagnostics } = format === "png" ? turnPng(bytes) : yield* jpegInRgb(bytes)
  return { value: value && spriteOf({ format, ...value }, value.bytes), diagnostics }
})

/** False for a file that is no image, or is damaged. */
export const decodersDisagree = (bytes: Uint8Array): boolean =>
  attempt(() => (sniffImage(bytes) === "png" ? orientationOf(bytes) !== UPRIGHT : isCmyk(bytes))).value ?? false

/**
 * Checks an image and removes its metadata. One with none passes through. Pixels are encoded again only where
 * decoders would disagree about the picture: in a PNG that EXIF data turns, and in a CMYK JPEG.
 */
export const importImage = (source: Uint8Array): Work<Sprite> => {
  const { value: info, diagnostics } = inspectImage(source)
  if (!info) return Effect.succeed({ value: undefined, diagnostics })
  if (diagnostics.some(({ code }) => code === "png.ancillary-crc")) {
    const faults = pictureFaults(source)
    if (faults.length > 0) return Effect.succeed({ value: undefined, diagnostics: faults })
  }
  if (isBarePng(source)) return Effect.succeed(outcome(spriteOf(info, source), diagnostics))
  const bytes = stripMetadata(source, KEEP_APPEARANCE)
  if (!decodersDisagree(bytes)) return Effect.succeed(outcome(spriteOf(info, bytes), diagnostics))
  return Effect.map(mend(info, bytes), (mended) => (mended.value ? outcome(mended.value, diagnostics) : mended))
}
