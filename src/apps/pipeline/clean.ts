/** Removes what earlier builds left. Only what Ashfox wrote, and under the same locks as a build. */
import * as Effect from "effect/Effect"
import { parsePointer } from "../../domain/bundle/bundle-read.ts"
import { BUNDLES_FOLDER, OWNER_NAME, POINTER_NAME } from "../../domain/bundle/catalog.ts"
import { error } from "../../domain/diagnostic/diagnostic.ts"
import { archivesIn, LEDGER_NAME } from "../../domain/folder/ledger.ts"
import { MANIFEST_NAME } from "../../domain/pack/manifest.ts"
import { joinPath, parentOf } from "../../domain/path/path.ts"
import { WORKSPACE_NAME } from "../../domain/workspace/paths.ts"
import { outputDirectories } from "../../domain/workspace/workspace.ts"
import { Cache } from "../../ports/cache.ts"
import { FileSystem } from "../../ports/file-system.ts"
import { type DiagnosticError, fail, type Reported, valueOrFail } from "../failure.ts"
import { namesIn, readStored } from "../files/folders.ts"
import { withBuild } from "./build.ts"
import type { Step } from "./contents.ts"
import { CURRENT_LINK } from "./publish/bundle.ts"
import { isOwned, refuseLinks } from "./publish/claim.ts"
import { holdsMore, lockOutput, PENDING_NAME } from "./publish/files.ts"
import { readOwnership, readPublished, refuseLibrary, removeOldFiles } from "./publish/owned-files.ts"
import { readWorkspace, workspaceRoot } from "./workspace/open.ts"
import { bundlesIn, retiredDirectories } from "./workspace/retired.ts"

export interface CleanOptions {
  /** Remove the current delivery too, and not only older ones. */
  readonly all?: boolean
}

export interface CleanResult extends Reported {
  /** The files and bundle folders that are gone. */
  readonly removed: readonly string[]
}

/** With `all`, the directory is given up too. */
const cleanBundles = Effect.fnUntraced(function* (folder: string, old: readonly string[], all: boolean) {
  const fs = yield* FileSystem
  const bundles = joinPath(folder, BUNDLES_FOLDER)
  if (all) yield* fs.removeMany([POINTER_NAME, CURRENT_LINK].map((name) => joinPath(folder, name)))
  // Moved aside first, so that a killed run leaves no half of a bundle under a bundle's name.
  yield* fs.renameMany(
    old.map((name) => ({ from: joinPath(bundles, name), to: joinPath(folder, `${PENDING_NAME}/${name}`) }))
  )
  if (all) {
    yield* fs.removeEmptyFolders([bundles])
    // Without the marker, whatever is left would make the next build refuse the directory.
    const [left] = yield* fs.listMany([folder])
    if (!holdsMore(left, OWNER_NAME)) yield* fs.removeMany([joinPath(folder, OWNER_NAME)])
  }
  return old.toSorted().map((name) => joinPath(bundles, name))
})

/** The first directory is the build directory, whose pointer says which bundle is in use. */
const cleanDirectories = Effect.fnUntraced(function* (
  directories: readonly string[],
  all: boolean,
  retired: ReadonlyMap<string, ReadonlySet<string>> = new Map()
) {
  // The retired ones go first, since only the build directory's bundles remember them.
  const owned = yield* Effect.filter([...retired.keys(), ...directories], isOwned)
  const removed = yield* Effect.scoped(
    Effect.gen(function* () {
      for (const folder of [...owned].sort()) yield* lockOutput(folder)
      const pointer = all ? undefined : yield* readStored(joinPath(directories[0], POINTER_NAME))
      if (!all && !pointer) return []
      const selected = pointer && (yield* valueOrFail(directories[0], parsePointer(pointer))).bundleHash
      return yield* Effect.forEach(
        owned,
        Effect.fnUntraced(function* (folder) {
          const present = yield* bundlesIn(folder)
          const ours = retired.get(folder)
          const old = present.filter((hash) => hash !== selected && (ours?.has(hash) ?? true))
          return yield* cleanBundles(folder, old, ours ? old.length === present.length : all)
        })
      )
    })
  )
  yield* (yield* FileSystem).removeEmptyFolders(owned)
  return removed.flat()
})

const cleanWorkspace = Effect.fnUntraced(function* (root: string, all: boolean) {
  const { directories } = yield* withBuild({ root, purpose: "workspace", cache: "read" }, (build) =>
    Effect.map(readWorkspace(build), (workspace) => ({ directories: outputDirectories(workspace), warnings: [] }))
  )
  yield* refuseLinks(root, directories)
  return yield* cleanDirectories(
    directories.map((directory) => joinPath(root, directory)),
    all,
    yield* retiredDirectories(root, directories)
  )
})

const unknownCurrent = (file: string) =>
  error("output.integrity", "The file is missing or damaged, so old files cannot be told from current ones.", {
    file,
    hint: "Build again first, or remove everything with --all."
  })

const cleanPackFolder = Effect.fnUntraced(function* (folder: string, all: boolean) {
  const fs = yield* FileSystem
  yield* lockOutput(folder)
  yield* refuseLibrary(folder)
  const { ledger, save } = yield* readOwnership(folder)
  const published = all ? [] : yield* readPublished(folder)
  if (!published) return yield* fail(folder, unknownCurrent(MANIFEST_NAME))
  const current = published.map(({ path }) => path)
  const keep = new Set([...current, ...(all ? [] : archivesIn(ledger))])
  const manifest = all && (yield* namesIn(folder, [MANIFEST_NAME])).size > 0 ? [MANIFEST_NAME] : []
  yield* fs.removeMany(manifest.map((name) => joinPath(folder, name)))
  const removed = yield* removeOldFiles(folder, ledger, keep)
  if (all) yield* fs.removeMany([joinPath(folder, LEDGER_NAME)])
  else yield* save(new Map([...ledger].filter(([path]) => keep.has(path))))
  return [...manifest, ...removed].map((path) => joinPath(folder, path))
}, Effect.scoped)

/** `target` is a workspace, its build directory, or a folder build's output. */
export const clean: (target: string, options?: CleanOptions) => Step<CleanResult> = Effect.fnUntraced(function* (
  target,
  { all = false } = {}
) {
  const fs = yield* FileSystem
  const root = yield* fs.realPath(target)
  const names = yield* namesIn(root, [WORKSPACE_NAME, POINTER_NAME, LEDGER_NAME])
  const done = (removed: readonly string[], at = root): CleanResult => ({ root: at, warnings: [], removed })
  if (names.has(LEDGER_NAME)) return done(yield* cleanPackFolder(root, all))
  if (names.has(POINTER_NAME) && (yield* isOwned(root))) return done(yield* cleanDirectories([root], all))
  if ((yield* fs.statMany([root]))[0]?.kind === "folder" && !names.has(WORKSPACE_NAME)) {
    const message = `"${target}" is not a workspace, a build directory or the output of a folder build.`
    return yield* fail(parentOf(root), error("source.file", message))
  }
  const project = yield* workspaceRoot(target)
  return done(yield* cleanWorkspace(project, all), project)
})

export const clearCache: Effect.Effect<void, DiagnosticError, Cache> = Effect.gen(function* () {
  yield* Effect.catch((yield* Cache).clear, ({ message }) => fail("", error("build.failure", message)))
})
