/** A tree of files in memory, with the synchronous operations that the filesystem port is made of. */
import { concatBytes } from "../../domain/base/bytes/bytes.ts"
import { joinPath, nameOf, parentOf, pathWithin, resolveWithinRoot } from "../../domain/base/path/path.ts"
import { encodeUtf8 } from "../../domain/base/text/encoding.ts"
import { type FileStat, FileSystemError, type FolderEntry } from "../../ports/file-system.ts"

interface Folder {
  readonly kind: "folder"
  readonly children: Map<string, Entry>
}

type Entry =
  | Folder
  | { readonly kind: "file"; readonly bytes: Uint8Array; readonly stamp: string }
  | { readonly kind: "link"; readonly target: string }

const MAX_LINK_DEPTH = 40

const failure = (reason: FileSystemError["reason"], path: string, problem: string): FileSystemError =>
  FileSystemError.about(reason, path, (name) => `"${name}" ${problem}.`)

const absolute = (path: string): string => `/${resolveWithinRoot("", path) ?? ""}`

/**
 * A tree of files in memory, for `memoryLayer` and `browserLayer`. Relative paths start at `/`. Operations throw a
 * `FileSystemError`.
 *
 * @example
 * ```ts
 * import { MemoryDisk } from "ashfox/node"
 *
 * const disk = new MemoryDisk({ "/art/items.json": "{}" })
 * disk.write("/art/notes/todo.txt", "Draw the coin")
 * console.log(disk.list("/art").map(({ name }) => name)) // => ["items.json", "notes"]
 * ```
 */
export class MemoryDisk {
  readonly #root: Folder = { kind: "folder", children: new Map() }
  /** A cache may outlive this disk, so its stamps must differ from those of every other. */
  readonly #identity = `${Date.now()}-${Math.random()}`
  #writes = 0

  /** `files` are its first contents, by path. Text is stored as UTF-8. */
  constructor(files: Readonly<Record<string, Uint8Array | string>> = {}) {
    for (const [path, content] of Object.entries(files)) this.write(path, content)
  }

  realPath(path: string): string {
    return this.#resolve(path, 0)
  }

  #resolve(path: string, depth: number): string {
    if (depth > MAX_LINK_DEPTH) throw failure("failed", path, "is a loop of links")
    let real = "/"
    for (const name of absolute(path).split("/")) {
      const entry = this.#at(joinPath(real, name))
      real = entry?.kind === "link" ? this.#resolve(joinPath(real, entry.target), depth + 1) : joinPath(real, name)
    }
    return real
  }

  /** Of a link itself, not of its target. Nothing for a path that does not exist. */
  stat(path: string): FileStat | undefined {
    const entry = this.#at(this.#place(path))
    if (entry?.kind === "file") return { kind: "file", byteLength: entry.bytes.length, stamp: entry.stamp }
    return entry && { kind: entry.kind, byteLength: 0 }
  }

  list(path: string): FolderEntry[] {
    const entry = this.#at(this.realPath(path))
    if (entry?.kind !== "folder") throw failure("missing", path, "is not a folder")
    return [...entry.children].map(([name, { kind }]) => ({ name, kind }))
  }

  read(path: string): Uint8Array {
    const entry = this.#at(this.realPath(path))
    if (entry?.kind !== "file") throw failure(entry ? "failed" : "missing", path, "is not a file")
    return entry.bytes
  }

  /** Makes the folders above it, and replaces a file that is there. */
  write(path: string, content: Uint8Array | string): void {
    const bytes = typeof content === "string" ? encodeUtf8(content) : content
    this.#put(this.realPath(path), { kind: "file", bytes, stamp: `${this.#identity}-${this.#writes++}` })
  }

  append(path: string, chunks: readonly Uint8Array[]): void {
    this.write(path, concatBytes(this.stat(path) ? [this.read(path), ...chunks] : chunks))
  }

  link(path: string, target: string): void {
    if (this.stat(path)) throw failure("failed", path, "already exists")
    this.#put(this.#place(path), { kind: "link", target })
  }

  makeFolder(path: string): void {
    this.#folder(this.realPath(path))
  }

  rename(from: string, to: string): void {
    const entry = this.#at(this.#place(from))
    if (!entry) throw failure("missing", from, "does not exist")
    const within = pathWithin(this.#place(from), this.#place(to))
    if (within === "") return
    if (within !== undefined) throw failure("failed", from, "cannot move into itself")
    this.#put(this.#place(to), entry)
    this.remove(from)
  }

  /** A file, a link or a whole folder. A path that does not exist is fine. */
  remove(path: string): void {
    const place = this.#place(path)
    const parent = this.#at(parentOf(place))
    if (parent?.kind === "folder") parent.children.delete(nameOf(place))
  }

  /** Where the entry itself lies, be it a link or not. */
  #place(path: string): string {
    return joinPath(this.realPath(parentOf(absolute(path))), nameOf(absolute(path)))
  }

  #at(real: string): Entry | undefined {
    let entry: Entry | undefined = this.#root
    for (const name of real.split("/")) {
      if (name !== "") entry = entry?.kind === "folder" ? entry.children.get(name) : undefined
    }
    return entry
  }

  #folder(real: string): Folder {
    if (!this.#at(real)) this.#put(real, { kind: "folder", children: new Map() })
    const entry = this.#at(real)
    if (entry?.kind !== "folder") throw failure("failed", real, "is not a folder")
    return entry
  }

  #put(real: string, entry: Entry): void {
    const old = this.#at(real)
    if (old?.kind === "folder" && (entry.kind !== "folder" || old.children.size > 0)) {
      throw failure("failed", real, "is a folder")
    }
    if (old && old.kind !== "folder" && entry.kind === "folder") throw failure("failed", real, "is not a folder")
    this.#folder(parentOf(real)).children.set(nameOf(real), entry)
  }
}
