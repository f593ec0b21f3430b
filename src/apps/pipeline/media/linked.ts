/** The work of the formats whose files name other files. */

import { type Diagnostic, error, type Span, warning } from "../../../domain/base/diagnostic/diagnostic.ts"
import { attempt, take } from "../../../domain/base/diagnostic/refusal.ts"
import { extensionOf } from "../../../domain/base/path/path.ts"
import { FILE_FORMATS, type FileFormat } from "../../../domain/deliveries/pack/kinds/file.ts"
import type { FileBytes, FileProduct } from "../../../domain/deliveries/pack/product.ts"
import { imageSizeOf } from "../../../domain/formats/image/inspect.ts"
import type { LinkedFamily } from "../../../domain/formats/linked/families.ts"
import { cutFaults, namedBy, pathOf, readLinked, spellUrl, withUrls } from "../../../domain/formats/linked/linked.ts"
import { readTileFacts, type TileFacts, unknownTiles } from "../../../domain/formats/linked/tile-numbers.ts"
import { isGif, readGif } from "../../../domain/formats/raster/gif-blocks.ts"
import type { Outline, Reference, Source, SourceNode, SourceWithParts, Tools } from "../engine/plugin.ts"
import { requireReferences } from "../engine/read.ts"

export { isInFamily } from "../../../domain/formats/linked/linked.ts"

interface Facts {
  readonly format: FileFormat
  /** The references that must lead to an image, or to a file of a certain format. */
  readonly expected: readonly (readonly [name: string, wanted: Wanted])[]
  readonly tiles?: TileFacts
}

type Wanted = FileFormat | "image"

/** Packers write these for engines to load, and no format reads them. */
const OTHER_IMAGE = /\.(avif|ktx2?|basis|dds|astc|pkm|pvr(\.ccz|\.gz)?)$/i

const MAY_BE_ANIMATED = /\.(gif|ase|aseprite)$/i

const factsOf = (node: SourceNode | undefined) => node?.facts as Facts | undefined

/** Each name once, at its first place. An image that is cut up or may be animated is a part as well, so that `read` can measure it. */
export const listReferences = (family: LinkedFamily, { path, bytes }: Source, { report }: Tools): Outline<Facts> => {
  const file = take(readLinked(family, extensionOf(path), bytes), report)
  const references = new Map<string, Reference>()
  const expected = new Map<string, Wanted>()
  const add = (reference: Reference): void => {
    const key = `${reference.role} ${reference.optional} ${reference.path}`
    if (!references.has(key)) references.set(key, reference)
  }
  for (const named of namedBy(file, path)) {
    const { at, isProperty = false, cut, expects } = named
    const [target, optional] = [pathOf(named), isProperty || !at]
    const wanted = optional ? undefined : (expects ?? "image")
    // Where a format is expected, any other file is an error of its own.
    const ifPublic = optional || (wanted === "image" && !OTHER_IMAGE.test(target))
    add({ path: target, role: "asset", optional, ifPublic, ...(at && file.spanOf(at)) })
    if (cut || (wanted === "image" && MAY_BE_ANIMATED.test(target)))
      add({ path: target, role: "part", optional: true, spare: true })
    if (wanted && !expected.has(target)) expected.set(target, wanted)
  }
  const tiles = readTileFacts(file, report)
  const facts = { format: file.format, expected: [...expected], ...(tiles && { tiles }) }
  return { references: [...references.values()], facts }
}

/** A damaged file has an error of its own, and a plugin's format may make what is wanted. */
const isWrongSort = (target: SourceNode, wanted: Wanted): boolean => {
  const { format, diagnostics } = target
  if (diagnostics.length > 0 || (format && !format.kinds)) return false
  if (wanted !== "image") return factsOf(target)?.format !== wanted
  // A compressed texture is an image to an engine, though it is no sprite.
  return format?.kinds?.includes("sprite") === false && format.name !== "ktx2"
}

