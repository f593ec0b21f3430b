/** Builds a folder or a workspace, with the authored data and the types that go beside it. */
import * as Effect from "effect/Effect"
import { inSourceOrder } from "../../domain/diagnostic/order.ts"
import { type FolderOptions, folderOptionFaults } from "../../domain/folder/options.ts"
import { WORKSPACE_NAME } from "../../domain/workspace/paths.ts"
import type { AssetRoots } from "../../ports/aliases.ts"
import { FileSystem } from "../../ports/file-system.ts"
import { type Failure, stopOnErrors } from "../failure.ts"
import { namesIn } from "../files/folders.ts"
import { requireEntry } from "../files/require.ts"
import type { BundleOptions } from "../pipeline/authored/bundle.ts"
import { findRoots, namesRoots, type RootOptions, usesAuthoredData } from "../pipeline/authored/roots.ts"
import type { Step } from "../pipeline/contents.ts"
import { buildFolder, type FolderBuild } from "../pipeline/folder.ts"
import type { WorkspaceBuild } from "../pipeline/workspace/build.ts"
import { openProject } from "../pipeline/workspace/project.ts"
import { type Built, packsOf } from "./packs.ts"
import { checkTypesFile, type TypesFile, writeTypesFile } from "./types-file.ts"

export interface Target {
  readonly source: string
  /** Absent for a workspace or a lone source. */
  readonly folder?: { readonly out: string; readonly options: FolderOptions }
  readonly types?: TypesFile
  /** With `folder`, naming a root builds the authored data in place of the folder's pack. */
  readonly roots?: AssetRoots
  /** The roots of the documents that a plain folder holds, which are served beside its pack. */
  readonly rootsInFolder?: RootOptions
  /** Where authored data goes, if it is to be served beside the packs. */
  readonly authoredOut?: string
}

export const isPlainFolder: (path: string) => Step<boolean> = Effect.fnUntraced(function* (path) {
  const fs = yield* FileSystem
  const real = yield* fs.realPath(path)
  const [stat] = yield* fs.statMany([real])
  return stat?.kind === "folder" && (yield* namesIn(real, [WORKSPACE_NAME])).size === 0
})

/** The folder that all sources lie in. Fails on the mistakes that no edit of a source would mend. */
export const rootOf: (target: Target) => Step<string> = Effect.fnUntraced(function* ({ source, folder, types }) {
  if (types) yield* checkTypesFile(types)
  if (!folder) return (yield* openProject(source)).root
  yield* stopOnErrors(".", folderOptionFaults(folder.options))
  return yield* requireEntry(source, "folder")
})

const bundleSources = (out: string, options: BundleOptions): Step<FolderBuild> =>
  Effect.flatMap(
    Effect.promise(() => import("../pipeline/authored/bundle.ts")),
    (loaded) => loaded.bundleSources(out, options)
  )

const buildWorkspace = (source: string, roots: AssetRoots): Step<WorkspaceBuild> =>
  Effect.flatMap(
    Effect.promise(() => import("../pipeline/workspace/build.ts")),
    (loaded) => loaded.buildWorkspace(source, roots)
  )

const beside = (built: Built, authored: FolderBuild): Built => ({
  ...built,
  authored,
  warnings: inSourceOrder([...built.warnings, ...authored.warnings])
})

const holdsOnlyDocuments = (failure: Failure): boolean =>
  failure._tag === "DiagnosticError" && failure.diagnostics.some(({ code }) => code === "source.empty")

const buildSources: (target: Target) => Step<Built> = Effect.fnUntraced(function* (target) {
  const { source, folder, roots = {}, rootsInFolder, authoredOut } = target
  if (folder) {
    if (namesRoots(roots)) return yield* bundleSources(folder.out, { ...folder.options, ...roots, project: source })
    const pack = buildFolder(source, folder.out, folder.options)
    if (!rootsInFolder || authoredOut === undefined) return yield* pack
    const authored = yield* bundleSources(authoredOut, rootsInFolder)
    const both = Effect.map(pack, (built) => beside(built, authored))
    return yield* Effect.catchIf(both, holdsOnlyDocuments, () => Effect.succeed(authored))
  }
  if (authoredOut === undefined) return yield* buildWorkspace(source, roots)
  const options = { ...roots, project: (yield* openProject(source)).root }
  const found = yield* findRoots(options)
  if (!found.workspace || !(yield* usesAuthoredData(found, roots))) return yield* buildWorkspace(source, roots)
  const authored = yield* bundleSources(authoredOut, options)
  if (found.workspace.exports.length + found.workspace.packs.length === 0) return authored
  return beside(yield* buildWorkspace(source, roots), authored)
})

export const buildTarget: (target: Target) => Step<Built> = Effect.fnUntraced(function* (target) {
  const { types } = target
  if (types) yield* checkTypesFile(types)
  const built = yield* buildSources(target)
  if (types) yield* writeTypesFile(types, yield* packsOf(built))
  return built
})
