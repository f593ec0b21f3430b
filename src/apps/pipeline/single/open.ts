/** One source by itself, for `export`, `inspect`, `capture` and `view`. */

import * as Effect from "effect/Effect"
import { error, optionError } from "../../../domain/base/diagnostic/diagnostic.ts"
import { optionFaults } from "../../../domain/base/json/setting-schema.ts"
import type { PathTest } from "../../../domain/base/path/glob.ts"
import { joinPath, parentOf, pathWithin } from "../../../domain/base/path/path.ts"
import { variantId } from "../../../domain/base/path/variant.ts"
import { type Settings, settingsAmong } from "../../../domain/base/settings.ts"
import { didYouMean } from "../../../domain/base/text/nearest.ts"
import { exclusionOf } from "../../../domain/deliveries/folder/selection.ts"
import { filesOf } from "../../../domain/deliveries/pack/kinds/all.ts"
import type { Product } from "../../../domain/deliveries/pack/product.ts"
import { settingsFor } from "../../../domain/deliveries/pack/settings/rules.ts"
import { readingOf } from "../../../domain/deliveries/workspace/workspace.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import { type Failure, fail, type Reported, type Step, stopOnErrors } from "../../failure.ts"
import { requireEntry } from "../../files/folders.ts"
import { type LoneSource, type MediaProduct, readAny, readOne } from "../deliveries/lone-source.ts"
import type { Build, BuildReport } from "../engine/build.ts"
import { passingOver } from "../engine/sources/exclusion.ts"
import { candidatesFor, settingsOf, variantIn } from "../engine/toolkit.ts"
import { CurrentToolkit, withBuild, withPlugins } from "../toolkit/current.ts"
import { type SourceSettings, sourceSettings } from "../toolkit/settings.ts"
import { findWorkspaceRoot, readWorkspace } from "../workspace/open.ts"
import { inFolderPack, settingsFolderOf } from "./settings-around.ts"

/** A format's settings are by default those of the source's `ashfox.json` or workspace. */
export interface SourceOptions extends SourceSettings {
  /** The folder that the source's imports and URIs may not leave. By default its own, or failing that its workspace or the folder of its `ashfox.json`. */
  readonly root?: string
}

export interface OpenedSource<P = MediaProduct> extends LoneSource<P>, Reported {
  /** Relative to the root. */
  readonly file: string
  /** Of each of `filesOf(product)`. */
  readonly contents: readonly Uint8Array[]
  /** Which of the source's models this is, unless it is the plain one. */
  readonly variant?: string
  /** Of all that the source declares, whichever was read. */
  readonly variantNames?: readonly string[]
  /** Those that it was read with. */
  readonly settings: Settings
  /** The options that are about reading it, and not about what is done with it. */
  readonly readingKeys: readonly string[]
}

const REACHES_OUT = new Set(["source.import", "source.path", "gltf.uri-outside"])

const reachesOut = (failure: Failure): boolean =>
  failure._tag === "DiagnosticError" && failure.diagnostics.some(({ code }) => REACHES_OUT.has(code))

/** The formats' settings among `options`. One that the file's own format does not read is refused. */
export const settingsForSource = Effect.fnUntraced(function* (path: string, options: object) {
  const toolkit = yield* CurrentToolkit
  const own = settingsOf(candidatesFor(toolkit, path))
  const given = settingsAmong(sourceSettings(toolkit), options)
  const idle = Object.keys(given).filter((key) => !Object.hasOwn(own, key))
  const faults = idle.map((key) => {
    const readers = toolkit.formats.filter(({ settings = {} }) => key in settings)
    return optionError(key, `applies only to a .${readers[0].extensions[0]} source`)
  })
  yield* stopOnErrors(parentOf(path), faults.length > 0 ? faults : optionFaults(own, given))
  return { given, lacksSome: Object.keys(own).some((key) => !(key in given)) }
})