/** The game may tell its engine the image, so this is no error. */
const noImage = (path: string, span: Span): Diagnostic =>
  warning("source.missing", `The sheet names no image, and there is no "${path}".`, {
    ...span,
    hint: 'Name it in "meta.image". Else it may be trimmed, packed or scaled, and the frames will miss it.'
  })

/** A property may name what is no part of the art, such as a script, so the build goes on without its file. */
export const checkReferences = (source: SourceNode, graph: ReadonlyMap<string, SourceNode>, tools: Tools) => {
  const facts = factsOf(source)
  const expected = new Map(facts?.expected)
  const wrong = source.references.flatMap(({ name, path, role, optional, span, faults }) => {
    if (role !== "asset") return []
    if (optional && span.line !== undefined) {
      for (const fault of faults) tools.report({ ...fault, severity: "warning" })
    } else if (optional && faults.length > 0 && facts?.format === "sheet") tools.report(noImage(path, span))
    const [wanted, target] = [expected.get(name), graph.get(path)]
    if (optional || !wanted || !target || !isWrongSort(target, wanted)) return []
    const noun = wanted === "image" ? wanted : FILE_FORMATS[wanted][0]
    return error("source.file", `This refers to "${path}", which is no ${noun}.`, span)
  })
  requireReferences({ ...source, diagnostics: [...source.diagnostics, ...wrong] }, tools)
  const tilesOf = (name: string) =>
    factsOf(graph.get(source.references.find((one) => one.name === name)?.path ?? ""))?.tiles
  for (const found of facts?.tiles ? unknownTiles(facts.tiles, tilesOf) : []) tools.report(found)
  return { options: {} }
}

/** Of a GIF or an Aseprite file. One that is damaged has an error of its own. */
const frameCountOf = (bytes: Uint8Array): number => {
  if (isGif(bytes)) return attempt(() => readGif(bytes).frames.length).value ?? 1
  const isAseprite = bytes[4] === 0xe0 && bytes[5] === 0xa5
  return isAseprite ? bytes[6] + 256 * bytes[7] : 1
}

/** Editors show such a file's first frame, but a pack holds all of its frames side by side. */
const animated = (name: string, frames: number, span: Span | undefined): Diagnostic =>
  error("source.file", `This refers to "${name}", which has ${frames} frames, but it needs a still image.`, {
    ...span,
    hint: "Export one frame, or a sheet of them all, as a PNG, and name that."
  })

export const importLinked = (
  family: LinkedFamily,
  { path, bytes, parts }: SourceWithParts,
  { report, warn }: Tools
): FileProduct<FileBytes> => {
  const file = take(readLinked(family, extensionOf(path), bytes), report)
  const { format, syntax, extension, cautions = [] } = file
  for (const { message, hint, at } of cautions) warn(message, { code: "source.unfollowed", hint, ...file.spanOf(at) })
  const sizes = new Map([...parts].map(([name, part]) => [name, attempt(() => imageSizeOf(part.bytes)).value]))
  const unseen = new Map(parts)
  const cuts = new Set<string>()
  for (const named of namedBy(file, path)) {
    const { name, at, cut, isProperty } = named
    const [part, size] = [parts.get(pathOf(named)), sizes.get(pathOf(named))]
    if (!part || isProperty) continue
    const frames = unseen.delete(pathOf(named)) ? frameCountOf(part.bytes) : 1
    if (frames > 1) report(animated(name, frames, at && file.spanOf(at)))
    if (cut) cuts.add(part.path)
    if (cut && size) cutFaults(file, cut, name, size).forEach(report)
  }
  return { kind: "file", format, syntax, cuts: [...cuts], file: { extension, bytes: withUrls(file, {}) } }
}

export const writeUrls = (
  family: LinkedFamily,
  { extension, folder, bytes }: FileBytes & { readonly folder: string },
  plain: Readonly<Record<string, string>>,
  { report }: Tools
) => {
  const urls = Object.fromEntries(Object.entries(plain).map(([name, url]) => [name, spellUrl(url, extension, folder)]))
  return { bytes: withUrls(take(readLinked(family, extension, bytes), report), urls), urls }
}
