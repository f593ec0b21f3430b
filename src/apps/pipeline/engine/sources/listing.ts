/**
 * The project's folders as listed, never as probed. Asking the disk for `Textures/a.png` succeeds on Windows and
 * fails on Linux when the folder is `textures`; looking the name up in a listing gives one answer everywhere.
 */
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { type Diagnostic, error } from "../../../../domain/base/diagnostic/diagnostic.ts"
import { foldPath } from "../../../../domain/base/path/collisions.ts"
import { aliasOf } from "../../../../domain/base/path/logical.ts"
import { foldersAbove, joinPath, nameOf } from "../../../../domain/base/path/path.ts"
import { didYouMean } from "../../../../domain/base/text/nearest.ts"
import { type EntryKind, FileSystem, type FileSystemError, type FolderEntry } from "../../../../ports/file-system.ts"

export interface Entry {
  readonly kind: EntryKind
  /** Absolute, and spelled as the disk has it, which on macOS may be decomposed. */
  readonly physical: string
  /** Whether a second name in its folder has the same composed form. */
  readonly twin: boolean
}

export interface Absence {
  readonly code: string
  /** Worded to follow the path in a sentence. */
  readonly reason: string
  readonly hint?: string
}

/** Paths here are logical or relative to the root, in NFC. */
export interface Listing {
  /** Lists these folders, whose parents must be listed already, and gives their entries by name. */
  readonly list: (folders: readonly string[]) => Io<ReadonlyMap<string, Entry>[]>
  /** As `list`. Under `OutlastsRefusals`, a folder that the system refuses to list is noted and counts as empty. */
  readonly listAllowed: Listing["list"]
  /** Notes that the system refuses to read this file. */
  readonly refuse: (path: string) => void
  /** An error for each such file and folder, whether or not anything has asked why it is absent. */
  readonly refusals: () => Diagnostic[]
  /** Each folder listed so far, by its absolute path, with what the disk gave. */
  readonly seen: ReadonlyMap<string, readonly FolderEntry[]>
  /** The plain file at each path, or why there is none. */
  readonly locate: (paths: readonly string[]) => Io<(Entry | Absence)[]>
}

type Io<A> = Effect.Effect<A, FileSystemError, FileSystem>

/** Set by a development server, for which one unreadable file is that file's error and not the end of the build. */
export const OutlastsRefusals = Context.Reference<boolean>("ashfox/OutlastsRefusals", { defaultValue: () => false })

/** Runs `otherwise` in place of a step that the system refused, where the build is to go on. */
export const orIfRefused = <A, B, E, R, S>(
  step: Effect.Effect<A, FileSystemError, R>,
  otherwise: () => Effect.Effect<B, E, S>
) =>
  Effect.catch(step, (cause) =>
    OutlastsRefusals.use(
      (goesOn): Effect.Effect<B, E | FileSystemError, S> =>
        goesOn && cause.reason === "denied" ? otherwise() : Effect.fail(cause)
    )
  )

/** With the code of any failing disk, which a watch tries again by itself. */
const REFUSED = {
  code: "build.failure",
  reason: "cannot be read: permission is denied, or another program has it open",
  hint: "Allow reading it, close that program, or exclude it."
} as const satisfies Absence

export const LINK_HINT =
  "Links are not followed, since they can lead anywhere. Put the file itself there, or exclude it."

/** Linux allows any bytes in a name. Those that are not UTF-8 are listed as U+FFFD, and that name opens nothing. */
export const mayBeMisread = (name: string): boolean => name.includes("\ufffd")

export const NOT_UTF8: Absence = {
  code: "source.path",
  reason: "has a name that is not UTF-8",
  hint: "Rename it. A ZIP that was made on Windows often unpacks to such names."
}

const noRoot = (alias: string): Absence => ({
  code: "source.root",
  reason: `lies in ${alias}, but ${alias} has no folder`,
  hint: `Give --${alias.slice(1)} <folder>, or set "${alias.slice(1)}" in the workspace.`
})

const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")))

