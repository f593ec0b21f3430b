/** Maps, sheets, fonts, SVG, skies and textures, each drawn on a canvas. None needs WebGL. */

import type { FileFormat } from "../../../domain/deliveries/pack/kinds/file.ts"
import type { FileAsset } from "../../../domain/deliveries/pack/manifest.ts"
import type { AnyPack, Exhibit, Selection } from "../collection.ts"
import { imageThumbnail } from "../pack/sprites.ts"
import { whileOnPage } from "../page/dom.ts"
import { presentPicture } from "../page/picture.ts"
import { type Draw, switchesOf } from "./drawing.ts"
import { drawBitmapFont, drawFont } from "./fonts.ts"
import { drawLdtkLevel, drawLdtkProject } from "./ldtk.ts"
import { drawPicture } from "./pictures.ts"
import { drawSheet } from "./sheets.ts"
import { drawSvg } from "./svg.ts"
import { drawTiledMap, drawTiledTileset } from "./tiled.ts"

const DRAWERS = new Map<FileFormat | undefined, Draw>([
  ["tiled-map", drawTiledMap],
  ["tiled-tileset", drawTiledTileset],
  ["ldtk-project", drawLdtkProject],
  ["ldtk-level", drawLdtkLevel],
  ["sheet", drawSheet],
  ["multi-atlas", drawSheet],
  ["spine-atlas", drawSheet],
  ["bitmap-font", drawBitmapFont],
  ["font", drawFont],
  ["svg", drawSvg],
  ["sky", drawPicture],
  ["hdr", drawPicture],
  ["ktx2", drawPicture]
])

/** Nothing for a file that has no picture. */
export const flatExhibit = async (
  pack: AnyPack,
  file: FileAsset,
  selection: Selection
): Promise<Exhibit | undefined> => {
  const drawing = await DRAWERS.get(file.format)?.(pack, file, selection)
  if (!drawing) return undefined
  const { canvas, outlines, facts, timeline, redraw } = drawing
  let end = (): void => {}
  return {
    facts,
    timeline,
    switches: switchesOf(drawing, selection.variant),
    present: (place, visit) => {
      redraw?.()
      end = presentPicture(place, visit, canvas, file.id, outlines)
      if (redraw) whileOnPage(canvas, redraw)
    },
    dispose: () => end()
  }
}

export const flatThumbnail = async (pack: AnyPack, file: FileAsset): Promise<Blob | undefined> => {
  const drawing = await DRAWERS.get(file.format)?.(pack, file, {})
  return drawing && imageThumbnail(await createImageBitmap(drawing.canvas))
}
