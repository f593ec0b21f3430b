/**
 * Publishes a delivery into a folder that may hold other people's files: the new files first, then the pointer that
 * names them, and then old files go. A reader, or the build after a killed one, finds a whole delivery at every moment.
 * `planUpdate` finds what must be written, the caller decides what stays of the version before, and `publish` does it.
 */

import * as Effect from "effect/Effect"
import { error } from "../../../../domain/base/diagnostic/diagnostic.ts"
import { joinPath } from "../../../../domain/base/path/path.ts"
import { type History, LEDGER_NAME, type Ledger, withFiles } from "../../../../domain/deliveries/folder/ledger.ts"
import { type FileRecord, sameDigest } from "../../../../domain/deliveries/pack/file-record.ts"
import { FileSystem } from "../../../../ports/file-system.ts"
import { type Step, stopOnErrors } from "../../../failure.ts"
import type { Build } from "../../engine/build.ts"
import { type Found, STAT_SLICE } from "../../engine/survey.ts"
import type { PlannedFile } from "./archive.ts"
import { PENDING_NAME, pathsOf, replaceInOutput, surveyIn, writeFiles } from "./files.ts"
import type { Ownership } from "./ledger-file.ts"
import { aliasesAmong, blockedFolders, lackFolders, removeWithFolders, tidyOldFiles } from "./owned-files.ts"

export interface Publication {
  /** What messages call the delivery. */
  readonly noun: string
  /** It must be locked. */
  readonly out: string
  readonly ownership: Ownership
  /** In the order in which they move in. */
  readonly files: readonly PlannedFile[]
  /** The file that names the others, and so moves in last. */
  readonly pointer: FileRecord
  /** Those of `files` that the caller has just found intact in the folder. They are not examined again. */
  readonly intact?: ReadonlySet<FileRecord>
  /** Whether the file that lies at one of our paths is ours, although the ledger does not list it. */
  readonly recognizes: (file: PlannedFile, found: Found) => Step<boolean>
}

export interface Update extends Publication {
  /** Of all the files and the pointer. */
  readonly paths: ReadonlySet<string>
  /** The files that are missing or differ. The pointer is last, if it is one of them. */
  readonly toWrite: readonly PlannedFile[]
  /** Those of `toWrite` at whose path nothing lies yet. */
  readonly missing: readonly PlannedFile[]
  /** The files that the ledger will list. */
  readonly owned: readonly PlannedFile[]
}

/** Writes nothing, and fails if someone else's file is in the way. */
export const planUpdate: (build: Build, publication: Publication) => Step<Update> = Effect.fnUntraced(
  function* (build, publication) {
    const { noun, out, ownership, files, pointer, intact, recognizes } = publication
    const { ledger, claimed } = ownership
    const wanted = [...files, pointer]
    const toExamine = wanted.filter((file) => !intact?.has(file) || !ledger.has(file.path))
    const [toWrite, missing, notFiles, unknown]: PlannedFile[][] = [[], [], [], []]
    for (let start = 0; start < toExamine.length; start += STAT_SLICE) {
      const batch = toExamine.slice(start, start + STAT_SLICE)
      const hasNoFolder = yield* lackFolders(out, pathsOf(batch))
      const surveyed = yield* surveyIn(
        build,
        out,
        batch.filter((_, at) => !hasNoFolder[at])
      )
      for (let at = 0, next = 0; at < batch.length; at++) {
        const file = batch[at]
        const found = hasNoFolder[at] ? undefined : surveyed[next++]
        if (!sameDigest(found?.digest, file)) toWrite.push(file)
        if (!found) missing.push(file)
        else if (found.kind !== "file") notFiles.push(file)
        else if (!(file === pointer ? claimed : ledger.has(file.path) || (yield* recognizes(file, found)))) {
          unknown.push(file)
        }
      }
    }
    const respelled = yield* aliasesAmong(out, pathsOf(unknown), ledger.keys())
    const foreign = new Set(pathsOf([...notFiles, ...unknown.filter(({ path }) => !respelled.has(path))]))

    const paths = pathsOf(toWrite)
    const obstacles = [...(yield* blockedFolders(out, paths)), ...paths.filter((path) => foreign.has(path))]
    const message = `The ${noun} needs this path, but Ashfox did not write what lies there.`
    const hint = "Move it away, or choose another output folder."
    yield* stopOnErrors(
      out,
      obstacles.map((file) => error("output.unowned", message, { file, hint }))
    )
    // A stranger's file that happens to be right is used, but does not become ours.
    const owned = foreign.size === 0 ? files : files.filter(({ path }) => !foreign.has(path))
    return { ...publication, paths: new Set(pathsOf(wanted)), toWrite, missing, owned }
  }
)

