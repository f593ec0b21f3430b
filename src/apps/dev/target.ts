/** Builds a folder, a workspace or one source, with the scenes and the types that go with it. */

import * as Effect from "effect/Effect"
import type { Diagnostic } from "../../domain/base/diagnostic/diagnostic.ts"
import { inSourceOrder } from "../../domain/base/diagnostic/order.ts"
import { joinPath, parentOf } from "../../domain/base/path/path.ts"
import { exclusionOf } from "../../domain/deliveries/folder/selection.ts"
import { selectorsOf } from "../../domain/deliveries/pack/settings/rules.ts"
import { WORKSPACE_NAME } from "../../domain/deliveries/workspace/paths.ts"
import type { AssetRoots } from "../../ports/aliases.ts"
import { FileSystem } from "../../ports/file-system.ts"
import type { Step } from "../failure.ts"
import { namesIn, requireEntry } from "../files/folders.ts"
import type { FolderBuild } from "../pipeline/pack/build.ts"
import { buildFolder } from "../pipeline/pack/folder.ts"
import { findRoots, namesRoots, rootsInFolder, usesAuthoredData } from "../pipeline/scenes/roots.ts"
import { checkedSettings } from "../pipeline/toolkit/configured.ts"
import { withPlugins } from "../pipeline/toolkit/current.ts"
import type { FolderOptions, PluginOptions } from "../pipeline/toolkit/settings.ts"
import { findWorkspaceRoot } from "../pipeline/workspace/open.ts"
import { openProject } from "../pipeline/workspace/project.ts"
import { type Built, packsOf } from "./packs.ts"
import { checkTypesFile, optionsFor, type TypesFile, writeTypesFile } from "./types-file.ts"

export interface Target extends PluginOptions {
  readonly source: string
  /** Absent for a workspace, and for a source that is built as one. */
  readonly folder?: { readonly out: string; readonly options: FolderOptions }
  /** With `folder`: the source is one file, and the pack has only that. */
  readonly isLone?: boolean
  readonly types?: TypesFile
  /** With `folder`, naming a root builds the scenes in place of the folder's pack. */
  readonly roots?: AssetRoots
  /** Set where the pack is to have the project's scenes too. A workspace's packs are built again with them, in here. */
  readonly scenesOut?: string
}

export const isPlainFolder: (path: string) => Step<boolean> = Effect.fnUntraced(function* (path) {
  const fs = yield* FileSystem
  const real = yield* fs.realPath(path)
  const [stat] = yield* fs.statMany([real])
  return stat?.kind === "folder" && (yield* namesIn(real, [WORKSPACE_NAME])).size === 0
})

/** The folder that all sources lie in. Fails on the mistakes that no edit of a source would mend. */
export const rootOf: (target: Target) => Step<string> = Effect.fnUntraced(
  function* ({ source, folder, isLone, types }) {
    if (types) yield* checkTypesFile(types, folder)
    if (!folder) return (yield* openProject(source)).root
    yield* checkedSettings(folder.options)
    if (!isLone) return yield* requireEntry(source, "folder")
    return (yield* findWorkspaceRoot(parentOf(source))) ?? parentOf(source)
  },
  (work, target) => withPlugins(target, work)
)

/** Most builds need none of these, and so do not load them. */
const loadScenes = Effect.promise(() => import("../pipeline/scenes/beside.ts"))
const loadBundle = Effect.promise(() => import("../pipeline/scenes/bundle.ts"))
const loadWorkspace = Effect.promise(() => import("../pipeline/workspace/build.ts"))
const loadInTurn = Effect.promise(() => import("./in-turn.ts"))
const loadLone = Effect.promise(() => import("../pipeline/single/lone-pack.ts"))

const buildPlain = Effect.fnUntraced(function* (
  { source, roots = {}, isLone, scenesOut }: Target,
  { out, options }: NonNullable<Target["folder"]>
) {
  if (isLone) return yield* (yield* loadLone).buildLonePack(source, out, options)
  if (namesRoots(roots)) return yield* (yield* loadBundle).bundleSources(out, { ...options, ...roots, project: source })
  const found =
    scenesOut === undefined
      ? undefined
      : yield* rootsInFolder(
          source,
          exclusionOf((yield* checkedSettings(options, yield* requireEntry(source, "folder"))).exclude)
        )
  return yield* found
    ? (yield* loadScenes).buildFolderWithScenes(source, out, options, found)
    : buildFolder(source, out, options)
})

const buildProject = Effect.fnUntraced(function* ({ source, roots = {}, scenesOut }: Target) {
  const alone = (yield* loadWorkspace).buildWorkspace(source, roots)
  if (scenesOut === undefined) return yield* alone
  const options = { ...roots, project: (yield* openProject(source)).root }
  const found = yield* findRoots(options)
  const { workspace } = found
  if (!workspace || !(yield* usesAuthoredData(found, roots))) return yield* alone
  const everything = (yield* loadBundle).bundleSources(joinPath(scenesOut, "all"), options)
  if (workspace.exports.length + workspace.packs.length === 0) return yield* everything
  const packs = new Map<string | undefined, Step<FolderBuild>>()
  for (const pack of workspace.packs) {
    if (pack.format !== "game_assets") continue
    const out = joinPath(scenesOut, `pack-${pack.name}`)
    packs.set(pack.name, (yield* loadScenes).buildPackWithScenes(pack, out, options))
  }
  if (packs.size === 0) packs.set(undefined, everything)
  const { withScenes, built } = yield* (yield* loadInTurn).buildInTurn(packs, alone)
  // A rule or a group may be for scenes, so only the pack that has those can tell whether its globs match.
  const selectors = workspace.packs.flatMap((pack) => (pack.format === "game_assets" ? selectorsOf(pack.settings) : []))
  const isOfSelector = ({ code, file, line, column }: Diagnostic): boolean =>
    code === "source.glob" &&
    file === WORKSPACE_NAME &&
    selectors.some(({ span }) => span.line === line && span.column === column)
  const warnings = [
    ...built.warnings.filter((one) => !isOfSelector(one)),
    ...[...withScenes.values()].flatMap((pack) => pack.warnings)
  ]
  return { ...built, withScenes, warnings: inSourceOrder(warnings) }
})

/** Loads the plugins anew each time, so that a watch builds with their code as it is. */
export const buildTarget: (target: Target) => Step<Built> = Effect.fnUntraced(
  function* (target) {
    const { types, folder } = target
    if (types) yield* checkTypesFile(types, folder)
    const built: Built = yield* folder
      ? buildPlain(target, { ...folder, options: optionsFor(types, folder.options) })
      : buildProject(target)
    if (types) yield* writeTypesFile(types, yield* packsOf(built))
    return built
  },
  (work, target) => withPlugins(target, work)
)