/** Finds the folder that a source's references may not leave, and the settings to read it with. */
export const withRootOf = Effect.fnUntraced(function* <A>(
  source: string,
  options: SourceOptions,
  use: (root: string, file: string, reading: (build: Build) => Step<Settings>, isPassedOver?: PathTest) => Step<A>
) {
  const path = yield* requireEntry(source, "file")
  const { given: chosen, lacksSome } = yield* settingsForSource(path, options)
  // Its folder's settings are read only for a source that needs them, as a workspace is.
  const searches = candidatesFor(yield* CurrentToolkit, path).some(({ findsByName }) => findsByName)
  const member = lacksSome || searches ? yield* inFolderPack(path) : undefined
  const home = member && searches ? yield* settingsFolderOf(path) : undefined
  // A source that is excluded itself, as work in progress is, may have its textures beside it.
  const exclusion = member?.isExcluded ? undefined : exclusionOf(member?.settings.exclude)
  const given = {
    ...settingsAmong(sourceSettings(yield* CurrentToolkit), member ? settingsFor(member.settings, member.id) : {}),
    ...chosen
  }
  const within = (root: string, reading: (build: Build) => Step<Settings> = () => Effect.succeed(given)) => {
    const file = pathWithin(root, path)?.normalize("NFC")
    const isPassedOver = (other: string): boolean => {
      const inPack = home === undefined ? undefined : pathWithin(home, joinPath(root, other))
      return inPack !== undefined && exclusion?.file(inPack) === true
    }
    return file
      ? use(root, file, reading, isPassedOver)
      : fail(root, error("cli.arguments", `"${source}" lies outside the root "${root}".`))
  }
  const inWorkspace = (root: string) =>
    within(root, (build) => Effect.map(readWorkspace(build), (workspace) => ({ ...readingOf(workspace), ...given })))
  if (options.root !== undefined) return yield* within(yield* (yield* FileSystem).realPath(options.root))
  // A search by name starts from the same root as in a build, and so finds the same files.
  if (home !== undefined) return yield* within(home)
  // A workspace is read only for a source that needs it, so a broken one stands in nobody's way.
  const setBy = (lacksSome || searches) && !member ? yield* findWorkspaceRoot(parentOf(path)) : undefined
  if (setBy !== undefined) return yield* inWorkspace(setBy)
  const inFolderWithSettings = (failure: Failure): Step<A> =>
    Effect.flatMap(settingsFolderOf(path), (root) => (root === undefined ? Effect.fail(failure) : within(root)))
  return yield* Effect.catchIf(within(parentOf(path)), reachesOut, (failure) =>
    Effect.flatMap(findWorkspaceRoot(parentOf(path)), (root) =>
      root === undefined ? inFolderWithSettings(failure) : inWorkspace(root)
    )
  )
})

type Reader<P> = (build: Build, path: string, settings: Settings) => Step<LoneSource<P>>

/** A variant of a model is read as a source of its own. A sound's or a glTF's is a part of what has been read. */
const readVariant = Effect.fnUntraced(function* <P extends Product>(
  read: Reader<P>,
  [build, file, settings]: Parameters<Reader<P>>,
  variant: string | undefined
) {
  const plain = yield* read(build, file, settings)
  const product: Product = plain.product
  if (product.kind !== "model" || !candidatesFor(build.toolkit, file).some(({ hasVariants }) => hasVariants))
    return plain
  const { variantNames = [] } = product
  if (variant === undefined) return { ...plain, variantNames }
  if (!variantNames.includes(variant)) {
    const listed = variantNames.length > 0 ? `Its variants are ${variantNames.join(", ")}.` : "It declares none."
    const hint = didYouMean(variant, variantNames) ?? listed
    return yield* fail(build.root, error("cli.arguments", `The model has no variant "${variant}".`, { file, hint }))
  }
  return { ...(yield* read(build, variantId(file, variant), settings)), variant, variantNames }
})

/** Runs `use` while the build is open, so that it can run jobs of its own. */
const readingWith =
  <P extends Product>(read: Reader<P>) =>
  <A extends Partial<Reported>>(
    source: string,
    options: SourceOptions & { readonly variant?: string },
    use: (opened: OpenedSource<P>, build: Build) => Step<A>
  ): Step<A & BuildReport> =>
    withPlugins(
      options,
      Effect.gen(function* () {
        const named = variantIn(yield* CurrentToolkit, source)
        if (named && options.variant !== undefined) {
          return yield* fail(".", optionError("variant", `does not apply to "${source}", which names one`))
        }
        return yield* withRootOf(named?.source ?? source, options, (root, file, reading, isPassedOver) =>
          withBuild(
            { root, purpose: `single ${file}`, cache: "write" },
            Effect.fnUntraced(function* (build) {
              const settings = yield* reading(build)
              const reader = passingOver(build, isPassedOver)
              const lone = yield* readVariant(read, [reader, file, settings], named?.name ?? options.variant)
              const isVariant = "variant" in lone
              if (named && !isVariant) {
                const message = `"#${named.name}" names a variant of a model, but this is a ${lone.product.kind}.`
                return yield* fail(root, error("source.entry", message, { file }))
              }
              const contents = yield* build.contents.read(filesOf(lone.product).map((part) => part.file))
              const ofFormats = Object.keys(sourceSettings(build.toolkit))
              const readingKeys = ["root", "plugins", ...ofFormats, ...(isVariant ? ["variant"] : [])]
              const result = yield* use({ ...lone, root, file, contents, settings, readingKeys }, build)
              yield* build.sources.confirm()
              return { ...result, warnings: [...lone.warnings, ...(result.warnings ?? [])] }
            })
          )
        )
      })
    )

/** For a model, a sprite or a sound. */
export const withSource = readingWith(readOne)

export const withAnySource = readingWith(readAny)
