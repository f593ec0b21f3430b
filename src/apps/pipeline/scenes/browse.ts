/** Listing assets and following their references. A broken file is a warning here, so the rest can still be seen. */

import * as Effect from "effect/Effect"
import { type Diagnostic, error } from "../../../domain/base/diagnostic/diagnostic.ts"
import { inSourceOrder } from "../../../domain/base/diagnostic/order.ts"
import { neededBy, reach, usersOf } from "../../../domain/base/graph.ts"
import type { LogicalPath } from "../../../domain/base/path/logical.ts"
import { extensionOf, pathWithin } from "../../../domain/base/path/path.ts"
import { sortBy } from "../../../domain/base/text/order.ts"
import { type DocumentKind, documentKindOf } from "../../../domain/deliveries/scene/formats.ts"
import { ownerOfSidecar } from "../../../domain/deliveries/scene/sidecar.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import { fail, type Step, stopOnErrors, valueOrFail } from "../../failure.ts"
import type { Build, BuildReport } from "../engine/build.ts"
import { candidatesFor, formatByName } from "../engine/toolkit.ts"
import { checkedSettings } from "../toolkit/configured.ts"
import { clipGlobsOf, modelsMatching } from "./clip-files.ts"
import { type Graph, OTHER_TEXTURES, readSceneGraph } from "./graph.ts"
import { type Assets, scanAssets, toLogical, withAssets } from "./project.ts"
import type { RootOptions } from "./roots.ts"
import { preferLogical, workspaceSources } from "./settings.ts"

/** A `program` may give a model, a sprite or a sound. */
export type FileKind = DocumentKind | "model" | "image" | "sound" | "program" | "sidecar" | "file"

/** By its name alone. */
export const fileKindOf = ({ toolkit }: Build, path: LogicalPath): FileKind => {
  if (["exr", "hdr", ...OTHER_TEXTURES].includes(extensionOf(path))) return "image"
  const [kind = "file", ...others] = formatByName(toolkit, path)?.kinds ?? []
  if (kind === "file") return documentKindOf(path) ?? (ownerOfSidecar(path) ? "sidecar" : "file")
  return others.length > 0 ? "program" : kind === "sprite" ? "image" : kind
}

export const asWarnings = (diagnostics: readonly Diagnostic[]): Diagnostic[] =>
  inSourceOrder(diagnostics).map((found) => ({ ...found, severity: "warning" }))

/** From every file that can name another. */
export const wholeGraph: (assets: Assets) => Step<Graph> = Effect.fnUntraced(function* (assets) {
  const { files } = yield* scanAssets(assets)
  const mayRefer = (path: string) => candidatesFor(assets.toolkit, path).some(({ references }) => references)
  return yield* readSceneGraph(assets, files.filter(mayRefer))
})

export interface DependencyListOptions extends RootOptions {
  /** What needs the file, in place of what it needs. */
  readonly reverse?: boolean
  /** Leaves out what is reached only through other files. */
  readonly direct?: boolean
}

export interface DependencyList extends BuildReport {
  readonly path: LogicalPath
  /** Sorted by path. */
  readonly dependencies: readonly {
    readonly path: LogicalPath
    readonly kind: FileKind
    /** Whether one of the two files names the other itself. */
    readonly direct: boolean
    /** The file before it on a shortest way there. */
    readonly via: LogicalPath
    readonly missing: boolean
  }[]
}

/**
 * Lists all that a file needs or, with `reverse`, all that needs it, as `ashfox deps` does.
 *
 * @example
 * ```ts
 * import { listAssetDependencies, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const users = listAssetDependencies("@assets/guard.glb", { reverse: true })
 * const { dependencies } = await Effect.runPromise(Effect.provide(users, nodeLayer()))
 * console.log(dependencies.map(({ path }) => path)) // => ["@assets/yard.scene.yaml"]
 * ```
 */
export const listAssetDependencies = (file: string, options: DependencyListOptions = {}): Step<DependencyList> =>
  withAssets(
    options,
    { purpose: options.reverse ? "graph" : `deps ${file}`, cache: "write" },
    Effect.fnUntraced(function* (assets) {
      const path = yield* toLogical(assets, file)
      const graph = yield* options.reverse ? wholeGraph(assets) : readSceneGraph(assets, [path])
      const reached = reach([path], options.reverse ? usersOf(graph.edges) : neededBy(graph.edges))
      // Who still names a file that is gone is a fair question; a path that nobody knows is a typing mistake.
      if (reached.size === 1) {
        yield* valueOrFail(assets.root, (yield* assets.sources.open([{ path }]))[0])
        if (!options.reverse) yield* stopOnErrors(assets.root, [...graph.diagnostics, ...graph.partErrors])
      }
      const dependencies = sortBy(reached, ([other]) => other).flatMap(([other, { depth, via }]) =>
        via === undefined || (options.direct && depth > 1)
          ? []
          : [
              {
                path: other,
                kind: fileKindOf(assets, other),
                direct: depth === 1,
                via,
                missing: !graph.nodes.has(other)
              }
            ]
      )
      return { path, dependencies, warnings: asWarnings([...graph.diagnostics, ...graph.partErrors]) }
    })
  )

