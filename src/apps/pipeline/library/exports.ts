/** Reads the export folders. Each file gets a source name that is the same in every checkout. */

import * as Effect from "effect/Effect"
import { type Diagnostic, error, type Span } from "../../../domain/base/diagnostic/diagnostic.ts"
import { matchAny } from "../../../domain/base/path/glob.ts"
import { joinPath, nameOf, pathWithin } from "../../../domain/base/path/path.ts"
import { sortBy } from "../../../domain/base/text/order.ts"
import { exclusionOf, globsFromFlag, isHidden } from "../../../domain/deliveries/folder/selection.ts"
import type { LeftOut } from "../../../domain/deliveries/library/tools/staged.ts"
import { findLooseSets, type LooseSet } from "../../../domain/deliveries/library/tools/surfaces/loose-sets.ts"
import type { ModelProduct, SpriteProduct } from "../../../domain/deliveries/pack/product.ts"
import { isSettingsFile } from "../../../domain/deliveries/pack/settings/sections.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import { fail, type Step } from "../../failure.ts"
import { formatsOf, givesOnlyFiles, readPaths } from "../deliveries/select.ts"
import { findTwins } from "../deliveries/twins.ts"
import { withVariants } from "../deliveries/variants.ts"
import type { Build } from "../engine/build.ts"
import type { AnyFormat } from "../engine/plugin.ts"
import { passingOver, withExclusion } from "../engine/sources/exclusion.ts"
import { makeListing } from "../engine/sources/listing.ts"
import { scan } from "../engine/sources/scan.ts"
import { makeSources } from "../engine/sources/sources.ts"
import { imageFormat } from "../formats/image.ts"
import { soundFormat } from "../formats/sound.ts"
import { checkedSettings } from "../toolkit/configured.ts"

export interface Exports {
  /** By source name: the export folder's name, then the path in it. */
  readonly models: ReadonlyMap<string, ModelProduct>
  readonly images: ReadonlyMap<string, SpriteProduct>
  readonly looseSets: readonly LooseSet[]
  readonly leftOut: readonly LeftOut[]
  readonly diagnostics: readonly Diagnostic[]
  /** A source's file, as diagnostics name it. */
  readonly fileOf: (source: string) => string
  /** Fails if an export is no longer what was read. */
  readonly confirm: () => Step<void>
}

/** From `root` where the file lies in it, and absolute otherwise. */
export const nameFrom = (root: string, path: string): string => pathWithin(root, path) ?? path

/** A folder within another adds nothing. Folders of one name are told apart by those above them. */
const labelled = (folders: readonly string[]): { root: string; label: string }[] => {
  const roots = [...new Set(folders)].filter((root) => !folders.some((other) => pathWithin(other, root)))
  const ending = (root: string, depth: number): string =>
    root
      .split("/")
      .filter((name) => name !== "" && !name.endsWith(":"))
      .slice(-depth)
      .join("/")
      .normalize("NFC")
  const labels = roots.map((root) => {
    const rivals = roots.filter((other) => other !== root && nameOf(other) === nameOf(root))
    let depth = 1
    while (depth < root.length && rivals.some((other) => ending(other, depth) === ending(root, depth))) depth++
    return { root, label: ending(root, depth) || "exports" }
  })
  return sortBy(labels, ({ label }) => label)
}

const realFolder = Effect.fnUntraced(function* (given: string) {
  const fs = yield* FileSystem
  const root = yield* fs.realPath(given)
  const [stat] = yield* fs.statMany([root])
  if (stat?.kind === "folder") return root
  return yield* fail(root, error("source.file", `"${given}" ${stat ? "is not a folder" : "does not exist"}.`))
})

const unusedReason = (format: AnyFormat | undefined): string => {
  if (format === soundFormat) return "is a sound, which no item holds"
  if (format === undefined || givesOnlyFiles(format)) return "is not a model or an image that Ashfox reads"
  return "is not named as a texture set's map, such as oak_albedo or oak_nor_gl"
}

