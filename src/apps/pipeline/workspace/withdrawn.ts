/** A bundle never changes, so an old one that holds a file which may not ship any more is removed whole. */

import * as Effect from "effect/Effect"
import type { PathTest } from "../../../domain/base/path/glob.ts"
import { joinPath } from "../../../domain/base/path/path.ts"
import { coveringVariants } from "../../../domain/base/path/variant.ts"
import { BUNDLES_FOLDER, deliveryFolder, GAME_PACK_ROOT } from "../../../domain/deliveries/bundle/catalog.ts"
import { matchTyped } from "../../../domain/deliveries/folder/selection.ts"
import { excludedFrom } from "../../../domain/deliveries/workspace/exclusion.ts"
import type { GamePack, Workspace } from "../../../domain/deliveries/workspace/workspace.ts"
import { readLastManifest } from "../deliveries/publish/last-pack.ts"
import type { Build } from "../engine/build.ts"
import { movedAmong } from "../engine/sources/moved.ts"
import { PRIVATE_KEY } from "../engine/sources/screen.ts"
import { cleanBundles } from "./clean.ts"
import type { Compiled } from "./compile.ts"
import { selectPack } from "./packs.ts"
import { bundlesIn } from "./retired.ts"

/** Asked of ids, which are paths where a glob gave them. */
const withheldFrom = (pack: GamePack, isLeftOut: PathTest, others: readonly unknown[]): PathTest => {
  const inGlob = coveringVariants(matchTyped(pack.assets.flatMap((binding) => ("glob" in binding ? binding.glob : []))))
  const given = new Set(pack.assets.map((binding) => "id" in binding && binding.id))
  return (id) => !given.has(id) && ((inGlob(id) && isLeftOut(id)) || others.includes(id))
}

/** The directories must be claimed, and the bundle published. */
export const removeWithdrawnBundles = Effect.fnUntraced(function* (
  build: Build,
  workspace: Workspace,
  compiled: Compiled,
  { bundleHash, left }: { bundleHash: string; left: readonly { pack: string; ids: readonly string[] }[] }
) {
  const { root, memo } = build
  const keys = compiled.warnings.filter(({ code }) => code === PRIVATE_KEY.code).map(({ file }) => file)
  const ignored = coveringVariants(matchTyped(workspace.ignore))
  for (const pack of workspace.packs) {
    if (pack.format !== "game_assets") continue
    const excluded = excludedFrom(pack, workspace)
    const isLeftOut = (path: string): boolean => excluded?.(path) || ignored(path)
    const hasExclusions = excluded !== undefined || workspace.ignore.length > 0
    const gone = left.find((one) => one.pack === pack.name)?.ids ?? []
    const others = [...keys, ...(hasExclusions ? yield* movedAmong(build, isLeftOut, gone) : [])]
    const isWithheld = withheldFrom(pack, isLeftOut, others)
    // No bundle records its parts, so the memo does. It also spares reading the manifest of every old bundle each time.
    const question = JSON.stringify([workspace.ignore, pack.assets, others])
    memo.set(`parts ${pack.name} ${bundleHash}`, [...selectPack(pack, compiled).parts.values()].flat().join("\n"))
    const holdsWithheld = Effect.fnUntraced(function* (hash: string, folder: string) {
      const parts = (memo.get(`parts ${pack.name} ${hash}`) as string | undefined)?.split("\n") ?? []
      const key = `cleared ${pack.name} ${hash}`
      if (hash === bundleHash || (!hasExclusions && others.length === 0) || memo.get(key) === question) return false
      if (parts.some((path) => path !== "" && excluded?.(path))) return true
      const manifest = yield* readLastManifest(folder)
      const holds = manifest?.assets.some(({ id, kind }) => kind !== "atlas" && isWithheld(id))
      if (holds === false) memo.set(key, question)
      return holds === true
    })
    for (const [directory, inner] of [
      [pack.directory, GAME_PACK_ROOT],
      [workspace.buildDirectory, `${deliveryFolder(pack.name)}/${GAME_PACK_ROOT}`]
    ]) {
      const folder = joinPath(root, directory)
      const doomed = yield* Effect.filter(yield* bundlesIn(folder), (hash) =>
        holdsWithheld(hash, joinPath(folder, `${BUNDLES_FOLDER}/${hash}/${inner}`))
      )
      if (doomed.length > 0) yield* cleanBundles(folder, doomed, false)
    }
  }
})
