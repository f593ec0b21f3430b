/** Builds a plain folder, with no configuration, into one game pack. */

import * as Effect from "effect/Effect"
import { error, hasErrors } from "../../../domain/base/diagnostic/diagnostic.ts"
import { joinPath } from "../../../domain/base/path/path.ts"
import { type Exclusion, exclusionOf } from "../../../domain/deliveries/folder/selection.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import type { PipelinePorts } from "../../../ports/pipeline.ts"
import { type Failure, fail, type Step, stopOnErrors } from "../../failure.ts"
import { requireEntry } from "../../files/folders.ts"
import { type CheckResult, sourceHashOf } from "../deliveries/check.ts"
import { readingFor } from "../deliveries/pack.ts"
import { withBuildAndPins } from "../deliveries/pins/select.ts"
import { unmatchedGlobs } from "../deliveries/unmatched-globs.ts"
import type { Build } from "../engine/build.ts"
import { movedAmong } from "../engine/sources/moved.ts"
import { checkedSettings } from "../toolkit/configured.ts"
import { withPlugins } from "../toolkit/current.ts"
import type { FolderOptions } from "../toolkit/settings.ts"
import { buildPack, type FolderBuild, type PackRequest } from "./build.ts"
import { selectFolder, unlessEmpty } from "./select-folder.ts"

/** Of the assets that left a folder's pack, those that its author took out and did not delete. */
const withdrawnAmong = Effect.fnUntraced(function* (
  build: Build,
  exclusion: Exclusion | undefined,
  left: readonly string[]
) {
  const unsure = left.filter((id) => !exclusion?.file(id))
  const places = yield* build.listing.locate(unsure)
  const [present, gone] = [true, false].map((wanted) => unsure.filter((_, at) => "physical" in places[at] === wanted))
  return exclusion ? [...present, ...(yield* movedAmong(build, exclusion.file, gone))] : present
})

export const folderRequest = Effect.fnUntraced(function* (
  source: string,
  out: string,
  options: FolderOptions
): Effect.fn.Return<PackRequest, Failure, PipelinePorts> {
  const root = yield* requireEntry(source, "folder")
  const settings = yield* checkedSettings(options, root)
  const directory = yield* (yield* FileSystem).realPath(out)
  if (directory === root) {
    const hint = `Name a folder of its own, such as "${joinPath(source, "dist")}".`
    return yield* fail(root, error("cli.arguments", "The output folder is the source folder.", { hint }))
  }
  const exclusion = exclusionOf(settings.exclude)
  const select = (build: Build) =>
    Effect.map(selectFolder(build, { settings, directory }, readingFor(build, settings)), (own) =>
      unlessEmpty(build, own)
    )
  return {
    root,
    directory,
    settings,
    settingsFolder: root,
    selects: "folder",
    select,
    isExcluded: exclusion?.file,
    withdrawnAmong: (build, left) => withdrawnAmong(build, exclusion, left)
  }
})

/**
 * Builds the models, images and sounds in the folder `source` into one game pack in `out`, as `ashfox build --out`
 * does. Each asset's id is its path. Only what has changed is made again, and a build with an error publishes nothing.
 *
 * `options` has the keys of `ashfox.json`, and goes over that file in `source`. `ashfox build --help` lists them.
 *
 * @example
 * ```ts
 * import { buildFolder, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const build = buildFolder("art", "dist", { textures: "webp", archive: true })
 * const { manifest } = await Effect.runPromise(Effect.provide(build, nodeLayer()))
 * console.log(manifest.assets.map(({ id }) => id)) // => ["coin.png", "hero.glb"]
 * ```
 */
export const buildFolder = (source: string, out: string, options: FolderOptions = {}): Step<FolderBuild> =>
  withPlugins(options, Effect.flatMap(folderRequest(source, out, options), buildPack))

/**
 * Reads and checks every source that `buildFolder` would, and writes nothing. It fails with a `DiagnosticError` if a
 * source has an error.
 *
 * @example
 * ```ts
 * import { checkFolder, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const { products, warnings } = await Effect.runPromise(Effect.provide(checkFolder("art"), nodeLayer()))
 * console.log(products.map(({ kind }) => kind)) // => ["sprite", "model"]
 * ```
 */
export const checkFolder = (source: string, options: FolderOptions = {}): Step<CheckResult> =>
  withPlugins(
    options,
    Effect.gen(function* () {
      const root = yield* requireEntry(source, "folder")
      const settings = yield* checkedSettings(options, root)
      return yield* withBuildAndPins(
        { root, purpose: "check", cache: "read" },
        Effect.fnUntraced(function* (build) {
          const { assets, diagnostics } = unlessEmpty(build, yield* selectFolder(build, { settings }, settings))
          const unmatched = hasErrors(diagnostics) ? [] : yield* unmatchedGlobs(build, { assets }, settings)
          const warnings = yield* stopOnErrors(root, [...diagnostics, ...unmatched])
          const products = assets.map(({ path, product }) => ({ kind: product.kind, entry: { file: path } }))
          return { sourceHash: yield* sourceHashOf(build, null), products, warnings }
        })
      )
    })
  )
