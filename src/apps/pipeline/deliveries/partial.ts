/**
 * A build with an error fails, and publishes nothing. Where a development server listens, it first plans the assets
 * that its errors do not reach, and hands those to the server.
 */

import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { type Diagnostic, hasErrors } from "../../../domain/base/diagnostic/diagnostic.ts"
import { inSourceOrder } from "../../../domain/base/diagnostic/order.ts"
import type { Settings } from "../../../domain/base/settings.ts"
import { isPinsFile } from "../../../domain/deliveries/library/lock/names.ts"
import type { BrokenAsset, Selected } from "../../../domain/deliveries/pack/broken.ts"
import type { FileRecord } from "../../../domain/deliveries/pack/file-record.ts"
import type { Manifest } from "../../../domain/deliveries/pack/manifest.ts"
import { isSettingsFile } from "../../../domain/deliveries/pack/settings/sections.ts"
import { diagnosticsOf, type Step, stopOnErrors } from "../../failure.ts"
import type { Build } from "../engine/build.ts"
import { planPack } from "./pack.ts"

/** Which of a workspace's game packs is meant. A folder has one pack, with no name. */
export interface PackName {
  readonly name?: string
  readonly isFirst: boolean
}

/** A pack without its broken assets. */
export interface PartialPack extends PackName {
  readonly manifest: Manifest
  readonly broken: readonly BrokenAsset[]
}

/** `read` works only until the listener returns. */
export type PartialListener = (
  pack: PartialPack,
  read: (files: readonly FileRecord[]) => Step<Uint8Array[]>
) => Step<void>

/** By default nobody listens, and a build stops at the first step that has an error. */
export const OnPartial = Context.Reference<PartialListener | undefined>("ashfox/OnPartial", {
  defaultValue: () => undefined
})

/** For a step whose caller passes the diagnostics on. Where a server listens, they may hold errors. */
export const stopUnlessServed = (root: string, found: readonly Diagnostic[]): Step<Diagnostic[]> =>
  OnPartial.use((tell) => (tell ? Effect.succeed(inSourceOrder(found)) : stopOnErrors(root, found)))

const errorsOf = (all: readonly Diagnostic[]): Diagnostic[] => all.filter(({ severity }) => severity === "error")

/** After such an error nobody can tell which assets the pack has, or which must stay private. */
const isOfWholePack = ({ file }: Diagnostic): boolean => file === undefined || isSettingsFile(file) || isPinsFile(file)

/**
 * Gives `found` with the errors that planning the rest brings to light. Its warnings are left out, since a missing
 * asset causes some. Each further round repeats no job, for the runner has their results.
 */
export const offerPartial = Effect.fnUntraced(function* (
  build: Build,
  selected: Selected,
  settings: Settings,
  found: readonly Diagnostic[],
  which: PackName = { isFirst: true }
) {
  const tell = yield* OnPartial
  if (!tell || !hasErrors(found)) return found
  const { brokenAmong, withoutBroken } = yield* Effect.promise(
    () => import("../../../domain/deliveries/pack/broken.ts")
  )
  const all = [...found]
  const offer = Effect.gen(function* () {
    for (let left = Infinity; !errorsOf(all).some(isOfWholePack); ) {
      const broken = brokenAmong(selected, new Set(errorsOf(inSourceOrder(all)).flatMap(({ file }) => file ?? [])))
      const rest = withoutBroken(selected, broken)
      // The last errors were no asset's own, as with an id that is bound twice.
      if (rest.assets.length === left) return
      left = rest.assets.length
      const { value: manifest, diagnostics } = yield* planPack(build, rest, settings)
      if (manifest) return yield* tell({ ...which, manifest, broken }, build.contents.read)
      for (const one of errorsOf(diagnostics)) all.push(one)
    }
  })
  // Whatever stops this must not hide the errors that are known.
  yield* Effect.catch(offer, (failure) => Effect.sync(() => void all.push(...diagnosticsOf(failure))))
  return all
})
