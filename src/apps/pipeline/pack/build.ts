/**
 * The one way from sources to a pack in a folder: select, read, transform, deliver, publish. A folder build, a bundle,
 * `dev`, `view` and the Vite plugin differ only in the `select` that they give.
 */

import * as Effect from "effect/Effect"
import { type Diagnostic, error } from "../../../domain/base/diagnostic/diagnostic.ts"
import { parseShallow } from "../../../domain/base/json/stored-file.ts"
import { joinPath, nameOf, pathWithin } from "../../../domain/base/path/path.ts"
import type { Parts } from "../../../domain/deliveries/folder/grace.ts"
import { isForGodot } from "../../../domain/deliveries/godot/target.ts"
import type { UnreadAsset } from "../../../domain/deliveries/pack/broken.ts"
import { totalBytes } from "../../../domain/deliveries/pack/file-record.ts"
import type { Grown } from "../../../domain/deliveries/pack/grown.ts"
import { MANIFEST_NAME, type Manifest } from "../../../domain/deliveries/pack/manifest.ts"
import { Mounted } from "../../../ports/aliases.ts"
import { Encoder, isStockEncoder } from "../../../ports/encoder.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import { fail, type Step, stopOnErrors } from "../../failure.ts"
import { leftoverWarnings, missingTargetWarnings } from "../deliveries/godot-output.ts"
import { BudgetOnlyWarns, checkBudget, OnPlanned, type PackContent, planPack } from "../deliveries/pack.ts"
import { offerPartial } from "../deliveries/partial.ts"
import { withBuildAndPins } from "../deliveries/pins/select.ts"
import { refuseWorkspaceOutput } from "../deliveries/publish/claim.ts"
import { lockOutput } from "../deliveries/publish/files.ts"
import { type PackChanges, publishFolder } from "../deliveries/publish/folder.ts"
import { packFiles } from "../deliveries/publish/game-pack.ts"
import { NO_GRACE, type Origins } from "../deliveries/publish/grace.ts"
import { type OtherSettings, settingsAbove, unreadSettingsFaults } from "../deliveries/unread-settings.ts"
import type { Build, BuildReport } from "../engine/build.ts"
import { openCache } from "../engine/checked-cache.ts"
import type { Graph } from "../engine/graph.ts"
import { readTable } from "../engine/memo.ts"
import { CurrentToolkit } from "../toolkit/current.ts"
import type { FolderSettings } from "../toolkit/settings.ts"
import { afterPublishing, changesSince, type Listings, lastBuildIn, listingsOf, noteLastBuild } from "./last-build.ts"
import { planEdits } from "./rebuild.ts"
import { type StoredGraph, storedGraphOf } from "./stored-graph.ts"

export interface FolderBuild extends BuildReport, PackChanges {
  /** The pack's folder. */
  readonly directory: string
  /** Of its `assets.json`. */
  readonly manifestPath: string
  /** Of its ZIP, or `null` without the option `archive`. */
  readonly archivePath: string | null
  readonly manifest: Manifest
  /** The size of the assets' files. */
  readonly byteLength: number
  /** The files that are neither assets nor needed by one. */
  readonly skipped: readonly string[]
  /** The models that ship larger than their compressed sources, if there are any. */
  readonly grown?: readonly Grown[]
}

export interface Selection extends PackContent {
  readonly parts: Parts
  readonly skipped?: readonly string[]
  readonly unread?: readonly UnreadAsset[]
  readonly diagnostics: readonly Diagnostic[]
  /**
   * Given where each asset's id is its source's path, and only the listings and the references decide which there are.
   * Such a pack can be rebuilt in part. `ofListing` are the warnings that no edit of a file can change.
   */
  readonly graph?: { readonly nodes: Graph["nodes"]; readonly ofListing: readonly Diagnostic[] }
}

export interface PackRequest extends Pick<Origins, "isExcluded"> {
  readonly root: string
  /** The output folder, as a real path. */
  readonly directory: string
  readonly settings: FolderSettings
  /** Where they were looked for, if in a folder. */
  readonly settingsFolder?: string
  /** JSON: all else that decides what `select` gives, beside the files. */
  readonly selects: unknown
  readonly select: (build: Build) => Step<Selection>
  /** Which of the ids that left the pack were taken out of it on purpose. */
  readonly withdrawnAmong?: (build: Build, left: readonly string[]) => Step<readonly string[]>
}

type Stored = Omit<FolderBuild, "manifest" | keyof PackChanges | "root" | "jobs" | "sourceBytes">

/** A pack that is ready to publish. */
interface Planned extends Pick<FolderBuild, "manifest" | "skipped" | "grown" | "warnings"> {
  /** Absent where they are as the last build left them. */
  readonly parts?: Parts
  readonly graph?: StoredGraph
  /** Of a rebuild in part: the manifest that it replaces, and the listings, which are as they were. */
  readonly lastManifest?: Manifest
  readonly listings?: Listings
}

