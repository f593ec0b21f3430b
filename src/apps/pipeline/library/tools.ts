/** The library's tools. `makeLibrary` is the others in a row, without their staging folder, and gives the same bytes. */

import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { type Diagnostic, error } from "../../../domain/base/diagnostic/diagnostic.ts"
import { joinPath } from "../../../domain/base/path/path.ts"
import { CATALOG_NAME } from "../../../domain/deliveries/library/catalog.ts"
import type { LibraryCatalog } from "../../../domain/deliveries/library/catalog-schema.ts"
import type { Change } from "../../../domain/deliveries/library/tools/ids/edit.ts"
import { type Inventory, inventoryOf } from "../../../domain/deliveries/library/tools/inventory.ts"
import type { LeftOut, StagedPackage } from "../../../domain/deliveries/library/tools/staged.ts"
import type { Signing } from "../../../domain/deliveries/library/tools/succession.ts"
import { type Digest, recordAt, totalBytes } from "../../../domain/deliveries/pack/file-record.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import type { PipelinePorts } from "../../../ports/pipeline.ts"
import { type Failure, fail, type Step } from "../../failure.ts"
import type { FolderChanges } from "../deliveries/publish/publisher.ts"
import type { BuildReport } from "../engine/build.ts"
import { withBuild, withPlugins } from "../toolkit/current.ts"
import type { PluginOptions } from "../toolkit/settings.ts"
import { makeAuthored, makeCharacters } from "./characters.ts"
import { openIds } from "./ids-file.ts"
import { drawPreviews, makeLibraryFiles } from "./library-files.ts"
import { makeMaterials } from "./materials.ts"
import { planLibrary } from "./plan.ts"
import { checkLastCatalog, lockLibrary, publishLibrary } from "./publish.ts"
import { checkSigning, refusePastExpiry, type SigningOptions } from "./signing.ts"
import { checkStaged, refuseFilledStage } from "./stage-check.ts"
import { claimStage, PREVIEWS, readStage, replaceGroup, requireStage, stagePackages } from "./staging.ts"
import { refuseSecondIds } from "./stray-ids.ts"
import type { ToolRun } from "./tool-run.ts"

export interface IdsOptions extends Pick<PluginOptions, "plugins"> {
  /** `ids.json` or its folder. By default, the current folder. */
  readonly ids?: string
}

export interface LibraryOptions extends IdsOptions, SigningOptions {}

export interface LibraryBuild extends BuildReport, FolderChanges {
  readonly directory: string
  readonly catalogPath: string
  /** Of `ids.json`, which keeps each item's id the same from one run to the next. */
  readonly idsPath: string
  readonly catalog: LibraryCatalog
  /** The size of the packages. */
  readonly byteLength: number
  /** The exports that gave no item, each with the reason. */
  readonly leftOut: readonly LeftOut[]
}

export interface InventoryResult extends Inventory, BuildReport {
  readonly leftOut: readonly LeftOut[]
}

export interface StagedStep extends BuildReport {
  readonly directory: string
  readonly items: readonly string[]
  readonly leftOut: readonly LeftOut[]
}

/** Runs a tool as a build in the folder of `ids.json`. The tool is given the real paths of its `folders`. */
const runTool = <A extends object>(
  name: string,
  folders: readonly string[],
  options: IdsOptions,
  tool: (run: ToolRun, real: readonly string[]) => Effect.fn.Return<A, Failure, PipelinePorts | Scope.Scope>
): Step<A & BuildReport> =>
  Effect.gen(function* () {
    const real = yield* Effect.forEach(folders, (yield* FileSystem).realPath)
    const idsFile = yield* openIds(options.ids)
    return yield* withBuild(
      { root: idsFile.folder, purpose: ["library", name, ...real].join(" "), cache: "write" },
      Effect.fnUntraced(function* (build) {
        const warnings: Diagnostic[] = []
        const result = yield* tool({ build, idsFile, warnings }, real)
        return { ...result, warnings: [...new Map(warnings.map((one) => [JSON.stringify(one), one])).values()] }
      })
    )
  }).pipe((work) => withPlugins(options, work))

/** What goes into a library, whether it was just made or read from a staging folder. */
interface LibraryContents {
  readonly packages: readonly StagedPackage[]
  readonly previews: ReadonlyMap<string, Digest>
  /** The new ids, which `ids.json` must record. */
  readonly changes: readonly Change[]
  /** Fails if a source is no longer what was read. */
  readonly confirm: () => Step<void>
}

const packAndPublish = Effect.fnUntraced(function* (
  run: ToolRun,
  directory: string,
  contents: LibraryContents,
  signing: Signing
) {
  const files = yield* makeLibraryFiles(run, contents.packages, contents.previews, signing)
  const beforeSwitch = Effect.gen(function* () {
    yield* contents.confirm()
    // A near expiry can pass during a long run.
    yield* refusePastExpiry(run.build.root, signing)
    // The serial is on record before any player can see it, or a later run could use it again for other content.
    yield* run.idsFile.save([...files.changes, ...contents.changes])
  })
  return {
    ...(yield* publishLibrary(run, directory, files, signing, beforeSwitch)),
    directory,
    catalogPath: joinPath(directory, CATALOG_NAME),
    idsPath: run.idsFile.path,
    catalog: files.catalog,
    byteLength: totalBytes(files.packages)
  }
})

