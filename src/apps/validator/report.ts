/** Where a pack's bytes go. Models and images are read and checked as `verify` does; sounds and other files are not. */

import * as Effect from "effect/Effect"
import type { Diagnostic } from "../../domain/base/diagnostic/diagnostic.ts"
import { downloadsOf } from "../../domain/deliveries/pack/downloads.ts"
import { totalBytes } from "../../domain/deliveries/pack/file-record.ts"
import type { Manifest } from "../../domain/deliveries/pack/manifest.ts"
import { lookOf } from "../../domain/deliveries/pack/report/look.ts"
import { filesToMeasure, type Measure, measureFile, wantsLook } from "../../domain/deliveries/pack/report/measure.ts"
import { weighPack } from "../../domain/deliveries/pack/report/report.ts"
import type { PackReport } from "../../domain/deliveries/pack/report/types.ts"
import { eachTier } from "../../domain/deliveries/pack/tiers.ts"
import type { Encoder } from "../../ports/encoder.ts"
import type { FileSystem } from "../../ports/file-system.ts"
import type { Hasher } from "../../ports/hasher.ts"
import { type Failure, stopOnErrors } from "../failure.ts"
import { inBatches } from "../files/batches.ts"
import { bitmapOf } from "../pipeline/media/decode.ts"
import { chooseTier, readPackAt } from "./open-pack.ts"
import { blame } from "./site.ts"
import { checkRecords, type Tree } from "./tree.ts"

export interface ReportOptions {
  /** By default the pack's first. */
  readonly tier?: string
}

export interface Report extends PackReport {
  /** The folder or the ZIP. */
  readonly path: string
  /** Fetched beside `downloadBytes`, and no part of a budget. */
  readonly manifestBytes: number
  /** What each tier downloads, the default first. */
  readonly tiers: readonly { readonly name: string; readonly downloadBytes: number }[]
}

const measureAll = Effect.fnUntraced(function* (root: string, tree: Tree, manifest: Manifest) {
  const measures = new Map<string, Measure>()
  const faults: Diagnostic[] = []
  for (const batch of inBatches(filesToMeasure(manifest), ({ record }) => record.byteLength)) {
    const sprites = new Map<string, Uint8Array>()
    const found = yield* checkRecords(tree, batch, ({ record: { sha256 }, isSprite }, bytes) => {
      const measure = measureFile(bytes)
      measures.set(sha256, measure)
      if (isSprite && wantsLook(measure)) sprites.set(sha256, bytes)
      return []
    })
    faults.push(...found)
    for (const [sha256, bytes] of faults.length === 0 ? sprites : []) {
      const { value: bitmap } = yield* bitmapOf(bytes)
      measures.set(sha256, { ...measures.get(sha256), look: bitmap && lookOf(bitmap) })
    }
  }
  yield* stopOnErrors(root, faults)
  return measures
})

/**
 * Tells where a pack's bytes go and which settings would save some, as `ashfox report` does. `target` is a pack's
 * folder, manifest or ZIP, as a path or a URL, or a workspace's output that has one game pack.
 *
 * @example
 * ```ts
 * import { nodeLayer, report } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const { groups, advice } = await Effect.runPromise(Effect.provide(report("public/game-assets"), nodeLayer()))
 * console.log(groups.map(({ name, assetCount }) => [name, assetCount])) // => [["hud", 1]]
 * ```
 */
export const report: (
  target: string,
  options?: ReportOptions
) => Effect.Effect<Report, Failure, FileSystem | Hasher | Encoder> = Effect.fnUntraced(function* (target, options) {
  const { site, tree, manifest: whole, digest } = yield* readPackAt(target)
  const { tier, manifest } = yield* chooseTier(target, whole, options?.tier)
  const measures = yield* Effect.mapError(measureAll(site.path, tree, manifest), blame(site))
  const [first, ...others] = eachTier(whole)
  const tiers = [first, ...others].flatMap(({ name, manifest: one }) =>
    name === undefined ? [] : { name, downloadBytes: totalBytes(downloadsOf(one).filesOf(one.assets)) }
  )
  const { advice, ...figures } = weighPack(manifest, measures, tier, first.manifest).report
  // The default's report shows what each tier downloads, so it also tells why one is hardly lighter.
  const ofOthers = (tier === first.name ? others : []).flatMap(
    (other) => weighPack(other.manifest, new Map(), other.name, first.manifest).tierAdvice
  )
  return { path: site.path, manifestBytes: digest.byteLength, tiers, ...figures, advice: [...advice, ...ofOthers] }
})
