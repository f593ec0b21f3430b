/** A folder's or a workspace's pack with the project's scenes in it, as `dev`, `view` and the Vite plugin give it. */

import * as Effect from "effect/Effect"
import { pathWithin } from "../../../domain/base/path/path.ts"
import { exclusionOf } from "../../../domain/deliveries/folder/selection.ts"
import { idTest } from "../../../domain/deliveries/pack/settings/rules.ts"
import { sectionsOf } from "../../../domain/deliveries/pack/settings/sections.ts"
import { excludedFrom } from "../../../domain/deliveries/workspace/exclusion.ts"
import type { GamePack } from "../../../domain/deliveries/workspace/workspace.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import type { Step } from "../../failure.ts"
import { besideScenes } from "../deliveries/pins/select.ts"
import type { Build } from "../engine/build.ts"
import { sceneFormat } from "../formats/scene.ts"
import { buildPack, type FolderBuild, type Selection } from "../pack/build.ts"
import { folderRequest } from "../pack/folder.ts"
import { selectFolder, unlessEmpty } from "../pack/select-folder.ts"
import { checkedSettings } from "../toolkit/configured.ts"
import type { FolderOptions } from "../toolkit/settings.ts"
import { compileWorkspace } from "../workspace/compile.ts"
import { encodeExports } from "../workspace/encode.ts"
import { readWorkspace } from "../workspace/open.ts"
import { selectRuled } from "../workspace/packs.ts"
import { logicalExclusion } from "./exclusion.ts"
import { inProject } from "./project.ts"
import type { RootOptions } from "./roots.ts"
import { withScenes } from "./with-scenes.ts"

/** A pack's own assets are what they would be without scenes, in which a document is a file like any other. */
const withoutScenes = (build: Build): Build => ({
  ...build,
  toolkit: { ...build.toolkit, formats: build.toolkit.formats.filter((format) => format !== sceneFormat) }
})

/** `roots` are those of the folder's documents. */
export const buildFolderWithScenes = (
  source: string,
  out: string,
  options: FolderOptions,
  roots: RootOptions
): Step<FolderBuild> =>
  inProject(
    roots,
    Effect.fnUntraced(function* (project) {
      const from = yield* (yield* FileSystem).realPath(source)
      const request = yield* folderRequest(source, out, options)
      const settings = { ...request.settings, assetsFolder: pathWithin(from, project.roots.assets) }
      const given = exclusionOf(settings.exclude)
      const exclusion = given && logicalExclusion(project.roots, { exclusion: given, from })
      const staysSprite = idTest([...settings.include, ...settings.atlas], sectionsOf(settings))
      const select = Effect.fnUntraced(function* (build: Build) {
        const selected = yield* selectFolder(withoutScenes(build), request, settings)
        const own = { ...selected, diagnostics: besideScenes(selected.diagnostics, settings.assetsFolder) }
        return unlessEmpty(
          build,
          yield* withScenes({ ...build, ...project, settings }, own, { from, exclusion, staysSprite })
        )
      })
      const selects = ["scenes", project.roots.workspace?.written]
      return yield* buildPack({ ...request, settings, selects, select, isExcluded: exclusion?.file })
    })
  )

/** The assets of a workspace's pack, without scenes. */
export const selectWorkspacePack: (build: Build, pack: GamePack) => Step<Selection> = Effect.fnUntraced(
  function* (build, pack) {
    const read = yield* readWorkspace(build)
    const compiled = yield* encodeExports(build, read, yield* compileWorkspace(withoutScenes(build), read))
    const current = read.packs.find((one): one is GamePack => one.name === pack.name && one.format === "game_assets")
    const selected = yield* selectRuled(build, read, current ?? pack, compiled)
    // The workspace's own build gives its warnings.
    const errors = compiled.warnings.filter(({ severity }) => severity === "error")
    return { ...selected, diagnostics: [...errors, ...selected.diagnostics] }
  }
)

/** `roots.project` is the workspace's folder. The pack's own exclusions hold for the scenes too. */
export const buildPackWithScenes = (pack: GamePack, directory: string, roots: RootOptions): Step<FolderBuild> =>
  inProject(
    roots,
    Effect.fnUntraced(function* (project) {
      const { root, workspace } = project.roots
      const file = workspace && excludedFrom(pack, workspace)
      const exclusion =
        file && logicalExclusion(project.roots, { exclusion: { file, folder: () => false }, from: root })
      const settings = {
        ...(yield* checkedSettings({})),
        ...pack.settings,
        archive: false,
        assetsFolder: pathWithin(root, project.roots.assets)
      }
      const select = Effect.fnUntraced(function* (build: Build) {
        const own = yield* selectWorkspacePack(build, pack)
        const assets = { ...build, ...project, settings: { ...settings, ...project.settings } }
        return yield* withScenes(assets, own, { from: root, exclusion })
      })
      return yield* buildPack({ root, directory, settings, selects: pack.name, select, isExcluded: exclusion?.file })
    })
  )
