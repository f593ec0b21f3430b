/** The places where a pack can lie, each as the same few operations. */
import * as Effect from "effect/Effect"
import type { Outcome } from "../../domain/diagnostic/diagnostic.ts"
import { packFolderIn } from "../../domain/pack/archive-layout.ts"
import { joinPath, pathWithin } from "../../domain/path/path.ts"
import {
  locateZipDirectory,
  readZipDirectory,
  readZipEntry,
  ZIP_TAIL_LENGTH,
  type ZipEntry
} from "../../domain/zip/read.ts"
import { FileSystem } from "../../ports/file-system.ts"
import { type Failure, valueOrFail } from "../failure.ts"
import { isLitter } from "../files/folders.ts"

export interface Tree {
  /** Nothing for a file that is not there. Lets a size be checked before the file is read. */
  readonly sizes: (paths: readonly string[]) => Effect.Effect<(number | undefined)[], Failure>
  readonly read: (paths: readonly string[]) => Effect.Effect<Outcome<Uint8Array>[], Failure>
  /** Every file, where the pack should be all that is there. */
  readonly only?: readonly string[]
}

export const folderTree = (folder: string): Effect.Effect<Tree, never, FileSystem> =>
  Effect.gen(function* () {
    const fs = yield* FileSystem
    const absolute = (paths: readonly string[]): string[] => paths.map((path) => joinPath(folder, path))
    return {
      sizes: (paths) =>
        Effect.map(fs.statMany(absolute(paths)), (stats) =>
          stats.map((stat) => (stat?.kind === "file" ? stat.byteLength : undefined))
        ),
      read: (paths) =>
        Effect.map(fs.readMany(absolute(paths)), (contents) => contents.map((value) => ({ value, diagnostics: [] })))
    }
  })

/** Reads by ranges, since the archive may be larger than memory. `root` is what a failure is reported under. */
export const zipTree = Effect.fnUntraced(function* (
  root: string,
  byteLength: number,
  readRange: (start: number, end: number) => Effect.Effect<Uint8Array, Failure>
): Effect.fn.Return<Tree, Failure> {
  const tail = yield* readRange(Math.max(0, byteLength - ZIP_TAIL_LENGTH), byteLength)
  const location = yield* valueOrFail(root, locateZipDirectory(tail, byteLength))
  const directory = yield* readRange(location.offset, location.offset + location.byteLength)
  const all = yield* valueOrFail(root, readZipDirectory(directory, location))
  const folder = packFolderIn(all.map(({ path }) => path))
  const entries = new Map<string, ZipEntry>()
  for (const entry of all) {
    const path = pathWithin(folder, entry.path)
    if (path && !isLitter(path) && !path.startsWith("__MACOSX/")) entries.set(path, entry)
  }
  return {
    only: [...entries.keys()],
    sizes: (paths) => Effect.succeed(paths.map((path) => entries.get(path)?.byteLength)),
    read: (paths) =>
      Effect.forEach(paths, (path) => {
        const entry = entries.get(path) as ZipEntry
        return Effect.map(readRange(entry.start, entry.end), (range) => readZipEntry(entry, range))
      })
  }
})
