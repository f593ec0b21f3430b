import * as Effect from "effect/Effect"
import { type Diagnostic, warning } from "../../../domain/base/diagnostic/diagnostic.ts"
import type { LogicalPath } from "../../../domain/base/path/logical.ts"
import { pathWithin } from "../../../domain/base/path/path.ts"
import { sortBy } from "../../../domain/base/text/order.ts"
import { type DocumentKind, documentKindOf } from "../../../domain/deliveries/scene/formats.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import { type Step, stopOnErrors } from "../../failure.ts"
import { sourceHashOf } from "../deliveries/check.ts"
import type { BuildReport } from "../engine/build.ts"
import { closureOf } from "./closure.ts"
import { logicalExclusion, type PlacedExclusion } from "./exclusion.ts"
import { scanAssets, toLogical, withAssets } from "./project.ts"
import type { RootOptions } from "./roots.ts"

export interface AuthoredCheckResult extends BuildReport {
  readonly sourceHash: string
  readonly documents: readonly { readonly path: LogicalPath; readonly kind: DocumentKind }[]
}

/** `a.scene.yml` and `a.Scene.yaml` would otherwise pass unread. */
const nearMisses = (files: readonly LogicalPath[]): Diagnostic[] =>
  files.flatMap((file) => {
    const meant = documentKindOf(file) ? undefined : documentKindOf(file.toLowerCase().replace(/\.yml$/, ".yaml"))
    return meant
      ? [warning("scene.filename", `This is not read, since a ${meant}'s name ends in ".${meant}.yaml".`, { file })]
      : []
  })

/**
 * Checks these scene documents, or folders of them, and all that they reach. With no paths, it checks every document
 * under `@assets` and `@shared`. It writes nothing.
 *
 * @example
 * ```ts
 * import { checkAuthored, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const { documents } = await Effect.runPromise(Effect.provide(checkAuthored(), nodeLayer()))
 * console.log(documents.map(({ kind }) => kind)) // => ["profile", "scene"]
 * ```
 */
export const checkAuthored = (paths: readonly string[] = [], options: RootOptions = {}): Step<AuthoredCheckResult> =>
  checkSelected(paths, options)

export const checkSelected = (
  paths: readonly string[],
  options: RootOptions,
  selection?: PlacedExclusion
): Step<AuthoredCheckResult> =>
  withAssets(
    options,
    { purpose: "graph", cache: "read" },
    Effect.fnUntraced(function* (assets) {
      const exclusion = selection && logicalExclusion(assets.roots, selection)
      const named = yield* Effect.forEach(paths, (path) => toLogical(assets, path))
      const stats = yield* Effect.orElseSucceed((yield* FileSystem).statMany(named), () => [])
      const folders = named.filter((_, at) => stats.at(at)?.kind === "folder")
      const isChosen = (file = ""): boolean =>
        named.length === 0 || folders.some((folder) => pathWithin(folder, file) !== undefined)
      const all =
        named.length > 0 && folders.length === 0 ? { files: [], diagnostics: [] } : yield* scanAssets(assets, exclusion)
      const scanned = {
        files: all.files.filter(isChosen),
        diagnostics: all.diagnostics.filter(({ file }) => isChosen(file))
      }
      const isExpanded = (path: LogicalPath) =>
        folders.includes(path) && scanned.files.some((file) => pathWithin(path, file))
      const entries = [...named.filter((path) => !isExpanded(path)), ...scanned.files.filter(documentKindOf)]
      const { graph, diagnostics } = yield* closureOf(assets, entries, { isExcluded: exclusion?.file })
      return {
        warnings: yield* stopOnErrors(assets.root, [
          ...scanned.diagnostics,
          ...nearMisses(scanned.files),
          ...diagnostics
        ]),
        sourceHash: yield* sourceHashOf(assets, null),
        documents: sortBy(graph.documents, ([path]) => path).map(([path, { kind }]) => ({ path, kind }))
      }
    })
  )
