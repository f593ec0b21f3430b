/** What the script for Godot holds of each asset. An exported game has no manifest, so this is all that it knows. */

import { extensionOf, joinPath } from "../../base/path/path.ts"
import type { Rectangle } from "../../formats/image/bitmap.ts"
import { sizeInImage } from "../../formats/image/resolution.ts"
import type { FileAsset, ModelAsset, SoundAsset, SpriteAsset } from "../pack/manifest.ts"
import { Code, type Value } from "./literal.ts"
import { importedClipNames, importedNodeNames } from "./names.ts"

/** A larger file is left to the export's own filter. */
export const MAX_GODOT_INLINE_BYTES = 4 * 1024 * 1024

/** Godot puts these into an export by itself. It imports all but JSON and KTX2, and leaves the file itself out. */
const EXPORTED = "json ktx2 hdr exr svg ttf otf ttc otc woff woff2 fnt png jpg jpeg webp glb".split(" ")

/** Whether the script carries the file's bytes, which an exported game would otherwise lack. */
export const isInlined = ({ file, files }: FileAsset): boolean =>
  !EXPORTED.includes(extensionOf(file)) && files[0].byteLength <= MAX_GODOT_INLINE_BYTES

export interface Inside {
  readonly clipExtras: readonly Readonly<Record<string, unknown>>[]
  readonly nodeNames: readonly string[]
}

/** What the manifest does not tell. */
export interface Lookups {
  /** The way from the script's folder to the pack's. */
  readonly folder: string
  /** Of each GLB that has clips or locators, by its path. */
  readonly insides: ReadonlyMap<string, Inside>
  /** Whether models take textures from files of their own. */
  readonly sharesTextures: boolean
  /** The files that are inlined, by path. */
  readonly contents: ReadonlyMap<string, Uint8Array>
  readonly animationsOf: (sheet: SpriteAsset) => readonly {
    readonly name: string
    readonly loop: boolean
    readonly frames: readonly { readonly frame: number; readonly milliseconds: number }[]
  }[]
}

/** The compressor is handed in, so that a build for the web does not load it with the kinds. */
export interface Scripting extends Lookups {
  readonly deflate: (bytes: Uint8Array) => string
}

export type Entry = Readonly<Record<string, Value | undefined>>

const vector = (x: number, y: number): Code => new Code(`Vector2(${x}, ${y})`)

const rectangle = ({ x, y, width, height }: Rectangle): Code => new Code(`Rect2(${x}, ${y}, ${width}, ${height})`)

const importedLocators = (locators: NonNullable<ModelAsset["locators"]>, nodeNames: readonly string[]): Value => {
  const imported = new Map(importedNodeNames(nodeNames).map((name, at) => [nodeNames[at], name]))
  return new Map(locators.map(({ name, node }) => [name, imported.get(node) ?? node]))
}

export const modelForGodot = (
  { model, clips, locators, unitsPerMeter }: ModelAsset,
  { folder, insides, sharesTextures }: Lookups
): Entry => {
  const { clipExtras = [], nodeNames = [] } = insides.get(model) ?? {}
  const imported = importedClipNames(clips.map(({ name }) => name))
  const described = clips.map(({ name, durationSeconds, speed, cues }, at): [string, Value] => {
    const { ashfoxLoop: loop, ashfoxDurationSeconds: declared } = clipExtras[at] ?? {}
    return [
      name,
      {
        imported: imported[at] === name ? undefined : imported[at],
        length: Math.max(durationSeconds, typeof declared === "number" && Number.isFinite(declared) ? declared : 0),
        loop: loop === "once" || loop === "hold_on_last_frame" ? loop : "loop",
        speed: speed && speed * unitsPerMeter,
        cues: cues?.map(({ name: cue, time }) => ({ name: cue, time }))
      }
    ]
  })
  return {
    path: joinPath(folder, model),
    scale: unitsPerMeter,
    shares_textures: sharesTextures || undefined,
    clips: new Map(described),
    locators: locators && importedLocators(locators, nodeNames)
  }
}

export const spriteForGodot = (sprite: SpriteAsset, { folder, animationsOf }: Lookups): Entry => {
  const { image, width, height, filter, pixelsPerUnit, resolution, trim, frame, frames, slices } = sprite
  const held = sizeInImage(sprite)
  const animations = frames && animationsOf(sprite)
  return {
    path: joinPath(folder, image),
    size: vector(width, height),
    pixels_per_unit: pixelsPerUnit,
    filter,
    size_in_image: resolution && vector(held.width, held.height),
    frames: (frames ?? (frame && [frame]))?.map(rectangle),
    trim: trim && rectangle(trim),
    animations: animations?.map(({ name, loop, frames: steps }) => ({
      name,
      loop,
      frames: steps.map((step) => step.frame),
      milliseconds: steps.map((step) => step.milliseconds)
    })),
    slices: slices?.map(({ name, keys }) => ({
      name,
      keys: keys.map((key) => ({
        frame: key.frame,
        rect: rectangle(key),
        center: key.center && rectangle(key.center),
        pivot: key.pivot && vector(key.pivot.x, key.pivot.y)
      }))
    }))
  }
}

export const soundForGodot = ({ variants }: SoundAsset, { folder }: Lookups): Entry => ({
  variants: new Map(
    variants.map(({ id, file, sampleRate, frames, playback }) => {
      const loop = playback?.kind === "loop" && {
        rate: sampleRate,
        frames,
        loop: [playback.startFrame, playback.endFrame]
      }
      return [id, { path: joinPath(folder, file), ...loop }]
    })
  )
})

export const fileForGodot = ({ file, format }: FileAsset, { folder, contents, deflate }: Scripting): Entry => {
  const bytes = contents.get(file)
  return {
    path: joinPath(folder, file),
    format,
    ...(bytes && { byte_length: bytes.length, deflated: deflate(bytes) })
  }
}