const STEPS = { materials: makeMaterials, characters: makeCharacters, authored: makeAuthored }

export type LibraryStep = keyof typeof STEPS

const nothingFound = (leftOut: readonly LeftOut[]): Diagnostic =>
  error("source.empty", "The exports hold no character, clip set, prop, tiling material or texture set.", {
    notes: leftOut.slice(0, 20).map(({ source, reason }) => ({ message: `${source} ${reason}.` })),
    hint: '"ashfox library inventory" lists every file with the reason.'
  })

/**
 * Makes an asset library of the exports in the folders `from`, and publishes it in `out`, as `ashfox library make`
 * does. The ids that it gives are kept in `ids.json`.
 *
 * @example
 * ```ts
 * import { makeLibrary, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const { catalog } = await Effect.runPromise(Effect.provide(makeLibrary(["exports"], "library"), nodeLayer()))
 * console.log(catalog.assets.oak.type) // => "material"
 * ```
 */
export const makeLibrary = (from: readonly string[], out: string, options: LibraryOptions = {}): Step<LibraryBuild> =>
  runTool("make", [out], options, function* (run, [directory]) {
    const signing = yield* checkSigning(run.build.root, options)
    yield* refuseSecondIds(run.idsFile, from, directory, options.ids !== undefined)
    yield* checkLastCatalog(run.idsFile, directory, signing)
    yield* lockLibrary(directory)
    const plan = yield* planLibrary(run, from, [directory])
    const packages = (yield* Effect.forEach(Object.values(STEPS), (step) => step(run, plan))).flat()
    if (packages.length === 0) return yield* fail(run.build.root, nothingFound(plan.leftOut))
    const previews = yield* drawPreviews(run, packages)
    const contents = { packages, previews, changes: plan.changes, confirm: plan.exports.confirm }
    return { ...(yield* packAndPublish(run, directory, contents, signing)), leftOut: plan.leftOut }
  })

/**
 * Tells what `makeLibrary` would find in the folders `from`. It writes nothing, not even `ids.json`.
 *
 * @example
 * ```ts
 * import { libraryInventory, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const { materials } = await Effect.runPromise(Effect.provide(libraryInventory(["exports"]), nodeLayer()))
 * console.log(materials) // => ["oak"]
 * ```
 */
export const libraryInventory = (from: readonly string[], options: IdsOptions = {}): Step<InventoryResult> =>
  runTool("inventory", [], options, function* (run) {
    const { cast, props, surfaces, exports, images, leftOut } = yield* planLibrary(run, from, [])
    const all = [
      ...[...images].flatMap(([source, own]) => own.map((image) => [source, image] as const)),
      ...[...exports.images].map(([source, { file }]) => [source, file] as const)
    ]
    return { ...inventoryOf(cast, props, surfaces, exports.models.size, all), leftOut }
  })

/** Replaces one step's packages in the staging folder. */
export const stageLibrary = (
  step: LibraryStep,
  from: readonly string[],
  stage: string,
  options: IdsOptions = {}
): Step<StagedStep> =>
  runTool(step, [stage], options, function* (run, [directory]) {
    yield* refuseSecondIds(run.idsFile, from, directory, options.ids !== undefined)
    if (!run.idsFile.exists) yield* refuseFilledStage(run.idsFile, directory, Object.keys(STEPS))
    yield* claimStage(directory)
    const plan = yield* planLibrary(run, from, [directory])
    const packages = yield* STEPS[step](run, plan)
    yield* plan.exports.confirm()
    yield* run.idsFile.save(plan.changes)
    yield* stagePackages(run, directory, step, packages)
    const items = [...new Set(packages.flatMap((staged) => staged.items.map(({ id }) => id)))]
    const leftOut = {
      materials: plan.surfaces.leftOut,
      characters: [...plan.cast.leftOut, ...plan.modelsLeftOut],
      authored: []
    }[step]
    return { directory, items, leftOut }
  })

/** Draws every item of the staging folder. */
export const stagePreviews = (stage: string, options: IdsOptions = {}): Step<StagedStep> =>
  runTool("previews", [stage], options, function* (run, [directory]) {
    yield* requireStage(directory)
    const previews = yield* drawPreviews(run, (yield* readStage(run, directory)).packages)
    const files = [...previews].map(([id, digest]) => recordAt(`${id}.webp`, digest))
    yield* replaceGroup(run, directory, PREVIEWS, files)
    return { directory, items: [...previews.keys()], leftOut: [] }
  })

/** Packs and publishes what the staging folder holds. */
export const buildLibrary = (stage: string, out: string, options: LibraryOptions = {}): Step<LibraryBuild> =>
  runTool("build", [stage, out], options, function* (run, [staging, directory]) {
    const signing = yield* checkSigning(run.build.root, options)
    if (`${directory}/`.startsWith(`${staging}/`)) {
      return yield* fail(staging, error("cli.arguments", "The output folder lies in the staging folder."))
    }
    yield* checkLastCatalog(run.idsFile, directory, signing)
    yield* requireStage(staging)
    const staged = yield* readStage(run, staging)
    yield* checkStaged(run, staging, staged, Object.keys(STEPS))
    yield* lockLibrary(directory)
    return { ...(yield* packAndPublish(run, directory, { ...staged, changes: [] }, signing)), leftOut: [] }
  })
