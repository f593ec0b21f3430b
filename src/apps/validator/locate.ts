/** Tells what a path or a URL holds. */

import * as Effect from "effect/Effect"
import { error } from "../../domain/base/diagnostic/diagnostic.ts"
import { isUrl, joinPath, nameOf, parentOf } from "../../domain/base/path/path.ts"
import { GAME_PACK_ROOT, OWNER_NAME, POINTER_NAME, RECEIPT_NAME } from "../../domain/deliveries/bundle/catalog.ts"
import { LEDGER_NAME } from "../../domain/deliveries/folder/ledger.ts"
import { CATALOG_NAME } from "../../domain/deliveries/library/catalog.ts"
import { MANIFEST_NAME } from "../../domain/deliveries/pack/manifest.ts"
import { parseWorkspace } from "../../domain/deliveries/workspace/parse.ts"
import { WORKSPACE_NAME } from "../../domain/deliveries/workspace/paths.ts"
import { FileSystem } from "../../ports/file-system.ts"
import { type Failure, fail, valueOrFail } from "../failure.ts"
import { namesIn, readStored } from "../files/folders.ts"
import { MAX_PACKAGE_BYTES, PACKAGE_EXTENSION, type Site } from "./site.ts"
import { folderTree, zipTree } from "./tree.ts"

type Search = Effect.Effect<Site, Failure, FileSystem>

const placeAt = (path: string) => ({ path, root: parentOf(path), name: nameOf(path) })

const librarySite = Effect.fnUntraced(function* (folder: string): Effect.fn.Return<Site, never, FileSystem> {
  const fs = yield* FileSystem
  // A base on a server says where the library will be put. The copy to check is then the one beside the catalog.
  const treeAt = (base: string) =>
    fs
      .realPath(/^([a-z][a-z\d+.-]*:|\/)/i.test(base) ? folder : joinPath(folder, base))
      .pipe(Effect.flatMap(folderTree), Effect.provideService(FileSystem, fs))
  return { ...placeAt(folder), kind: "library", tree: yield* folderTree(folder), treeAt }
})

const MARKER_NAMES = [
  POINTER_NAME,
  MANIFEST_NAME,
  LEDGER_NAME,
  RECEIPT_NAME,
  GAME_PACK_ROOT,
  WORKSPACE_NAME,
  OWNER_NAME,
  CATALOG_NAME
]

/** `markers` are the names that may tell what the folder is. */
const folderSite: (folder: string, markers?: readonly string[]) => Search = Effect.fnUntraced(function* (
  folder,
  markers = MARKER_NAMES
) {
  const names = yield* namesIn(folder, markers)
  // First, since a project may have an `assets.json` or a `game-assets` of its own.
  const settings =
    names.has(WORKSPACE_NAME) && !names.has(LEDGER_NAME) && (yield* readStored(joinPath(folder, WORKSPACE_NAME)))
  if (settings) {
    const { buildDirectory } = yield* valueOrFail(folder, parseWorkspace(settings))
    return { kind: "build directory" as const, path: joinPath(folder, buildDirectory) }
  }
  if (names.has(MANIFEST_NAME) || (names.has(LEDGER_NAME) && !names.has(CATALOG_NAME))) {
    const tree = Effect.succeed(yield* folderTree(folder))
    return { ...placeAt(folder), kind: "pack" as const, tree, isFolder: true }
  }
  if (names.has(POINTER_NAME)) return { kind: "build directory" as const, path: folder }
  // Before a library, since a bundle has a `catalog.json` too.
  if (names.has(RECEIPT_NAME)) return { kind: "bundle" as const, path: folder }
  if (names.has(CATALOG_NAME)) return yield* librarySite(folder)
  if (names.has(GAME_PACK_ROOT)) return yield* folderSite(joinPath(folder, GAME_PACK_ROOT))
  const linkedPack = joinPath(folder, `current/${GAME_PACK_ROOT}`)
  if (names.has(OWNER_NAME) && (yield* namesIn(linkedPack, [MANIFEST_NAME])).size > 0) return yield* locate(linkedPack)
  const message = `"${folder}" holds no delivery: it has no ${POINTER_NAME}, ${MANIFEST_NAME} or ${CATALOG_NAME}.`
  const hint = `Name a workspace's build directory, a pack's folder or ZIP, or a library's folder. After "vite build", the pack is dist/${GAME_PACK_ROOT}/.`
  return yield* fail(folder, error("output.integrity", message, { hint }))
})

const markersFor = (name: string): readonly string[] => {
  if (name === OWNER_NAME) return MARKER_NAMES
  return name === CATALOG_NAME ? [name, RECEIPT_NAME] : [name]
}

export const locate: (target: string) => Search = Effect.fnUntraced(function* (target) {
  if (isUrl(target)) return yield* (yield* Effect.promise(() => import("./remote.ts"))).remoteSite(target)
  const fs = yield* FileSystem
  const path = yield* fs.realPath(target)
  const [stat] = yield* fs.statMany([path])
  if (!stat) return yield* fail(path, error("output.integrity", `"${target}" does not exist.`))
  if (stat.kind === "folder") return yield* folderSite(path)
  const place = placeAt(path)
  if (MARKER_NAMES.includes(place.name)) return yield* folderSite(place.root, markersFor(place.name))
  if (stat.kind !== "file") return yield* fail(path, error("output.integrity", `"${target}" is not a plain file.`))
  const readRange = (start: number, end: number) => fs.readRange(path, start, end)
  if (/\.json$/i.test(place.name)) {
    // A manifest that was put aside under another name, as for a later `diff`.
    const beside = yield* folderTree(place.root)
    const read: typeof beside.read = (files) =>
      beside.read(files[0]?.path === MANIFEST_NAME ? [{ path: place.name }] : files)
    return { ...placeAt(place.root), kind: "pack" as const, tree: Effect.succeed({ read }) }
  }
  if (!PACKAGE_EXTENSION.test(place.name)) {
    return { ...place, kind: "pack" as const, tree: zipTree(path, stat.byteLength, readRange) }
  }
  if (stat.byteLength > MAX_PACKAGE_BYTES)
    return yield* fail(path, error("output.integrity", `"${target}" is over 2 GiB.`))
  return { ...place, kind: "package" as const, bytes: readRange(0, stat.byteLength) }
})
