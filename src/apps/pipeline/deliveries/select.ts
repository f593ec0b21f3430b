/** The assets among a set of files, each under its path: what a folder build and a glob binding both need. */

import * as Effect from "effect/Effect"
import { type Diagnostic, error, hasErrors, warning } from "../../../domain/base/diagnostic/diagnostic.ts"
import type { PathTest } from "../../../domain/base/path/glob.ts"
import type { Settings } from "../../../domain/base/settings.ts"
import type { Parts } from "../../../domain/deliveries/folder/grace.ts"
import { texturesAmong } from "../../../domain/deliveries/folder/model-textures.ts"
import { neededBySettings } from "../../../domain/deliveries/folder/twins.ts"
import { caseClashes } from "../../../domain/deliveries/pack/place-by-path.ts"
import type { PackAsset, Product } from "../../../domain/deliveries/pack/product.ts"
import type { Step } from "../../failure.ts"
import type { Build } from "../engine/build.ts"
import { detectFormats, type Graph } from "../engine/graph.ts"
import type { AnyFormat } from "../engine/plugin.ts"
import type { Read } from "../engine/read.ts"
import { PRIVATE_KEY } from "../engine/sources/screen.ts"
import type { SourceRequest } from "../engine/sources/sources.ts"
import { candidatesFor, extensionsOf, formatByName } from "../engine/toolkit.ts"
import { headerOf } from "../formats/language.ts"
import { isPictureFormat } from "../formats/pictures.ts"
import { svgFormat } from "../formats/svg.ts"
import { readSources, type Selecting } from "./reach.ts"
import { findTwins } from "./twins.ts"
import { variantsOf, withVariants } from "./variants.ts"

export interface Gathered extends Graph {
  /** In the order of the files, each with its variants. Those that one of them needs from elsewhere follow. */
  readonly assets: readonly PackAsset<Product>[]
  /** Neither assets nor needed by one. */
  readonly skipped: readonly string[]
  readonly parts: Parts
}

/** A glob that takes in a key is no reason to stop, and a build that stopped would leave an earlier copy published. */
const leaveOutKeys = (found: Diagnostic): Diagnostic =>
  found.code === PRIVATE_KEY.code
    ? warning(found.code, "The file holds a private key, so it is left out.", { file: found.file, hint: found.hint })
    : found

/** The format of each file. One that cannot be opened goes by its name, and its reader's turn will tell why. */
export const formatsOf = Effect.fnUntraced(function* (build: Build, files: readonly string[]) {
  const formats = files.map((path) => formatByName(build.toolkit, path))
  const doubtful = [...files.keys()].filter((at) => candidatesFor(build.toolkit, files[at])[0]?.detect)
  const opened = yield* build.sources.open(doubtful.map((at) => ({ path: files[at] })))
  const readable = doubtful.flatMap((at, index) => {
    const digest = opened[index].value
    return digest ? [{ at, path: files[at], digest }] : []
  })
  const detected = yield* detectFormats(build, readable)
  for (const [index, { at }] of readable.entries()) formats[at] = detected.formats[index]
  return { formats, diagnostics: detected.diagnostics }
})

export const readPaths = (build: Selecting, paths: readonly string[], settings: Settings): Step<Read> =>
  readSources(
    build,
    paths.map((path) => ({ path })),
    settings
  )

export const obstaclesOf = (assets: readonly Pick<PackAsset, "product">[]): Diagnostic[] =>
  assets.flatMap(({ product }) => product.obstacles ?? [])

/** What an SVG holds stays an asset too, and so is no part to the graph. Once it is excluded, the old SVG must go as well. */
const drawingsParts = ({ nodes }: Read): [string, string[]][] =>
  [...nodes.values()].flatMap(({ path, format, references }) => {
    const held = format === svgFormat ? references.filter(({ faults }) => faults.length === 0) : []
    return held.length > 0 ? [[path, held.map((one) => one.path)]] : []
  })

/**
 * `include` picks files to ship that would not be otherwise: a text, an image that a model also uses, or a model that
 * also comes in a better format. `pack` has the rules of the pack, where `settings` are only those for reading.
 */
