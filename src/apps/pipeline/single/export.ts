import * as Effect from "effect/Effect"
import { encodeWav } from "../../../domain/audio/wav-encode.ts"
import { error } from "../../../domain/diagnostic/diagnostic.ts"
import { writeSeparateGltf } from "../../../domain/gltf/write-separate.ts"
import { encodePng } from "../../../domain/image/png-encode.ts"
import { filesOf, obstaclesOf, type SoundProduct } from "../../../domain/pack/product.ts"
import { packSettings } from "../../../domain/pack/settings.ts"
import { writeZip } from "../../../domain/zip/write.ts"
import { fail, type Reported, stopOnErrors } from "../../failure.ts"
import type { Build } from "../build.ts"
import type { Step } from "../contents.ts"
import { adaptForPack } from "../products/for-pack.ts"
import { type OpenedSource, type SourceOptions, withSource } from "./open.ts"
import { refuseIdleOptions, valueFor, variantIndex } from "./parts.ts"
import { bitmapOf, modelOf, soundOf } from "./values.ts"

/** For each kind of asset; the first is the default. */
export const SINGLE_FORMATS = { model: ["glb", "gltf"], sprite: ["png"], sound: ["wav", "ogg"] } as const

export type SingleFormat = (typeof SINGLE_FORMATS)[keyof typeof SINGLE_FORMATS][number]

export interface ExportOptions extends SourceOptions {
  /** `gltf` gives a ZIP of the JSON, its buffer and its images. */
  readonly format?: SingleFormat
  /** Of a sound. By default the first. */
  readonly variant?: string
}

export interface Exported extends Reported {
  readonly bytes: Uint8Array
}

type Made = Step<Pick<Exported, "bytes"> & Partial<Reported>>

const exportModel = Effect.fnUntraced(function* (opened: OpenedSource, format: SingleFormat) {
  const [glb] = opened.contents
  yield* stopOnErrors(opened.root, obstaclesOf(opened.product))
  if (format === "glb") return { bytes: glb }
  return { bytes: writeZip(writeSeparateGltf(yield* valueFor(opened, yield* modelOf(glb)), opened.name)) }
})

const exportSprite = Effect.fnUntraced(function* (opened: OpenedSource) {
  const [image] = opened.contents
  const isPng = filesOf(opened.product)[0].file.extension === "png"
  return { bytes: isPng ? image : encodePng(yield* valueFor(opened, yield* bitmapOf(image))) }
})

const exportSound = Effect.fnUntraced(function* (
  build: Build,
  opened: OpenedSource,
  product: SoundProduct,
  format: SingleFormat,
  id?: string
) {
  const { root, file: path, contents } = opened
  const at = yield* variantIndex(opened, product, id)
  let variant = product.variants[at]
  if (variant.codec === format) return { bytes: contents[at] }
  const wav = variant.codec === "wav" ? contents[at] : encodeWav(yield* valueFor(opened, yield* soundOf(contents[at])))
  if (format === "wav") return { bytes: wav }
  variant = { ...variant, codec: "wav", file: { ...(yield* build.contents.add(wav)), extension: "wav" } }
  const one = { path, product: { ...product, variants: [variant] } }
  const { products, diagnostics } = yield* adaptForPack(build, [one], packSettings({ audio: "ogg" }))
  // A pack may fall back on WAV, but here Ogg is the whole request.
  const warnings = yield* stopOnErrors(
    root,
    diagnostics.map((found) => (found.code === "audio.kept-wav" ? { ...found, severity: "error" } : found))
  )
  return { bytes: (yield* build.contents.read([filesOf(products[0])[0].file]))[0], warnings }
})

/** One source as one file. */
export const exportAsset = (source: string, options: ExportOptions = {}): Step<Exported> =>
  withSource(source, options, (opened, build): Made => {
    const { product, root, file } = opened
    const formats: readonly SingleFormat[] = SINGLE_FORMATS[product.kind]
    const { format = formats[0] } = options
    if (!formats.includes(format)) {
      const message = `A ${product.kind} is exported as ${formats.join(" or ")}, not as ${format}.`
      return fail(root, error("cli.arguments", message, { file }))
    }
    const applies = product.kind === "sound" ? ["format", "variant"] : ["format"]
    return Effect.andThen(
      refuseIdleOptions(opened, options, applies, product.kind),
      (): Made =>
        product.kind === "model"
          ? exportModel(opened, format)
          : product.kind === "sprite"
            ? exportSprite(opened)
            : exportSound(build, opened, product, format, options.variant)
    )
  })
