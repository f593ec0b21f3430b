import type { Texture } from "../cuboid/cuboid-model.ts"
import { type Bitmap, createBitmap } from "../image/bitmap.ts"
import { sortBy } from "../text/order.ts"
import type { Box } from "./boxes.ts"

/** The indices of the textures that the boxes show, by name. */
export const shownTextures = (textures: readonly Texture[], boxes: readonly Box[]): number[] => {
  const shown = new Set(boxes.flatMap(({ faces }) => faces.map(([, { texture }]) => texture)))
  return sortBy(shown, (index) => textures[index].name)
}

export interface Sheet {
  readonly bitmap: Bitmap
  /** Each texture's top-left, by its index. */
  readonly corners: ReadonlyMap<number, readonly [x: number, y: number]>
}

/** An entity is drawn with one texture, so several are laid in rows on one sheet, the first at its top-left. */
export const sheetOf = (textures: readonly Texture[], shown: readonly number[]): Sheet => {
  const area = shown.reduce((sum, index) => sum + textures[index].bitmap.width * textures[index].bitmap.height, 0)
  const corners = new Map<number, [number, number]>()
  let [x, y, width, height] = [0, 0, 0, 0]
  for (const index of shown) {
    const { bitmap } = textures[index]
    if (x * x >= area) [x, y] = [0, height]
    corners.set(index, [x, y])
    x += bitmap.width
    width = Math.max(width, x)
    height = Math.max(height, y + bitmap.height)
  }
  const sheet = createBitmap(width, height)
  for (const [index, [left, top]] of corners) {
    const { bitmap } = textures[index]
    const stride = 4 * bitmap.width
    for (let row = 0; row < bitmap.height; row++) {
      sheet.pixels.set(bitmap.pixels.subarray(row * stride, (row + 1) * stride), 4 * ((top + row) * width + left))
    }
  }
  return { bitmap: sheet, corners }
}
