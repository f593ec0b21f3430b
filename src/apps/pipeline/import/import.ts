/** `ashfox import`: a model as a prefab, or a panorama as an environment. */

import * as Effect from "effect/Effect"
import { type Diagnostic, error, optionError } from "../../../domain/base/diagnostic/diagnostic.ts"
import { aliasOf, type LogicalPath } from "../../../domain/base/path/logical.ts"
import { extensionOf, foldersAbove } from "../../../domain/base/path/path.ts"
import { MIN_CUBEMAP_SIZE } from "../../../domain/formats/hdr/cubemap.ts"
import { MAX_CUBEMAP_SIZE } from "../../../domain/formats/hdr/cubemap-file.ts"
import { type Destination, destinationOf } from "../../../domain/operations/import/layout.ts"
import { originOf } from "../../../domain/operations/import/origin.ts"
import type { Change } from "../../../domain/operations/import/plan.ts"
import { withAssetRoots } from "../../../ports/aliases.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import { fail, type Reported, type Step, stopOnErrors, valueOrFail } from "../../failure.ts"
import { flush, foldersToFlush } from "../../files/flush.ts"
import { givesOnlyFiles } from "../deliveries/select.ts"
import type { Build } from "../engine/build.ts"
import { candidatesFor, type Toolkit } from "../engine/toolkit.ts"
import { findRoots, logicalOf, type RootOptions } from "../scenes/roots.ts"
import { settingsForSource } from "../single/open.ts"
import { CurrentToolkit, withBuild, withPlugins } from "../toolkit/current.ts"
import { commit, recover, withoutNewFolders } from "./commit.ts"
import { type EnvironmentOptions, prepareEnvironment } from "./environment.ts"
import { type ModelOptions, prepareModel } from "./model.ts"
import { digestsOfInputs, findSource, type Source, startReading } from "./source.ts"
import { type Prepared, refuseOtherCase, surveyDestination } from "./survey.ts"

export interface ImportAssetOptions extends RootOptions, ModelOptions, EnvironmentOptions {
  /** A folder under `@assets` or `@shared`, by its logical or its physical path. */
  readonly to: string
  /** Of the prefab or the environment. By default the source's, without its extension. */
  readonly name?: string
  /** The folder that the source's URIs and imports may not leave. By default its own. */
  readonly root?: string
  /** Gives the plan, and writes nothing. */
  readonly dryRun?: boolean
  /** Replaces an import of this name that came from another source. Edited files are still kept. */
  readonly replace?: boolean
  /** Overwrites files that were edited, or that no import wrote. */
  readonly force?: boolean
}

export interface ImportResult extends Reported {
  readonly kind: "prefab" | "environment"
  /** Of the prefab or the environment. */
  readonly path: LogicalPath
  /** What happened to each file, or with `dryRun` what would. */
  readonly files: readonly Change[]
}

const isPanorama = (file: string): boolean => ["exr", "hdr"].includes(extensionOf(file))

const misuses = (toolkit: Toolkit, file: string, { size, scene }: ImportAssetOptions): Diagnostic[] => {
  if (!isPanorama(file)) {
    if (!candidatesFor(toolkit, file).every(givesOnlyFiles))
      return size === undefined ? [] : [optionError("size", "applies only to an environment")]
    const hint = "It imports the models that it reads, and .exr and .hdr panoramas."
    return [error("source.file", "Ashfox cannot import this kind of file.", { file, hint })]
  }
  if (scene !== undefined) return [optionError("scene", "applies only to a model")]
  const fits = (side: number) => side >= MIN_CUBEMAP_SIZE && side <= MAX_CUBEMAP_SIZE && side === (side & -side)
  return size === undefined || fits(size)
    ? []
    : [optionError("size", `must be a power of two from ${MIN_CUBEMAP_SIZE} to ${MAX_CUBEMAP_SIZE}`)]
}

const prepare = (source: Source, to: Destination, options: ImportAssetOptions): Step<Prepared> => {
  const shown = (diagnostics: readonly Diagnostic[]) =>
    diagnostics.map((found) =>
      found.file && !aliasOf(found.file) ? { ...found, file: source.show(found.file) } : found
    )
  const read = Effect.fnUntraced(function* (build: Build) {
    const reading = startReading(build, source)
    const made = yield* isPanorama(source.file)
      ? prepareEnvironment(reading, to, options)
      : prepareModel(reading, to, options)
    return { ...made, confirm: build.sources.confirm, warnings: reading.warnings }
  })
  return CurrentToolkit.use((toolkit) => stopOnErrors(source.root, misuses(toolkit, source.file, options))).pipe(
    Effect.andThen(withBuild({ root: source.root, purpose: "import", cache: "read" }, read)),
    Effect.map((prepared) => ({ ...prepared, warnings: shown(prepared.warnings) })),
    Effect.catchTag("DiagnosticError", ({ root, diagnostics }) => fail(root, ...shown(diagnostics)))
  )
}

/**
 * Turns a model into a prefab that can be edited, or a panorama into an environment, as `ashfox import` does. It is all
 * or nothing: after a failure, the project is as it was.
 *
 * @example
 * ```ts
 * import { importAsset, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const importing = importAsset("art/hero.glb", { to: "@assets/heroes" })
 * const { path } = await Effect.runPromise(Effect.provide(importing, nodeLayer()))
 * console.log(path) // => "@assets/heroes/hero.prefab.yaml"
 * ```
 */
export const importAsset: (source: string, options: ImportAssetOptions) => Step<ImportResult> = Effect.fnUntraced(
  function* (given, options) {
    const roots = yield* findRoots(options)
    const work = Effect.gen(function* () {
      const source = yield* findSource(roots, given, options.root)
      const { root } = source
      const fs = yield* FileSystem
      const folder = options.to.startsWith("@") ? undefined : logicalOf(roots, yield* fs.realPath(options.to))
      const to = yield* valueOrFail(root, destinationOf(source.file, folder ?? options.to, options.name))
      const base = aliasOf(to.folder) === "@assets" ? roots.assets : roots.shared
      if (base === undefined) {
        const hint = 'Give --shared <folder>, or set "shared" in the workspace.'
        return yield* fail(root, error("source.root", "No folder is set for @shared.", { hint }))
      }
      const settings = { ...roots.workspace?.sourceSettings, ...(yield* settingsForSource(source.file, options)).given }
      // First, since an environment is prepared from the document that it replaces.
      if (!options.dryRun) yield* recover(to.folder)
      const prepared = yield* prepare(source, to, { ...options, ...settings })
      yield* refuseOtherCase(root, to)
      const origin = originOf(base, source.physical, yield* digestsOfInputs(source, prepared.inputs))
      const survey = surveyDestination(root, to, { ...prepared, origin }, options)
      const write = Effect.gen(function* () {
        const aboveAlias = (yield* foldersToFlush(base)).slice(1)
        yield* fs.lock(to.folder)
        yield* flush(aboveAlias)
        const plan = yield* survey
        return { ...plan, warnings: [...plan.warnings, ...(yield* commit(to.folder, plan, prepared.confirm()))] }
      })
      const lockMakes = [...foldersAbove(base).filter(Boolean), ...foldersAbove(to.folder), to.folder]
      const { changes, warnings } = yield* options.dryRun ? survey : withoutNewFolders(lockMakes, Effect.scoped(write))
      const { kind, files } = prepared
      return { root, kind, path: files[0].path, files: changes, warnings: [...prepared.warnings, ...warnings] }
    })
    return yield* withAssetRoots(roots, work)
  },
  (work, _, options) => withPlugins(options, work)
)
