import * as Effect from "effect/Effect"
import { type Diagnostic, error, warning } from "../../../../domain/base/diagnostic/diagnostic.ts"
import { MAX_SCANNED_ENTRIES } from "../../../../domain/base/limits.ts"
import type { PathTest } from "../../../../domain/base/path/glob.ts"
import { joinPath, pathWithin } from "../../../../domain/base/path/path.ts"
import { count } from "../../../../domain/base/text/amounts.ts"
import { BUNDLES_FOLDER, OWNER_NAME } from "../../../../domain/deliveries/bundle/catalog.ts"
import { LEDGER_NAME, parseLedger } from "../../../../domain/deliveries/folder/ledger.ts"
import { MANIFEST_NAME } from "../../../../domain/deliveries/pack/manifest.ts"
import { FileSystem } from "../../../../ports/file-system.ts"
import { fail, type Step } from "../../../failure.ts"
import { readStored } from "../../../files/folders.ts"
import type { Build } from "../build.ts"
import { formatByName, type Toolkit } from "../toolkit.ts"
import { godotFilesAmong } from "./godot-files.ts"
import { type Entry, LINK_HINT, type Listing, mayBeMisread, NOT_UTF8 } from "./listing.ts"

export interface ScanRules {
  /** The folders to scan. By default the root. */
  readonly from?: readonly string[]
  readonly skipFolder: PathTest
  readonly skipFile: PathTest
  /** A folder build's own output, where it lies below the root. Nothing in it is a source. */
  readonly output?: string
  /** For a search, which passes over a folder that it cannot list, and ends where a scan would fail for its size. */
  readonly bestEffort?: boolean
}

export interface Scan {
  /** Sorted, relative to the root, in NFC. Links to files are among them, and fail when they are opened. */
  readonly files: readonly string[]
  readonly diagnostics: readonly Diagnostic[]
}

/** A workspace's output, or a cache, is no source, wherever it lies. */
const isGenerated = (entries: ReadonlyMap<string, Entry>): boolean =>
  entries.has("CACHEDIR.TAG") || (entries.has(OWNER_NAME) && entries.has(BUNDLES_FOLDER))

export const holdsOutput = (entries: ReadonlyMap<string, Entry>): boolean =>
  isGenerated(entries) || entries.has(LEDGER_NAME)

const listReadable = (listing: Listing, folders: readonly string[]) =>
  Effect.forEach(folders, (folder) =>
    Effect.match(listing.list([folder]), {
      onSuccess: ([entries]) => entries,
      onFailure: () => new Map<string, Entry>()
    })
  )

/** A folder build's output may share its folder with other files, so only those that it wrote are left out. */
const builtFiles = (ledgerPath: string) =>
  Effect.map(readStored(ledgerPath), (bytes) => [MANIFEST_NAME, ...((bytes && parseLedger(bytes))?.keys() ?? [])])

const sourcesInOutput = (toolkit: Toolkit, paths: readonly string[]): Diagnostic[] => {
  const sources = paths.filter((path) => formatByName(toolkit, path)).sort()
  if (sources.length === 0) return []
  const others = sources.length > 1 ? `, like ${count(sources.length - 1, "other file")} there` : ""
  const details = { file: sources[0], hint: "If it should be built, choose another output folder." }
  return [warning("source.in-output", `This lies in the output folder and is left out${others}.`, details)]
}

const leadsToFolder = Effect.fnUntraced(
  function* (path: string) {
    const fs = yield* FileSystem
    const [stat] = yield* fs.statMany([yield* fs.realPath(path)])
    return stat?.kind === "folder"
  },
  Effect.orElseSucceed(() => false)
)

export const scan: (build: Build, rules: ScanRules) => Step<Scan> = Effect.fnUntraced(function* (
  { root, toolkit, listing },
  { from = [""], skipFolder, skipFile, output, bestEffort }
) {
  const files: string[] = []
  const diagnostics: Diagnostic[] = []
  const built = new Set<string>()
  const strays: string[] = []
  let seen = 0
  for (let level = from; level.length > 0; ) {
    const below: string[] = []
    const listings = yield* bestEffort ? listReadable(listing, level) : listing.listAllowed(level)
    for (const [at, entries] of listings.entries()) {
      if (!from.includes(level[at]) && isGenerated(entries)) continue
      seen += entries.size
      const ledger = level[at] === "" ? undefined : entries.get(LEDGER_NAME)
      for (const path of ledger ? yield* builtFiles(ledger.physical) : []) built.add(joinPath(level[at], path))
      for (const name of yield* godotFilesAmong(entries)) built.add(joinPath(level[at], name))
      const inOutput = output !== undefined && pathWithin(output, level[at]) !== undefined
      for (const [name, { kind, physical }] of entries) {
        const path = joinPath(level[at], name)
        if (kind === "folder") {
          if (skipFolder(path)) continue
          if (mayBeMisread(name) && !(yield* leadsToFolder(physical))) {
            diagnostics.push(
              error(NOT_UTF8.code, `The folder ${NOT_UTF8.reason}.`, { file: path, hint: NOT_UTF8.hint })
            )
          } else below.push(path)
        } else if (built.has(path) || skipFile(path)) continue
        else if (inOutput) strays.push(path)
        else if (kind !== "link" || !(yield* leadsToFolder(physical))) files.push(path)
        else if (!skipFolder(path)) {
          diagnostics.push(
            error("source.symlink", "This is a symbolic link to a folder.", { file: path, hint: LINK_HINT })
          )
        }
      }
    }
    if (seen > MAX_SCANNED_ENTRIES) {
      if (bestEffort) break
      const message = `"${root}" holds more than ${count(MAX_SCANNED_ENTRIES, "file")} and folders.`
      return yield* fail(root, error("source.budget", message, { hint: "Exclude the folders that hold no assets." }))
    }
    level = below
  }
  return { files: files.sort(), diagnostics: [...diagnostics, ...sourcesInOutput(toolkit, strays)] }
})
