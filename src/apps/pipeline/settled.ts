/**
 * The quick way to learn that there is nothing to do.
 *
 * A build is a function of its options, the listings of its folders and the content of its files, and the memo has
 * the stamp of each of those files, outputs included. If the disk still gives the same answers, the last result
 * stands. That takes one `stat` a file, and no planning.
 */
import * as Effect from "effect/Effect"
import { LEDGER_NAME } from "../../domain/folder/ledger.ts"
import { canonicalText } from "../../domain/json/canonical.ts"
import { joinPath } from "../../domain/path/path.ts"
import { FileSystem, type FolderEntry } from "../../ports/file-system.ts"
import { digestFiles, type SizedFile } from "../files/digests.ts"
import type { Build } from "./build.ts"
import type { StoredTable } from "./memo.ts"
import { PENDING_NAME } from "./publish/files.ts"
import { hashIn, isCurrent, isUnstamped, STAT_SLICE } from "./survey.ts"

/** What a build leaves with the memo, if the same build again would change nothing. */
interface Settled<A> {
  readonly request: string
  /** Each folder that was listed, with `describeListing` of what it held. */
  readonly listings: readonly (readonly [string, string])[]
  /** JSON. */
  readonly result: A
}

const describeListing = (entries: readonly FolderEntry[]): string =>
  entries
    .map(({ name, kind }) => `${kind[1]}${name}`)
    .sort()
    .join("/")

/** A scan also asks where a link leads, and reads the ledger of another build's output. No stamp covers either. */
const isCovered = ({ listing, memo }: Build): boolean =>
  [...listing.seen].every(([folder, entries]) =>
    entries.every(
      ({ name, kind }) =>
        kind !== "link" && (name !== LEDGER_NAME || memo.files.get(joinPath(folder, name)) !== undefined)
    )
  )

/** The result is kept as it would be reported by a build that found all of its work done. */
export const noteSettled = (build: Build, request: unknown, result: object): void => {
  if (!isCovered(build)) return
  const { root, memo, listing, runner, sources } = build
  const { run, cached } = runner.counts()
  memo.annotate({
    request: canonicalText(request),
    listings: [...listing.seen].map(([folder, entries]) => [folder, describeListing(entries)]),
    result: { ...result, root, jobs: { run: 0, cached: run + cached }, sourceBytes: sources.byteLength() }
  } satisfies Settled<object>)
}

const filesUnchanged = Effect.fnUntraced(function* (all: readonly string[], marks: readonly string[]) {
  const fs = yield* FileSystem
  const doubtful: (SizedFile & { sha256: string })[] = []
  for (let start = 0; start < all.length; start += STAT_SLICE) {
    const stats = yield* fs.statMany(all.slice(start, start + STAT_SLICE))
    for (let at = start; at < start + stats.length; at++) {
      const stat = stats[at - start]
      if (isCurrent(marks[at], stat?.stamp) || all[at].includes(`/${PENDING_NAME}/`)) continue
      if (stat?.kind !== "file" || !isUnstamped(marks[at])) return false
      doubtful.push({ path: all[at], byteLength: stat.byteLength, sha256: hashIn(marks[at]) })
    }
  }
  return (yield* digestFiles(doubtful)).every(({ sha256 }, at) => sha256 === doubtful[at].sha256)
})

/** The last result of this very request, if nothing has changed since. */
export const settledResult = Effect.fnUntraced(
  function* <A>([paths, marks, note]: StoredTable<string>, request: unknown) {
    const settled = note as Settled<A> | undefined
    if (settled?.request !== canonicalText(request)) return undefined
    const now = yield* (yield* FileSystem).listMany(settled.listings.map(([folder]) => folder))
    const same = settled.listings.every(([, before], at) => describeListing(now[at]) === before)
    return same && (yield* filesUnchanged(paths, marks)) ? settled.result : undefined
  },
  Effect.orElseSucceed(() => undefined)
)
