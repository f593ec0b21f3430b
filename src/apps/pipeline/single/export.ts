import * as Effect from "effect/Effect"
import { error } from "../../../domain/base/diagnostic/diagnostic.ts"
import { badModelPathReason, badNamespaceReason, tokenOf } from "../../../domain/deliveries/minecraft/names.ts"
import {
  isMinecraftFormat,
  MINECRAFT_FORMATS,
  type MinecraftFormat,
  type Placement
} from "../../../domain/deliveries/minecraft/target.ts"
import { filesOf } from "../../../domain/deliveries/pack/kinds/all.ts"
import type { SoundProduct } from "../../../domain/deliveries/pack/product.ts"
import { encodeWav } from "../../../domain/formats/audio/wav-encode.ts"
import { writeEmbeddedGltf, writeSeparateGltf } from "../../../domain/formats/gltf/write-separate.ts"
import { sniffImage } from "../../../domain/formats/image/inspect.ts"
import { writeZip } from "../../../domain/formats/zip/write.ts"
import { fail, type Reported, type Step, stopOnErrors } from "../../failure.ts"
import { exportMinecraftModels } from "../deliveries/minecraft/models.ts"
import { obstaclesOf } from "../deliveries/select.ts"
import type { Build } from "../engine/build.ts"
import { bitmapOf, modelOf, soundOf } from "../media/decode.ts"
import { optimizeModels } from "../transforms/meshes.ts"
import { encodeAsOgg } from "../transforms/sounds.ts"
import { type OpenedSource, type SourceOptions, withSource } from "./open.ts"
import { refuseIdleOptions, valueFor, variantIndex } from "./parts.ts"
import { encodePicture, PICTURE_FORMATS, type PictureFormat } from "./picture.ts"

/** For each kind of asset; the first is the default. */
export const SINGLE_FORMATS = {
  model: ["glb", "gltf", "gltf-embedded", ...MINECRAFT_FORMATS],
  sprite: PICTURE_FORMATS,
  sound: ["wav", "ogg"]
} as const

export type SingleFormat = (typeof SINGLE_FORMATS)[keyof typeof SINGLE_FORMATS][number]

export interface ExportOptions extends SourceOptions {
  /**
   * `gltf` gives a ZIP of the JSON, its buffer and its images, and each of Minecraft's a ZIP of its files.
   * `gltf-embedded` gives one `.gltf` file that holds its buffer as a data URI.
   */
  readonly format?: SingleFormat
  /** Of a sound, by default the first, or of an `.ashfox` model. */
  readonly variant?: string
  /** Of a GLB. By default `portable`. */
  readonly encoding?: "portable" | "optimized"
  /** Needed by `java_block` and `geckolib5`. */
  readonly namespace?: string
  /** A Minecraft model's name. By default the source's. */
  readonly modelPath?: string
  /** Of a `java_block`. By default `centered`, or `authored` for a Java Block/Item project. */
  readonly placement?: Placement
  /** Of an entity: `sheet` joins several into one. */
  readonly textureLayout?: "separate" | "sheet"
}

export interface ExportResult extends Reported {
  readonly bytes: Uint8Array
}

type Made = Step<Pick<ExportResult, "bytes"> & Partial<Reported>>

const exportModel = Effect.fnUntraced(function* (
  build: Build,
  opened: OpenedSource,
  format: SingleFormat,
  encoding: ExportOptions["encoding"]
) {
  const {
    root,
    file: path,
    product,
    contents: [glb]
  } = opened
  yield* stopOnErrors(root, obstaclesOf([opened]))
  if (encoding === "optimized") {
    const { assets, diagnostics } = yield* optimizeModels(build, [{ id: path, path, product }])
    const warnings = yield* stopOnErrors(root, diagnostics)
    return { bytes: (yield* build.contents.read([filesOf(assets[0].product)[0].file]))[0], warnings }
  }
  if (format === "glb") return { bytes: glb }
  if (format === "gltf-embedded") return { bytes: yield* valueFor(opened, writeEmbeddedGltf(glb)) }
  return { bytes: writeZip(writeSeparateGltf(yield* valueFor(opened, yield* modelOf(glb)), opened.name)) }
})

