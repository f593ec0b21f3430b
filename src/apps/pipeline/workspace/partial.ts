import * as Effect from "effect/Effect"
import { type Diagnostic, hasErrors } from "../../../domain/base/diagnostic/diagnostic.ts"
import type { Workspace } from "../../../domain/deliveries/workspace/workspace.ts"
import { stopOnErrors } from "../../failure.ts"
import { OnPartial, offerPartial } from "../deliveries/partial.ts"
import { unreadSettingsFaults } from "../deliveries/unread-settings.ts"
import type { Build } from "../engine/build.ts"
import type { Compiled } from "./compile.ts"
import { selectRuled } from "./packs.ts"

/** Fails on an error, after it has given a development server what each game pack still has. */
export const stopAfterOffering = Effect.fnUntraced(function* (
  build: Build,
  workspace: Workspace,
  compiled: Compiled,
  given: readonly Diagnostic[]
) {
  const found = [...given, ...build.listing.refusals()]
  const isWanted = hasErrors(found) && (yield* OnPartial) !== undefined
  const packs = isWanted ? workspace.packs.filter((pack) => pack.format === "game_assets") : []
  const all: (readonly Diagnostic[])[] = [found]
  for (const [at, pack] of packs.entries()) {
    const selected = yield* selectRuled(build, workspace, pack, compiled)
    const own = [
      ...found,
      ...selected.diagnostics,
      ...(yield* unreadSettingsFaults(build, selected.assets, undefined)),
      ...build.listing.refusals()
    ]
    all.push(yield* offerPartial(build, selected, pack.settings, own, { name: pack.name, isFirst: at === 0 }))
  }
  return yield* stopOnErrors(build.root, all.flat())
})
