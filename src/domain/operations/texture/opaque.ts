/**
 * Textures whose alpha a material ignores. WebKit multiplies colour by alpha as it decodes, whatever it is asked, so
 * the colour under a clear texel would show as black there. Such a material is given an opaque image.
 */

import { remember } from "../../base/collections.ts"
import { add, addView } from "../../formats/gltf/builder.ts"
import { hasUnknownExtension, materialsOf, replaceSources, sourcesOf } from "../../formats/gltf/extensions.ts"
import { copyJson, type Gltf, type Material, type TextureInfo } from "../../formats/gltf/json.ts"
import type { Model, ModelDraft } from "../../formats/gltf/model.ts"
import type { Bitmap } from "../../formats/image/bitmap.ts"
import { liesOnAny } from "./coverage.ts"
import { slotsOf } from "./use.ts"

/** How the materials read the alpha of the image in one view. */
export interface AlphaReaders {
  ignored: boolean
  /** Also where an unknown extension might read it. */
  needed: boolean
}

const viewsOf = ({ textures = [], images = [] }: Gltf, texture: unknown): number[] =>
  typeof texture === "number" ? sourcesOf(textures[texture] ?? {}).map((image) => images[image].bufferView) : []

/** Less a slot that ignores the alpha with which the same material hides its surface, as a glowing sign's does. */
const visibleSlots = (json: Gltf, material: Material): ReturnType<typeof slotsOf> => {
  const slots = slotsOf(material)
  const masks = slots.flatMap(({ info, slot }) => (slot.alpha === "coverage" ? viewsOf(json, info.index) : []))
  return slots.filter(
    ({ info, slot }) => slot.alpha !== "unused" || !viewsOf(json, info.index).some((view) => masks.includes(view))
  )
}

/**
 * By view, for the images that a material shows. One whose alpha is a map of its own, such as sheen's roughness, is
 * left out: it was packed to save a texture, and a copy would undo that.
 */
export const alphaReaders = (json: Gltf): Map<number, AlphaReaders> => {
  const readers = new Map<number, AlphaReaders>()
  const packed = new Set<number>()
  const foreign = hasUnknownExtension(json)
  for (const { info, slot } of json.materials?.flatMap((material) => visibleSlots(json, material)) ?? []) {
    for (const view of viewsOf(json, info.index)) {
      const found = readers.get(view) ?? { ignored: false, needed: foreign }
      found[slot.alpha === "unused" ? "ignored" : "needed"] = true
      readers.set(view, found)
      if (slot.alpha === "data") packed.add(view)
    }
  }
  for (const view of packed) readers.delete(view)
  return readers
}

/** From half up, WebKit's multiplying by alpha and dividing again moves a channel by about 2 of 255. */
const SAFE_ALPHA = 127

/** Black loses nothing by being multiplied, and is what most clear texels hold. */
const losesColor = (pixels: Uint8Array, texel: number): boolean =>
  pixels[4 * texel + 3] < SAFE_ALPHA && pixels[4 * texel] + pixels[4 * texel + 1] + pixels[4 * texel + 2] > 0

export const hidesColor = ({ width, height, pixels }: Bitmap): boolean => {
  for (let texel = 0; texel < width * height; texel++) if (losesColor(pixels, texel)) return true
  return false
}

/** Whether such a texel of the image in `view` is drawn by a material that ignores alpha. */
export const showsHiddenColor = (model: Model, view: number, bitmap: Bitmap): boolean => {
  const { meshes = [] } = model.json
  const isLost = (texel: number): boolean => losesColor(bitmap.pixels, texel)
  return meshes
    .flatMap(({ primitives }) => primitives)
    .some((primitive) =>
      materialsOf(model.json, primitive)
        .flatMap((material) => visibleSlots(model.json, material))
        .filter(({ info, slot }) => slot.alpha === "unused" && viewsOf(model.json, info.index).includes(view))
        .some(({ info }) => liesOnAny(model, primitive, info as unknown as TextureInfo, bitmap, isLost))
    )
}

/** Points each slot that ignores alpha at a new texture and image. `copies` is by the view of the original. */
export const addOpaqueCopies = (draft: ModelDraft, copies: ReadonlyMap<number, Uint8Array>): void => {
  const { json } = draft
  const { textures = [], images = [] } = json
  const newImages = new Map<number, number>()
  const imageFor = (index: number): number => {
    const image = images[index]
    const bytes = copies.get(image.bufferView)
    if (!bytes) return index
    const made =
      newImages.get(image.bufferView) ?? add(draft, "images", { ...copyJson(image), bufferView: addView(draft, bytes) })
    newImages.set(image.bufferView, made)
    return made
  }
  const textureFor = remember((index: number): number => {
    const texture = copyJson(textures[index])
    replaceSources(texture, imageFor)
    return add(draft, "textures", texture)
  })
  for (const { info, slot } of json.materials?.flatMap((material) => visibleSlots(json, material)) ?? []) {
    if (slot.alpha !== "unused" || !viewsOf(json, info.index).some((view) => copies.has(view))) continue
    Object.assign(info, { index: textureFor(info.index as number) })
  }
}
