/** Skies, HDR images and KTX2 textures, laid flat. Light that a screen cannot show has views at other exposures. */

import { transcode } from "../../../adapters/engines/ktx2/transcode.ts"
import { readPixels } from "../../../adapters/engines/pictures/pixels.ts"
import { fromHalf } from "../../../domain/formats/hdr/half.ts"
import { inspectKtx2 } from "../../../domain/formats/image/ktx2.ts"
import type { Texels } from "../../../domain/formats/image/ktx2-texels.ts"
import type { Fact } from "../collection.ts"
import { showPixels } from "../text.ts"
import { chosenAmong, contextFor, type Draw, viewValue } from "./drawing.ts"

const STOPS = [0, -8, -4, -2, 2, 4]

const EXPOSURES = {
  title: "Exposure",
  options: [...STOPS]
    .sort((a, b) => a - b)
    .map((stops) => ({ value: viewValue(STOPS.indexOf(stops)), label: stops > 0 ? `+${stops}` : String(stops) }))
}

const NO_GPU = { astc: false, bptc: false, etc2: false, s3tc: false }

const toSrgb = (linear: number): number => (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055)

/** Bytes show as they are stored. */
const shown = (texels: Texels, stops: number): Uint8ClampedArray<ArrayBuffer> => {
  if (texels instanceof Uint8Array) return new Uint8ClampedArray(texels)
  const levels = new Uint8ClampedArray(texels.length)
  const gain = 2 ** stops
  for (let at = 0; at < texels.length; at++) {
    const value = texels instanceof Uint16Array ? fromHalf(texels[at]) : texels[at]
    levels[at] = 255 * (at % 4 === 3 ? value : toSrgb(gain * value))
  }
  return levels
}

export const drawPicture: Draw = async (pack, { id, format }, { variant }) => {
  const bytes = await pack.bytes(id)
  const ktx2 = format === "ktx2" ? inspectKtx2(bytes).value : undefined
  if (ktx2 && (ktx2.shape !== "2D" || !(ktx2.isBasis || ktx2.plain))) return undefined
  const { width, height, texels: plain } = await readPixels(id, bytes)
  const texels = plain ?? (await transcode(bytes, NO_GPU)).levels[0].data
  const pixels = new ImageData(shown(texels, chosenAmong(STOPS, variant) ?? 0), width, height)
  const image = await createImageBitmap(pixels)
  const context = contextFor({ x: 0, y: 0, width, height })
  context.drawImage(image, 0, 0)
  image.close()
  const facts: Fact[] = [["Size", showPixels(width, height)]]
  if (ktx2) facts.push(["Encoding", ktx2.encoding], ["Levels", String(ktx2.levels)])
  return { canvas: context.canvas, facts, views: texels instanceof Uint8Array ? undefined : EXPOSURES }
}