const planWhole = Effect.fnUntraced(function* (
  build: Build,
  { root, settings, select }: PackRequest,
  above?: OtherSettings
) {
  const selection = yield* select(build)
  const stop = (all: readonly Diagnostic[]) =>
    Effect.flatMap(offerPartial(build, selection, settings, all), (found) => stopOnErrors(root, found))
  const found = yield* stop([
    ...selection.diagnostics,
    ...(yield* unreadSettingsFaults(build, selection.assets, above)),
    ...build.listing.refusals()
  ])
  const plan = yield* planPack(build, selection, settings)
  const warnings = yield* stop([...found, ...plan.diagnostics])
  const { parts, skipped = [], graph } = selection
  const manifest = plan.value as Manifest
  const stored = graph && !manifest.tiers ? storedGraphOf(graph.nodes, plan, graph.ofListing) : undefined
  return { manifest, skipped, grown: plan.grown, warnings, parts, graph: stored } satisfies Planned
})

const publish = Effect.fnUntraced(function* (build: Build, request: PackRequest, key: unknown, plan: Planned) {
  const { root, directory, settings, isExcluded, withdrawnAmong } = request
  const { manifest, skipped, grown = [], parts, graph } = plan
  const warnings = yield* stopOnErrors(root, [...plan.warnings, ...(yield* checkBudget(manifest, settings))])
  const tell = yield* OnPlanned
  if (tell) yield* tell({ manifest, warnings, read: build.contents.read })
  const archiveName = settings.archive ? `${settings.name}.zip` : undefined
  const files = yield* packFiles(build, manifest, archiveName)
  const intruder =
    pathWithin(directory, root) && files.assets.find(({ path }) => pathWithin(root, joinPath(directory, path)))
  if (intruder) {
    const message = `"${intruder.path}" would be written into the source folder.`
    return yield* fail(root, error("cli.arguments", message, { hint: "Choose another output folder." }))
  }
  const origins = {
    parts,
    isExcluded,
    withdrawnAmong: (left: readonly string[]) => withdrawnAmong?.(build, left) ?? Effect.succeed([])
  }
  const published = yield* publishFolder(
    build,
    directory,
    files,
    isForGodot(settings) ? { ...origins, ...NO_GRACE } : origins,
    plan.lastManifest
  )
  const result: Stored = {
    directory,
    manifestPath: joinPath(directory, MANIFEST_NAME),
    archivePath: archiveName ? joinPath(directory, archiveName) : null,
    byteLength: totalBytes(files.assets),
    skipped,
    ...(grown.length > 0 && { grown }),
    warnings
  }
  // The memo has one digest for a path, so it cannot tell what was read there from what was then written.
  const inner = pathWithin(root, directory)?.normalize("NFC")
  const readsOutput =
    inner !== undefined &&
    !plan.lastManifest &&
    build.sources.opened().some(({ path }) => pathWithin(inner, path) !== undefined)
  // No stamp covers the version of FFmpeg, or of a caller's own encoder.
  const isRepeatable = !readsOutput && !build.runner.encoders.has("ffmpeg") && isStockEncoder(yield* Encoder)
  const listed = isRepeatable && (plan.listings ?? listingsOf(build))
  const listings = listed && afterPublishing(listed, directory, published, warnings)
  if (listings) noteLastBuild(build, key, { listings, result, graph })
  return { ...result, ...published.changes, manifest }
})

export const buildPack: (request: PackRequest) => Step<FolderBuild> = Effect.fnUntraced(function* (request) {
  const fs = yield* FileSystem
  const { root, directory, settings, selects } = request
  yield* refuseWorkspaceOutput(directory)
  const [existed] = yield* fs.statMany([directory])
  const above = request.settingsFolder === undefined ? undefined : yield* settingsAbove(request.settingsFolder)
  const key = [settings, selects, above ?? null, (yield* CurrentToolkit).plugins, yield* BudgetOnlyWarns]
  // The memo knows some files by their logical paths, so it holds only for the same roots.
  const purpose = JSON.stringify([directory, ...(yield* Mounted)])

  const whileLocked = Effect.gen(function* () {
    yield* lockOutput(directory)
    const storedFiles = yield* readTable<string>(yield* openCache("read"), [root, purpose], "files")
    const last = isStockEncoder(yield* Encoder) ? lastBuildIn<Stored, StoredGraph>(storedFiles, key) : undefined
    const changes = last && (yield* changesSince(last.listings, storedFiles))
    if (changes && changes.edited.length === 0) {
      const [bytes] = yield* fs.readMany([last.result.manifestPath])
      return { ...last.result, written: 0, removed: 0, left: [], manifest: parseShallow(bytes) as Manifest }
    }
    return yield* withBuildAndPins(
      { root, purpose, cache: "write", storedFiles },
      Effect.fnUntraced(function* (build) {
        const inPart = changes && (yield* planEdits(build, request, last, changes))
        if (inPart) build.taken?.carryOver(last.takenBytes ?? 0)
        return yield* publish(build, request, key, inPart ?? (yield* planWhole(build, request, above)))
      })
    )
  })

  const built = yield* whileLocked.pipe(
    Effect.scoped,
    Effect.onError(() => Effect.ignore(fs.removeEmptyFolders(existed ? [] : [directory])))
  )
  const ofGodot = yield* isForGodot(settings)
    ? leftoverWarnings(directory, nameOf(directory))
    : missingTargetWarnings(directory)
  return { ...built, warnings: [...built.warnings, ...ofGodot] }
})
