/** From a workspace's settings to the products that its exports and packs name. */

import * as Effect from "effect/Effect"
import { type Diagnostic, error, hasErrors } from "../../../domain/base/diagnostic/diagnostic.ts"
import { reach } from "../../../domain/base/graph.ts"
import { coveringVariants, splitVariant } from "../../../domain/base/path/variant.ts"
import type { Settings } from "../../../domain/base/settings.ts"
import type { Parts } from "../../../domain/deliveries/folder/grace.ts"
import { exclusionOf, isInHiding, matchTyped } from "../../../domain/deliveries/folder/selection.ts"
import { isPinsFile } from "../../../domain/deliveries/library/lock/names.ts"
import type { ExportedModel } from "../../../domain/deliveries/minecraft/java-pack.ts"
import type { PackAsset, Product } from "../../../domain/deliveries/pack/product.ts"
import { isSettingsFile } from "../../../domain/deliveries/pack/settings/sections.ts"
import { type ExportProduct, exportFaults, namedAfterExport } from "../../../domain/deliveries/workspace/deliveries.ts"
import {
  declaredEntries,
  discoveredEntries,
  type Entry,
  sourceOf
} from "../../../domain/deliveries/workspace/entries.ts"
import { excludedFrom, unmatchedIn } from "../../../domain/deliveries/workspace/exclusion.ts"
import { declarationFaults } from "../../../domain/deliveries/workspace/package-rules.ts"
import { RESERVED_FOLDERS } from "../../../domain/deliveries/workspace/paths.ts"
import {
  type GlobBinding,
  outputDirectories,
  readingOf,
  type Workspace
} from "../../../domain/deliveries/workspace/workspace.ts"
import type { Step } from "../../failure.ts"
import type { CheckedProduct } from "../deliveries/check.ts"
import { exportMinecraftModels } from "../deliveries/minecraft/models.ts"
import { stopUnlessServed } from "../deliveries/partial.ts"
import { selectTaken, unreadPins } from "../deliveries/pins/select.ts"
import { readSources, type Selecting } from "../deliveries/reach.ts"
import { gatherAssets, notAnAsset, notMedia } from "../deliveries/select.ts"
import { variantsOf, withVariants } from "../deliveries/variants.ts"
import type { Build } from "../engine/build.ts"
import { passingOver, withExclusion } from "../engine/sources/exclusion.ts"
import { scan } from "../engine/sources/scan.ts"
import { candidatesFor, formatByName, variantIn } from "../engine/toolkit.ts"
import { headersAmong, languageFormat } from "../formats/language.ts"

/** What a binding stands for. */
export interface Bound<P extends Product = Product> {
  readonly assets: readonly PackAsset<P>[]
  /** Other assets that those need. */
  readonly needed: readonly PackAsset<Product>[]
}

/** An export is one asset, and has that one's fields too. */
export type Exported = Bound<ExportProduct> & Omit<PackAsset<ExportProduct>, "id">

export const exported = (path: string, product: ExportProduct, needed: Bound["needed"]): Exported => ({
  path,
  product,
  assets: [{ id: path, path, product }],
  needed
})

interface Globbed extends Bound {
  readonly parts: Parts
  /** The files that match and are in no asset, such as a model that ships from another file. */
  readonly skipped: readonly string[]
}

export interface Compiled {
  /** By the export's name. */
  readonly exports: ReadonlyMap<string, Exported>
  /** Each export's source and then its parts, also where they gave no product. */
  readonly sources: ReadonlyMap<string, readonly string[]>
  /** The files of each export to Minecraft, by its name. */
  readonly minecraftModels: ReadonlyMap<string, ExportedModel>
  readonly globs: ReadonlyMap<GlobBinding, Globbed>
  /** Every source that is an asset, exported or not, by its path. */
  readonly products: ReadonlyMap<string, CheckedProduct>
  /** Under a development server these may hold errors, and `exports` then lacks those that are broken. */
  readonly warnings: readonly Diagnostic[]
}

/** `passed` are the files and folders that the scan left out. */
const scanWorkspace = Effect.fnUntraced(function* (build: Build, workspace: Workspace) {
  const passed: string[] = []
  if (workspace.include.length === 0) return { files: [], diagnostics: [], passed }
  const closed = new Set([...RESERVED_FOLDERS, ...outputDirectories(workspace)])
  const ignored = exclusionOf(workspace.ignore)
  const passes = (path: string, isLeftOut = false): boolean => {
    if (isLeftOut) passed.push(path)
    return isLeftOut
  }
  const scanned = yield* scan(build, {
    skipFolder: (path) => passes(path, closed.has(path) || ignored?.folder(path)),
    skipFile: (path) => passes(path, ignored?.file(path))
  })
  return { ...scanned, passed }
})