const exportForMinecraft = Effect.fnUntraced(function* (
  build: Build,
  { root, file, name, product }: OpenedSource,
  format: MinecraftFormat,
  { namespace, modelPath = tokenOf(name), placement, textureLayout }: ExportOptions
) {
  if (namespace === undefined && format !== "bedrock") {
    const hint = "Give the id of your mod with --namespace."
    return yield* fail(root, error("cli.arguments", `A ${format} export needs a namespace.`, { hint }))
  }
  const reasons = [
    [`The namespace "${namespace}"`, namespace === undefined ? undefined : badNamespaceReason(namespace)],
    [`The model path "${modelPath}"`, badModelPathReason(modelPath)]
  ]
  yield* stopOnErrors(
    root,
    reasons.flatMap(([subject, reason]) => (reason ? error("cli.arguments", `${subject} ${reason}.`) : []))
  )
  const target = { format, namespace: namespace ?? "", modelPath, placement, textureLayout }
  const [{ value, diagnostics }] = yield* exportMinecraftModels(build, [
    { path: file, product, target, span: { file } }
  ])
  const warnings = yield* stopOnErrors(root, diagnostics)
  const files = value?.files ?? []
  const contents = yield* build.contents.read(files)
  return { bytes: writeZip(files.map(({ path }, at) => ({ path, bytes: contents[at] }))), warnings }
})

const exportSprite = Effect.fnUntraced(function* (opened: OpenedSource, format: PictureFormat) {
  const [image] = opened.contents
  if (sniffImage(image) === format) return { bytes: image }
  return { bytes: yield* encodePicture(opened, yield* valueFor(opened, yield* bitmapOf(image)), format) }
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
  const { assets, diagnostics } = yield* encodeAsOgg(build, [
    { id: path, path, product: { ...product, variants: [variant] } }
  ])
  const warnings = yield* stopOnErrors(root, diagnostics)
  return { bytes: (yield* build.contents.read([filesOf(assets[0].product)[0].file]))[0], warnings }
})

const OPTIONS_OF: Record<SingleFormat, readonly (keyof ExportOptions)[]> = {
  glb: ["encoding"],
  gltf: [],
  "gltf-embedded": [],
  java_block: ["namespace", "modelPath", "placement"],
  geckolib5: ["namespace", "modelPath", "textureLayout"],
  bedrock: ["namespace", "modelPath", "textureLayout"],
  png: [],
  jpeg: [],
  webp: [],
  wav: ["variant"],
  ogg: ["variant"]
}

/** These tell what a Blockbench project's GLB lacks. A Minecraft export hands that to the game, or refuses. */
const GLB_WARNINGS = ["bbmodel.game-value", "bbmodel.length"]

const withoutGlbWarnings = (result: ExportResult): ExportResult => ({
  ...result,
  warnings: result.warnings.filter(({ code }) => !GLB_WARNINGS.includes(code))
})

/**
 * Converts one source to one file, as `ashfox export` does, and gives its bytes. By default that is a GLB, a PNG or a
 * WAV.
 *
 * @example
 * ```ts
 * import { writeFileSync } from "node:fs"
 * import { exportAsset, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const convert = exportAsset("art/coin.png", { format: "webp" })
 * const { bytes } = await Effect.runPromise(Effect.provide(convert, nodeLayer()))
 * writeFileSync("coin.webp", bytes)
 * ```
 */
export const exportAsset = (source: string, options: ExportOptions = {}): Step<ExportResult> =>
  withSource(source, options, (opened, build): Made => {
    const { product, root, file } = opened
    const formats: readonly SingleFormat[] = SINGLE_FORMATS[product.kind]
    const { format = formats[0] } = options
    if (!formats.includes(format)) {
      const message = `A ${product.kind} is exported as ${formats.join(" or ")}, not as ${format}.`
      return fail(root, error("cli.arguments", message, { file }))
    }
    const subject = product.kind === "model" ? `model as ${format}` : product.kind
    return Effect.andThen(refuseIdleOptions(opened, options, ["format", ...OPTIONS_OF[format]], subject), (): Made => {
      if (product.kind === "sound") return exportSound(build, opened, product, format, options.variant)
      if (product.kind === "sprite") return exportSprite(opened, format as PictureFormat)
      return isMinecraftFormat(format)
        ? exportForMinecraft(build, opened, format, options)
        : exportModel(build, opened, format, options.encoding)
    })
  }).pipe(
    Effect.map((result) => (options.format && isMinecraftFormat(options.format) ? withoutGlbWarnings(result) : result))
  )
