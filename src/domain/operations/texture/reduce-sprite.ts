/** Gives a sprite fewer pixels: by scaling it, or by cutting its clear margins. */

import type { Bitmap, Rectangle } from "../../formats/image/bitmap.ts"
import { sizeInImage } from "../../formats/image/resolution.ts"
import { bleedEdges } from "./hidden-colors.ts"
import { isOpaque } from "./pixels.ts"
import { resample } from "./resample.ts"

export interface Scaling {
  readonly resolution: number
  /** `box` keeps the hard edges of a sprite that is drawn with the nearest pixel. */
  readonly filter: "box" | "cubic"
}

export const scaleSprite = (source: Bitmap, scaling: Scaling | undefined): Bitmap => {
  if (!scaling) return source
  const size = sizeInImage({ ...source, resolution: scaling.resolution })
  const alpha = isOpaque(source) ? "unused" : "coverage"
  return bleedEdges(resample(source, size, { content: "color", alpha, wrap: ["clamp", "clamp"] }, scaling.filter))
}

/** All that shows, and one clear pixel around it, into which a smooth filter fades the edge as it did before. */
export const visiblePart = ({ width, height, pixels }: Bitmap): Rectangle => {
  let [left, top, right, bottom] = [width, height, 0, 0]
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (pixels[4 * (y * width + x) + 3] === 0) continue
      left = Math.min(left, x)
      top = Math.min(top, y)
      right = Math.max(right, x + 1)
      bottom = y + 1
    }
  }
  if (right === 0) return { x: 0, y: 0, width: 1, height: 1 }
  const [x, y] = [Math.max(0, left - 1), Math.max(0, top - 1)]
  return { x, y, width: Math.min(width, right + 1) - x, height: Math.min(height, bottom + 1) - y }
}