export const makeListing = (root: string): Listing => {
  const folders = new Map<string, Map<string, Entry>>()
  /** The root, and each alias that is mounted. The filesystem takes a logical path as it is. */
  const tops = new Map<string, Entry>([["", { kind: "folder", physical: root, twin: false }]])
  const seen = new Map<string, readonly FolderEntry[]>()
  const entryAt = (path: string): Entry | undefined => tops.get(path) ?? folders.get(folderOf(path))?.get(nameOf(path))

  const findAliases = Effect.fnUntraced(function* () {
    const fs = yield* FileSystem
    for (const alias of fs.aliases ? yield* fs.aliases() : []) {
      if (tops.has(alias)) continue
      const [stat] = yield* fs.statMany([alias])
      tops.set(alias, { kind: stat?.kind === "folder" ? "folder" : "other", physical: alias, twin: false })
    }
  })

  const list: Listing["list"] = Effect.fnUntraced(function* (wanted) {
    yield* findAliases()
    const fresh = wanted.filter((folder) => !folders.has(folder) && entryAt(folder)?.kind === "folder")
    const places = fresh.map((folder) => (entryAt(folder) as Entry).physical)
    const listings = fresh.length === 0 ? [] : yield* (yield* FileSystem).listMany(places)
    for (const [at, listing] of listings.entries()) {
      seen.set(places[at], listing)
      const entries = new Map<string, Entry>()
      for (const { name, kind } of listing) {
        const composed = name.normalize("NFC")
        entries.set(composed, { kind, physical: joinPath(places[at], name), twin: entries.has(composed) })
      }
      folders.set(fresh[at], entries)
    }
    return wanted.map((folder) => folders.get(folder) ?? new Map())
  })

  /** With the word for what each is. */
  const refused = new Map<string, "file" | "folder">()

  const listOrRefuse = (folder: string) => {
    const refuse = Effect.sync(() => {
      refused.set(folder, "folder")
      folders.set(folder, new Map())
      return [new Map<string, Entry>()]
    })
    return tops.has(folder) ? list([folder]) : orIfRefused(list([folder]), () => refuse)
  }

  const listAllowed: Listing["list"] = (wanted) =>
    orIfRefused(list(wanted), () => Effect.map(Effect.forEach(wanted, listOrRefuse), (each) => each.flat()))

  const absent = (step: string): Absence => {
    const names = [...(folders.get(folderOf(step))?.keys() ?? [])].sort()
    const other = names.find((name) => foldPath(name) === foldPath(nameOf(step)))
    if (other === undefined)
      return { code: "source.missing", reason: "does not exist", hint: didYouMean(nameOf(step), names) }
    return {
      code: "source.case",
      reason: `differs in letter case from "${joinPath(folderOf(step), other)}" on disk`,
      hint: "Make the two agree. Windows and macOS overlook case, but Linux and web servers do not."
    }
  }

  /** The folders that a path has been followed through without a fault. */
  const passable = new Set<string>()

  const find = (path: string): Entry | Absence => {
    const folder = folderOf(path)
    for (const step of passable.has(folder) ? [path] : [...foldersAbove(path), path]) {
      const entry = entryAt(step)
      if (aliasOf(step) === step && entry?.kind !== "folder") return noRoot(step)
      if (!entry) return absent(step)
      if (refused.has(step)) return REFUSED
      if (entry.kind === "link") {
        const reason = step === path ? "is a symbolic link" : `lies behind the symbolic link "${step}"`
        return { code: "source.symlink", reason, hint: LINK_HINT }
      }
      if (entry.twin) {
        const hint = `Two names on disk read as "${nameOf(step)}". Remove or rename one.`
        return { code: "pack.collision", reason: "exists twice, in two Unicode spellings", hint }
      }
    }
    passable.add(folder)
    const entry = entryAt(path) as Entry
    return entry.kind === "file" ? entry : { code: "source.missing", reason: "is not a plain file" }
  }

  const locate: Listing["locate"] = Effect.fnUntraced(function* (paths) {
    yield* findAliases()
    const byDepth: Set<string>[] = []
    for (const folder of new Set(paths.map(folderOf))) {
      const steps = folder === "" ? [""] : ["", ...foldersAbove(folder), folder]
      for (const [depth, above] of steps.slice(tops.has(steps[1]) ? 1 : 0).entries()) {
        byDepth[depth] = (byDepth[depth] ?? new Set()).add(above)
      }
    }
    for (const level of byDepth) yield* listAllowed([...level])
    return paths.map(find)
  })

  return {
    list,
    listAllowed,
    seen,
    locate,
    refuse: (path) => void refused.set(path, "file"),
    refusals: () =>
      [...refused].map(([file, kind]) =>
        error(REFUSED.code, `The ${kind} ${REFUSED.reason}.`, { file, hint: REFUSED.hint })
      )
  }
}
