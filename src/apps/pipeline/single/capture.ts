import * as Effect from "effect/Effect"
import { inFile, type Outcome, outcome } from "../../../domain/base/diagnostic/diagnostic.ts"
import type { AnimationFrame } from "../../../domain/formats/image/animation.ts"
import type { Bitmap } from "../../../domain/formats/image/bitmap.ts"
import { captureAnimation } from "../../../domain/operations/render/capture-animation.ts"
import { type AtlasOptions, captureAtlas } from "../../../domain/operations/render/capture-atlas.ts"
import { captureClipSheet, captureModel, captureViewSheet } from "../../../domain/operations/render/capture-model.ts"
import { captureSprite } from "../../../domain/operations/render/capture-sprite.ts"
import { captureWaveform } from "../../../domain/operations/render/capture-waveform.ts"
import type { CaptureOptions as ViewOptions } from "../../../domain/operations/render/options.ts"
import type { Step } from "../../failure.ts"
import type { Build } from "../engine/build.ts"
import { bitmapOf, soundOf } from "../media/decode.ts"
import { cuboidOf, unitOf } from "./as-written.ts"
import type { ExportResult } from "./export.ts"
import { type OpenedSource, type SourceOptions, withSource } from "./open.ts"
import { modelWithImages, refuseIdleOptions, valueFor, variantIndex } from "./parts.ts"
import { encodeAnimation, encodePicture, type PictureFormat } from "./picture.ts"

/** A view or a waveform is 640 by 360 pixels unless `width` and `height` say otherwise, and a sheet 1280 by 720. */
export interface CaptureOptions extends SourceOptions, Omit<ViewOptions, "variant" | "unit">, AtlasOptions {
  /** A model from several sides, or with a `clip` and no `time`, a contact sheet even as a GIF or a WebP. */
  readonly sheet?: boolean
  /** How many a contact sheet or an animation has. By default 8 or the clip's keys, and 25 a second. */
  readonly frames?: number
  /** The ground line and the scale of an orthographic view on an opaque background, which it has by default. */
  readonly guides?: boolean
  /** A model's texture with its UV outlines. `texture` implies it. */
  readonly uv?: boolean
  /** A variant of a sound or of an `.ashfox` model, or a glTF's material variant. */
  readonly variant?: string
  /** By default `png`. A WebP is lossless. As a GIF or a WebP, a `clip` without a `time` moves. */
  readonly format?: PictureFormat | "gif"
}

const SIZE = ["width", "height"]
const LOOK = [...SIZE, "zoom", "node", "clip", "forward", "background", "shadow", "guides", "variant", "sheet"]
const CAMERA = [...LOOK, "camera", "azimuth", "elevation"]

/** What can be drawn, and the options that each takes. */
const PICTURES = {
  animation: [...CAMERA, "frames"],
  atlas: ["uv", "texture", "scale"],
  "sheet of frames": [...CAMERA, "frames"],
  "sheet of views": [...LOOK, "time"],
  still: [...CAMERA, "time"],
  sprite: ["scale"],
  waveform: [...SIZE, "variant"]
}

type Picture = keyof typeof PICTURES

const pictureFor = ({ product }: OpenedSource, options: CaptureOptions): Picture => {
  if (product.kind !== "model") return product.kind === "sprite" ? "sprite" : "waveform"
  if (options.uv || options.texture !== undefined) return "atlas"
  const moves = (options.format === "gif" || options.format === "webp") && !options.sheet
  if ((options.clip !== undefined && options.time === undefined) || options.frames !== undefined)
    return moves ? "animation" : "sheet of frames"
  return options.sheet ? "sheet of views" : "still"
}

const MODEL_PICTURES = {
  animation: captureAnimation,
  atlas: captureAtlas,
  "sheet of frames": captureClipSheet,
  "sheet of views": captureViewSheet,
  still: captureModel
}

type Drawn = Outcome<Bitmap | AnimationFrame[]>

const draw: (build: Build, opened: OpenedSource, picture: Picture, options: CaptureOptions) => Step<Drawn> =
  Effect.fnUntraced(function* (build, opened, picture, options) {
    const { product, contents } = opened
    if (product.kind === "sprite") return captureSprite(yield* valueFor(opened, yield* bitmapOf(contents[0])), options)
    if (product.kind === "sound") {
      const at = yield* variantIndex(opened, product, options.variant)
      const sound = yield* valueFor(opened, yield* soundOf(contents[at]))
      return captureWaveform({ ...sound, loop: product.variants[at].loop }, options)
    }
    const { model, images, warnings } = yield* modelWithImages(opened)
    const drawn: Drawn = MODEL_PICTURES[picture as keyof typeof MODEL_PICTURES](model, images, {
      ...options,
      variant: opened.variant === undefined ? options.variant : undefined,
      forward: options.forward ?? product.forward,
      unit: options.guides === false ? undefined : unitOf(build, opened),
      cuboid: picture === "sheet of frames" ? yield* cuboidOf(build, opened) : undefined,
      tick: options.format === "gif" ? 10 : 1
    })
    // A library's preview may lack a texture, but a capture is taken for what the model looks like.
    const found = drawn.diagnostics.map((one) =>
      one.code === "capture.missing-image" ? { ...one, severity: "error" as const } : one
    )
    return outcome(drawn.value, [...warnings, ...found])
  })

/**
 * Draws a picture of any source, as `ashfox capture` does, and gives its bytes: a view, a sheet or an animation of a
 * model, its atlas, an enlarged sprite, or a waveform. It needs no GPU.
 *
 * @example
 * ```ts
 * import { writeFileSync } from "node:fs"
 * import { captureAsset, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const capture = captureAsset("art/hero.glb", { clip: "Walk", time: 0.5, width: 128, height: 128 })
 * const { bytes } = await Effect.runPromise(Effect.provide(capture, nodeLayer()))
 * writeFileSync("hero.png", bytes)
 * ```
 */
export const captureAsset = (source: string, options: CaptureOptions = {}): Step<ExportResult> =>
  withSource(
    source,
    options,
    Effect.fnUntraced(function* (opened, build) {
      const picture = pictureFor(opened, options)
      yield* refuseIdleOptions(opened, options, ["format", ...PICTURES[picture]], picture)
      const drawn = yield* draw(build, opened, picture, options)
      const made = yield* valueFor(opened, drawn)
      const { format = "png" } = options
      const bytes = yield* Array.isArray(made)
        ? encodeAnimation(made, format === "gif" ? "gif" : "webp")
        : format === "gif"
          ? encodeAnimation([{ bitmap: made, milliseconds: 0 }], format)
          : encodePicture(opened, made, format)
      return { bytes, warnings: inFile(opened.file, drawn.diagnostics) }
    })
  )
