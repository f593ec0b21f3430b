/** The game packs of a folder build or a workspace build, in one form. */
import * as Effect from "effect/Effect"
import { GAME_PACK_ROOT } from "../../domain/bundle/catalog.ts"
import { error } from "../../domain/diagnostic/diagnostic.ts"
import { parseJson } from "../../domain/json/stored-file.ts"
import { MANIFEST_NAME, type Manifest, manifestFiles } from "../../domain/pack/manifest.ts"
import { joinPath } from "../../domain/path/path.ts"
import { didYouMean } from "../../domain/text/nearest.ts"
import { sortBy } from "../../domain/text/order.ts"
import { parseWorkspace } from "../../domain/workspace/parse.ts"
import { WORKSPACE_NAME } from "../../domain/workspace/paths.ts"
import { type DiagnosticError, fail } from "../failure.ts"
import { namesIn, readStored } from "../files/folders.ts"
import type { Step } from "../pipeline/contents.ts"
import type { FolderBuild } from "../pipeline/folder.ts"
import type { WorkspaceBuild } from "../pipeline/workspace/build.ts"

export interface BuiltPack {
  /** A workspace's name for it. */
  readonly name?: string
  /** Where its manifest lies. */
  readonly directory: string
  readonly manifest: Manifest
  readonly archivePath: string | null
  /** The files of the manifest that lie elsewhere, each with its own folder. */
  readonly elsewhere?: ReadonlyMap<string, string>
}

export type Built = (FolderBuild | WorkspaceBuild) & { readonly authored?: FolderBuild }

/** Logical paths start with `@` and their files have a folder of their own, so nothing can collide. */
const withAuthored = (pack: BuiltPack, { manifest, directory }: FolderBuild): BuiltPack => ({
  ...pack,
  manifest: { ...pack.manifest, assets: sortBy([...pack.manifest.assets, ...manifest.assets], ({ id }) => id) },
  elsewhere: new Map(manifestFiles(manifest).map(({ path }) => [path, directory]))
})

/** At least one, in the order of the workspace file, which the catalog does not keep. */
export const packsOf: (built: Built) => Step<readonly BuiltPack[]> = Effect.fnUntraced(function* (built) {
  const { authored } = built
  if ("manifest" in built) return [authored ? withAuthored(built, authored) : built]
  const settings = yield* readStored(joinPath(built.root, WORKSPACE_NAME))
  const packs: BuiltPack[] = []
  for (const { name } of (settings && parseWorkspace(settings).value?.packs) ?? []) {
    const delivery = built.exports.find(({ id }) => id === name)?.directory
    const manifest = delivery && (yield* readStored(joinPath(delivery, `${GAME_PACK_ROOT}/${MANIFEST_NAME}`)))
    if (!delivery || !manifest) continue
    const [archive] = yield* namesIn(delivery, [`${name}.zip`])
    packs.push({
      name,
      directory: joinPath(delivery, GAME_PACK_ROOT),
      manifest: parseJson(manifest) as Manifest,
      archivePath: archive ? joinPath(delivery, archive) : null
    })
  }
  if (authored) return packs.length > 0 ? packs.map((pack) => withAuthored(pack, authored)) : [authored]
  if (packs.length > 0) return packs
  const hint = `A game loads assets from a pack. Build a plain folder, or add one to "packs" in ${WORKSPACE_NAME}.`
  return yield* fail(built.root, error("workspace.config", "This build has no game pack.", { hint }))
})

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
