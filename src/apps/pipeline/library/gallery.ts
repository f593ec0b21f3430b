import * as Effect from "effect/Effect"
import { encodeBase64 } from "../../../domain/base/bytes/base64.ts"
import { error } from "../../../domain/base/diagnostic/diagnostic.ts"
import { parseJson } from "../../../domain/base/json/stored-file.ts"
import { extensionOf, joinPath, nameOf, parentOf } from "../../../domain/base/path/path.ts"
import { decodeUtf8, encodeUtf8 } from "../../../domain/base/text/encoding.ts"
import { CATALOG_NAME, packagePath } from "../../../domain/deliveries/library/catalog.ts"
import { validateCatalog } from "../../../domain/deliveries/library/catalog-check.ts"
import type { LibraryCatalog } from "../../../domain/deliveries/library/catalog-schema.ts"
import type { Item } from "../../../domain/deliveries/library/items.ts"
import { readPackage } from "../../../domain/deliveries/library/package-read.ts"
import { asDiagnostics } from "../../../domain/deliveries/library/problem.ts"
import { GALLERY_MARK, GALLERY_NAME, galleryPage } from "../../../domain/deliveries/library/tools/gallery.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import { fail, type Reported, type Step, stopOnErrors } from "../../failure.ts"
import { readStored } from "../../files/folders.ts"
import { replaceFile } from "../../files/replace.ts"

export interface LibraryGallery extends Reported {
  /** Of the page. */
  readonly path: string
  /** How many it shows. */
  readonly items: number
}

/** The mark lies within these first bytes, which are ASCII. */
const HEAD_BYTES = 128

/** Whether nothing lies there, or a gallery of ours. */
export const mayWriteGallery = Effect.fnUntraced(function* (path: string) {
  const fs = yield* FileSystem
  const [stat] = yield* fs.statMany([path])
  if (stat?.kind !== "file") return stat === undefined
  return decodeUtf8(yield* fs.readRange(path, 0, HEAD_BYTES))?.includes(GALLERY_MARK) ?? false
})

/** Those in the packages of characters and clip sets. A package that is missing or damaged gives none. */
const readCast = Effect.fnUntraced(function* (root: string, { assets, packages }: LibraryCatalog) {
  const cast = Object.values(assets).filter(({ type }) => type === "character" || type === "clips")
  const items = new Map<string, Item>()
  for (const name of new Set(cast.map((entry) => entry.package))) {
    const bytes = yield* readStored(joinPath(root, packagePath(packages[name])))
    for (const item of (bytes && readPackage(bytes).summary?.items) ?? []) items.set(item.id, item)
  }
  return items
})

/**
 * Writes a page that shows a library's items. `out` is the page or its folder, and by default the library's own.
 * Outside the library, the page holds the previews itself.
 *
 * @example
 * ```ts
 * import { nodeLayer, writeGallery } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const write = writeGallery("public/library", { out: "gallery.html" })
 * await Effect.runPromise(Effect.provide(write, nodeLayer()))
 * ```
 */
export const writeGallery: (library: string, options?: { readonly out?: string }) => Step<LibraryGallery> =
  Effect.fnUntraced(function* (library, { out } = {}) {
    const fs = yield* FileSystem
    const given = yield* fs.realPath(library)
    const root = nameOf(given) === CATALOG_NAME ? parentOf(given) : given
    const stored = yield* readStored(joinPath(root, CATALOG_NAME))
    if (!stored)
      return yield* fail(root, error("source.file", `"${library}" is no library: it has no ${CATALOG_NAME}.`))
    const problems = validateCatalog(stored).map((found) => ({ ...found, path: CATALOG_NAME }))
    yield* stopOnErrors(root, asDiagnostics("library.catalog", "", problems))
    const catalog = parseJson(stored) as LibraryCatalog
    const target = out === undefined ? root : yield* fs.realPath(out)
    const path = target !== root && /^html?$/.test(extensionOf(target)) ? target : joinPath(target, GALLERY_NAME)
    if (!(yield* mayWriteGallery(path))) {
      const message = `"${path}" is there already, and is not a gallery.`
      return yield* fail(root, error("output.unowned", message, { hint: "Name another page with --out." }))
    }
    const isInLibrary = parentOf(path) === root
    const pictures = new Map<string | undefined, string>()
    for (const preview of Object.values(catalog.assets).flatMap((entry) => entry.preview ?? [])) {
      const bytes = yield* readStored(joinPath(root, preview))
      if (!bytes) continue
      const beside = preview.split("/").map(encodeURIComponent).join("/")
      pictures.set(preview, isInLibrary ? beside : `data:image/webp;base64,${encodeBase64(bytes)}`)
    }
    const items = yield* readCast(root, catalog)
    const bytes = encodeUtf8(
      galleryPage(catalog, { items, pictureOf: ({ preview }) => pictures.get(preview), isInLibrary })
    )
    yield* replaceFile(path, bytes)
    return { root, warnings: [], path, items: Object.keys(catalog.assets).length }
  })
