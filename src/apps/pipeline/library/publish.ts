import * as Effect from "effect/Effect"
import { error } from "../../../domain/base/diagnostic/diagnostic.ts"
import { canonicalJson } from "../../../domain/base/json/canonical.ts"
import { parseJson } from "../../../domain/base/json/stored-file.ts"
import { newerOutput } from "../../../domain/base/json/version.ts"
import { joinPath } from "../../../domain/base/path/path.ts"
import { encodeUtf8 } from "../../../domain/base/text/encoding.ts"
import { LEDGER_NAME } from "../../../domain/deliveries/folder/ledger.ts"
import { CATALOG_FORMAT, CATALOG_NAME, packagePath } from "../../../domain/deliveries/library/catalog.ts"
import { contentHashOf } from "../../../domain/deliveries/library/catalog-build.ts"
import { validateCatalog } from "../../../domain/deliveries/library/catalog-check.ts"
import type { LibraryCatalog } from "../../../domain/deliveries/library/catalog-schema.ts"
import { GALLERY_NAME, galleryPage } from "../../../domain/deliveries/library/tools/gallery.ts"
import { FIND_IDS_HINT, type Signing, successionFaults } from "../../../domain/deliveries/library/tools/succession.ts"
import { type FileRecord, recordAt, sameDigest } from "../../../domain/deliveries/pack/file-record.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import { fail, type Step, stopOnErrors } from "../../failure.ts"
import { namesIn, readStored } from "../../files/folders.ts"
import { refuseWorkspaceOutput } from "../deliveries/publish/claim.ts"
import { lockOutput, pathsOf } from "../deliveries/publish/files.ts"
import { readPublished } from "../deliveries/publish/last-pack.ts"
import { openLedger } from "../deliveries/publish/ledger-file.ts"
import { planUpdate, publish } from "../deliveries/publish/publisher.ts"
import { mayWriteGallery } from "./gallery.ts"
import type { OpenIds } from "./ids-file.ts"
import type { LibraryFiles } from "./library-files.ts"
import type { ToolRun } from "./tool-run.ts"
import { withoutWithdrawn } from "./withdrawn.ts"

/** Locks `out` until the scope ends. If it had to be made and is still empty then, it is removed. */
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

/** `out` must be locked. `beforeSwitch` runs once every file is written and checked, and before any is in its place. */
export const publishLibrary = Effect.fnUntraced(function* (
  { build, idsFile }: ToolRun,
  out: string,
  { catalog, items, packages, previews }: LibraryFiles,
  signing: Signing,
  beforeSwitch: Step<void>
) {
  // It is checked again, since another run may have published between the first check and the lock.
  const last = yield* checkLastCatalog(idsFile, out, signing)
  const ownership = yield* openLedger(out, Effect.succeed(last && filesOf(last)))
  const html = galleryPage(catalog, { items, pictureOf: ({ preview }) => preview, isInLibrary: true })
  const page = yield* build.contents.add(encodeUtf8(html))
  const gallery = (yield* mayWriteGallery(joinPath(out, GALLERY_NAME))) ? [recordAt(GALLERY_NAME, page)] : []
  const update = yield* planUpdate(build, {
    noun: "library",
    out,
    ownership,
    files: [...packages, ...previews, ...gallery],
    pointer: recordAt(CATALOG_NAME, yield* build.contents.add(canonicalJson(catalog))),
    // A package's name is its hash, and the gallery bears our mark. Anyone might choose a preview's name.
    recognizes: (file, { digest }) => Effect.succeed(sameDigest(digest, file) || !previews.includes(file))
  })

  // Without new content, or with the last catalog damaged, players may still ask for any of the old files.
  const isNewContent = last && contentHashOf(last) !== contentHashOf(catalog)
  const stillWanted = isNewContent ? pathsOf(filesOf(last)) : [...ownership.ledger.keys()]
  const old = stillWanted.filter((path) => ownership.ledger.has(path) && !update.paths.has(path))
  const inGrace = yield* withoutWithdrawn(idsFile.ids, out, old, catalog)
  return (yield* publish(build, update, { beforeSwitch, inGrace })).changes
})

/** What is left of a library whose catalog is gone or damaged. */
const LIBRARY_TRACES = [LEDGER_NAME, "c", "previews"]

/** Gives the folder's catalog if it has a sound one. Fails if the new one would lock players out. */
export const checkLastCatalog: (ids: OpenIds, out: string, signing: Signing) => Step<LibraryCatalog | undefined> =
  Effect.fnUntraced(function* ({ ids, path }, out, signing) {
    const bytes = yield* readStored(joinPath(out, CATALOG_NAME))
    const stored = bytes && (parseJson(bytes) as Partial<LibraryCatalog> | null | undefined)
    const isCatalog = stored?.format === CATALOG_FORMAT
    if (isCatalog) yield* stopOnErrors(out, newerOutput(stored, CATALOG_NAME))
    const last = isCatalog && validateCatalog(stored).length === 0 ? (stored as LibraryCatalog) : undefined
    if (!last && ids.library === undefined && (yield* namesIn(out, LIBRARY_TRACES)).size === LIBRARY_TRACES.length) {
      const message = `"${path}" records no library, but the output folder holds the files of one.`
      return yield* fail(out, error("library.serial", message, { hint: FIND_IDS_HINT }))
    }
    yield* stopOnErrors(out, successionFaults(ids, path, last, signing))
    return last
  })
