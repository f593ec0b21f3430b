import * as Context from "effect/Context"
import * as Data from "effect/Data"
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"

const BECAUSE = {
  missing: "it does not exist",
  denied: "permission is denied",
  full: "the disk is full",
  locked: "another build is writing it",
  failed: "the filesystem failed"
}

/** How the `FileSystem` port fails. Branch on its `reason`. A layer of your own makes one with `about`. */
export class FileSystemError extends Data.TaggedError("FileSystemError")<{
  readonly reason: keyof typeof BECAUSE
  readonly path: string
  readonly message: string
  /** The same message, about another path. */
  readonly messageAt?: (path: string) => string
}> {
  /** For an adapter that can say what failed under any name of the file. */
  static about(reason: FileSystemError["reason"], path: string, messageAt: (path: string) => string): FileSystemError {
    return new FileSystemError({ reason, path, message: messageAt(path), messageAt })
  }

  /** The same failure under the name that the user knows, such as a logical path. */
  at(path: string): FileSystemError {
    const messageAt = this.messageAt ?? ((name: string) => `Cannot use "${name}": ${BECAUSE[this.reason]}.`)
    return path === this.path ? this : FileSystemError.about(this.reason, path, messageAt)
  }
}

export type EntryKind = "file" | "folder" | "link" | "other"

export interface FolderEntry {
  readonly name: string
  readonly kind: EntryKind
}

export interface FileStat {
  readonly kind: EntryKind
  readonly byteLength: number
  /**
   * Changes whenever the content does, even if size and modification time are put back. Absent when the adapter
   * cannot promise that, as for a file written within the current tick of its clock.
   */
  readonly stamp?: string
}

export interface FileContent {
  readonly path: string
  readonly bytes: Uint8Array
}

/** The folder that `lock` keeps inside the folder that it locks. */
export const LOCK_NAME = ".writer"

type Io<A> = Effect.Effect<A, FileSystemError>

/**
 * Paths are absolute and use `/`, as `realPath` gives them. Calls take batches, since one fiber step and one
 * asynchronous call for each file would cost more than the work on small files. Results come in the order asked.
 * Nobody may change bytes after passing them in or getting them out.
 */
export class FileSystem extends Context.Service<
  FileSystem,
  {
    /** The logical roots that a path may also start with. `withAssetRoots` adds them. */
    readonly aliases?: () => Io<readonly string[]>
    /** Takes a path as a user types it. Follows links as far as the path exists; the rest need not. */
    readonly realPath: (path: string) => Io<string>
    /** Of links themselves, not of their targets. Nothing for a path that does not exist. */
    readonly statMany: (paths: readonly string[]) => Io<(FileStat | undefined)[]>
    /** Names exactly as stored, in no particular order. */
    readonly listMany: (folders: readonly string[]) => Io<FolderEntry[][]>
    readonly readMany: (paths: readonly string[]) => Io<Uint8Array[]>
    /** From `start` up to `end`, or up to the end of the file if that comes first. */
    readonly readRange: (path: string, start: number, end: number) => Io<Uint8Array>
    /** Writes files at paths relative to `root`, making `root` and the other folders as needed. Not atomic. */
    readonly writeTree: (root: string, files: readonly FileContent[]) => Io<void>
    readonly append: (path: string, chunks: readonly Uint8Array[]) => Io<void>
    /**
     * Returns once each file's content, and each folder's list of names, would outlast a power cut. A path that does
     * not exist is fine. A filesystem that has nothing to wait for leaves this out.
     */
    readonly flush?: (paths: readonly string[]) => Io<void>
    /** Each rename is atomic, replaces a file at `to`, and makes the folders above it. */
    readonly renameMany: (moves: readonly { readonly from: string; readonly to: string }[]) => Io<void>
    /** Removes files, links and whole folders. A path that does not exist is fine. */
    readonly removeMany: (paths: readonly string[]) => Io<void>
    /** In order, and only those that hold nothing. */
    readonly removeEmptyFolders: (folders: readonly string[]) => Io<void>
    /** Makes a link to a folder. `target` is relative to the link's own folder. */
    readonly link: (path: string, target: string) => Io<void>
    /** Makes `folder` and keeps other writers out of it until the scope ends. A dead writer's lock is taken over. */
    readonly lock: (folder: string) => Effect.Effect<void, FileSystemError, Scope.Scope>
  }
>()("ashfox/FileSystem") {}
