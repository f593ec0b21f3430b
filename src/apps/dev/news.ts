/** Tells which assets a rebuild has changed, since a save of a file that no asset uses looks like any other. */

import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { canonicalText } from "../../domain/base/json/canonical.ts"
import type { Manifest } from "../../domain/deliveries/pack/manifest.ts"
import { eachTier } from "../../domain/deliveries/pack/tiers.ts"
import { FileSystem } from "../../ports/file-system.ts"
import { type Built, packsOf } from "./packs.ts"

const MAX_NAMED = 5

/** By id or by a shared texture's path: text that changes when that does, in any pack or tier. */
type States = ReadonlyMap<string, string>

const statesOf = (manifests: readonly Manifest[]): States => {
  const states = new Map<string, string>()
  const add = (name: string, state: unknown) => states.set(name, (states.get(name) ?? "") + canonicalText(state))
  for (const { manifest } of manifests.flatMap((whole) => eachTier(whole))) {
    // The page is named for a packed sprite's pixels, or else all that lie on it would be.
    for (const asset of manifest.assets)
      add(asset.id, asset.kind === "sprite" && asset.atlas ? { ...asset, image: "", frame: "" } : asset)
    for (const { path, sha256 } of manifest.sharedTextures ?? []) add(path, sha256)
  }
  return states
}

const listOf = (verb: string, names: readonly string[]): string[] => {
  const more = names.length > MAX_NAMED ? `, and ${names.length - MAX_NAMED} more` : ""
  return names.length > 0 ? [`${verb} ${names.slice(0, MAX_NAMED).join(", ")}${more}.`] : []
}

/** Ids that left have a line of their own. */
const newsOf = (before: States, after: States, ids: ReadonlySet<string>, nothing: string): string => {
  const differing = [...after.keys()].filter((name) => before.get(name) !== after.get(name))
  const isNew = (name: string): boolean => ids.has(name) && !before.has(name)
  if (differing.length === 0) return before.size === after.size ? nothing : ""
  const changed = differing.filter((name) => !isNew(name))
  return [...listOf("Changed", changed), ...listOf("Added", differing.filter(isNew))].join(" ")
}

/** The result is to be called with each build of one watch. It gives no text for the first. */
export const followChanges = (): ((built: Built) => Effect.Effect<string>) => {
  let last: States | undefined
  return Effect.fnUntraced(function* (built) {
    const fs = Option.getOrUndefined(yield* Effect.serviceOption(FileSystem))
    const packs = fs ? yield* Effect.orElseSucceed(Effect.provideService(packsOf(built), FileSystem, fs), () => []) : []
    const manifests = packs.map(({ manifest }) => manifest)
    const before = last
    last = packs.length > 0 ? statesOf(manifests) : undefined
    const ids = new Set(manifests.flatMap(({ assets }) => assets.map(({ id }) => id)))
    // A workspace may also have exports that are in no game pack.
    const nothing = "manifest" in built ? "No asset changed." : "No asset of a game pack changed."
    return before && last ? newsOf(before, last, ids, nothing) : ""
  })
}
