/** Builds, waits until something that the build saw has changed, and builds again. */

import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type { Diagnostic } from "../../domain/base/diagnostic/diagnostic.ts"
import { canonicalText } from "../../domain/base/json/canonical.ts"
import { type Mounts, OnMount } from "../../ports/aliases.ts"
import { FileSystem } from "../../ports/file-system.ts"
import { OnModuleFiles } from "../../ports/module-loader.ts"
import { type DiagnosticError, diagnosticOfDefect, diagnosticsOf, type Step } from "../failure.ts"
import { OnPlanned, type PlannedPack } from "../pipeline/deliveries/pack.ts"
import { OnPartial, type PartialListener, type PartialPack } from "../pipeline/deliveries/partial.ts"
import { OutlastsRefusals } from "../pipeline/engine/sources/listing.ts"
import { type Change, watchFolders } from "./changes.ts"
import { traceBuild } from "./footprint.ts"
import { makeBundleTrimmer } from "./old-bundles.ts"
import type { Built } from "./packs.ts"
import { buildTarget, rootOf, type Target } from "./target.ts"
import { makeWithdrawals } from "./withdrawals.ts"

/** One build of a watch. The diagnostics' files are relative to `root`. */
export interface Round {
  /** Absent if the build failed. */
  readonly built?: Built
  /** Of a build that failed: those of its packs that the `keep` hook has taken. */
  readonly partial?: readonly PartialPack[]
  /** Rises when a source may have become excluded. Only a watch with the `keep` hook counts. */
  readonly withdrawals?: number
  readonly root: string
  /** For the files that diagnostics name by a logical path. */
  readonly mounts?: Mounts
  readonly diagnostics: readonly Diagnostic[]
}

export interface WatchHooks {
  /** Hears of each pack that a saved source gave, before it is published. */
  readonly preview?: (pack: PlannedPack) => Step<void>
  /** Takes the files of each pack that a failing build can still give. Without it, such a build stops at once. */
  readonly keep?: PartialListener
  /** The last step of each build that gets so far. If it fails, so has the build. */
  readonly deliver?: (built: Built) => Step<void>
  /** If this fails, the watch ends. */
  readonly report: (round: Round) => Effect.Effect<void, DiagnosticError>
}

/** No source has to change for these to go away, so they are tried again, at ever longer intervals. */
const MAY_PASS = /^(output\.|build\.failure$|source\.changed$)/
const FIRST_RETRY_MS = 200
const LAST_RETRY_MS = 30_000

/** Expected when two programs work at once, and only worth a word if they last. */
const RACE = /^(output\.locked|source\.changed)$/
const SILENT_RACES = 3

const hasError = ({ diagnostics }: Round, pattern: RegExp): boolean =>
  diagnostics.some(({ severity, code }) => severity === "error" && pattern.test(code))

const attempt = (root: string, build: Step<Built>) =>
  build.pipe(
    Effect.match({
      onSuccess: (built): Round => ({ built, root: built.root, diagnostics: built.warnings }),
      onFailure: (failure): Round => ({
        root: failure._tag === "DiagnosticError" ? failure.root : root,
        diagnostics: diagnosticsOf(failure)
      })
    }),
    Effect.catchDefect((defect) =>
      Effect.succeed<Round>({ root, diagnostics: [diagnosticOfDefect(Cause.die(defect))] })
    )
  )

/** Equal for two rounds that would tell a client the same, though one has read its manifest back with sorted keys. */
const outcomeOf = ({ built, partial = [], diagnostics, withdrawals = 0 }: Round): string => {
  const parts = built ? [built, ...(built.withScenes?.values() ?? [])] : []
  const contents = parts.map((part) => ("bundleHash" in part ? part.bundleHash : part.manifest))
  return canonicalText([diagnostics, contents, partial, withdrawals])
}

