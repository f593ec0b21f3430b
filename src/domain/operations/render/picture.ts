/** From a scene and a view to finished pixels. */

import type { Bounds } from "../../base/math/bounds.ts"
import { createBitmap, type Size } from "../../formats/image/bitmap.ts"
import { type Rgba, SRGB_TO_LINEAR, toSrgb } from "./color.ts"
import { type Budget, Rasterizer } from "./rasterizer.ts"
import type { Scene } from "./scene.ts"
import { groundShadow } from "./shadow.ts"
import type { View } from "./view.ts"

/** About 50 MB of depth and light, and all of a picture of the default size. */
const BAND_SAMPLES = 2_500_000

/** Along each side of a pixel. Every sample is shaded, so texel edges and cut-outs are as smooth as outlines. */
export const samplesFor = ({ width, height }: Size): number =>
  width * height <= 256 * 256 ? 4 : width * height <= 1280 * 720 ? 3 : 2

export interface Setting {
  readonly background: Rgba
  /** What stands on the ground, if there is to be a shadow. */
  readonly stage: Bounds | undefined
  readonly samples: number
  readonly budget: Budget
}

/** `blank` says that none of the model is in the picture. */
export const drawPicture = (scene: Scene, view: View, { background, stage, samples, budget }: Setting) => {
  const { width, height } = view
  const bitmap = createBitmap(width, height)
  const shadowAt = stage && groundShadow(scene, stage, view, budget)
  const bandHeight = Math.min(height, Math.ceil(BAND_SAMPLES / (width * samples * samples)))
  const rasterizer = new Rasterizer(scene.parts, view, samples, bandHeight * samples, budget)
  const light = new Float32Array(4 * rasterizer.nearness.length)
  const sums = new Float64Array(4 * width)
  const share = 1 / (samples * samples)
  let blank = true

  const sumRow = (bandRow: number): void => {
    sums.fill(0)
    for (let line = 0, from = 4 * bandRow * width * samples * samples; line < samples; line++) {
      for (let column = 0; column < width; column++) {
        for (let sample = 0; sample < samples; sample++, from += 4) {
          if (light[from + 3] === 0) continue
          for (let channel = 0; channel < 4; channel++) sums[4 * column + channel] += light[from + channel] * share
        }
      }
    }
  }
  const finishRow = (row: number): void => {
    for (let column = 0, to = 4 * row * width; column < width; column++, to += 4) {
      const cover = Math.min(1, sums[4 * column + 3])
      if (cover > 0) blank = false
      const shadow = shadowAt && cover < 0.999 ? shadowAt(column, row) : 0
      const backdrop = ((1 - cover) * (1 - shadow) * background[3]) / 255
      const alpha = cover + (1 - cover) * shadow + backdrop
      for (let channel = 0; channel < 3; channel++) {
        const sum = sums[4 * column + channel] + backdrop * SRGB_TO_LINEAR[background[channel]]
        bitmap.pixels[to + channel] = toSrgb(sum / alpha)
      }
      bitmap.pixels[to + 3] = alpha * 255 + 0.5
    }
  }

  for (let top = 0; top < height; top += bandHeight) {
    const bottom = Math.min(height, top + bandHeight)
    rasterizer.drawDepth(top * samples, bottom * samples)
    rasterizer.drawLight(top === 0 ? light : light.fill(0))
    for (let row = top; row < bottom; row++) {
      sumRow(row - top)
      finishRow(row)
    }
  }
  return { bitmap, blank }
}
