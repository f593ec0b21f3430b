/** What an update would cost a player. Only the two manifests are read. */

import * as Effect from "effect/Effect"
import { diffManifests, type PackDiff } from "../../domain/deliveries/pack/diff.ts"
import type { Manifest } from "../../domain/deliveries/pack/manifest.ts"
import { inTier, tierNames } from "../../domain/deliveries/pack/tiers.ts"
import type { FileSystem } from "../../ports/file-system.ts"
import type { Hasher } from "../../ports/hasher.ts"
import type { Failure } from "../failure.ts"
import { chooseTier, readPackAt } from "./open-pack.ts"

export interface DiffOptions {
  /** The player's. By default the new pack's first. */
  readonly tier?: string
}

/**
 * Tells what an update would cost a player, as `ashfox diff` does. Only the two manifests are read. Each side is a
 * pack's folder, manifest or ZIP, as a path or a URL, or a workspace's output that has one game pack.
 *
 * @example
 * ```ts
 * import { diff, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const update = diff("releases/1.0/assets.json", "public/game-assets")
 * const { added, downloadBytes } = await Effect.runPromise(Effect.provide(update, nodeLayer()))
 * console.log(added.map(({ id }) => id)) // => ["tree.glb"]
 * ```
 */
export const diff: (
  before: string,
  after: string,
  options?: DiffOptions
) => Effect.Effect<PackDiff, Failure, FileSystem | Hasher> = Effect.fnUntraced(function* (before, after, options) {
  const [old, next] = yield* Effect.all([readPackAt(before), readPackAt(after)])
  const wanted = options?.tier
  // A pack that has dropped its tiers gives the same files to the players of each.
  const isDropped = !next.manifest.tiers && tierNames(old.manifest).some((name) => name === wanted)
  const { tier, manifest } = yield* chooseTier(after, next.manifest, isDropped ? undefined : wanted)
  // A game that names no tier had the old default, and so had one whose tier is new.
  const cached = inTier(old.manifest, wanted) ?? (inTier(old.manifest) as Manifest)
  const difference = diffManifests({ ...old, manifest: cached }, { ...next, manifest })
  return { ...(tier !== undefined && { tier }), ...difference }
})
