/** Writes the viewer into a folder that may hold other people's files, and replaces or removes only its own. */

import * as Effect from "effect/Effect"
import { error } from "../../../domain/base/diagnostic/diagnostic.ts"
import { extensionOf, joinPath } from "../../../domain/base/path/path.ts"
import { encodeLedger, type Ledger, parseLedger, withFiles } from "../../../domain/deliveries/folder/ledger.ts"
import { VIEWER_PAGE_NAME } from "../../../domain/deliveries/library/usage.ts"
import { recordAt } from "../../../domain/deliveries/pack/file-record.ts"
import { type FileContent, FileSystem } from "../../../ports/file-system.ts"
import { fail, type Step, stopOnErrors } from "../../failure.ts"
import { digestBytes, sha256Of } from "../../files/digests.ts"
import { listFiles, readStored } from "../../files/folders.ts"
import { replaceFile } from "../../files/replace.ts"
import { blockedFolders, removeOldFiles } from "../../pipeline/deliveries/publish/owned-files.ts"
import { type Preset, VIEWER_NAME } from "../preset.ts"
import { builtPath, MARK, PAGE_NAME, pageWith, UNBUILT } from "./page.ts"

/** Lists the copy's files, the page included. The folder's own ledger may be a pack's or a library's. */
const LEDGER_PATH = `${VIEWER_NAME}/.ashfox-copied.json`

const textOf = (bytes?: Uint8Array): string => new TextDecoder().decode(bytes)

const withoutPreset = (page: Uint8Array): string => textOf(page).replace(new RegExp(`${MARK}[^"]*`), MARK)

/** The name of the viewer's page if the folder has one, and else a name that is free. */
const choosePage = Effect.fnUntraced(function* (folder: string) {
  const names = [PAGE_NAME, VIEWER_PAGE_NAME]
  const paths = names.map((name) => joinPath(folder, name))
  const earlier = (yield* Effect.forEach(paths, readStored)).findIndex((bytes) => textOf(bytes).includes(MARK))
  if (earlier >= 0) return { name: names[earlier], hasCopy: true }
  const free = (yield* (yield* FileSystem).statMany(paths)).indexOf(undefined)
  if (free >= 0) return { name: names[free], hasCopy: false }
  const message = `"${folder}" has an ${PAGE_NAME} and a ${VIEWER_PAGE_NAME} that are not the viewer's.`
  return yield* fail(folder, error("cli.arguments", message, { hint: "Copy it into a folder of its own." }))
})

/** Whether nothing lies at the file's place, or only what a copy put there. */
const mayWrite = Effect.fnUntraced(function* (
  folder: string,
  file: FileContent,
  ledger: Ledger | undefined,
  hasCopy: boolean
) {
  const path = joinPath(folder, file.path)
  const [stat] = yield* (yield* FileSystem).statMany([path])
  const there = yield* readStored(path)
  if (!there) return stat === undefined
  const sha256 = yield* sha256Of(there)
  if (sha256 === (yield* sha256Of(file.bytes)) || ledger?.get(file.path)?.includes(sha256)) return true
  if (ledger || !hasCopy) return false
  // A copy without its ledger. People restyle the page and the style sheet, but do not edit minified scripts.
  return extensionOf(path) === "js" || withoutPreset(there) === withoutPreset(file.bytes)
})

const inTheWay = (file: string) =>
  error("output.unowned", "The viewer needs this path, but what lies there is not as Ashfox wrote it.", {
    file,
    hint: "Move it away, or copy the viewer into another folder."
  })

/** Gives the page's path. */
export const copyViewer: (folder: string, preset: Preset) => Step<string> = Effect.fnUntraced(
  function* (folder, preset) {
    const fs = yield* FileSystem
    const page = pageWith(preset)
    if (!page) return yield* fail(folder, error("build.failure", UNBUILT))
    const { name, hasCopy } = yield* choosePage(folder)
    yield* stopOnErrors(folder, [...(yield* blockedFolders(folder, [LEDGER_PATH]))].map(inTheWay))
    const built = yield* fs.realPath(builtPath(VIEWER_NAME))
    const paths = yield* listFiles(built)
    const contents = yield* fs.readMany(paths.map((path) => joinPath(built, path)))
    const files = [
      ...paths.map((path, at) => ({ path: joinPath(VIEWER_NAME, path), bytes: contents[at] })),
      { path: name, bytes: page }
    ]
    const stored = yield* readStored(joinPath(folder, LEDGER_PATH))
    const ledger = stored && parseLedger(stored)
    const writable = yield* Effect.forEach(files, (file) => mayWrite(folder, file, ledger, hasCopy))
    const faults = files.flatMap(({ path }, at) => (writable[at] ? [] : inTheWay(path)))
    yield* stopOnErrors(folder, faults)

    const digests = yield* digestBytes(files.map(({ bytes }) => bytes))
    const records = files.map(({ path }, at) => recordAt(path, digests[at]))
    const save = (next: Ledger) => replaceFile(joinPath(folder, LEDGER_PATH), encodeLedger(next))
    // The new files are listed first and each arrives whole, so the next copy knows all that a killed one left.
    if (ledger) yield* save(withFiles(ledger, records))
    for (const { path, bytes } of files) yield* replaceFile(joinPath(folder, path), bytes)
    if (ledger) yield* removeOldFiles(folder, ledger, new Set(files.map(({ path }) => path)))
    yield* save(withFiles(new Map(), records))
    return joinPath(folder, name)
  }
)
