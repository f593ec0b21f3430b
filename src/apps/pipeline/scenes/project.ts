/** What every use case on logical paths starts with: the roots, mounted, and a build to read them in. */

import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { type Diagnostic, error } from "../../../domain/base/diagnostic/diagnostic.ts"
import { aliasOf, badLogicalReason, type LogicalPath } from "../../../domain/base/path/logical.ts"
import { joinPath, pathWithin } from "../../../domain/base/path/path.ts"
import { type Settings, settingsAmong } from "../../../domain/base/settings.ts"
import { type Exclusion, exclusionOf, isHidden } from "../../../domain/deliveries/folder/selection.ts"
import { isPinsFile } from "../../../domain/deliveries/library/lock/names.ts"
import { isSettingsFile } from "../../../domain/deliveries/pack/settings/sections.ts"
import { outputDirectories } from "../../../domain/deliveries/workspace/workspace.ts"
import { withAssetRoots } from "../../../ports/aliases.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import type { PipelinePorts } from "../../../ports/pipeline.ts"
import { DiagnosticError, type Failure, fail, type Step } from "../../failure.ts"
import { isLitter } from "../../files/folders.ts"
import { withBuildAndPins } from "../deliveries/pins/select.ts"
import type { Build, BuildReport, BuildScope } from "../engine/build.ts"
import { type Scan, scan } from "../engine/sources/scan.ts"
import { sceneFormat } from "../formats/scene.ts"
import { CurrentToolkit, withPlugins } from "../toolkit/current.ts"
import { type SourceSettings, sourceSettings } from "../toolkit/settings.ts"
import { logicalExclusion } from "./exclusion.ts"
import { type FoundRoots, findRoots, foldersOf, logicalOf, type RootOptions } from "./roots.ts"
import { packagesIn } from "./settings.ts"

export interface Project {
  readonly roots: FoundRoots
  /** What sources are read with. */
  readonly settings: Settings
  /** The paths that the caller named, as `toLogical` gave them. */
  readonly named: Set<LogicalPath>
}

export interface Assets extends Build, Project {}

/** Takes a logical path, or the physical one that a shell completed. */
export const toLogical: (project: Project, typed: string) => Step<LogicalPath> = Effect.fnUntraced(function* (
  { roots, named },
  typed
) {
  const { root } = roots
  const path = aliasOf(typed)
    ? typed.normalize("NFC").replace(/\/$/, "")
    : logicalOf(roots, yield* (yield* FileSystem).realPath(typed))
  if (path === undefined) {
    const hint = 'Write a path that starts with "@assets/" or "@shared/", or give --assets <folder>.'
    return yield* fail(root, error("cli.arguments", `"${typed}" lies in neither @assets nor @shared.`, { hint }))
  }
  const reason = aliasOf(path) === path ? undefined : badLogicalReason(path)
  if (reason) return yield* fail(root, error("cli.arguments", `The path "${typed}" ${reason}.`))
  named.add(path)
  return path
})

/** What the workspace ignores, if anything. */
export const ignoredIn = (roots: FoundRoots): Exclusion | undefined => {
  const exclusion = exclusionOf(roots.workspace?.ignore)
  return exclusion && logicalExclusion(roots, { exclusion, from: roots.root })
}

/** Every file under either root, but for those that the workspace ignores and those of `exclusion`. */
export const scanAssets = (assets: Assets, exclusion?: Exclusion): Step<Scan> => {
  const { roots } = assets
  const exclusions = [ignoredIn(roots), exclusion]
  const folders = foldersOf(roots)
  const outputs = roots.workspace
    ? outputDirectories(roots.workspace).map((folder) => joinPath(roots.root, folder))
    : []
  const closed = new Set(
    [...folders.map(([, folder]) => folder), ...outputs].flatMap((inner) =>
      folders.flatMap(([alias, outer]) =>
        pathWithin(outer, inner) ? joinPath(alias, pathWithin(outer, inner) as string) : []
      )
    )
  )
  return scan(assets, {
    from: folders.map(([alias]) => alias),
    skipFolder: (path) => isHidden(path) || closed.has(path) || exclusions.some((one) => one?.folder(path)),
    skipFile: (path) =>
      isHidden(path) ||
      isLitter(path) ||
      isSettingsFile(path) ||
      isPinsFile(path) ||
      exclusions.some((one) => one?.file(path))
  })
}

/** A project may have only shared assets so far, but a folder that someone named must exist. */
const refuseMissingRoots = Effect.fnUntraced(function* (roots: FoundRoots, options: RootOptions) {
  const folders = foldersOf(roots)
  const stats = yield* (yield* FileSystem).statMany(folders.map(([, folder]) => folder))
  const mayLack = roots.shared !== undefined && (options.assets ?? roots.workspace?.assets) === undefined
  const faults = folders.flatMap(([alias], at) => {
    if (stats[at]?.kind === "folder" || (alias === "@assets" && mayLack)) return []
    const key = alias === "@assets" ? "assets" : "shared"
    const named = options[key] ?? roots.workspace?.[key] ?? key
    const hint = `Give --${key} <folder>, or set "${key}" in the workspace.`
    return [error("source.root", `${alias} stands for "${named}", and there is no such folder.`, { hint })]
  })
  if (faults.length > 0) yield* fail(roots.root, ...faults)
})

/** A missing file that the caller named is a mistake in the call, as it is with a physical path, and not in a source. */
const blameCaller = (found: Diagnostic, named: ReadonlySet<LogicalPath>): Diagnostic =>
  found.code === "source.missing" && found.line === undefined && named.has(found.file ?? "")
    ? { ...found, code: "source.file" }
    : found

/** Runs `work` with the roots mounted, and with a toolkit that reads documents. */
export const inProject = <A>(options: RootOptions & SourceSettings, work: (project: Project) => Step<A>): Step<A> =>
  withPlugins(
    options,
    Effect.gen(function* () {
      const roots = yield* findRoots(options)
      const toolkit = yield* CurrentToolkit
      const given = settingsAmong(sourceSettings(toolkit), options)
      const settings = { ...roots.workspace?.sourceSettings, ...given, packages: packagesIn(roots) }
      const named = new Set<LogicalPath>()
      const blamed = Effect.catchTag(work({ roots, settings, named }), "DiagnosticError", ({ root, diagnostics }) =>
        Effect.fail(new DiagnosticError({ root, diagnostics: diagnostics.map((found) => blameCaller(found, named)) }))
      )
      return yield* withAssetRoots(roots, Effect.andThen(refuseMissingRoots(roots, options), blamed)).pipe(
        Effect.provideService(CurrentToolkit, { ...toolkit, formats: [sceneFormat, ...toolkit.formats] })
      )
    })
  )

export const withAssets = <A extends { readonly warnings: readonly Diagnostic[] }>(
  options: RootOptions & SourceSettings,
  { purpose, cache }: Omit<BuildScope, "root">,
  work: (assets: Assets) => Effect.Effect<A, Failure, PipelinePorts | Scope.Scope>
): Step<A & BuildReport> =>
  inProject(options, (project) => {
    const { root, assets, shared } = project.roots
    // The memo knows files by their logical paths, so it holds only for these roots.
    const scope = { root, purpose: JSON.stringify([purpose, assets, shared]), cache }
    return withBuildAndPins(scope, (build) => work({ ...build, ...project }))
  })
