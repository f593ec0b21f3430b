/** What the pictures of a 2D game's files have in common. */

import type { Asset, FileAsset } from "../../../domain/deliveries/pack/manifest.ts"
import type { Rectangle } from "../../../domain/formats/image/bitmap.ts"
import type { AnyPack, Exhibit, Option, Selection, Switch } from "../collection.ts"
import { createCanvasContext } from "../page/canvas.ts"
import { decodePicture } from "../page/picture.ts"

export interface Drawing extends Pick<Exhibit, "facts" | "timeline"> {
  readonly canvas: HTMLCanvasElement
  readonly outlines?: readonly Rectangle[]
  /** Its other views, as `variant`s. The one without a value is the default. */
  readonly views?: { readonly title: string; readonly options: readonly Option[] }
  /** Called in every frame, for one that moves. */
  readonly redraw?: () => void
}

/** Nothing where the file has no picture, as a project without levels has none. */
export type Draw = (pack: AnyPack, asset: FileAsset, selection: Partial<Selection>) => Promise<Drawing | undefined>

export const switchesOf = ({ views }: Drawing, variant = ""): Switch[] => {
  if (!views || views.options.length < 2) return []
  return [{ ...views, field: "variant", chosen: views.options.some(({ value }) => value === variant) ? variant : "" }]
}

/** The value of the nth of several views, and back. The first has none. */
export const viewValue = (nth: number): string => (nth === 0 ? "" : String(nth))
export const chosenAmong = <A>(items: readonly A[], variant: string | undefined): A | undefined =>
  items[Number(variant ?? 0)] ?? items[0]

/** The asset that a name in the file leads to. */
export const linkedAsset = (pack: AnyPack, { links = {} }: FileAsset, name: unknown): Asset | undefined =>
  typeof name === "string" && Object.hasOwn(links, name) ? pack.get(links[name]) : undefined

export const pictureOf = async (pack: AnyPack, asset: Asset | undefined): Promise<ImageBitmap | undefined> =>
  asset?.kind === "sprite" ? decodePicture(await pack.file(asset.image)) : undefined

/** A phone's browser refuses a much larger canvas. */
const MAX_SIDE = 4096

/** A canvas that shows this area in its own coordinates, scaled down if it must be. */
export const contextFor = ({ x, y, width, height }: Rectangle): CanvasRenderingContext2D => {
  const scale = Math.min(1, MAX_SIDE / width, MAX_SIDE / height)
  const side = (length: number): number => Math.max(1, Math.ceil(length * scale)) || 1
  const context = createCanvasContext(side(width), side(height))
  context.imageSmoothingEnabled = scale < 1
  context.scale(scale, scale)
  context.translate(-x, -y)
  return context
}
