/**
 * A rebuild after edits. The graph tells which assets they reach. Those go the same way as in any build, and take their
 * old places in the last manifest. Where an edit changes the graph itself or a file's name, the whole pack is planned.
 */

import * as Effect from "effect/Effect"
import { type Diagnostic, hasErrors, outcome } from "../../../domain/base/diagnostic/diagnostic.ts"
import { inSourceOrder } from "../../../domain/base/diagnostic/order.ts"
import { canonicalText } from "../../../domain/base/json/canonical.ts"
import { parseShallow } from "../../../domain/base/json/stored-file.ts"
import { foldPath } from "../../../domain/base/path/collisions.ts"
import type { PathTest } from "../../../domain/base/path/glob.ts"
import { foldersAbove, joinPath, pathWithin } from "../../../domain/base/path/path.ts"
import { sortBy } from "../../../domain/base/text/order.ts"
import { BUDGET_CODE } from "../../../domain/deliveries/pack/budget.ts"
import type { FileRecord } from "../../../domain/deliveries/pack/file-record.ts"
import type { Grown } from "../../../domain/deliveries/pack/grown.ts"
import { filesOf } from "../../../domain/deliveries/pack/kinds/all.ts"
import { type Asset, MANIFEST_NAME, type Manifest, manifestFiles } from "../../../domain/deliveries/pack/manifest.ts"
import { pathsAgain } from "../../../domain/deliveries/pack/place-by-path.ts"
import { sha256Of } from "../../files/digests.ts"
import { readStored } from "../../files/folders.ts"
import { type Placer, planPack, readingFor } from "../deliveries/pack.ts"
import { obstaclesOf, readPaths } from "../deliveries/select.ts"
import { withVariants } from "../deliveries/variants.ts"
import type { Build } from "../engine/build.ts"
import type { Graph } from "../engine/graph.ts"
import type { Read } from "../engine/read.ts"
import { withExclusion } from "../engine/sources/exclusion.ts"
import type { OpenedSource } from "../engine/sources/sources.ts"
import { hashIn } from "../engine/survey.ts"
import { candidatesFor, formatByName } from "../engine/toolkit.ts"
import type { FolderSettings } from "../toolkit/settings.ts"
import type { Changes, LastBuild } from "./last-build.ts"
import { keepsReferences, reachedBy, type StoredGraph } from "./stored-graph.ts"

/** Each edit leaves a dead result in the memo. After this many, a whole plan clears them out. */
const MIN_EDITS = 100
const EDITS_PER_JOB = 0.1

interface Request {
  readonly root: string
  readonly directory: string
  readonly settings: FolderSettings
  readonly isExcluded?: PathTest
}

interface LastResult {
  readonly warnings: readonly Diagnostic[]
  readonly skipped: readonly string[]
  readonly grown?: readonly Grown[]
}

type Last = LastBuild<LastResult, StoredGraph>

type ById = ReadonlyMap<string, Asset>

/** The name of the source at a path of the memo, or nothing for an output. Either folder may lie in the other. */
const sourceNamer = ({ root, directory }: Request) => {
  const outputIsInner = pathWithin(root, directory) !== undefined
  return (path: string): string | undefined => {
    const file = pathWithin(root, path)
    const isOutput = (outputIsInner || file === undefined) && pathWithin(directory, path) !== undefined
    return isOutput ? undefined : (file ?? path).normalize("NFC")
  }
}

const readIntactManifest = Effect.fnUntraced(function* ({ memo }: Build, path: string) {
  const bytes = yield* readStored(path)
  const isIntact = bytes && (yield* sha256Of(bytes)) === hashIn(memo.files.get(path) ?? "")
  return isIntact ? (parseShallow(bytes) as Manifest) : undefined
})

/** Whether a new name is that of a file or a folder which stays, as another hash in it could make it. */
const takesOtherName = (fresh: readonly FileRecord[], staying: readonly FileRecord[]): boolean => {
  const folderOf = ({ path }: FileRecord): string => path.slice(0, path.lastIndexOf("/") + 1)
  const [parents, near] = [new Set(staying.map(folderOf)), new Set(fresh.map(folderOf))]
  const taken = [
    ...[...parents].flatMap(foldersAbove),
    ...staying.filter((file) => near.has(folderOf(file))).map(({ path }) => path)
  ]
  const names = new Set(taken.map(foldPath))
  return fresh.some(({ path }) => names.has(foldPath(path)))
}

/** Whether an edited file is an asset now if it was before. Where a format is told by content, an edit may change that. */
const keepsRole = ({ toolkit }: Build, { nodes }: Graph, path: string): boolean => {
  const format = nodes.get(path)?.format
  const goesByName = !candidatesFor(toolkit, path).some(({ detect }) => detect)
  return nodes.has(path) && (goesByName || (format?.detect !== undefined && !format.mayBeOnlyPart))
}

/** These assets' part of a manifest. It has no value unless they give the same ids and names as `before`. */
const planAgain = Effect.fnUntraced(function* (
  build: Build,
  { products }: Read,
  settings: FolderSettings,
  before: ById
) {
  const assets = sortBy(products, ([path]) => path).map(([path, product]) => ({ id: path, path, product }))
  // Only the last placing counts. Before it, transforms ask for no more than folders.
  let keepsNames = true
  const place: Placer = (some) => {
    const lasts = some.map(({ id }) => before.get(id))
    const again = some.map((asset, at) => asset.paths ?? pathsAgain(asset, lasts[at], settings.hash))
    keepsNames = some.length === before.size && !lasts.includes(undefined) && !again.includes(undefined)
    return some.map(({ id, product }, at) => {
      const paths = again[at] ?? filesOf(product).map(() => lasts[at]?.files[0]?.path ?? id)
      return { id, product, paths, span: {} }
    })
  }
  const { value, diagnostics, grown } = yield* planPack(build, { assets }, settings, place)
  return { ...outcome(keepsNames ? value : undefined, [...obstaclesOf(assets), ...diagnostics]), grown }
})

