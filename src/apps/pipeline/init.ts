import * as Effect from "effect/Effect"
import { error } from "../../domain/base/diagnostic/diagnostic.ts"
import { MAX_SCANNED_ENTRIES } from "../../domain/base/limits.ts"
import { joinPath, parentOf } from "../../domain/base/path/path.ts"
import { encodeUtf8 } from "../../domain/base/text/encoding.ts"
import { agentsGuide, GUIDE_NAME } from "../../domain/deliveries/folder/agents-guide.ts"
import { settingsOfTags, type TreeEntry } from "../../domain/deliveries/folder/assetpack-tags.ts"
import { isHidden } from "../../domain/deliveries/folder/selection.ts"
import { isSettingsFile, SETTINGS_NAME } from "../../domain/deliveries/pack/settings/sections.ts"
import { starterSettings } from "../../domain/deliveries/pack/settings/starter.ts"
import { WORKSPACE_NAME } from "../../domain/deliveries/workspace/paths.ts"
import { STARTERS } from "../../domain/formats/language/starters.ts"
import { FileSystem } from "../../ports/file-system.ts"
import { type Failure, fail } from "../failure.ts"
import { VERSION } from "../version.ts"

export interface Initialized {
  readonly directory: string
  /** Relative to the directory. */
  readonly files: readonly string[]
  /** AssetPack's tags, such as `{m}`, that names in the folder have. The settings say what they said. */
  readonly tags?: readonly string[]
  readonly version: string
}

const PACKAGE = "node_modules/ashfox"
const SCHEMA = `${PACKAGE}/schemas/pack.schema.json`

/** The way up to the nearest folder that has Ashfox installed, as Node would find it. */
const wayToInstall = Effect.fnUntraced(function* (directory: string) {
  const ways = directory.split("/").map((_, steps) => "../".repeat(steps))
  const above = (steps: number): string => (steps === 0 ? directory : parentOf(above(steps - 1)))
  const stats = yield* (yield* FileSystem).statMany(ways.map((_, steps) => joinPath(above(steps), SCHEMA)))
  const way = ways.find((_, steps) => stats[steps])
  return way === "" ? "./" : way
})

/** It follows no link, passes over a folder that cannot be listed, and ends where a build would refuse the size. */
const treeIn = Effect.fnUntraced(function* (directory: string) {
  const fs = yield* FileSystem
  const found: TreeEntry[] = [{ path: "", isFolder: true }]
  for (const { path: folder, isFolder } of found) {
    if (!isFolder || found.length > MAX_SCANNED_ENTRIES) continue
    const [entries = []] = yield* Effect.orElseSucceed(fs.listMany([joinPath(directory, folder)]), () => [])
    for (const { name, kind } of entries)
      if (!isHidden(name)) found.push({ path: folder ? `${folder}/${name}` : name, isFolder: kind === "folder" })
  }
  return found
})

/**
 * Writes a folder's settings, and a guide for agents unless it has one, as `ashfox init` does. A new or empty folder
 * also gets a model, a sprite and a sound to start from.
 *
 * @example
 * ```ts
 * import { initProject, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const { files } = await Effect.runPromise(Effect.provide(initProject("my-art"), nodeLayer()))
 * console.log(files.includes("ashfox.json")) // => true
 * ```
 */
export const initProject = Effect.fnUntraced(function* (
  folder: string
): Effect.fn.Return<Initialized, Failure, FileSystem> {
  const fs = yield* FileSystem
  const directory = yield* fs.realPath(folder)
  const parent = parentOf(directory)
  const [above, existing] = yield* fs.statMany([parent, directory])
  const refuse = (message: string, hint: string) => fail(parent, error("init.destination", message, { hint }))
  if (existing && existing.kind !== "folder") return yield* refuse(`"${folder}" already exists.`, "Name a folder.")
  if (above?.kind !== "folder")
    return yield* fail(parent, error("init.parent", `The folder "${parent}" does not exist.`))
  const [entries = []] = yield* fs.listMany(existing ? [directory] : [])
  const own = entries.find(({ name }) => isSettingsFile(name) || name === WORKSPACE_NAME)
  if (own)
    return yield* refuse(`"${folder}" has its settings already, in ${own.name}.`, "Edit that, or name another folder.")
  const way = yield* wayToInstall(directory)
  const hasGuide = entries.some(({ name }) => name.toLowerCase() === GUIDE_NAME.toLowerCase())
  const tagged = settingsOfTags(existing ? yield* treeIn(directory) : [])
  const texts = {
    ...(entries.length === 0 && STARTERS),
    // With no install, the folder above is the likely project.
    [SETTINGS_NAME]: starterSettings(`${way ?? "../"}${SCHEMA}`, tagged),
    ...(!hasGuide && { [GUIDE_NAME]: agentsGuide(way && `${way}${PACKAGE}/docs`) })
  }
  const files = Object.entries(texts).map(([path, text]) => ({ path, bytes: encodeUtf8(text) }))
  const made = existing ? files.map(({ path }) => joinPath(directory, path)) : [directory]
  yield* Effect.onError(fs.writeTree(directory, files), () => Effect.ignore(fs.removeMany(made)))
  return { directory, files: files.map(({ path }) => path), ...(tagged && { tags: tagged.tags }), version: VERSION }
})
