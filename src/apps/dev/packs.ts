/** The game packs of a folder build or a workspace build, in one form. */

import * as Effect from "effect/Effect"
import { error } from "../../domain/base/diagnostic/diagnostic.ts"
import { parseJson } from "../../domain/base/json/stored-file.ts"
import { joinPath } from "../../domain/base/path/path.ts"
import { didYouMean } from "../../domain/base/text/nearest.ts"
import { GAME_PACK_ROOT } from "../../domain/deliveries/bundle/catalog.ts"
import { MANIFEST_NAME, type Manifest } from "../../domain/deliveries/pack/manifest.ts"
import { parseWorkspace } from "../../domain/deliveries/workspace/parse.ts"
import { WORKSPACE_NAME } from "../../domain/deliveries/workspace/paths.ts"
import type { FileSystem } from "../../ports/file-system.ts"
import { type DiagnosticError, type Failure, fail } from "../failure.ts"
import { namesIn, readStored } from "../files/folders.ts"
import type { FolderBuild } from "../pipeline/pack/build.ts"
import type { WorkspaceBuild } from "../pipeline/workspace/build.ts"

export interface BuiltPack {
  /** A workspace's name for it. */
  readonly name?: string
  /** Where its manifest lies. */
  readonly directory: string
  readonly manifest: Manifest
  readonly archivePath: string | null
  /** Changes when the pack's workspace excludes other files than before. */
  readonly exclusions?: string
}

export type Built = (FolderBuild | WorkspaceBuild) & {
  /** What is served in place of each of a workspace's packs, by its name: that pack with the scenes in it. */
  readonly withScenes?: ReadonlyMap<string | undefined, FolderBuild>
}

/** At least one, in the order of the workspace file, which the catalog does not keep. */
export const packsOf: (built: Built) => Effect.Effect<readonly BuiltPack[], Failure, FileSystem> = Effect.fnUntraced(
  function* (built) {
    if ("manifest" in built) return [built]
    const settings = yield* readStored(joinPath(built.root, WORKSPACE_NAME))
    const workspace = settings && parseWorkspace(settings).value
    const declared = workspace?.packs.flatMap((pack) => (pack.format === "game_assets" ? [pack] : [])) ?? []
    const packs: BuiltPack[] = []
    for (const { name, assets } of declared) {
      const delivery = built.exports.find(({ id }) => id === name)?.directory
      const bytes = delivery && (yield* readStored(joinPath(delivery, `${GAME_PACK_ROOT}/${MANIFEST_NAME}`)))
      if (!delivery || !bytes) continue
      const [archive] = yield* namesIn(delivery, [`${name}.zip`])
      const { directory = joinPath(delivery, GAME_PACK_ROOT), manifest = parseJson(bytes) as Manifest } =
        built.withScenes?.get(name) ?? {}
      const excluded = assets.flatMap((binding) => ("glob" in binding ? binding.exclude : []))
      const exclusions = JSON.stringify([workspace?.ignore, excluded])
      packs.push({ name, directory, manifest, archivePath: archive ? joinPath(delivery, archive) : null, exclusions })
    }
    const alone = built.withScenes?.get(undefined)
    if (packs.length > 0 || alone) return alone ? [alone] : packs
    const hint = `A game loads assets from a pack. Build a plain folder, or add one to "packs" in ${WORKSPACE_NAME}.`
    return yield* fail(built.root, error("workspace.config", "This build has no game pack.", { hint }))
  }
)

/** The pack of that name, or else the first. */
export const choosePack = (
  packs: readonly BuiltPack[],
  wanted: string | undefined
): Effect.Effect<BuiltPack, DiagnosticError> => {
  const pack = wanted === undefined ? packs[0] : packs.find(({ name }) => name === wanted)
  if (pack) return Effect.succeed(pack)
  const names = packs.flatMap(({ name }) => name ?? [])
  const others = names.length > 0 ? `Choose from ${names.join(", ")}.` : "Only a workspace's packs have names."
  const hint = didYouMean(wanted ?? "", names) ?? others
  return fail(".", error("cli.arguments", `There is no game pack "${wanted}".`, { hint }))
}