/**
 * The last build's warnings, with those of the reached files replaced by `fresh`. Nothing if one names no file, or a
 * part that other assets have too, since it may or may not be one of these assets'.
 */
const warningsAfter = ({ result, graph }: Last, { nodes }: Graph, reached: Set<string>, fresh: Diagnostic[]) => {
  const ofListing = new Set(graph?.ofListing.map((one) => canonicalText(one)))
  const isUnclear = (one: Diagnostic): boolean =>
    !ofListing.has(canonicalText(one)) && (one.file === undefined || (nodes.has(one.file) && !reached.has(one.file)))
  // The budget is checked again on the whole manifest.
  const earlier = result.warnings.filter(({ code }) => code !== BUDGET_CODE)
  if (earlier.some(isUnclear) || fresh.some(({ file }) => file === undefined)) return undefined
  return inSourceOrder([...earlier.filter(({ file = "" }) => !reached.has(file)), ...fresh])
}

/** Nothing where only a whole plan will do. */
export const planEdits = Effect.fnUntraced(function* (build: Build, request: Request, last: Last, changes: Changes) {
  const { directory, settings, isExcluded } = request
  const { graph, result, listings } = last
  const { paths, marks, byteLengths } = changes
  const names = paths.map(sourceNamer(request))
  const edited = changes.edited.flatMap((at) => names[at] ?? [])
  if (!graph || edited.length < changes.edited.length) return undefined
  const edits = graph.edits + edited.length
  if (edits > Math.max(MIN_EDITS, result.jobs.cached * EDITS_PER_JOB)) return undefined
  const lastManifest = yield* readIntactManifest(build, joinPath(directory, MANIFEST_NAME))
  if (!lastManifest) return undefined

  // Read what the edits reach. A source that gave no asset, such as a module, may give one now.
  const reached = reachedBy(edited, graph)
  const before: ById = new Map(lastManifest.assets.filter(({ id }) => reached.has(id)).map((one) => [one.id, one]))
  const sources = names.filter((path): path is string => {
    const format = path !== undefined && reached.has(path) ? formatByName(build.toolkit, path) : undefined
    return before.has(path as string) || (format !== undefined && !format.mayBeOnlyPart)
  })
  const selected = isExcluded ? withExclusion(build, isExcluded) : build
  const isIncluded = (path: string): boolean => before.has(path)
  const [reader, reading] = [{ ...selected, isIncluded }, readingFor(build, settings)]
  const read = yield* withVariants(reader, yield* readPaths(reader, sources, reading), reading)
  // Whether a glob that excludes a variant matches anything is up to the edit.
  const mayVary = [...read.nodes.values()].some(({ format }) => format?.hasVariants)
  if (mayVary && settings.exclude.some((glob) => glob.includes("#"))) return undefined
  if (hasErrors(read.diagnostics) || !keepsReferences(read.nodes, graph)) return undefined
  if (!edited.every((path) => keepsRole(build, read, path))) return undefined
  const { value: made, diagnostics, grown: grownNow } = yield* planAgain(build, read, settings, before)
  const warnings = made && warningsAfter(last, read, reached, [...read.diagnostics, ...diagnostics])
  if (!made || !warnings) return undefined

  // Put the new entries in the places of the old.
  const fresh = new Map(made.assets.map((asset) => [asset.id, asset]))
  const sharing = graph.sharers.some((id) => reached.has(id)) ? made : lastManifest
  const { groups } = lastManifest
  const manifest = {
    ...sharing,
    ...(groups && { groups }),
    assets: lastManifest.assets.map((asset) => fresh.get(asset.id) ?? asset)
  }
  const sharedTextures = sharing === made ? lastManifest.sharedTextures : []
  const replaced = new Set(manifestFiles({ assets: [...before.values()], sharedTextures }))
  const staying = manifestFiles(lastManifest).filter((file) => !replaced.has(file))
  if (takesOtherName(manifestFiles(made), staying)) return undefined

  // The rest of the last build counts as this one's work.
  const unchanged: OpenedSource[] = []
  names.forEach((file, at) => {
    if (file === undefined || read.nodes.has(file)) return
    unchanged.push({ file, path: paths[at], digest: { sha256: hashIn(marks[at]), byteLength: byteLengths[at] } })
  })
  build.sources.carryOver(unchanged)
  build.runner.carryOver(result.jobs.cached)
  build.memo.carryOver()
  for (const { path } of replaced) build.memo.files.release(joinPath(directory, path))
  // A ZIP is made of every file, and those that stay are at hand only in the output folder.
  for (const file of settings.archive ? staying : []) {
    build.contents.register(file, { kind: "source", path: joinPath(directory, file.path), file: file.path })
  }
  const grown = sortBy([...(result.grown ?? []).filter(({ id }) => !reached.has(id)), ...grownNow], ({ id }) => id)
  return { manifest, skipped: result.skipped, grown, warnings, graph: { ...graph, edits }, lastManifest, listings }
})
