import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Scope from "effect/Scope"
import type { Diagnostic } from "../../../domain/base/diagnostic/diagnostic.ts"
import type { PathTest } from "../../../domain/base/path/glob.ts"
import { Notices } from "../../../ports/notices.ts"
import type { PipelinePorts } from "../../../ports/pipeline.ts"
import type { Failure, Reported, Step } from "../../failure.ts"
import { openCache } from "./checked-cache.ts"
import { type Contents, makeContents } from "./contents.ts"
import { type JobCounts, makeRunner, type Runner } from "./jobs/runner.ts"
import { type Memo, openMemo, type StoredTable } from "./memo.ts"
import { type Listing, makeListing } from "./sources/listing.ts"
import { makeSources, type Sources } from "./sources/sources.ts"
import type { Toolkit } from "./toolkit.ts"

/** The sources that a lock file adds, which lie on no disk. */
export interface TakenFiles {
  /** All that the root's lock file gives. It is an error if one has the name of a file of the project's `own`. */
  readonly list: (
    own: readonly string[],
    isExcluded: PathTest
  ) => Step<{ readonly files: readonly string[]; readonly diagnostics: readonly Diagnostic[] }>
  /** For one of those that has been opened, perhaps in `@assets`, its path from the root. */
  readonly pathOf: (path: string) => string | undefined
  /** What the opened ones take up in their libraries. */
  readonly byteLength: () => number
  /** Counts as opened all that an earlier build of the same lock file opened. */
  readonly carryOver: (byteLength: number) => void
}

/** What one run of the pipeline works with. */
export interface Build {
  readonly root: string
  readonly toolkit: Toolkit
  readonly listing: Listing
  readonly sources: Sources
  readonly contents: Contents
  readonly runner: Runner
  readonly memo: Memo
  readonly taken?: TakenFiles
  /** The files that a search by name must not find, beside those that are hidden or were built. */
  readonly isPassedOver?: PathTest
}

export interface BuildReport extends Reported {
  readonly jobs: JobCounts
  /** The size of all the files that the build depends on. */
  readonly sourceBytes: number
}

export interface BuildScope {
  readonly root: string
  /** Tells this build from others of the same sources, so that each keeps a memo of its own. */
  readonly purpose: string
  readonly cache: "read" | "write"
  /** The memo's table of files, where the caller has read it already. */
  readonly storedFiles?: StoredTable<string>
}

/** Runs `work`, releases the locks that it took, and keeps what it learned for the next build. */
export const runBuild = <A extends { readonly warnings: readonly Diagnostic[] }>(
  toolkit: Toolkit,
  { root, purpose, cache: access, storedFiles }: BuildScope,
  work: (build: Build) => Effect.Effect<A, Failure, PipelinePorts | Scope.Scope>
): Step<A & BuildReport> =>
  Effect.gen(function* () {
    const notices = new Map<string, Diagnostic>()
    const note = (notice: Diagnostic): void => void (notices.has(notice.code) || notices.set(notice.code, notice))
    const cache = yield* openCache(access)
    const memo = yield* openMemo(cache, [root, purpose], storedFiles)
    const contents = makeContents(root, cache)
    const listing = makeListing(root)
    const sources = makeSources({ root, toolkit, listing, memo, contents })
    const runner = makeRunner({ root, toolkit, memo, contents }, cache)
    const result = yield* work({ root, toolkit, listing, sources, contents, runner, memo }).pipe(
      Effect.scoped,
      Effect.onExit((exit) => memo.save(Exit.isSuccess(exit) ? "used" : "all")),
      Effect.provideService(Notices, note)
    )
    return {
      ...result,
      root,
      warnings: [...result.warnings, ...notices.values()],
      jobs: runner.counts(),
      sourceBytes: sources.byteLength()
    }
  })
