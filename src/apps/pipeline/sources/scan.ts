import * as Effect from "effect/Effect"
import { BUNDLES_FOLDER, OWNER_NAME } from "../../../domain/bundle/catalog.ts"
import { type Diagnostic, error } from "../../../domain/diagnostic/diagnostic.ts"
import { LEDGER_NAME } from "../../../domain/folder/ledger.ts"
import { MAX_SCANNED_ENTRIES } from "../../../domain/limits.ts"
import type { PathTest } from "../../../domain/path/glob.ts"
import { joinPath } from "../../../domain/path/path.ts"
import { count } from "../../../domain/text/amounts.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import { fail } from "../../failure.ts"
import type { Build } from "../build.ts"
import type { Step } from "../contents.ts"
import { type Entry, LINK_HINT, mayBeMisread, NOT_UTF8 } from "./listing.ts"

export interface ScanRules {
  readonly skipFolder: PathTest
  readonly skipFile: PathTest
}

export interface Scan {
  /** Sorted, relative to the root, in NFC. Links to files are among them, and fail when they are opened. */
  readonly files: readonly string[]
  readonly diagnostics: readonly Diagnostic[]
}

/** An earlier build's output, or a cache, is no source, wherever it lies. */
const isGenerated = (entries: ReadonlyMap<string, Entry>): boolean =>
  entries.has(LEDGER_NAME) || entries.has("CACHEDIR.TAG") || (entries.has(OWNER_NAME) && entries.has(BUNDLES_FOLDER))

const leadsToFolder = Effect.fnUntraced(
  function* (path: string) {
    const fs = yield* FileSystem
    const [stat] = yield* fs.statMany([yield* fs.realPath(path)])
    return stat?.kind === "folder"
  },
  Effect.orElseSucceed(() => false)
)

export const scan: (build: Build, rules: ScanRules) => Step<Scan> = Effect.fnUntraced(function* (
  { root, listing },
  { skipFolder, skipFile }
) {
  const files: string[] = []
  const diagnostics: Diagnostic[] = []
  let seen = 0
  for (let level = [""]; level.length > 0; ) {
    const below: string[] = []
    for (const [at, entries] of (yield* listing.list(level)).entries()) {
      if (level[at] !== "" && isGenerated(entries)) continue
      seen += entries.size
      for (const [name, { kind, physical }] of entries) {
        const path = joinPath(level[at], name)
        if (kind === "folder") {
          if (skipFolder(path)) continue
          if (mayBeMisread(name) && !(yield* leadsToFolder(physical))) {
            diagnostics.push(
              error(NOT_UTF8.code, `The folder ${NOT_UTF8.reason}.`, { file: path, hint: NOT_UTF8.hint })
            )
          } else below.push(path)
        } else if (skipFile(path)) continue
        else if (kind !== "link" || !(yield* leadsToFolder(physical))) files.push(path)
        else if (!skipFolder(path)) {
          diagnostics.push(
            error("source.symlink", "This is a symbolic link to a folder.", { file: path, hint: LINK_HINT })
          )
        }
      }
    }
    if (seen > MAX_SCANNED_ENTRIES) {
      const message = `"${root}" holds more than ${count(MAX_SCANNED_ENTRIES, "file")} and folders.`
      return yield* fail(root, error("source.budget", message, { hint: "Exclude the folders that hold no assets." }))
    }
    level = below
  }
  return { files: files.sort(), diagnostics }
})
