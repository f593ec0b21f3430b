/** Tells what a path holds, and checks it. Needs neither the sources nor the cache. */
import * as Effect from "effect/Effect"
import { GAME_PACK_ROOT, OWNER_NAME, POINTER_NAME, RECEIPT_NAME } from "../../domain/bundle/catalog.ts"
import { error } from "../../domain/diagnostic/diagnostic.ts"
import { archivesIn, isAsWritten, LEDGER_NAME, parseLedger } from "../../domain/folder/ledger.ts"
import { MANIFEST_NAME, type Manifest } from "../../domain/pack/manifest.ts"
import { integrityFault } from "../../domain/pack/tree-faults.ts"
import { joinPath, nameOf, parentOf } from "../../domain/path/path.ts"
import { parseWorkspace } from "../../domain/workspace/parse.ts"
import { WORKSPACE_NAME } from "../../domain/workspace/paths.ts"
import { FileSystem } from "../../ports/file-system.ts"
import type { Hasher } from "../../ports/hasher.ts"
import { DiagnosticError, type Failure, fail, type Reported, valueOrFail } from "../failure.ts"
import { digestFiles } from "../files/digests.ts"
import { namesIn, readStored } from "../files/folders.ts"
import { type VerifiedBundle, verifyBuildDirectory, verifyBundle } from "./bundle.ts"
import { verifyPackTree } from "./pack.ts"
import { folderTree, type Tree, zipTree } from "./tree.ts"

export interface VerifiedPack extends Reported {
  readonly kind: "pack"
  /** The folder or the ZIP. */
  readonly path: string
  readonly manifest: Manifest
}

export type Verified = VerifiedBundle | VerifiedPack

type Check = Effect.Effect<Verified, Failure, FileSystem | Hasher>

const verifyPack = (path: string, tree: Effect.Effect<Tree, Failure, FileSystem>): Check =>
  tree.pipe(
    Effect.flatMap(verifyPackTree),
    Effect.flatMap((checked) => valueOrFail(path, checked)),
    Effect.map((manifest) => ({ kind: "pack" as const, root: path, warnings: [], path, manifest })),
    // What is wrong with a ZIP is, to whoever verifies it, a damaged delivery.
    Effect.mapError((failure) =>
      failure._tag === "DiagnosticError"
        ? new DiagnosticError({
            root: parentOf(path),
            diagnostics: failure.diagnostics.map((found) => ({
              ...found,
              code: "output.integrity",
              file: joinPath(nameOf(path), found.file ?? "")
            }))
          })
        : failure
    )
  )

/**
 * The ZIP beside a folder build's manifest is checked against the ledger, and not against that manifest: the two are
 * replaced one after the other, so a killed build may leave a whole ZIP that is newer, or none yet.
 */
const verifyArchives = Effect.fnUntraced(function* (folder: string) {
  const stored = yield* readStored(joinPath(folder, LEDGER_NAME))
  const ledger = stored && parseLedger(stored)
  if (!ledger) return
  for (const name of archivesIn(ledger)) {
    const path = joinPath(folder, name)
    const [stat] = yield* (yield* FileSystem).statMany([path])
    if (stat?.kind !== "file") continue
    const [{ sha256 }] = yield* digestFiles([{ path, byteLength: stat.byteLength }])
    if (isAsWritten(ledger.get(name) ?? [], sha256)) continue
    return yield* fail(
      parentOf(folder),
      integrityFault(joinPath(nameOf(folder), name), "The archive is not the one that was built.")
    )
  }
})

const MARKS = [POINTER_NAME, MANIFEST_NAME, LEDGER_NAME, RECEIPT_NAME, GAME_PACK_ROOT, WORKSPACE_NAME, OWNER_NAME]

/** `marks` are the names that may tell what the folder is. */
const verifyFolder: (folder: string, marks?: readonly string[]) => Check = Effect.fnUntraced(function* (
  folder,
  marks = MARKS
) {
  const names = yield* namesIn(folder, marks)
  // First, since a project may have an `assets.json` or a `game-assets` of its own.
  const settings =
    names.has(WORKSPACE_NAME) && !names.has(LEDGER_NAME) && (yield* readStored(joinPath(folder, WORKSPACE_NAME)))
  if (settings) {
    const { buildDirectory } = yield* valueOrFail(folder, parseWorkspace(settings))
    return yield* verifyBuildDirectory(joinPath(folder, buildDirectory))
  }
  if (names.has(MANIFEST_NAME) || names.has(LEDGER_NAME)) {
    return yield* Effect.tap(verifyPack(folder, folderTree(folder)), verifyArchives(folder))
  }
  if (names.has(POINTER_NAME)) return yield* verifyBuildDirectory(folder)
  if (names.has(RECEIPT_NAME)) return yield* verifyBundle(folder)
  if (names.has(GAME_PACK_ROOT)) return yield* verifyFolder(joinPath(folder, GAME_PACK_ROOT))
  const linkedPack = joinPath(folder, `current/${GAME_PACK_ROOT}`)
  if (names.has(OWNER_NAME) && (yield* namesIn(linkedPack, [MANIFEST_NAME])).size > 0) return yield* verify(linkedPack)
  const message = `"${folder}" holds no delivery: it has neither ${POINTER_NAME} nor ${MANIFEST_NAME}.`
  const hint = "Name a workspace's build directory, a pack's folder, or a pack's ZIP."
  return yield* fail(folder, error("output.integrity", message, { hint }))
})

/** `target` is a workspace or its build directory, a bundle, a pack's folder or manifest, or a pack's ZIP. */
export const verify: (target: string) => Check = Effect.fnUntraced(function* (target) {
  const fs = yield* FileSystem
  const path = yield* fs.realPath(target)
  const [stat] = yield* fs.statMany([path])
  if (!stat) return yield* fail(path, error("output.integrity", `"${target}" does not exist.`))
  if (stat.kind === "folder") return yield* verifyFolder(path)
  if (MARKS.includes(nameOf(path)))
    return yield* verifyFolder(parentOf(path), nameOf(path) === OWNER_NAME ? MARKS : [nameOf(path)])
  if (stat.kind !== "file") return yield* fail(path, error("output.integrity", `"${target}" is not a plain file.`))
  return yield* verifyPack(
    path,
    zipTree(path, stat.byteLength, (start, end) => fs.readRange(path, start, end))
  )
})