export const watchTarget: (target: Target, hooks: WatchHooks) => Step<never> = Effect.fnUntraced(function* (
  target,
  { preview = () => Effect.void, keep, deliver = () => Effect.void, report }
) {
  const fs = yield* FileSystem
  const root = yield* rootOf(target)
  const { watch, nextChange, settle } = yield* watchFolders
  const trimBundles = makeBundleTrimmer()
  // What cannot be removed now is tried again after the next build.
  const trim = (built?: Built) => (built && "bundleHash" in built ? Effect.ignore(trimBundles(built)) : Effect.void)
  const onMount = yield* OnMount
  const withdrawals = keep && makeWithdrawals(root)

  const buildOnce = Effect.fnUntraced(function* (finish: (built: Built) => Step<void>, goesOn = true) {
    const footprint = yield* traceBuild(fs, root, watch)
    const lookBack = withdrawals && (yield* withdrawals.begin)
    let mounted: Mounts | undefined
    const partial: PartialPack[] = []
    const listener: PartialListener | undefined =
      keep && goesOn ? (pack, read) => Effect.map(keep(pack, read), () => void partial.push(pack)) : undefined
    const build = buildTarget(target).pipe(
      Effect.provideService(OnPartial, listener),
      Effect.provideService(OutlastsRefusals, listener !== undefined),
      Effect.provideService(FileSystem, footprint.recording),
      Effect.provideService(OnModuleFiles, footprint.follow),
      Effect.provideService(OnMount, (mounts) => {
        for (const folder of mounts.values()) footprint.addRoot(folder)
        mounted = mounts
        onMount(mounts)
      }),
      Effect.tap(finish)
    )
    const round: Round = { ...(yield* attempt(root, build)), mounts: mounted, ...(partial.length > 0 && { partial }) }
    if (lookBack) yield* lookBack(footprint)
    return { footprint, round: { ...round, withdrawals: withdrawals?.count() } }
  })

  let reported: Round = { root, diagnostics: [] }
  const textsOf = (diagnostics: readonly Diagnostic[]): string[] => diagnostics.map((one) => JSON.stringify(one))
  const tell = (round: Round) => {
    reported = round
    return report(round)
  }

  /** A failure or a new warning may be that of a half-written file, so it is held back until the files have settled. */
  const buildEarly = Effect.fnUntraced(function* () {
    const known = new Set(textsOf(reported.diagnostics))
    const isClean = ({ warnings }: Pick<Built, "warnings">): boolean =>
      textsOf(warnings).every((text) => known.has(text))
    const finish = (built: Built) => (isClean(built) ? deliver(built) : Effect.void)
    // Only where a file is known to be broken can a failure be no news, and the rest of the pack worth planning.
    const { footprint, round } = yield* buildOnce(finish, reported.partial !== undefined).pipe(
      Effect.provideService(OnPlanned, (pack) => (isClean(pack) ? preview(pack) : Effect.void))
    )
    const wasTold = (round.built ?? round.partial) !== undefined && isClean({ warnings: round.diagnostics })
    if (wasTold) yield* tell(round)
    // Clients fetch the new files during this wait, so the tidying comes after it.
    yield* settle(footprint)
    yield* trim(round.built)
    return { round, wasTold }
  })

  for (let retries = 0, change: Change = "settled"; ; ) {
    const early = change === "saved" ? yield* buildEarly() : undefined
    // An early build is always repeated, since a stamp cannot vouch for a file that was read as soon as it was written.
    const { footprint, round } = yield* buildOnce((built) => Effect.andThen(trim(built), deliver(built)))
    const isRepeat = early && outcomeOf(early.round) === outcomeOf(round)
    retries = hasError(round, MAY_PASS) ? retries + 1 : 0
    const isOldNews = isRepeat ? early.wasTold : retries > 1 && outcomeOf(round) === outcomeOf(reported)
    // The early round is the one that knows what was written and which assets left.
    if (!isOldNews && !(hasError(round, RACE) && retries <= SILENT_RACES)) yield* tell(isRepeat ? early.round : round)

    const retry = Effect.sleep(Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** (retries - 1)))
    const next = nextChange(footprint, !round.built)
    change = yield* retries === 0 ? next : Effect.race(next, Effect.as(retry, "settled" as const))
  }
}, Effect.scoped)
