/** What the writers of moving pictures share. */
import type { Bitmap, Rectangle } from "./bitmap.ts"

/** All frames of a picture have one size. */
export interface AnimationFrame {
  readonly bitmap: Bitmap
  readonly milliseconds: number
}

/** The part in which a frame differs from the one before: at least a pixel, and from even coordinates, as WebP needs. */
export const changedPart = ({ width, height, pixels }: Bitmap, before: Bitmap | undefined): Rectangle => {
  if (!before) return { x: 0, y: 0, width, height }
  let [left, top, right, bottom] = [width, height, -1, -1]
  for (let y = 0, at = 0; y < height; y++) {
    for (let byte = 0; byte < 4 * width; byte++, at++) {
      if (pixels[at] === before.pixels[at]) continue
      left = Math.min(left, byte >> 2)
      right = Math.max(right, byte >> 2)
      top = Math.min(top, y)
      bottom = y
    }
  }
  if (right < 0) return { x: 0, y: 0, width: 1, height: 1 }
  const [x, y] = [left & ~1, top & ~1]
  return { x, y, width: right + 1 - x, height: bottom + 1 - y }
}
