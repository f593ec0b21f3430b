/** A workspace's settings, with its files under `@assets` and `@shared` named by logical path. */

import * as Effect from "effect/Effect"
import { aliasOf, type LogicalPath } from "../../../domain/base/path/logical.ts"
import { joinPath, pathWithin } from "../../../domain/base/path/path.ts"
import { matchTyped } from "../../../domain/deliveries/folder/selection.ts"
import { declaredEntries, discoveredEntries, sourceOf } from "../../../domain/deliveries/workspace/entries.ts"
import type { Package } from "../../../domain/formats/language/packages.ts"
import { formatsOf } from "../deliveries/select.ts"
import type { Build } from "../engine/build.ts"
import { readGraph } from "../engine/graph.ts"
import { formatByName } from "../engine/toolkit.ts"
import { headersAmong, languageFormat } from "../formats/language.ts"
import { type FoundRoots, foldersOf, logicalOf } from "./roots.ts"

/** `path` is as the workspace writes it, and stays so if it lies under neither root. */
export const preferLogical = (roots: FoundRoots, path: string): string =>
  aliasOf(path) ? path : (logicalOf(roots, joinPath(roots.root, path)) ?? path)

/** A package whose folder holds a root owns files under that alias too, so it is listed once more for each. */
const placePackage = (roots: FoundRoots, declared: Package): Package[] => {
  const moved = <A extends { readonly path: string }>(files: readonly A[]): A[] =>
    files.map((file) => ({ ...file, path: preferLogical(roots, file.path) }))
  const home = joinPath(roots.root, declared.root)
  const held = foldersOf(roots).flatMap(([alias, folder]) => (pathWithin(home, folder) ? [alias] : []))
  const own = { ...declared, entries: moved(declared.entries), modules: moved(declared.modules) }
  const dependencies = [...declared.dependencies, declared.name]
  return [preferLogical(roots, declared.root), ...held].map((root) => ({ ...own, root, dependencies }))
}

export const packagesIn = (roots: FoundRoots): Package[] | undefined =>
  roots.workspace?.packages?.flatMap((declared) => placePackage(roots, declared))

const entriesAmong = Effect.fnUntraced(function* (build: Build, files: readonly LogicalPath[]) {
  const programs = files.filter((path) => formatByName(build.toolkit, path) === languageFormat)
  const { nodes } = yield* readGraph(
    build,
    programs.map((path) => ({ path })),
    {}
  )
  return discoveredEntries(headersAmong(nodes.values()))
})

/** The sources of the workspace's exports, and those of `files` that a pack's glob selects. */
export const workspaceSources = Effect.fnUntraced(function* (
  build: Build,
  roots: FoundRoots,
  files: readonly LogicalPath[]
) {
  if (!roots.workspace) return []
  const { packages, exports, packs } = roots.workspace
  const discovers = !packages && exports.some(({ source }) => "entryName" in source)
  const entries = discovers ? yield* entriesAmong(build, files) : declaredEntries(packages ?? [])
  const exported = exports.flatMap((item) => sourceOf(item, entries).value ?? [])

  const folders = new Map<string | undefined, string>(foldersOf(roots))
  const written = files.flatMap((path) => {
    const alias = aliasOf(path) as string
    return pathWithin(roots.root, joinPath(folders.get(alias) as string, pathWithin(alias, path) as string)) ?? []
  })
  const bindings = packs.flatMap((pack) => (pack.format === "game_assets" ? pack.assets : []))
  const { formats } = yield* formatsOf(
    build,
    written.map((path) => preferLogical(roots, path))
  )
  const globbed = bindings.flatMap((binding) => {
    if (!("glob" in binding)) return []
    const [matches, excluded, included] = [[binding.glob], binding.exclude, binding.include].map(matchTyped)
    return written.filter(
      (path, at) => matches(path) && !excluded(path) && (formats[at] !== undefined || included(path))
    )
  })
  return [...exported, ...globbed].map((path) => preferLogical(roots, path))
})
