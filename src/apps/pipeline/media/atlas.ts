/** The work of an atlas on pixels: making each sprite ready, and drawing a page. */

import * as Effect from "effect/Effect"
import { outcome } from "../../../domain/base/diagnostic/diagnostic.ts"
import { createBitmap, crop, type Rectangle, type Size } from "../../../domain/formats/image/bitmap.ts"
import { sniffImage } from "../../../domain/formats/image/inspect.ts"
import { encodePng } from "../../../domain/formats/image/png-encode.ts"
import { drawSprite } from "../../../domain/operations/atlas/draw.ts"
import type { SpriteEncoding } from "../../../domain/operations/texture/encoding.ts"
import { type Scaling, scaleSprite, visiblePart } from "../../../domain/operations/texture/reduce-sprite.ts"
import { isFlat, whyNoBitmap } from "../../../domain/operations/texture/sprite.ts"
import type { Handler } from "../engine/jobs/job.ts"
import { bitmapOf } from "./decode.ts"
import { LOSSLESS_WEBP } from "./sprite.ts"
import { type EncodedImage, encodeSmallest, smallestOf } from "./texture.ts"

export interface AdmitOptions {
  readonly scaling?: Scaling
  readonly trim: boolean
}

interface Admission {
  /** Why no page can hold it. */
  readonly unfit?: string
  /** Only if margins were cut: what is left of the scaled image. */
  readonly part?: Rectangle
}

/** The output, if there is one, holds the pixels that go on the page in place of the sprite's own. */
export const admitSprite: Handler<AdmitOptions, Admission> = Effect.fnUntraced(function* ({ scaling, trim }, [file]) {
  const unfit = whyNoBitmap(file)
  // Importing checks a PNG's pixels but not those of a JPEG or WebP, and a page's own job could not name the bad one.
  if (unfit || (!scaling && !trim && sniffImage(file) === "png")) return outcome({ value: { unfit }, outputs: [] })
  const { value: source, diagnostics } = yield* bitmapOf(file)
  if (!source) return { value: undefined, diagnostics }
  const whole = scaleSprite(source, scaling)
  const visible = trim ? visiblePart(whole) : undefined
  const part = visible && visible.width * visible.height < whole.width * whole.height ? visible : undefined
  const bitmap = part ? crop(whole, part) : whole
  return outcome({ value: { part }, outputs: bitmap === source ? [] : [encodePng(bitmap)] })
})

export interface PageOptions extends Size, SpriteEncoding {
  /** Where each input's top left pixel goes. */
  readonly places: readonly (readonly [x: number, y: number])[]
}

/** The smallest file that its encoding allows. Pixel art is often smaller without loss. */
export const drawPage: Handler<PageOptions, { extension: string }> = Effect.fnUntraced(function* (
  { width, height, places, webp, quality },
  sprites
) {
  const exact = createBitmap(width, height)
  const lossy = quality ? createBitmap(width, height) : undefined
  for (const [at, [x, y]] of places.entries()) {
    const { value: sprite, diagnostics } = yield* bitmapOf(sprites[at])
    if (!sprite) return { value: undefined, diagnostics }
    drawSprite(exact, sprite, { x, y }, false)
    if (lossy) drawSprite(lossy, sprite, { x, y }, true)
  }
  const files: EncodedImage[] = []
  if (!lossy || isFlat(exact))
    files.push(yield* encodeSmallest(exact, [{ format: "png" }, ...(webp ? [LOSSLESS_WEBP] : [])], sprites[0]))
  if (lossy && quality) files.push(yield* encodeSmallest(lossy, [{ format: "webp", quality }], sprites[0]))
  const { format, bytes } = smallestOf(files)
  return outcome({ value: { extension: format }, outputs: [bytes] })
})