/** Every entry must compile, whether or not it is exported. */
const compileEntries = Effect.fnUntraced(function* (
  build: Build,
  { packages, include }: Workspace,
  files: readonly string[]
) {
  const included = matchTyped(include)
  const declared = new Map(
    packages?.flatMap(({ entries, modules }) => [...entries, ...modules]).map(({ path, span }) => [path, span])
  )
  const scanned = files.filter(
    (path) =>
      formatByName(build.toolkit, path) === languageFormat &&
      included(path) &&
      (declared.has(path) || !isInHiding(path))
  )
  const requests = packages ? [...declared].map(([path, from]) => ({ path, from })) : scanned.map((path) => ({ path }))
  const plain = yield* readSources(build, requests, { packages })
  const { products, nodes, parts } = plain
  const { diagnostics } = yield* withVariants(build, plain, { packages })
  const outlines = headersAmong(requests.flatMap(({ path }) => nodes.get(path) ?? []))
  if (!packages) return { entries: discoveredEntries(outlines), products, diagnostics }
  const found = {
    scanned: new Set(scanned),
    outlines,
    reached: hasErrors(diagnostics) ? undefined : new Set([...parts.values()].flat())
  }
  return {
    entries: declaredEntries(packages),
    products,
    diagnostics: [...diagnostics, ...declarationFaults(packages, found)]
  }
})

const compileExports = Effect.fnUntraced(function* (
  build: Build,
  workspace: Workspace,
  entries: readonly Entry[],
  broken: boolean
) {
  const paths = workspace.exports.map((item) => sourceOf(item, entries))
  const resolved = workspace.exports.flatMap((item, at) => {
    const path = paths[at].value
    return path === undefined ? [] : [{ item, path, from: item.span }]
  })
  const readable = resolved.filter(({ path }) => candidatesFor(build.toolkit, path).length > 0)
  const imports = yield* readSources(build, readable, readingOf(workspace))
  // A discovered source that does not parse has no name yet, so an entry that seems to be missing may be that one.
  const found = [
    broken && !workspace.packages ? [] : paths.flatMap(({ diagnostics }) => diagnostics),
    imports.diagnostics
  ]
  const exports = new Map<string, Exported>()
  for (const request of resolved) {
    const { item, path } = request
    const product = imports.products.get(path)
    if (!product || product.kind === "file") {
      const unread = notAnAsset(build, request, imports)
      found.push(unread.length > 0 ? unread : notMedia(request, product))
      continue
    }
    const needs = [...reach([path], (id) => imports.products.get(id)?.needs ?? []).keys()].slice(1)
    const needed = needs.flatMap((id) => {
      const other = imports.products.get(id)
      return other ? { id, path: id, product: other } : []
    })
    exports.set(item.name, exported(path, namedAfterExport(product, item.name), needed))
    found.push(exportFaults(item, path, product))
  }
  const sources = new Map(resolved.map(({ item, path }) => [item.name, [path, ...(imports.parts.get(path) ?? [])]]))
  return { exports, sources, diagnostics: found.flat() }
})

const compileMinecraftModels = Effect.fnUntraced(function* (
  build: Build,
  workspace: Workspace,
  exports: Compiled["exports"]
) {
  const requests = workspace.exports.flatMap(({ name, minecraft: target, span }) => {
    const source = exports.get(name)
    return target && source ? [{ ...source, name, target, span }] : []
  })
  const results = yield* exportMinecraftModels(build, requests)
  return {
    models: new Map(results.flatMap(({ value }, at) => (value ? [[requests[at].name, value]] : []))),
    diagnostics: results.flatMap(({ diagnostics }) => diagnostics)
  }
})

const matchedBy = ({ glob, exclude }: GlobBinding, files: readonly string[]): string[] => {
  const [matches, excluded] = [matchTyped([glob]), matchTyped(exclude)]
  return files.filter((path) => matches(path) && !excluded(path) && !isInHiding(path))
}

const chosenBy = (binding: GlobBinding, files: readonly string[]): string[] =>
  matchedBy(binding, files).filter((path) => !isSettingsFile(path) && !isPinsFile(path))

const includedBy = (binding: GlobBinding, files: readonly string[]): string[] =>
  chosenBy(binding, files.filter(matchTyped(binding.include)))

