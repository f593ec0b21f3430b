/** Synchronous calls throughout: on small files, a trip to libuv's thread pool costs more than the call itself. */
import * as fs from "node:fs"
import * as nodePath from "node:path"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { joinPath, parentOf } from "../../domain/base/path/path.ts"
import { type EntryKind, type FileStat, FileSystem, type FileSystemError } from "../../ports/file-system.ts"
import { markFresh } from "../../ports/fresh-bytes.ts"
import { lockWith } from "./claims.ts"
import { finalPathOf, flushToDisk, makeFolder, readBytes, removeTree, rename, withOpen } from "./disk.ts"
import { takeLock } from "./lock.ts"
import { codeOf, isMissing, onPath, tryOnDisk } from "./system-error.ts"

/** Each batch first lets the event loop turn, so that signals and timers are served. */
const io = <A>(work: () => A): Effect.Effect<A, FileSystemError> => Effect.andThen(Effect.yieldNow, tryOnDisk(work))

const each = <A>(verb: string, paths: readonly string[], work: (path: string) => A) =>
  io(() => paths.map((path) => onPath(verb, path, () => work(path))))

const kindOf = (entry: fs.Dirent | fs.Stats): EntryKind =>
  entry.isFile() ? "file" : entry.isDirectory() ? "folder" : entry.isSymbolicLink() ? "link" : "other"

/** A second write within one tick of the filesystem's clock leaves the same times. FAT's tick is 2 s. */
const FINE_TICK_MS = 25
const COARSE_TICK_MS = 2500

/** The change time, unlike the modification time, cannot be set back by a program. */
const stampOf = ({ ino, size, mtimeMs, ctimeMs }: fs.Stats): string | undefined =>
  Date.now() - ctimeMs < (ctimeMs % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS)
    ? undefined
    : `${ino}:${size}:${mtimeMs === ctimeMs ? "" : mtimeMs}:${ctimeMs}`

/** Node gives the size as a boxed float. Left so, it makes V8 convert every record of a file that the build has made. */
const statOf = (path: string): FileStat | undefined => {
  try {
    const stats = fs.lstatSync(path, { throwIfNoEntry: false })
    return stats && { kind: kindOf(stats), byteLength: Math.trunc(stats.size), stamp: stampOf(stats) }
  } catch (cause) {
    if (isMissing(cause)) return undefined
    throw cause
  }
}

const realPathOf = (path: string): string => {
  try {
    return finalPathOf(path)
  } catch (cause) {
    if (!isMissing(cause) || nodePath.dirname(path) === path) throw cause
    return nodePath.join(realPathOf(nodePath.dirname(path)), nodePath.basename(path))
  }
}

const readRange = (path: string, start: number, end: number): Uint8Array =>
  withOpen(path, "r", (descriptor) => {
    const bytes = new Uint8Array(Math.max(0, Math.min(end, fs.fstatSync(descriptor).size) - start))
    let filled = 0
    for (let read = 1; read > 0 && filled < bytes.length; filled += read) {
      read = fs.readSync(descriptor, bytes, filled, bytes.length - filled, start + filled)
    }
    return bytes.subarray(0, filled)
  })

const append = (path: string, chunks: readonly Uint8Array[]): void =>
  withOpen(path, "a", (descriptor) => {
    for (const chunk of chunks) fs.writeFileSync(descriptor, chunk)
  })

/** Makes each folder once in a batch. */
const folderMaker = (): ((folder: string) => void) => {
  const made = new Set<string>()
  return (folder) => {
    if (!made.has(folder)) onPath("make the folder", folder, () => makeFolder(folder))
    made.add(folder)
  }
}

const unless = (codes: readonly string[], work: () => void): void => {
  try {
    work()
  } catch (cause) {
    if (!isMissing(cause) && !codes.includes(codeOf(cause))) throw cause
  }
}

export const nodeFileSystemLayer: Layer.Layer<FileSystem> = Layer.succeed(FileSystem, {
  realPath: (path) =>
    io(() => onPath("find", path, () => realPathOf(nodePath.resolve(path)).replaceAll(nodePath.sep, "/"))),
  statMany: (paths) => each("examine", paths, statOf),
  listMany: (folders) =>
    each("list", folders, (folder) =>
      fs.readdirSync(folder, { withFileTypes: true }).map((entry) => ({ name: entry.name, kind: kindOf(entry) }))
    ),
  readMany: (paths) => each("read", paths, (path) => markFresh(readBytes(path))),
  readRange: (path, start, end) => io(() => onPath("read", path, () => readRange(path, start, end))),
  writeTree: (root, files) =>
    io(() => {
      const makeOnce = folderMaker()
      makeOnce(root)
      for (const file of files) {
        const path = joinPath(root, file.path)
        makeOnce(parentOf(path))
        onPath("write", path, () => fs.writeFileSync(path, file.bytes))
      }
    }),
  append: (path, chunks) => io(() => onPath("write", path, () => append(path, chunks))),
  flush: (paths) => Effect.asVoid(each("write", paths, flushToDisk)),
  renameMany: (moves) =>
    io(() => {
      const makeOnce = folderMaker()
      for (const { from, to } of moves) {
        makeOnce(parentOf(to))
        onPath("replace", to, () => rename(from, to))
      }
    }),
  removeMany: (paths) => Effect.asVoid(each("remove", paths, (path) => unless([], () => removeTree(path)))),
  removeEmptyFolders: (folders) =>
    Effect.asVoid(each("remove", folders, (folder) => unless(["ENOTEMPTY", "EEXIST"], () => fs.rmdirSync(folder)))),
  // On Windows a junction needs no privilege, where a symbolic link does.
  link: (path, target) => io(() => onPath("link", path, () => fs.symlinkSync(target, path, "junction"))),
  lock: lockWith(takeLock)
})
