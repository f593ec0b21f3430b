/** Sprites, sheets and atlas pages. None of them needs WebGL. */

import type { Sheet } from "../../../adapters/engines/sprite/sheet.ts"
import { quote } from "../../../domain/base/text/code.ts"
import type { AtlasAsset, SpriteAsset } from "../../../domain/deliveries/pack/manifest.ts"
import type { Size } from "../../../domain/formats/image/bitmap.ts"
import { partInImage, sizeInImage } from "../../../domain/formats/image/resolution.ts"
import type { Frame } from "../../../domain/operations/atlas/layout.ts"
import type { AnyPack, Exhibit, Fact, Selection, Visit } from "../collection.ts"
import { blobOf, createCanvasContext } from "../page/canvas.ts"
import { decodePicture, fittingZoom, presentPicture } from "../page/picture.ts"
import { showPixels } from "../text.ts"
import { sheetTimeline } from "./sheet-timeline.ts"

type Sprite = SpriteAsset & Sheet

const THUMBNAIL_SIDE = 128
const WHOLE_IMAGE = "sheet"

/** Neighbours in the grid mostly share an atlas page, so the last image is kept. */
let recent: { readonly key: string; readonly image: Promise<ImageBitmap> } | undefined

const imageOf = (pack: AnyPack, asset: Sprite | AtlasAsset): Promise<ImageBitmap> => {
  const owner = asset.kind === "sprite" && asset.atlas !== undefined ? pack.get(asset.atlas) : asset
  const key = JSON.stringify([asset.image, owner.files])
  if (recent?.key !== key) {
    recent = { key, image: pack.file(asset.image).then(decodePicture) }
    recent.image.catch(() => (recent = undefined))
  }
  return recent.image
}

const partsOf = (sprite: Sprite): readonly Frame[] => sprite.frames ?? (sprite.frame ? [sprite.frame] : [])

const wholeOf = ({ width, height }: ImageBitmap): Frame => ({ x: 0, y: 0, width, height })

/** A part of an image. That of a trimmed sprite lies at `offset` in a larger picture, which is otherwise clear. */
interface Cutout extends Frame {
  readonly within?: Size & { readonly offset: Frame }
}

const cutoutsOf = (sprite: Sprite): readonly Cutout[] =>
  sprite.trim && sprite.frame
    ? [{ ...sprite.frame, within: { ...sizeInImage(sprite), offset: partInImage(sprite) } }]
    : partsOf(sprite)

const sizeOf = (part: Cutout): Size => part.within ?? part

const draw = (context: CanvasRenderingContext2D, image: ImageBitmap, part: Cutout): void => {
  const { canvas } = context
  const { x, y, width, height } = part
  const { x: left, y: top } = part.within?.offset ?? { x: 0, y: 0 }
  const [across, down] = [canvas.width / sizeOf(part).width, canvas.height / sizeOf(part).height]
  context.clearRect(0, 0, canvas.width, canvas.height)
  context.imageSmoothingEnabled = across < 1
  context.imageSmoothingQuality = "high"
  context.drawImage(image, x, y, width, height, left * across, top * down, width * across, height * down)
}

export const spriteThumbnail = async (pack: AnyPack, asset: Sprite | AtlasAsset): Promise<Blob | undefined> =>
  imageThumbnail(await imageOf(pack, asset), asset.kind === "sprite" ? cutoutsOf(asset)[0] : undefined)

export const imageThumbnail = async (image: ImageBitmap, part: Cutout = wholeOf(image)): Promise<Blob | undefined> => {
  const size = sizeOf(part)
  const longer = Math.max(size.width, size.height)
  const zoom =
    longer > THUMBNAIL_SIDE
      ? Math.min(1, (2 * THUMBNAIL_SIDE) / longer)
      : fittingZoom(size, THUMBNAIL_SIDE, THUMBNAIL_SIDE)
  const context = createCanvasContext(Math.ceil(size.width * zoom), Math.ceil(size.height * zoom))
  draw(context, image, part)
  return blobOf(context.canvas)
}

/** `partNow` is asked in every frame. */
const pictureOf = (id: string, image: ImageBitmap, partNow: () => Cutout, outlines?: readonly Frame[]) => {
  const { width, height } = sizeOf(partNow())
  const context = createCanvasContext(width, height)
  let drawn: Frame | undefined
  let request = 0
  let end = (): void => {}
  const follow = (): void => {
    request = requestAnimationFrame(follow)
    const part = partNow()
    if (part !== drawn) draw(context, image, part)
    drawn = part
  }
  return {
    present: (place: HTMLElement, visit: Visit) => {
      follow()
      end = presentPicture(place, visit, context.canvas, id, outlines)
    },
    dispose: () => {
      cancelAnimationFrame(request)
      end()
    }
  }
}

export const spriteExhibit = async (pack: AnyPack, sprite: Sprite, selection: Selection): Promise<Exhibit> => {
  const image = await imageOf(pack, sprite)
  const [parts, whole] = [cutoutsOf(sprite), wholeOf(image)]
  const isPart = sprite.atlas !== undefined || parts.length > 1
  const showsWhole = isPart && selection.variant === WHOLE_IMAGE
  const timeline = parts.length > 1 && !showsWhole ? sheetTimeline(sprite, selection.clip) : undefined
  const { width, height, resolution, trim } = sprite
  const stored = parts[0] ?? whole
  const options = [
    { value: "", label: "Sprite", note: showPixels(width, height) },
    { value: WHOLE_IMAGE, label: sprite.atlas ? "Atlas" : "Sheet", note: showPixels(image.width, image.height) }
  ]
  const facts: (Fact | false)[] = [
    ["Size", showPixels(width, height)],
    resolution !== undefined && ["Resolution", String(resolution)],
    (resolution ?? trim) !== undefined && [trim ? "Trimmed to" : "Stored as", showPixels(stored.width, stored.height)],
    parts.length > 1 && ["Frames", String(parts.length)],
    sprite.atlas !== undefined && ["Atlas", sprite.atlas],
    ["Pixels per unit", String(sprite.pixelsPerUnit)],
    ["Filter", sprite.filter]
  ]
  return {
    ...(showsWhole
      ? pictureOf(sprite.id, image, () => whole, parts)
      : pictureOf(sprite.id, image, () => parts[timeline?.frame ?? 0] ?? whole)),
    facts: facts.filter((fact) => fact !== false),
    switches: isPart ? [{ field: "variant", title: "Show", options, chosen: showsWhole ? WHOLE_IMAGE : "" }] : [],
    timeline,
    code: `await assets.sprite(${quote(sprite.id)})`
  }
}

export const atlasExhibit = async (pack: AnyPack, atlas: AtlasAsset): Promise<Exhibit> => {
  const image = await imageOf(pack, atlas)
  const sprites = pack.assets.flatMap((asset) => (asset.kind === "sprite" && asset.atlas === atlas.id ? asset : []))
  const page = imageExhibit(atlas.id, image, sprites.flatMap(partsOf))
  const facts: Fact[] = [...page.facts, ["Sprites", sprites.length.toLocaleString("en")]]
  return { ...page, facts, code: `await pack.bytes(${quote(atlas.id)})` }
}

export const imageExhibit = (id: string, image: ImageBitmap, outlines?: readonly Frame[]): Exhibit => {
  const whole = wholeOf(image)
  return { facts: [["Size", showPixels(image.width, image.height)]], ...pictureOf(id, image, () => whole, outlines) }
}
