/** Publishes a library into a folder: packages first, then previews, `catalog.json` last, and then old files go. */
import * as Effect from "effect/Effect"
import { type Diagnostic, error, warning } from "../../../domain/diagnostic/diagnostic.ts"
import { withFiles } from "../../../domain/folder/ledger.ts"
import { canonicalJson } from "../../../domain/json/canonical.ts"
import { parseJson } from "../../../domain/json/stored-file.ts"
import { CATALOG_NAME, type LibraryCatalog, packagePath } from "../../../domain/library/catalog.ts"
import { contentHashOf } from "../../../domain/library/catalog-build.ts"
import { validateCatalog } from "../../../domain/library/catalog-check.ts"
import { GALLERY_NAME, galleryPage } from "../../../domain/library/tools/gallery.ts"
import { type FileRecord, recordAt, sameDigest } from "../../../domain/pack/file-record.ts"
import { joinPath } from "../../../domain/path/path.ts"
import { encodeUtf8 } from "../../../domain/text/encoding.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import { fail, stopOnErrors } from "../../failure.ts"
import { readStored } from "../../files/folders.ts"
import type { Step } from "../contents.ts"
import { refuseWorkspaceOutput } from "../publish/claim.ts"
import { lockOutput, PENDING_NAME, surveyIn, writeFiles } from "../publish/files.ts"
import type { FolderChanges } from "../publish/folder.ts"
import { blockedFolders, readOwnership, readPublished, removeOldFiles } from "../publish/owned-files.ts"
import type { Edition } from "./edition.ts"
import { mayWriteGallery } from "./gallery.ts"
import type { Work } from "./work.ts"

/** Until the scope ends. A folder that this made and that stayed empty goes again. */
export const lockLibrary = Effect.fnUntraced(function* (out: string) {
  const fs = yield* FileSystem
  yield* refuseWorkspaceOutput(out)
  if (yield* readPublished(out)) {
    const message = `"${out}" holds a game pack, and each would remove the other's files.`
    return yield* fail(out, error("output.unowned", message, { hint: "Give the library a folder of its own." }))
  }
  const [existed] = yield* fs.statMany([out])
  if (!existed) yield* Effect.addFinalizer(() => Effect.ignore(fs.removeEmptyFolders([out])))
  yield* lockOutput(out)
})

const filesOf = ({ packages, assets }: LibraryCatalog): FileRecord[] => [
  ...Object.values(packages).map((record) => recordAt(packagePath(record), record)),
  ...Object.values(assets).flatMap(({ preview, previewDigest }) =>
    preview && previewDigest ? recordAt(preview, previewDigest) : []
  )
]

const inTheWay = (file: string): Diagnostic =>
  error("output.unowned", "The library needs this path, but Ashfox did not write what lies there.", {
    file,
    hint: "Move it away, or choose another output folder."
  })

/** What would lock out the players who have keys. */
const setbacks = (before: LibraryCatalog, after: LibraryCatalog): Diagnostic[] => {
  const isBehind =
    after.serial < before.serial || (after.serial === before.serial && contentHashOf(after) !== contentHashOf(before))
  const behind = `The folder held other content under serial ${before.serial}, and this catalog has ${after.serial}.`
  const unsigned = "The catalog that this one replaces was signed, and this one is not."
  return [
    ...(isBehind
      ? [warning("library.serial", behind, { hint: "Use the newest ids.json, and commit it after each run." })]
      : []),
    ...(before.signature && !after.signature
      ? [warning("library.unsigned", unsigned, { hint: "Give --sign-key." })]
      : [])
  ]
}

/** `out` must be locked. `commit` runs once every file is written and checked, and before any is in its place. */
export const publishLibrary: (work: Work, out: string, edition: Edition, commit: Step<void>) => Step<FolderChanges> =
  Effect.fnUntraced(function* ({ build, warnings }, out, { catalog, packages, previews }, commit) {
    const fs = yield* FileSystem
    const { ledger: stored, claimed, save } = yield* readOwnership(out)
    const published = yield* readStored(joinPath(out, CATALOG_NAME))
    const before =
      published && validateCatalog(published).length === 0 ? (parseJson(published) as LibraryCatalog) : undefined
    const previous = before ? filesOf(before) : []
    // A library that was copied without its hidden files is still ours.
    const ledger = claimed ? stored : withFiles(stored, previous)
    const pointer = recordAt(CATALOG_NAME, yield* build.contents.add(canonicalJson(catalog)))
    const page = yield* build.contents.add(encodeUtf8(galleryPage(catalog, ({ preview }) => preview)))
    const gallery = (yield* mayWriteGallery(joinPath(out, GALLERY_NAME))) ? [recordAt(GALLERY_NAME, page)] : []

    // In the order of the renames.
    const wanted = [...packages, ...previews, ...gallery, pointer]
    const found = yield* surveyIn(build, out, wanted)
    const named = new Set(packages)
    const mayReplace = (file: FileRecord): boolean =>
      named.has(file) ||
      gallery.includes(file) ||
      (file === pointer ? claimed || before !== undefined : ledger.has(file.path))
    const due = wanted.flatMap((file, at) => (sameDigest(found[at]?.digest, file) ? [] : { file, there: found[at] }))
    const paths = due.map(({ file }) => file.path)
    const foreign = due.filter(({ file, there }) => there && (there.kind !== "file" || !mayReplace(file)))
    const obstacles = [...(yield* blockedFolders(out, paths)), ...foreign.map(({ file }) => file.path)]
    yield* stopOnErrors(out, obstacles.map(inTheWay))

    const pending = joinPath(out, `${PENDING_NAME}/files`)
    yield* writeFiles(
      build,
      pending,
      due.map(({ file }) => file)
    )
    yield* commit
    const ours = [...packages, ...previews, ...gallery]
    const journal = withFiles(ledger, ours)
    yield* save(journal)
    yield* Effect.uninterruptible(
      fs.renameMany(paths.map((path) => ({ from: joinPath(pending, path), to: joinPath(out, path) })))
    )
    if (before) warnings.push(...setbacks(before, catalog))

    // Without a new catalog, or with the last one damaged, nobody knows which old files players still ask for.
    if (!paths.includes(CATALOG_NAME) || (!before && ledger.size > 0)) {
      yield* save(new Map([...journal, ...withFiles(new Map(), ours)]))
      return { written: due.length, removed: 0 }
    }
    const kept = new Map(
      [...previous.filter(({ path }) => journal.has(path)), ...ours].map((file) => [file.path, file])
    )
    const removed = yield* removeOldFiles(out, journal, new Set(kept.keys()))
    yield* save(withFiles(new Map(), [...kept.values()]))
    return { written: due.length, removed: removed.length }
  })
