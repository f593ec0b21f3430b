/** A sheet's frames touch, so scaling or lossy compression would mix them. This gives each a cell, as a page does. */

import { type Bitmap, createBitmap, crop } from "../../formats/image/bitmap.ts"
import { sizeInImage } from "../../formats/image/resolution.ts"
import type { SheetFrame } from "../../formats/image/sprite-sheet.ts"
import { MAX_WEBP_SIDE } from "../texture/encoding.ts"
import { type Scaling, scaleSprite } from "../texture/reduce-sprite.ts"
import { drawSprite, gridFor } from "./draw.ts"
import { cellSize, EXTRUSION, MAX_PAGE_SIDE } from "./layout.ts"

/** As for a sheet that is read. */
const MAX_PIXELS = 8192 * 8192

export interface SheetImage {
  readonly bitmap: Bitmap
  readonly frames?: readonly SheetFrame[]
}

/** One row if that fits a page's width, and otherwise about a square. Nothing if the image would be too large. */
export const respaceSheet = (
  source: Bitmap,
  given: readonly SheetFrame[],
  scaling: Scaling | undefined,
  isLossy: boolean
): SheetImage | undefined => {
  const size = sizeInImage({ ...given[0], resolution: scaling?.resolution })
  const cell = cellSize(size, gridFor(isLossy))
  const square = Math.min(given.length, Math.ceil(Math.sqrt((given.length * cell.height) / cell.width)))
  const columns = given.length * cell.width <= MAX_PAGE_SIDE ? given.length : square
  const [width, height] = [columns * cell.width, Math.ceil(given.length / columns) * cell.height]
  if (Math.max(width, height) > MAX_WEBP_SIDE || width * height > MAX_PIXELS) return undefined
  const bitmap = createBitmap(width, height)
  const frames = given.map((frame, at) => {
    const x = (at % columns) * cell.width + EXTRUSION
    const y = Math.floor(at / columns) * cell.height + EXTRUSION
    drawSprite(bitmap, scaleSprite(crop(source, frame), scaling), { x, y }, isLossy)
    return { ...frame, x, y, ...size }
  })
  return { bitmap, frames }
}
