/** Any other asset. Scenes, their models and pictures, maps, sheets and fonts are plain files too, so these are drawn. The rest can be read or saved. */

import { extensionOf, nameOf } from "../../../domain/base/path/path.ts"
import { quote } from "../../../domain/base/text/code.ts"
import type { FileFormat } from "../../../domain/deliveries/pack/kinds/file.ts"
import type { Asset, FileAsset, ModelAsset } from "../../../domain/deliveries/pack/manifest.ts"
import { documentKindOf } from "../../../domain/deliveries/scene/formats.ts"
import { spineVersionOf } from "../../../domain/formats/linked/spine-version.ts"
import type { AnyPack, Exhibit, Selection, Switch } from "../collection.ts"
import { element, fill, notice } from "../page/dom.ts"
import { decodePicture } from "../page/picture.ts"
import { imageExhibit, imageThumbnail } from "./sprites.ts"

const MOST_TEXT_BYTES = 100_000
const PICTURES = ["png", "jpg", "jpeg", "webp"]

const textOf = (bytes: Uint8Array): string | undefined => {
  const text = new TextDecoder().decode(bytes.subarray(0, MOST_TEXT_BYTES), { stream: true })
  if (text.includes("\0") || text.includes("\ufffd")) return undefined
  return bytes.length > MOST_TEXT_BYTES ? `${text}…` : text
}

const PLAIN_MODEL = {
  kind: "model",
  coordinateSystem: "gltf2",
  unitsPerMeter: 1,
  requiredExtensions: [],
  clips: []
} as const

const modelIn = ({ id, files }: Asset): ModelAsset | undefined =>
  extensionOf(id) === "glb" && files.length > 0 ? { ...PLAIN_MODEL, id, files, model: files[0].path } : undefined

const isPicture = ({ id }: Asset): boolean => PICTURES.some((extension) => extension === extensionOf(id))

export const sceneKindOf = ({ id, kind }: Asset): "scene" | "prefab" | undefined => {
  const document = kind === "file" ? documentKindOf(id) : undefined
  return document === "scene" || document === "prefab" ? document : undefined
}

const TYPES = new Map<FileFormat | undefined, string>([
  ["tiled-map", "map"],
  ["ldtk-project", "map"],
  ["ldtk-level", "map"],
  ["tiled-tileset", "tileset"],
  ["sheet", "sheet"],
  ["multi-atlas", "sheet"],
  ["spine-atlas", "sheet"],
  ["bitmap-font", "font"],
  ["font", "font"],
  ["svg", "svg"],
  ["sky", "sky"],
  ["hdr", "texture"],
  ["ktx2", "texture"]
])

/** A file that is drawn on a 2D canvas. */
const isFlat = (asset: Asset): asset is FileAsset => asset.kind === "file" && TYPES.has(asset.format)

/** What the page files an asset under. */
export const typeOf = (asset: Asset): string =>
  (isFlat(asset) ? TYPES.get(asset.format) : sceneKindOf(asset)) ?? asset.kind

const codeFor = (asset: Asset): string => {
  if (asset.kind === "file" && asset.picture) {
    return `await assets.${asset.format === "sky" ? "environment" : "texture"}(${quote(asset.id)})`
  }
  const syntax = asset.kind === "file" ? asset.syntax : undefined
  const method = syntax === "json" ? "json" : syntax === "xml" || syntax === "text" ? "text" : "bytes"
  return `await pack.${method}(${quote(asset.id)})`
}

const bytesExhibit = (id: string, bytes: Uint8Array<ArrayBuffer>): Exhibit => {
  const text = textOf(bytes)
  // Typed so that a browser saves it, and never runs it as a page of this origin.
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }))
  return {
    facts: [],
    present: (place) =>
      fill(
        place,
        text === undefined ? notice("status", "This file has no preview") : element("pre", { tabindex: "0" }, text),
        element("div", { class: "tools" }, element("a", { href, download: nameOf(id) }, "Save"))
      ),
    dispose: () => URL.revokeObjectURL(href)
  }
}

const VIEWS = [
  { value: "", label: "3D" },
  { value: "yaml", label: "YAML" }
]

const documentExhibit = async (pack: AnyPack, selection: Selection): Promise<Exhibit> => {
  const { id, variant } = selection
  const view: Switch = { field: "variant", title: "View", options: VIEWS, chosen: variant === "yaml" ? variant : "" }
  const exhibit = view.chosen
    ? bytesExhibit(id, await pack.bytes(id))
    : await (await import("./scenes.ts")).sceneExhibit(pack, selection)
  return { ...exhibit, switches: [view], code: `await loadScene(${quote(id)})` }
}

export const fileExhibit = async (pack: AnyPack, asset: Asset, selection: Selection): Promise<Exhibit> => {
  if (sceneKindOf(asset)) return documentExhibit(pack, selection)
  const { id } = asset
  const code = codeFor(asset)
  const flat = isFlat(asset) && (await (await import("../flat/exhibit.ts")).flatExhibit(pack, asset, selection))
  if (flat) return { ...flat, code }
  const model = modelIn(asset)
  if (model) return { ...(await (await import("./models.ts")).packModelExhibit(pack, model, selection)), code }
  const bytes = await pack.bytes(id)
  const spine = asset.kind === "file" && spineVersionOf(asset, bytes)
  if (spine) return { ...bytesExhibit(id, bytes), facts: [["Spine version", spine]], code }
  return { ...(isPicture(asset) ? imageExhibit(id, await decodePicture(bytes)) : bytesExhibit(id, bytes)), code }
}

export const fileThumbnail = async (pack: AnyPack, asset: Asset, signal: AbortSignal): Promise<Blob | undefined> => {
  if (sceneKindOf(asset)) return (await import("./scenes.ts")).sceneThumbnail(pack, asset.id, signal)
  if (isFlat(asset)) return (await import("../flat/exhibit.ts")).flatThumbnail(pack, asset)
  const model = modelIn(asset)
  if (model) return (await import("./models.ts")).modelThumbnail(pack, model, signal)
  return isPicture(asset) ? imageThumbnail(await decodePicture(await pack.bytes(asset.id))) : undefined
}