/** How the new version takes over from the one that is published. */
export interface Handover {
  /** Whether no reader looks for the file before the pointer moves, so that it can be written straight to its place. */
  readonly writesInPlace?: (file: PlannedFile) => boolean
  /** The paths that the published pointer names. A failed build does not remove one that it has restored. */
  readonly inUse?: ReadonlySet<string>
  /** Stands in for the delivery while files with stable names are replaced. Its files go afterwards. */
  readonly interim?: { readonly files: readonly FileRecord[]; readonly pointer: Uint8Array }
  /** The last chance to fail: every file is written and checked, and readers see no change yet. */
  readonly beforeSwitch: Step<void>
  /** The old files that stay for readers who hold the last pointer. */
  readonly inGrace: readonly string[]
  /** What the ledger says besides its files, while either pointer may be the published one, and afterwards. */
  readonly history?: { readonly during: History; readonly after: History }
}

export interface FolderChanges {
  /** How many files were written. One that was there already does not count. */
  readonly written: number
  /** How many old files were removed. */
  readonly removed: number
}

export interface PublishedFiles {
  readonly changes: FolderChanges
  /** The paths that held no file before and do now, and the other way round. */
  readonly added: readonly string[]
  readonly gone: readonly string[]
  /** Whether the ledger lost a path whose file was not removed. */
  readonly disowned: boolean
}

export const publish: (build: Build, update: Update, handover: Handover) => Step<PublishedFiles> = Effect.fnUntraced(
  function* (build, { out, ownership, pointer, paths, toWrite, missing, owned }, handover) {
    const fs = yield* FileSystem
    const { writesInPlace = () => false, inUse, interim, history } = handover
    const { ledger, claimed, save, restore } = ownership
    const copies = interim?.files ?? []
    const inPlace = [...toWrite.filter(writesInPlace), ...copies]
    const staged = toWrite.filter((file) => !writesInPlace(file))
    const pending = joinPath(out, `${PENDING_NAME}/files`)

    // A path enters the ledger before its file enters the folder, so the next build knows all that a killed one left.
    const journal = withFiles(ledger, [...owned, ...copies])
    const undo = Effect.suspend(() => {
      const fresh = pathsOf([...missing.filter(writesInPlace), ...copies]).filter((path) => !inUse?.has(path))
      return Effect.ignore(Effect.andThen(removeWithFolders(out, fresh), restore))
    })
    yield* Effect.gen(function* () {
      if (inPlace.length > 0) yield* save(journal, history?.during)
      yield* writeFiles(build, out, inPlace)
      yield* writeFiles(build, pending, staged)
      yield* handover.beforeSwitch
      if (inPlace.length === 0 && staged.length > 0) yield* save(journal, history?.during)
    }).pipe(Effect.onError(() => undo))

    const moves = staged.map(({ path }) => ({ from: joinPath(pending, path), to: joinPath(out, path) }))
    const pointAtInterim = interim ? replaceInOutput(out, pointer.path, interim.pointer) : Effect.void
    yield* Effect.uninterruptible(Effect.andThen(pointAtInterim, fs.renameMany(moves)))

    const inGrace = handover.inGrace.filter((path) => ledger.has(path) && !paths.has(path))
    const keep = inGrace.length === 0 ? paths : new Set([...paths, ...inGrace])
    const { removed, held } = yield* tidyOldFiles(out, journal, keep)
    const unlisted = [...journal.keys()].filter((path) => !keep.has(path))
    // After a first build, the journal is already the new ledger.
    if (claimed) {
      const staying: Ledger = new Map([...inGrace, ...held].map((path) => [path, journal.get(path) ?? []]))
      yield* save(withFiles(staying, owned), history?.after)
    }

    // The memo learns the moved files under their final names, so that the next build need not read them.
    yield* surveyIn(build, out, [...staged, { path: LEDGER_NAME }])
    for (const { from } of moves) build.memo.files.release(from)
    for (const { path } of copies) build.memo.files.release(joinPath(out, path))
    const gone = removed.filter((path) => ledger.has(path))
    const changes = { written: toWrite.length, removed: gone.length }
    return { changes, added: pathsOf(missing), gone, disowned: removed.length < unlisted.length }
  }
)