export const gatherAssets: (
  build: Selecting,
  files: readonly string[],
  include: PathTest,
  settings: Settings,
  pack?: Settings
) => Step<Gathered> = Effect.fnUntraced(function* (build, files, include, settings, pack = settings) {
  const { formats, diagnostics } = yield* formatsOf(build, files)
  const isNeeded = neededBySettings(pack)
  const readable = files.filter((_, at) => formats[at])
  const twins = yield* findTwins(build, readable, settings, (path, winner) => include(path) || isNeeded(path, winner))
  // Models go first, since they tell which images are only their textures.
  const leads = formats.map((format, at) => format !== undefined && !format.mayBeOnlyPart && !twins.has(files[at]))
  const plain = yield* readPaths(
    build,
    files.filter((_, at) => leads[at]),
    settings
  )
  const first = yield* withVariants(build, plain, settings)
  const isImage = (path: string): boolean => formatByName(build.toolkit, path)?.kinds?.join() === "sprite"
  const ofModels = new Map([...twins, ...first.parts])
  const textures = texturesAmong(ofModels.size > 0 ? files.filter(isImage) : [], ofModels)
  const pictures = new Set(files.filter((_, at) => isPictureFormat(formats[at])))
  for (const path of texturesAmong([...pictures], ofModels)) textures.add(path)
  const follows = files.map(
    (path, at) =>
      !leads[at] && !twins.has(path) && ((formats[at] !== undefined && !textures.has(path)) || include(path))
  )
  const second = yield* readPaths(
    build,
    files.filter((_, at) => follows[at]),
    settings
  )

  const parts = new Set([...first.parts.values()].flat())
  const isUsed = (path: string, at: number): boolean =>
    leads[at] || follows[at] || parts.has(path) || first.products.has(path)
  const needed = [...first.products.values()].flatMap(({ needs = [] }) => needs)
  const sources = needed.length > 0 ? [...new Set([...files, ...needed.sort()])] : files
  const ids =
    first === plain ? sources : sources.flatMap((path) => [path, ...variantsOf(path, first.products.get(path))])
  const assets = ids.flatMap((path) => {
    const product = first.products.get(path) ?? second.products.get(path)
    if (!product) return []
    // A game that includes a sky may give its bytes to a loader for just that format.
    const isKept = pictures.has(path) && include(path)
    return [{ id: path, path, product: isKept ? { ...product, keepsFile: true } : product }]
  })
  return {
    assets,
    skipped: files.filter((path, at) => !isUsed(path, at)),
    nodes: first.nodes,
    parts: new Map([...first.parts, ...drawingsParts(first)]),
    diagnostics: [
      ...caseClashes(files.filter(isUsed)),
      ...diagnostics,
      ...first.diagnostics,
      ...second.diagnostics.map(leaveOutKeys),
      ...obstaclesOf(assets)
    ]
  }
})

/** Why a source that someone named as an asset is none, where reading it did not already say. */
export const notAnAsset = ({ toolkit }: Build, { path, from }: SourceRequest, read: Read): Diagnostic[] => {
  const source = read.nodes.get(path)
  const isReadable = source ? source.format !== undefined : candidatesFor(toolkit, path).length > 0
  if (source && !isReadable && candidatesFor(toolkit, path).length > 0) {
    return [error("source.file", `The content of "${path}" is in no format that Ashfox reads.`, from)]
  }
  if (!isReadable) {
    const hint = `It reads ${extensionsOf(toolkit)
      .map((extension) => `.${extension}`)
      .join(", ")}.`
    return [error("source.file", `"${path}" is not a model, an image or a sound that Ashfox reads.`, { ...from, hint })]
  }
  if (headerOf(source)?.unit === "module") {
    const hint = "Name a source that imports it."
    return [error("source.entry", `"${path}" is a module, which is not built by itself.`, { ...from, hint })]
  }
  if (read.products.has(path) || hasErrors(read.diagnostics)) return []
  const hint = read.diagnostics.find(({ file }) => file === path)?.message
  return [error("source.entry", `"${path}" gives no asset.`, { ...(from ?? { file: path }), hint })]
}

/** As that of a map does, where others give a model, a sprite or a sound. */
export const givesOnlyFiles = (format: AnyFormat | undefined): boolean => format?.kinds?.join() === "file"

export const notMedia = ({ path, from }: SourceRequest, product: Product | undefined): Diagnostic[] =>
  product?.kind === "file"
    ? [
        error(
          "source.file",
          `"${path}" gives a plain file, and not a model, an image or a sound.`,
          from ?? { file: path }
        )
      ]
    : []
