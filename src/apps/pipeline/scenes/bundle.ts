/** The runtime closure: an ordinary game pack whose ids are logical paths. */

import * as Effect from "effect/Effect"
import { error } from "../../../domain/base/diagnostic/diagnostic.ts"
import { aliasOf, type LogicalPath } from "../../../domain/base/path/logical.ts"
import { pathWithin } from "../../../domain/base/path/path.ts"
import { type Exclusion, exclusionOf, unmatchedGlob } from "../../../domain/deliveries/folder/selection.ts"
import { selectorsOf } from "../../../domain/deliveries/pack/settings/rules.ts"
import { documentKindOf } from "../../../domain/deliveries/scene/formats.ts"
import { ownerOfSidecar } from "../../../domain/deliveries/scene/sidecar.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import { fail, type Step } from "../../failure.ts"
import type { Build } from "../engine/build.ts"
import { buildPack, type FolderBuild, type Selection } from "../pack/build.ts"
import { checkedSettings } from "../toolkit/configured.ts"
import type { FolderOptions } from "../toolkit/settings.ts"
import { closureWithClips } from "./clip-files.ts"
import { logicalExclusion } from "./exclusion.ts"
import { type Assets, inProject, type Project, scanAssets, toLogical } from "./project.ts"
import type { RootOptions } from "./roots.ts"
import { withScenes } from "./with-scenes.ts"

export type BundleOptions = RootOptions & FolderOptions

/**
 * A file that an edited scene no longer names stays for players who hold the old scene. But a scene that was taken
 * out of the bundle, and not deleted, goes at once, and so do the files that left with it.
 */
const withdrawnAmong = Effect.fnUntraced(function* ({ listing }: Build, left: readonly LogicalPath[]) {
  const scenes = yield* listing.locate(left.filter((path) => documentKindOf(path) === "scene"))
  return scenes.some((place) => "physical" in place) ? left : []
})

/** Builds a pack of logical paths. Its globs may start at a root, or at the folder of the project. */
const buildLogical = (
  out: string,
  { assets, shared, project: from, ...options }: BundleOptions,
  selectIn: (
    project: Project
  ) => Step<{ selects: unknown; select: (build: Assets, exclusion?: Exclusion) => Step<Selection> }>
): Step<FolderBuild> =>
  inProject(
    { ...options, assets, shared, project: from },
    Effect.fnUntraced(function* (project) {
      const { roots } = project
      const fs = yield* FileSystem
      const settings = yield* checkedSettings(options, roots.assets)
      if (aliasOf(out))
        return yield* fail(".", error("cli.arguments", "A bundle is no source, so it cannot go to a logical path."))
      const directory = yield* fs.realPath(out)
      if ([roots.assets, roots.shared].some((one) => one && pathWithin(directory, one) !== undefined)) {
        const hint = 'Name a folder of its own, such as "dist/game".'
        return yield* fail(roots.root, error("cli.arguments", "The output folder holds @assets or @shared.", { hint }))
      }
      const given = exclusionOf(settings.exclude)
      const start = yield* fs.realPath(from ?? ".")
      const exclusion = given && logicalExclusion(roots, { exclusion: given, from: start, fromRoots: true })
      const { selects, select } = yield* selectIn(project)
      const reading = { ...settings, ...project.settings }
      return yield* buildPack({
        root: roots.root,
        directory,
        settings,
        settingsFolder: roots.assets,
        selects: [selects, start, roots.workspace?.written],
        select: (build) => select({ ...build, ...project, settings: reading }, exclusion),
        isExcluded: exclusion?.file,
        withdrawnAmong
      })
    })
  )

/** The files that `include` names. Its globs start at a root, or at the folder that holds the roots. */
const includedIn = Effect.fnUntraced(function* (build: Assets, exclusion?: Exclusion) {
  const globs = (build.settings.include ?? []) as readonly string[]
  const { files, diagnostics } = globs.length > 0 ? yield* scanAssets(build, exclusion) : { files: [], diagnostics: [] }
  const matches = globs.map((glob) => {
    const test = { exclusion: exclusionOf([glob]) as Exclusion, from: build.roots.root, fromRoots: true }
    return files.filter(logicalExclusion(build.roots, test).file)
  })
  const unmatched = globs.filter((_, at) => matches[at].length === 0).map((glob) => unmatchedGlob("include", glob))
  return { files: matches.flat().filter((path) => !ownerOfSidecar(path)), diagnostics: [...diagnostics, ...unmatched] }
})

/**
 * Builds a game pack of the scenes or prefabs in `entries` and all that they reach, with fresh sidecars, and nothing
 * else. Its ids are logical paths, which `loadScene` takes.
 *
 * @example
 * ```ts
 * import { bundle, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const build = bundle(["@assets/yard.scene.yaml"], "dist", { assets: "assets" })
 * const { manifest } = await Effect.runPromise(Effect.provide(build, nodeLayer()))
 * console.log(manifest.assets.some(({ id }) => id === "@assets/guard.glb")) // => true
 * ```
 */
export const bundle = (entries: readonly string[], out: string, options: BundleOptions = {}): Step<FolderBuild> =>
  entries.length === 0
    ? fail(".", error("cli.arguments", "A bundle needs at least one entry."))
    : buildLogical(
        out,
        options,
        Effect.fnUntraced(function* (project) {
          const paths = yield* Effect.forEach(entries, (entry) => toLogical(project, entry))
          const select = Effect.fnUntraced(function* (build: Assets, exclusion?: Exclusion) {
            const included = yield* includedIn(build, exclusion)
            const closure = yield* closureWithClips(build, [...paths, ...included.files], exclusion)
            const hasGlobs = [...selectorsOf(build.settings), ...((build.settings.atlas ?? []) as string[])].length > 0
            const sources = hasGlobs ? (yield* scanAssets(build, exclusion)).files : []
            const reached = new Set([...closure.assets.map(({ id }) => id), ...[...closure.parts.values()].flat()])
            return {
              assets: closure.assets,
              unreached: sources.filter((path) => !reached.has(path)),
              parts: closure.parts,
              diagnostics: [...included.diagnostics, ...closure.diagnostics]
            }
          })
          return { selects: paths, select }
        })
      )

const selectSources = Effect.fnUntraced(function* (build: Assets, exclusion?: Exclusion) {
  const { files: included, diagnostics } = yield* includedIn(build, exclusion)
  const none = { assets: [], parts: new Map(), diagnostics }
  return yield* withScenes(build, none, { from: build.roots.root, exclusion, included })
})

/** Every document and asset under the roots, with no pack beside them. */
export const bundleSources = (out: string, options: BundleOptions): Step<FolderBuild> =>
  buildLogical(out, options, () => Effect.succeed({ selects: "sources", select: selectSources }))