const readFolder = Effect.fnUntraced(function* (outer: Build, root: string, label: string, ours: readonly string[]) {
  const listing = makeListing(root)
  const whole = { ...outer, root, listing, sources: makeSources({ ...outer, root, listing }) }
  // What the folder keeps out of its pack is no more meant for a library.
  const { exclude, include } = yield* checkedSettings({}, root)
  const exclusion = exclusionOf(exclude)
  const isOurs = (path: string): boolean => ours.some((own) => pathWithin(own, joinPath(root, path)) !== undefined)
  const build = passingOver(exclusion ? withExclusion(whole, exclusion.file) : whole, isOurs)
  const skip = (path: string): boolean => isHidden(path) || ours.includes(joinPath(root, path))
  const { files: all, diagnostics } = yield* scan(build, {
    skipFolder: (path) => skip(path) || exclusion?.folder(path) === true,
    skipFile: (path) => skip(path) || isSettingsFile(path) || exclusion?.file(path) === true
  })
  const sourceOf = (path: string): string => joinPath(label, path)
  const importAll = (paths: readonly string[]) => readPaths(build, paths, {})
  const { formats } = yield* formatsOf(build, all)
  const formatOf = new Map(all.map((path, at) => [path, formats[at]]))
  const readable = all.filter((path) => formatOf.get(path))
  const twins = yield* findTwins(build, readable, {}, matchAny(include.flatMap(globsFromFlag)))
  const files = all.filter((path) => !twins.has(path))
  // Models go first, since they tell which images are only their textures.
  const notModels = new Set<AnyFormat | undefined>([undefined, imageFormat, soundFormat])
  const leads = new Set(
    files.filter((path) => !notModels.has(formatOf.get(path)) && !givesOnlyFiles(formatOf.get(path)))
  )
  const first = yield* withVariants(build, yield* importAll([...leads]), {})
  const isImage = (path: string): boolean =>
    formatOf.get(path) === imageFormat || first.products.get(path)?.kind === "sprite"
  const parts = new Set([...first.parts.values(), ...twins.values()].flat())
  const loose = files.filter((path) => !parts.has(path))
  const looseSets = findLooseSets(loose.filter(isImage).map(sourceOf))
  const inSets = new Set(looseSets.flatMap(({ images }) => images.map(({ source }) => source)))
  const second = yield* importAll(loose.filter((path) => !leads.has(path) && inSets.has(sourceOf(path))))
  const products = [...first.products, ...second.products].map(([path, product]) => [sourceOf(path), product] as const)
  const leftOut = loose.flatMap((path) => {
    const kind = first.products.get(path)?.kind
    if (kind === "model" || inSets.has(sourceOf(path)) || (leads.has(path) && !kind)) return []
    const reason = kind ? `is a ${kind}, which no item holds` : unusedReason(formatOf.get(path))
    return [{ source: sourceOf(path), reason }]
  })
  for (const path of twins.keys()) leftOut.push({ source: sourceOf(path), reason: "is a second copy of a model" })
  const place = <A extends Span>(span: A): A =>
    span.file === undefined ? span : { ...span, file: nameFrom(outer.root, joinPath(root, span.file)) }
  const obstacles = products.flatMap(([, product]) => product.obstacles ?? [])
  const found = [...diagnostics, ...first.diagnostics, ...second.diagnostics, ...obstacles]
  const placed = found.map((one) => ({ ...place(one), ...(one.notes && { notes: one.notes.map(place) }) }))
  return { products, looseSets, leftOut, confirm: build.sources.confirm, diagnostics: placed }
})

/** `ours` are the tools' own files and folders, which are no exports wherever they lie. */
export const readExports: (build: Build, from: readonly string[], ours: readonly string[]) => Step<Exports> =
  Effect.fnUntraced(function* (build, from, ours) {
    const folders = labelled(yield* Effect.forEach(from, realFolder))
    const within = folders.find(({ root }) => ours.some((own) => pathWithin(own, root) !== undefined))
    if (within) {
      const message = `The exports in "${within.root}" lie in the folder that would be written.`
      return yield* fail(build.root, error("cli.arguments", message, { hint: "Give the output a folder of its own." }))
    }
    const read = yield* Effect.forEach(folders, ({ root, label }) => readFolder(build, root, label, ours))
    const unsorted = read.flatMap((folder) => folder.products)
    const products = sortBy(unsorted, ([source]) => source)
    return {
      models: new Map(products.flatMap(([source, product]) => (product.kind === "model" ? [[source, product]] : []))),
      images: new Map(products.flatMap(([source, product]) => (product.kind === "sprite" ? [[source, product]] : []))),
      looseSets: read.flatMap(({ looseSets }) => looseSets),
      leftOut: read.flatMap(({ leftOut }) => leftOut),
      diagnostics: read.flatMap(({ diagnostics }) => diagnostics),
      fileOf: (source) => {
        const [path] = folders.flatMap(({ root, label }) => {
          const inner = pathWithin(label, source)
          return inner === undefined ? [] : joinPath(root, inner)
        })
        return nameFrom(build.root, path)
      },
      confirm: () => Effect.forEach(read, ({ confirm }) => confirm(), { discard: true })
    }
  })
