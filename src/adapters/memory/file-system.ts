import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { joinPath } from "../../domain/base/path/path.ts"
import { FileSystem, FileSystemError, LOCK_NAME } from "../../ports/file-system.ts"
import type { MemoryDisk } from "./disk.ts"

const io = <A>(work: () => A): Effect.Effect<A, FileSystemError> =>
  Effect.try({
    try: work,
    catch: (cause) => {
      if (cause instanceof FileSystemError) return cause
      throw cause
    }
  })

const each = <A>(items: readonly A[], work: (item: A) => void): Effect.Effect<void, FileSystemError> =>
  io(() => items.forEach(work))

/**
 * The files of `disk`, in place of the host's. Unlike `memoryLayer`, it leaves the host's cache and threads in use.
 *
 * @example
 * ```ts
 * import { readFileSync } from "node:fs"
 * import { buildFolder, MemoryDisk, memoryFileSystemLayer, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const disk = new MemoryDisk({ "/art/coin.png": readFileSync("art/coin.png") })
 * const build = Effect.provide(buildFolder("/art", "/out"), memoryFileSystemLayer(disk))
 * await Effect.runPromise(Effect.provide(build, nodeLayer()))
 * console.log(disk.stat("/out/assets.json")?.kind) // => "file"
 * ```
 */
export const memoryFileSystemLayer = (disk: MemoryDisk): Layer.Layer<FileSystem> =>
  Layer.succeed(FileSystem, {
    realPath: (path) => io(() => disk.realPath(path)),
    statMany: (paths) => io(() => paths.map((path) => disk.stat(path))),
    listMany: (folders) => io(() => folders.map((folder) => disk.list(folder))),
    readMany: (paths) => io(() => paths.map((path) => disk.read(path))),
    readRange: (path, start, end) => io(() => disk.read(path).subarray(start, end)),
    writeTree: (root, files) =>
      io(() => {
        disk.makeFolder(root)
        for (const { path, bytes } of files) disk.write(joinPath(root, path), bytes)
      }),
    append: (path, chunks) => io(() => disk.append(path, chunks)),
    renameMany: (moves) => each(moves, ({ from, to }) => disk.rename(from, to)),
    removeMany: (paths) => each(paths, (path) => disk.remove(path)),
    removeEmptyFolders: (folders) =>
      each(folders, (folder) => {
        if (disk.stat(folder)?.kind === "folder" && disk.list(folder).length === 0) disk.remove(folder)
      }),
    link: (path, target) => io(() => disk.link(path, target)),
    lock: (folder) => {
      const lock = joinPath(folder, LOCK_NAME)
      const take = io(() => {
        if (disk.stat(lock)) {
          throw FileSystemError.about("locked", folder, (name) => `Another build is writing "${name}".`)
        }
        disk.makeFolder(lock)
      })
      return Effect.acquireRelease(take, () => Effect.sync(() => disk.remove(lock)))
    }
  })
