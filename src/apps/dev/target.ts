/** Builds a folder or a workspace, and gives the game packs of either in one form. */
import * as Effect from "effect/Effect"
import { GAME_PACK_ROOT } from "../../domain/bundle/catalog.ts"
import { error } from "../../domain/diagnostic/diagnostic.ts"
import { inSourceOrder } from "../../domain/diagnostic/order.ts"
import { type FolderOptions, folderOptionFaults } from "../../domain/folder/options.ts"
import { parseJson } from "../../domain/json/stored-file.ts"
import { MANIFEST_NAME, type Manifest, manifestFiles } from "../../domain/pack/manifest.ts"
import { joinPath } from "../../domain/path/path.ts"
import { didYouMean } from "../../domain/text/nearest.ts"
import { sortBy } from "../../domain/text/order.ts"
import { parseWorkspace } from "../../domain/workspace/parse.ts"
import { WORKSPACE_NAME } from "../../domain/workspace/paths.ts"
import type { AssetRoots } from "../../ports/aliases.ts"
import { FileSystem } from "../../ports/file-system.ts"
import { type DiagnosticError, type Failure, fail, stopOnErrors } from "../failure.ts"
import { namesIn, readStored } from "../files/folders.ts"
import { requireEntry } from "../files/require.ts"
import type { BundleOptions } from "../pipeline/authored/bundle.ts"
import { findRoots, namesRoots, type RootOptions, usesAuthoredData } from "../pipeline/authored/roots.ts"
import type { Step } from "../pipeline/contents.ts"
import { buildFolder, type FolderBuild } from "../pipeline/folder.ts"
import { buildWorkspace, type WorkspaceBuild } from "../pipeline/workspace/build.ts"
import { openProject } from "../pipeline/workspace/project.ts"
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

export interface BuiltPack {
  /** A workspace's name for it. */
  readonly name?: string
  /** Where its manifest lies. */
  readonly directory: string
  readonly manifest: Manifest
  readonly archivePath: string | null
  /** The files of the manifest that lie elsewhere, each with its own folder. */
  readonly elsewhere?: ReadonlyMap<string, string>
}

export type Built = (FolderBuild | WorkspaceBuild) & { readonly authored?: FolderBuild }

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

/** Logical paths start with `@` and their files have a folder of their own, so nothing can collide. */
const withAuthored = (pack: BuiltPack, { manifest, directory }: FolderBuild): BuiltPack => ({
  ...pack,
  manifest: { ...pack.manifest, assets: sortBy([...pack.manifest.assets, ...manifest.assets], ({ id }) => id) },
  elsewhere: new Map(manifestFiles(manifest).map(({ path }) => [path, directory]))
})

/** At least one, in the order of the workspace file, which the catalog does not keep. */
export const packsOf: (built: Built) => Step<readonly BuiltPack[]> = Effect.fnUntraced(function* (built) {
  const { authored } = built
  if ("manifest" in built) return [authored ? withAuthored(built, authored) : built]
  const settings = yield* readStored(joinPath(built.root, WORKSPACE_NAME))
  const packs: BuiltPack[] = []
  for (const { name } of (settings && parseWorkspace(settings).value?.packs) ?? []) {
    const delivery = built.exports.find(({ id }) => id === name)?.directory
    const manifest = delivery && (yield* readStored(joinPath(delivery, `${GAME_PACK_ROOT}/${MANIFEST_NAME}`)))
    if (!delivery || !manifest) continue
    const [archive] = yield* namesIn(delivery, [`${name}.zip`])
    packs.push({
      name,
      directory: joinPath(delivery, GAME_PACK_ROOT),
      manifest: parseJson(manifest) as Manifest,
      archivePath: archive ? joinPath(delivery, archive) : null
    })
  }
  if (authored) return packs.length > 0 ? packs.map((pack) => withAuthored(pack, authored)) : [authored]
  if (packs.length > 0) return packs
  const hint = `A game loads assets from a pack. Build a plain folder, or add one to "packs" in ${WORKSPACE_NAME}.`
  return yield* fail(built.root, error("workspace.config", "This build has no game pack.", { hint }))
})

/** The pack of that name, or else the first. */
export const choosePack = (
  packs: readonly BuiltPack[],
  wanted: string | undefined
): Effect.Effect<BuiltPack, DiagnosticError> => {
  const pack = wanted === undefined ? packs[0] : packs.find(({ name }) => name === wanted)
  if (pack) return Effect.succeed(pack)
  const names = packs.flatMap(({ name }) => name ?? [])
  const others = names.length > 0 ? `Choose from ${names.join(", ")}.` : "Only a workspace's packs have names."
  const hint = didYouMean(wanted ?? "", names) ?? others
  return fail(".", error("cli.arguments", `There is no game pack "${wanted}".`, { hint }))
}

const bundleSources = (out: string, options: BundleOptions): Step<FolderBuild> =>
  Effect.flatMap(
    Effect.promise(() => import("../pipeline/authored/bundle.ts")),
    (loaded) => loaded.bundleSources(out, options)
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
