/** Between a memory disk and a page: from what the user drops or picks, and to what the user saves. */
import { joinPath, nameOf, resolveWithinRoot } from "../../domain/base/path/path.ts"
import { compareText } from "../../domain/base/text/order.ts"
import type { MemoryDisk } from "../memory/disk.ts"

/** A drop's `dataTransfer`, an input's `files`, or a folder from `showDirectoryPicker`. */
export type FileSource = DataTransfer | Iterable<File> | FileSystemDirectoryHandle

type Found = readonly [path: string, file: File]

const inEntry = async (entry: FileSystemEntry): Promise<Found[]> => {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject))
    return [[entry.fullPath.slice(1), file]]
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader()
  let found: Found[] = []
  // A reader gives a folder's entries 100 at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))
    if (batch.length === 0) return found
    found = found.concat(...(await Promise.all(batch.map(inEntry))))
  }
}

const inHandle = async (handle: FileSystemHandle, above = ""): Promise<Found[]> => {
  const path = joinPath(above, handle.name)
  if (handle.kind === "file") return [[path, await (handle as FileSystemFileHandle).getFile()]]
  const parts: Found[][] = []
  for await (const [, child] of handle as unknown as AsyncIterable<[string, FileSystemHandle]>) {
    parts.push(await inHandle(child, path))
  }
  return parts.flat()
}

const inDrop = async ({ items }: DataTransfer): Promise<Found[]> => {
  const parts = [...items].map((item): Found[] | Promise<Found[]> => {
    const entry = item.webkitGetAsEntry()
    if (entry?.isDirectory) return inEntry(entry)
    const file = item.getAsFile()
    return file ? [[file.name, file]] : []
  })
  return (await Promise.all(parts)).flat()
}

const find = async (source: FileSource): Promise<Found[]> => {
  if ("items" in source) return inDrop(source)
  if ("kind" in source) return inHandle(source)
  return Array.from(source, (file) => [file.webkitRelativePath || file.name, file])
}

/**
 * Copies a drop's `dataTransfer`, an input's `files` or a directory handle into `folder`, folders with all that they
 * hold. Gives the paths on the disk. Call it before any `await` in a drop's handler: the browser empties the
 * `dataTransfer` when the handler returns.
 *
 * @example
 * ```ts
 * import { addFiles, MemoryDisk } from "ashfox/browser"
 *
 * const disk = new MemoryDisk()
 * console.log(await addFiles(disk, "/art", [new File(["{}"], "items.json")])) // => ["/art/items.json"]
 * ```
 */
export const addFiles = async (disk: MemoryDisk, folder: string, source: FileSource): Promise<string[]> => {
  const paths: string[] = []
  for (const [name, file] of await find(source)) {
    const within = resolveWithinRoot("", name)
    if (!within) throw new Error(`"${name}" is not a path within a folder.`)
    const path = joinPath(disk.realPath(folder), within)
    disk.write(path, new Uint8Array(await file.arrayBuffer()))
    paths.push(path)
  }
  return paths.sort(compareText)
}

/**
 * Gives every file below `folder`, by its path from there, as `writeZip` takes them. Links within it are left out.
 *
 * @example
 * ```ts
 * import { MemoryDisk, readFiles } from "ashfox/browser"
 *
 * const disk = new MemoryDisk({ "/out/data/items.json": "{}" })
 * console.log(readFiles(disk, "/out").map(({ path }) => path)) // => ["data/items.json"]
 * ```
 */
export const readFiles = (disk: MemoryDisk, folder: string): { path: string; bytes: Uint8Array }[] => {
  const below = (within: string): { path: string; bytes: Uint8Array }[] =>
    disk.list(joinPath(folder, within)).flatMap(({ name, kind }) => {
      const path = joinPath(within, name)
      if (kind === "folder") return below(path)
      return kind === "file" ? [{ path, bytes: disk.read(joinPath(folder, path)) }] : []
    })
  return below("").sort((a, b) => compareText(a.path, b.path))
}

/**
 * Gives one file of the disk as a `File`, for `URL.createObjectURL` or an upload.
 *
 * @example
 * ```ts
 * import { fileAt, MemoryDisk } from "ashfox/browser"
 *
 * const file = fileAt(new MemoryDisk({ "/out/items.json": "{}" }), "/out/items.json")
 * console.log([file.name, await file.text()]) // => ["items.json", "{}"]
 * ```
 */
export const fileAt = (disk: MemoryDisk, path: string): File =>
  new File([disk.read(path) as Uint8Array<ArrayBuffer>], nameOf(path))
