/** From a workspace's settings to the products that its exports and packs name. */
import * as Effect from "effect/Effect"
import { type Diagnostic, error } from "../../../domain/diagnostic/diagnostic.ts"
import { isHidden } from "../../../domain/folder/selection.ts"
import type { SourceProduct } from "../../../domain/pack/place-by-path.ts"
import { coversFolder, matchAny } from "../../../domain/path/glob.ts"
import { foldersAbove } from "../../../domain/path/path.ts"
import { familyOf } from "../../../domain/source/source-kind.ts"
import { type ExportProduct, exportFaults, namedAfterExport } from "../../../domain/workspace/deliveries.ts"
import { RESERVED_FOLDERS } from "../../../domain/workspace/paths.ts"
import { type GlobBinding, outputDirectories, type Workspace } from "../../../domain/workspace/workspace.ts"
import { stopOnErrors } from "../../failure.ts"
import type { Build } from "../build.ts"
import type { CheckedProduct } from "../check.ts"
import type { Step } from "../contents.ts"
import { gatherAssets } from "../products/by-path.ts"
import { importSources, unreadableKind } from "../products/import.ts"
import { scan } from "../sources/scan.ts"

export interface Compiled {
  /** By the export's name. */
  readonly exports: ReadonlyMap<string, SourceProduct & { readonly product: ExportProduct }>
  readonly globs: ReadonlyMap<GlobBinding, readonly SourceProduct[]>
  readonly products: readonly CheckedProduct[]
  readonly warnings: readonly Diagnostic[]
}

const scanWorkspace = (build: Build, workspace: Workspace) => {
  const closed = new Set([...RESERVED_FOLDERS, ...outputDirectories(workspace)])
  const pruned = coversFolder(workspace.ignore)
  return scan(build, { skipFolder: (path) => closed.has(path) || pruned(path), skipFile: matchAny(workspace.ignore) })
}

const gatherGlob = Effect.fnUntraced(function* (build: Build, files: readonly string[], binding: GlobBinding) {
  const [matches, excluded] = [matchAny([binding.glob]), matchAny(binding.exclude)]
  const chosen = files.filter(
    (path) => matches(path) && !excluded(path) && ![...foldersAbove(path), path].some(isHidden)
  )
  const gathered = yield* gatherAssets(build, chosen, matchAny(binding.include))
  if (gathered.assets.length + gathered.diagnostics.length > 0) return gathered
  const empty = error("source.empty", `The glob "${binding.glob}" matches no model, image or sound.`, binding.span)
  return { ...gathered, diagnostics: [empty] }
})

export const compileWorkspace: (build: Build, workspace: Workspace) => Step<Compiled> = Effect.fnUntraced(
  function* (build, workspace) {
    const scanned = yield* scanWorkspace(build, workspace)
    const requests = workspace.exports.map(({ file, span }) => ({ path: file, from: span }))
    const imports = yield* importSources(
      build,
      requests.filter(({ path }) => familyOf(path))
    )
    const found = [
      scanned.diagnostics,
      requests.filter(({ path }) => !familyOf(path)).map(unreadableKind),
      imports.diagnostics
    ]

    const exports = new Map<string, SourceProduct & { product: ExportProduct }>()
    for (const item of workspace.exports) {
      const product = imports.products.get(item.file) as ExportProduct | undefined
      if (!product) continue
      exports.set(item.name, { path: item.file, product: namedAfterExport(product, item.name) })
      found.push(exportFaults(item, product))
    }
    const globs = new Map<GlobBinding, readonly SourceProduct[]>()
    for (const binding of workspace.packs.flatMap(({ assets }) => assets).filter((asset) => "glob" in asset)) {
      const { assets, diagnostics } = yield* gatherGlob(build, scanned.files, binding)
      globs.set(binding, assets)
      found.push(diagnostics)
    }

    const kinds = new Map(
      [...exports.values(), ...[...globs.values()].flat()].map(({ path, product }) => [path, product.kind])
    )
    return {
      exports,
      globs,
      products: [...kinds].map(([file, kind]) => ({ kind, entry: { file } })),
      warnings: yield* stopOnErrors(build.root, found.flat())
    }
  }
)