const gatherGlob = Effect.fnUntraced(function* (
  build: Selecting,
  workspace: Workspace,
  { files, passed }: { readonly files: readonly string[]; readonly passed: readonly string[] },
  binding: GlobBinding,
  pack: Settings
) {
  // A glob such as `*.ashfox#red` takes only variants, but it is their sources that are read.
  const ofSources = splitVariant(binding.glob)?.source
  const varying = ofSources ? files.filter((path) => formatByName(build.toolkit, path)?.hasVariants) : []
  const chosen = [...chosenBy(binding, files), ...chosenBy({ ...binding, glob: ofSources ?? "" }, varying)]
  const all = yield* gatherAssets(build, chosen, matchTyped(binding.include), readingOf(workspace), pack)
  const isChosen = new Set(chosen)
  const [matches, excluded] = [coveringVariants(matchTyped([binding.glob])), matchTyped(binding.exclude)]
  const isOwn = ({ path }: PackAsset): boolean => isChosen.has(variantIn(build.toolkit, path)?.source ?? path)
  const assets = all.assets.filter((one) => isOwn(one) && matches(one.path) && !excluded(one.path))
  const needed = all.assets.filter((one) => !isOwn(one))
  const ignored = matchTyped(workspace.ignore)
  const pinned: string[] = []
  const isExcluded = (path: string): boolean => {
    pinned.push(path)
    return !matches(path) || excluded(path) || ignored(path)
  }
  const taken = yield* selectTaken(build, { files, isExcluded, settings: readingOf(workspace) })
  const unread = matchedBy(binding, files.filter(isPinsFile)).flatMap(unreadPins)
  const diagnostics = [...all.diagnostics, ...taken.diagnostics, ...unread]
  const gathered = { ...all, assets: [...assets, ...taken.assets], needed, diagnostics }
  if (gathered.assets.length + diagnostics.length > 0) {
    // A source that did not compile has no variants to match.
    const paths = [...files, ...pinned, ...all.assets.flatMap(({ path, product }) => variantsOf(path, product))]
    const unmatched = hasErrors(diagnostics) ? [] : unmatchedIn(binding, paths, passed)
    return { ...gathered, diagnostics: [...diagnostics, ...unmatched] }
  }
  const empty = error("source.empty", `The glob "${binding.glob}" matches no model, image or sound.`, binding.span)
  return { ...gathered, diagnostics: [empty] }
})

export const compileWorkspace: (build: Build, workspace: Workspace) => Step<Compiled> = Effect.fnUntraced(
  function* (whole, workspace) {
    const build = passingOver(whole, matchTyped(workspace.ignore))
    const scanned = yield* scanWorkspace(build, workspace)
    const sources = yield* compileEntries(build, workspace, scanned.files)
    const {
      exports,
      sources: ofExports,
      diagnostics
    } = yield* compileExports(build, workspace, sources.entries, hasErrors(sources.diagnostics))
    const minecraft = yield* compileMinecraftModels(build, workspace, exports)
    const found = [scanned.diagnostics, sources.diagnostics, diagnostics, minecraft.diagnostics]
    const globs = new Map<GlobBinding, Globbed>()
    for (const pack of workspace.packs) {
      if (pack.format !== "game_assets") continue
      const isExcluded = excludedFrom(pack, workspace)
      const bindings = pack.assets.filter((asset) => "glob" in asset)
      const included = new Set(bindings.flatMap((binding) => includedBy(binding, scanned.files)))
      const open = isExcluded ? withExclusion(build, isExcluded) : build
      const selected: Selecting = { ...open, isIncluded: (path) => included.has(path) }
      for (const binding of bindings) {
        const gathered = yield* gatherGlob(selected, workspace, scanned, binding, pack.settings)
        globs.set(binding, gathered)
        found.push(gathered.diagnostics)
      }
    }
    const warnings = yield* stopUnlessServed(build.root, found.flat())

    const products = new Map<string, CheckedProduct>()
    for (const { path, packageName, entryName } of sources.entries) {
      const kind = sources.products.get(path)?.kind
      if (kind) products.set(path, { kind, entry: packageName ? { packageName, entryName } : { file: path } })
    }
    for (const { path, product } of [...exports.values(), ...[...globs.values()].flatMap(({ assets }) => assets)]) {
      if (!products.has(path)) products.set(path, { kind: product.kind, entry: { file: path } })
    }
    return { exports, sources: ofExports, minecraftModels: minecraft.models, globs, products, warnings }
  }
)
