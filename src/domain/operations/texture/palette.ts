/** Tells a palette, in which one texel or a small swatch is the colour of a whole face, from a picture. */
import { viewOf } from "../../base/bytes/bytes.ts"
import type { Bitmap, Size } from "../../formats/image/bitmap.ts"
import { hasAtMostColors, isOpaque } from "./pixels.ts"
import type { TextureUse } from "./use.ts"

/** As many as the `low` tier allows a square, so an image that keeps its size for being small costs no tier more. */
export const isSmall = ({ width, height }: Size): boolean => width * height <= 256 * 256

/** A row of colours or of gradients, which a cap on the longer side would squeeze. */
export const isStrip = ({ width, height }: Size): boolean => Math.max(width, height) >= 8 * Math.min(width, height)

/** The mean step in hue between neighbours, in levels of 255. Random colours have about 120. */
const UNRELATED_HUES = 24

/** Whether neighbours, across or down, have hues so far apart that the image can be no picture. */
export const hasUnrelatedNeighbours = ({ width, pixels }: Bitmap): boolean =>
  [4, 4 * width].some((step) => {
    let [sum, pairs] = [0, 0]
    for (let at = step; at < pixels.length; at += 4) {
      if (pixels[at + 3] === 0 || pixels[at - step + 3] === 0) continue
      const green = pixels[at + 1] - pixels[at - step + 1]
      sum += Math.abs(pixels[at] - pixels[at - step] - green) + Math.abs(pixels[at + 2] - pixels[at - step + 2] - green)
      pairs++
    }
    return sum > 2 * UNRELATED_HUES * pairs
  })

/** The narrowest run of equal columns, and of equal rows. In a picture, both are 1. */
const swatchSizeOf = ({ width, height, pixels }: Bitmap): Size => {
  const view = viewOf(pixels)
  const [columns, rows] = [new Uint8Array(width), new Uint8Array(height)]
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      const color = view.getInt32(at)
      if (x > 0 && color !== view.getInt32(at - 4)) columns[x] = 1
      if (y > 0 && color !== view.getInt32(at - 4 * width)) rows[y] = 1
    }
  }
  // The last run does not count, since the image's edge may cut it short.
  const narrowest = (changes: Uint8Array): number => {
    let least = changes.length
    for (let from = 0, to = changes.indexOf(1); to > 0; from = to, to = changes.indexOf(1, to + 1))
      least = Math.min(least, to - from)
    return least
  }
  return { width: narrowest(columns), height: narrowest(rows) }
}

/** Each colour fills at least two texels across or down. */
export const isGridOfSwatches = (bitmap: Bitmap): boolean => {
  const { width, height } = swatchSizeOf(bitmap)
  return width * height > 1
}

/** An image with more swatches than this is enlarged pixel art. */
const MAX_SWATCHES = 128 * 128

/** For an image that must stay exact: whether it is a palette whose colours would run together at the smaller size. */
export const isTooFineToScale = (bitmap: Bitmap, scaled: Size, { palette, cutoffs }: TextureUse): boolean => {
  const { width, height } = bitmap
  if (palette === "fine") return true
  if (cutoffs && !isOpaque(bitmap)) return false
  if (isStrip(bitmap) && width * height <= 512 * 512) return true
  if (hasAtMostColors(bitmap, 256)) return false
  const swatch = swatchSizeOf(bitmap)
  const swatches = (width / swatch.width) * (height / swatch.height)
  if (swatches > MAX_SWATCHES || (Math.min(swatch.width, swatch.height) === 1 && !isSmall(bitmap))) return false
  if (swatch.width * swatch.height === 1) return hasUnrelatedNeighbours(bitmap)
  // Four texels keep a swatch's middle pure wherever it lies. A large image may have fewer, if none straddles an edge.
  const isMixed = (texels: number): boolean => texels < 4 && !(Number.isInteger(texels) && width * height > 512 * 512)
  return isMixed((swatch.width * scaled.width) / width) || isMixed((swatch.height * scaled.height) / height)
}
