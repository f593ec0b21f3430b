/** Tells what a path holds, and checks it. Needs neither the sources nor the cache. */
import * as Effect from "effect/Effect"
import { GAME_PACK_ROOT, OWNER_NAME, POINTER_NAME, RECEIPT_NAME } from "../../domain/bundle/catalog.ts"
import { error } from "../../domain/diagnostic/diagnostic.ts"
import { LEDGER_NAME } from "../../domain/folder/ledger.ts"
import { MANIFEST_NAME, type Manifest } from "../../domain/pack/manifest.ts"
import { joinPath, nameOf, parentOf } from "../../domain/path/path.ts"
import { parseWorkspace } from "../../domain/workspace/parse.ts"
import { WORKSPACE_NAME } from "../../domain/workspace/paths.ts"
import { FileSystem } from "../../ports/file-system.ts"
import type { Hasher } from "../../ports/hasher.ts"
import { DiagnosticError, type Failure, fail, type Reported, valueOrFail } from "../failure.ts"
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

const MARKS = [POINTER_NAME, MANIFEST_NAME, LEDGER_NAME, RECEIPT_NAME, GAME_PACK_ROOT, WORKSPACE_NAME, OWNER_NAME]

const verifyFolder: (folder: string) => Check = Effect.fnUntraced(function* (folder) {
  const names = yield* namesIn(folder, [...MARKS, "current"])
  if (names.has(MANIFEST_NAME) || names.has(LEDGER_NAME)) return yield* verifyPack(folder, folderTree(folder))
  if (names.has(POINTER_NAME)) return yield* verifyBuildDirectory(folder)
  if (names.has(RECEIPT_NAME)) return yield* verifyBundle(folder)
  if (names.has(GAME_PACK_ROOT)) return yield* verifyFolder(joinPath(folder, GAME_PACK_ROOT))
  const settings = yield* readStored(joinPath(folder, WORKSPACE_NAME))
  if (settings) {
    const { buildDirectory } = yield* valueOrFail(folder, parseWorkspace(settings))
    return yield* verifyBuildDirectory(joinPath(folder, buildDirectory))
  }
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
  if (MARKS.includes(nameOf(path))) return yield* verifyFolder(parentOf(path))
  return yield* verifyPack(
    path,
    zipTree(path, stat.byteLength, (start, end) => fs.readRange(path, start, end))
  )
})
