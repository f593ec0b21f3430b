/** Tells our files from other people's in a folder that holds both, and removes only ours. */
import * as Effect from "effect/Effect"
import { foldPath } from "../../../../domain/base/path/collisions.ts"
import { foldersAbove, joinPath } from "../../../../domain/base/path/path.ts"
import { isAsWritten, type Ledger } from "../../../../domain/deliveries/folder/ledger.ts"
import { FileSystem } from "../../../../ports/file-system.ts"
import { digestFiles } from "../../../files/digests.ts"
import type { Io } from "./ledger-file.ts"

/** Which of `paths` are the very file that one of `others` is, as `hero.png` is `Hero.png` on Windows and macOS. */
export const aliasesAmong: (folder: string, paths: readonly string[], others: Iterable<string>) => Io<Set<string>> =
  Effect.fnUntraced(function* (folder, paths, others) {
    const fs = yield* FileSystem
    const aliases = new Set<string>()
    const byFolded = new Map(paths.length === 0 ? [] : [...others].map((path) => [foldPath(path), path]))
    for (const path of paths) {
      const namesake = byFolded.get(foldPath(path))
      if (namesake === undefined) continue
      const [a, b] = yield* Effect.forEach([path, namesake], (name) => fs.realPath(joinPath(folder, name)))
      if (a === b) aliases.add(path)
    }
    return aliases
  })

/** With its last slash. */
const folderPartOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1)

/** Each once, and an outer one before those in it. */
const foldersAboveAll = (paths: readonly string[]): string[] => [
  ...new Set([...new Set(paths.map(folderPartOf))].flatMap(foldersAbove))
]

/** The folders above `paths` that are really files or links. Nothing is written or removed through those. */
export const blockedFolders: (folder: string, paths: readonly string[]) => Io<Set<string>> = Effect.fnUntraced(
  function* (folder, paths) {
    const above = foldersAboveAll(paths)
    const stats = yield* (yield* FileSystem).statMany(above.map((path) => joinPath(folder, path)))
    return new Set(above.filter((_, at) => stats[at] && stats[at].kind !== "folder"))
  }
)

/** For each of `paths`, whether the folder that would hold it is not there. That spares a first build a call a file. */
export const lackFolders: (folder: string, paths: readonly string[]) => Io<boolean[]> = Effect.fnUntraced(
  function* (folder, paths) {
    const parents = paths.map(folderPartOf)
    const distinct = [...new Set(parents)].filter((parent) => parent !== "")
    const stats = yield* (yield* FileSystem).statMany(distinct.map((parent) => joinPath(folder, parent.slice(0, -1))))
    const absent = new Set(distinct.filter((_, at) => !stats[at]))
    return parents.map((parent) => absent.has(parent))
  }
)

/** Innermost first. */
const foldersOf = (folder: string, paths: readonly string[]): string[] =>
  foldersAboveAll(paths)
    .sort()
    .reverse()
    .map((path) => joinPath(folder, path))

export const removeWithFolders = Effect.fnUntraced(function* (folder: string, paths: readonly string[]) {
  const fs = yield* FileSystem
  yield* fs.removeMany(paths.map((path) => joinPath(folder, path)))
  yield* fs.removeEmptyFolders(foldersOf(folder, paths))
})

const oldPaths = (ledger: Ledger, keep: ReadonlySet<string>): string[] =>
  [...ledger.keys()].filter((path) => !keep.has(path))

/** Which of the `old` files are still as we wrote them. */
const stillOurs: (folder: string, ledger: Ledger, keep: ReadonlySet<string>, old: readonly string[]) => Io<string[]> =
  Effect.fnUntraced(function* (folder, ledger, keep, old) {
    const fs = yield* FileSystem
    const blocked = yield* blockedFolders(folder, old)
    const stats = yield* fs.statMany(old.map((path) => joinPath(folder, path)))
    const renamed = yield* aliasesAmong(folder, old, keep)
    const ours: string[] = []
    for (const [at, name] of old.entries()) {
      const [stat, path, hashes] = [stats[at], joinPath(folder, name), ledger.get(name) ?? []]
      if (stat?.kind !== "file" || renamed.has(name) || foldersAbove(name).some((above) => blocked.has(above))) continue
      const [digest] = hashes.length === 0 ? [] : yield* digestFiles([{ path, byteLength: stat.byteLength }])
      if (!digest || isAsWritten(hashes, digest.sha256)) ours.push(name)
    }
    return ours
  })

/** Removes the ledger's files that `keep` does not name and that are still as we wrote them. Gives their paths. */
export const removeOldFiles: (folder: string, ledger: Ledger, keep: ReadonlySet<string>) => Io<string[]> =
  Effect.fnUntraced(function* (folder, ledger, keep) {
    const doomed = yield* stillOurs(folder, ledger, keep, oldPaths(ledger, keep))
    yield* removeWithFolders(folder, doomed)
    return doomed
  })

/** Works on all paths at once, and if that is denied, on each half. Gives the results, and the paths that were denied. */
const inParts = (
  paths: readonly string[],
  work: (paths: readonly string[]) => Io<readonly string[]>
): Io<readonly [done: readonly string[], denied: readonly string[]]> => {
  if (paths.length === 0) return Effect.succeed([[], []])
  const inHalves = Effect.gen(function* () {
    if (paths.length === 1) return [[], paths] as const
    const first = yield* inParts(paths.slice(0, paths.length >> 1), work)
    const second = yield* inParts(paths.slice(paths.length >> 1), work)
    return [first[0].concat(second[0]), first[1].concat(second[1])] as const
  })
  return work(paths).pipe(
    Effect.map((done) => [done, []] as const),
    Effect.catch((failure) => (failure.reason === "denied" ? inHalves : Effect.fail(failure)))
  )
}

export interface Tidied {
  readonly removed: readonly string[]
  /** The files that could not be examined, or not removed. They are still ours, for a later build to remove. */
  readonly held: readonly string[]
}

/**
 * As `removeOldFiles`, for a delivery that is already published. On Windows a running game or an editor may have an
 * old file to itself, and that is no reason for the build to fail.
 */
export const tidyOldFiles: (folder: string, ledger: Ledger, keep: ReadonlySet<string>) => Io<Tidied> =
  Effect.fnUntraced(function* (folder, ledger, keep) {
    const fs = yield* FileSystem
    const [doomed, unread] = yield* inParts(oldPaths(ledger, keep), (old) => stillOurs(folder, ledger, keep, old))
    const [removed, stuck] = yield* inParts(doomed, (paths) =>
      Effect.as(fs.removeMany(paths.map((path) => joinPath(folder, path))), paths)
    )
    yield* inParts(foldersOf(folder, removed), (folders) => Effect.as(fs.removeEmptyFolders(folders), folders))
    return { removed, held: [...unread, ...stuck] }
  })