export interface AssetListOptions extends RootOptions {
  /** Only what lies in this folder. */
  readonly folder?: string
  /** Only what no entry reaches. */
  readonly unused?: boolean
  /** By default, every scene, and the sources of the workspace's exports and packs. */
  readonly entries?: readonly string[]
}

export interface AssetList extends BuildReport {
  readonly assets: readonly { readonly path: LogicalPath; readonly kind: FileKind; readonly byteLength: number }[]
}

const unusedAmong = Effect.fnUntraced(function* (
  assets: Assets,
  files: readonly LogicalPath[],
  given: readonly string[] = []
) {
  const entries =
    given.length > 0
      ? yield* Effect.forEach(given, (entry) => toLogical(assets, entry))
      : [
          ...files.filter((path) => documentKindOf(path) === "scene"),
          ...(yield* workspaceSources(assets, assets.roots, files))
        ]
  const settings = yield* checkedSettings({}, assets.roots.assets)
  let graph = yield* readSceneGraph(assets, entries)
  for (;;) {
    const globs = clipGlobsOf(assets, settings, [...graph.nodes.keys()])
    const played = globs.length > 0 ? modelsMatching(assets, settings, globs, files) : []
    const more = played.filter((path) => !entries.includes(path))
    if (more.length === 0) break
    entries.push(...more)
    graph = yield* readSceneGraph(assets, entries)
  }
  // People delete what this lists, and a file that cannot be read may need any of it.
  const unread = [...entries, ...graph.nodes.keys()].filter(
    (path) => !graph.nodes.has(path) || (documentKindOf(path) && !graph.documents.has(path))
  )
  if (unread.length > 0 || graph.diagnostics.some(({ code }) => code === "source.case")) {
    yield* stopOnErrors(assets.root, graph.diagnostics)
  }
  yield* stopOnErrors(assets.root, graph.partErrors)
  const used = new Set([...graph.nodes.keys()].map((path) => preferLogical(assets.roots, path)))
  return {
    files: files.filter((path) => !used.has(ownerOfSidecar(path) ?? path)),
    diagnostics: graph.diagnostics
  }
})

/**
 * Lists the files under `@assets` and `@shared`, sorted, as `ashfox ls` does. A broken file is only a warning.
 *
 * @example
 * ```ts
 * import { listAssets, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const { assets } = await Effect.runPromise(Effect.provide(listAssets({ unused: true }), nodeLayer()))
 * console.log(assets.map(({ path }) => path)) // => ["@assets/old.png"]
 * ```
 */
export const listAssets = (options: AssetListOptions = {}): Step<AssetList> =>
  withAssets(
    options,
    { purpose: "unused", cache: "write" },
    Effect.fnUntraced(function* (assets) {
      const scanned = yield* scanAssets(assets)
      const folder = options.folder === undefined ? "" : yield* toLogical(assets, options.folder)
      const inFolder = (path: string): boolean => pathWithin(folder, path) !== undefined
      if (folder.includes("/") && !scanned.files.some(inFolder)) {
        return yield* fail(assets.root, error("source.file", `There is no file in "${folder}".`))
      }
      const chosen = options.unused
        ? yield* unusedAmong(assets, scanned.files, options.entries)
        : { ...scanned, diagnostics: [] }
      const paths = chosen.files.filter(inFolder)
      const places = yield* assets.listing.locate(paths)
      const present = paths.flatMap((path, at) =>
        "physical" in places[at] ? [{ path, place: places[at].physical }] : []
      )
      const refused = places.flatMap((place, at) =>
        "reason" in place ? [error(place.code, `The file ${place.reason}.`, { file: paths[at], hint: place.hint })] : []
      )
      const stats = yield* (yield* FileSystem).statMany(present.map(({ place }) => place))
      return {
        assets: present.map(({ path }, at) => ({
          path,
          kind: fileKindOf(assets, path),
          byteLength: stats[at]?.byteLength ?? 0
        })),
        warnings: asWarnings([...scanned.diagnostics, ...chosen.diagnostics, ...refused])
      }
    })
  )
