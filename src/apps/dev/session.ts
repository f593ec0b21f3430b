/** What `ashfox dev` and the Vite plugin share: a watch whose packs can be mounted in a server. */

import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { privateFolder } from "../../adapters/node/private-folder.ts"
import type { Route } from "../../adapters/node/serve/mounts.ts"
import { joinPath } from "../../domain/base/path/path.ts"
import { FileSystem } from "../../ports/file-system.ts"
import type { PipelinePorts } from "../../ports/pipeline.ts"
import type { Failure, Step } from "../failure.ts"
import { BudgetOnlyWarns } from "../pipeline/deliveries/pack.ts"
import type { FolderOptions } from "../pipeline/toolkit/settings.ts"
import { type LivePacks, makeLivePacks } from "./live-packs.ts"
import { makeSourceRoute } from "./source-pack.ts"
import { rootOf, type Target } from "./target.ts"
import { type WatchHooks, watchTarget } from "./watch.ts"

export interface DevSettings extends Omit<Target, "folder" | "scenesOut"> {
  /** Without `out`, the folder builds somewhere private. */
  readonly folder?: { readonly out?: string; readonly options: FolderOptions }
  /** A workspace's main pack. By default its first. */
  readonly pack?: string
}

type Scoped<A> = Effect.Effect<A, Failure, PipelinePorts | Scope.Scope>

/** Checks the settings, and gives them a private folder until the scope ends. */
export const openTarget: (settings: DevSettings) => Scoped<{ target: Target; room: string }> = Effect.fnUntraced(
  function* ({ folder, pack: _, ...given }) {
    const fs = yield* FileSystem
    const room = yield* fs.realPath(yield* privateFolder(yield* fs.realPath(given.source)))
    const target = {
      ...given,
      scenesOut: joinPath(room, "scenes"),
      folder: folder && { ...folder, out: folder.out ?? joinPath(room, "pack") }
    }
    yield* rootOf(target)
    return { target, room }
  }
)

export interface DevSession extends Pick<LivePacks, "main" | "byName"> {
  /** The main pack without Ashfox's transforms. */
  readonly source: Route
  /** Starts building. Until the first build has ended, requests wait. */
  readonly watch: (report: WatchHooks["report"]) => Step<never>
}

export const openDevSession: (settings: DevSettings) => Scoped<DevSession> = Effect.fnUntraced(function* (settings) {
  const { target, room } = yield* openTarget(settings)
  const live = makeLivePacks(joinPath(room, "store"), settings.pack)
  yield* Effect.addFinalizer(() => Effect.sync(live.close))
  const ports = yield* Effect.context<PipelinePorts>()
  const source = yield* makeSourceRoute(joinPath(room, "source"), target, settings.pack)
  let withdrawals: number | undefined
  return {
    main: live.main,
    byName: live.byName,
    source: source.route,
    watch: (report) =>
      watchTarget(target, {
        preview: live.preview,
        keep: live.keep,
        deliver: live.deliver,
        report: Effect.fnUntraced(function* (round) {
          source.outdate()
          if (round.withdrawals !== withdrawals) live.forgetOlder(round)
          withdrawals = round.withdrawals
          if (round.partial) yield* Effect.provide(live.deliverPartial(round.partial), ports)
          yield* report(round)
          live.announce(round)
        })
      }).pipe(Effect.provideService(BudgetOnlyWarns, true))
  }
})
