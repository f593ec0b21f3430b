import * as Schema from "effect/Schema"
import { narrowed, optional, required } from "../../../base/json/public-shape.ts"
import { FONT_EXTENSIONS, FONT_STYLES, type FontFacts } from "../../../formats/font/face.ts"
import { fileForGodot } from "../../godot/entries.ts"
import type { FileAsset } from "../manifest.ts"
import type { FileProduct } from "../product.ts"
import { Count, defineKind, Positive } from "./kind.ts"

/** The formats that an entry may state, each with its noun, and its plural where an "s" will not do. */
export const FILE_FORMATS = {
  "tiled-map": ["Tiled map"],
  "tiled-tileset": ["Tiled tileset"],
  "tiled-template": ["Tiled template"],
  "tiled-world": ["Tiled world"],
  "ldtk-project": ["LDtk project"],
  "ldtk-level": ["LDtk level"],
  sheet: ["sheet"],
  "multi-atlas": ["multi-atlas", "multi-atlases"],
  "spine-atlas": ["Spine atlas", "Spine atlases"],
  "spine-skeleton": ["Spine skeleton"],
  "bitmap-font": ["bitmap font"],
  font: ["font"],
  svg: ["SVG"],
  json: ["JSON file"],
  sky: ["sky", "skies"],
  hdr: ["HDR image"],
  ktx2: ["KTX2 texture"]
} as const

export type FileFormat = keyof typeof FILE_FORMATS

export type FileSyntax = "json" | "xml" | "text" | "binary"

const Font = Schema.Struct({
  family: Schema.String,
  weight: Positive,
  weightRange: Schema.optionalKey(Schema.Tuple([Positive, Positive])),
  style: Schema.Literals(FONT_STYLES),
  stretch: Schema.optionalKey(Positive)
})

/** A file's size in pixels. */
export interface PictureFacts {
  readonly width: number
  readonly height: number
  /** Of a sky that is wider than its settings allow, since a scaled file would be larger: the width to scale it to. */
  readonly maxSize?: number
}

const Picture = Schema.Struct({ width: Count, height: Count, maxSize: Schema.optionalKey(Count) })

/** Of the formats whose files name no others. A plugin that gives one another extension has made something else of it. */
const EXTENSIONS: Partial<Record<FileFormat, readonly string[]>> = {
  font: FONT_EXTENSIONS,
  svg: ["svg"],
  json: ["json", "jsonc"],
  sky: ["hdr", "exr"],
  hdr: ["hdr", "exr"],
  ktx2: ["ktx2"]
}

export const FILE_KEYS = {
  file: required(Schema.String),
  /** What the file is, where Ashfox has read it. A later version may state other formats. */
  format: optional(narrowed<FileFormat>(Schema.String)),
  syntax: optional(narrowed<FileSyntax>(Schema.String)),
  /** For each name that the build wrote into the file, the id of the asset that it leads to. */
  links: optional<Readonly<Record<string, string>>>(Schema.Record(Schema.String, Schema.String)),
  /** Of the format `font`. */
  font: optional<FontFacts>(Font),
  /** Of the formats `sky`, `hdr` and `ktx2`. */
  picture: optional<PictureFacts>(Picture)
}

/** Any other file, such as a map or a font. Without a `format`, the pack states nothing about its content. */
export const fileKind = defineKind<FileProduct, FileAsset>()({
  name: "file",
  plural: "files",
  nounOf: ({ format }) => (format && Object.hasOwn(FILE_FORMATS, format) ? FILE_FORMATS[format] : undefined),
  files: (product) => [product],
  entry: ({ id, files }, { kind, format, syntax, links, font, picture, file: { extension } }, [file]) => ({
    file,
    files,
    id,
    kind,
    ...(format &&
      EXTENSIONS[format]?.includes(extension) !== false && {
        format,
        ...(font && { font }),
        ...(picture && { picture }),
        ...(syntax && { syntax }),
        ...(links?.written && { links: links.written })
      })
  }),
  keys: FILE_KEYS,
  forGodot: fileForGodot,
  claims: (asset, _path, bytes, evidence) => {
    if (asset.font) return evidence.font(asset.font, bytes)
    if (asset.picture) return evidence.picture(asset, bytes)
    return evidence.links(asset.format === "json" ? { ...asset, format: undefined } : asset, bytes)
  },
  names: ({ format, syntax }) => ({
    ...(format && { format: [format] }),
    ...(syntax === "json" && { syntax: [syntax] })
  })
})
