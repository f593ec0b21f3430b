/** The `game_assets` delivery: from products and their places to a manifest. */
import { type Diagnostic, error, type Outcome, outcome, type Span } from "../diagnostic/diagnostic.ts"
import { MAX_PACK_FILES } from "../limits.ts"
import { findCollisions } from "../path/collisions.ts"
import { unsafePathReason } from "../path/safe-path.ts"
import { count } from "../text/amounts.ts"
import { sortBy } from "../text/order.ts"
import { recordAt } from "./file-record.ts"
import { type Asset, MANIFEST_FORMAT, MANIFEST_NAME, type Manifest, type SoundAssetVariant } from "./manifest.ts"
import { filesOf, type Product, type SoundVariant } from "./product.ts"
import type { PackSettings } from "./settings.ts"

export interface Placement {
  readonly id: string
  readonly product: Product
  /** Where each of `filesOf(product)` goes in the pack. */
  readonly paths: readonly string[]
  /** What put it there. */
  readonly span: Span
}

/** Only a loop gets the later fields, because a strict 1.0.0 reader rejects keys that it does not know. */
const describeVariant = (variant: SoundVariant, file: string): SoundAssetVariant => {
  const { id, frames, sampleRate, channels, loop } = variant
  const plain = { id, file, durationSeconds: frames / sampleRate, sampleRate, channels }
  if (!loop) return plain
  const { startFrame, endFrame } = loop
  const playback = { kind: "loop", startFrame, endFrame } as const
  return { ...plain, frames, playback, loopStartSample: startFrame, loopEndSample: endFrame }
}

const describeAsset = ({ id, product, paths }: Placement, settings: PackSettings): Asset => {
  const files = sortBy(
    filesOf(product).map(({ file }, at) => recordAt(paths[at], file)),
    ({ path }) => path
  )
  switch (product.kind) {
    case "model": {
      const { kind, clips, requiredExtensions } = product
      const { unitsPerMeter } = settings
      return { id, kind, files, model: paths[0], coordinateSystem: "gltf2", unitsPerMeter, requiredExtensions, clips }
    }
    case "sprite": {
      const { kind, width, height } = product
      const { pixelsPerUnit, spriteFilter: filter } = settings
      return { id, kind, files, image: paths[0], width, height, pixelsPerUnit, filter }
    }
    case "sound": {
      const variants = product.variants.map((variant, at) => describeVariant(variant, paths[at]))
      return { id, kind: "sound", files, codec: product.variants[0].codec, variants }
    }
    case "file":
      return { id, kind: "file", files, file: paths[0] }
  }
}

const collision = (message: string, again: Placement, first: Placement | undefined, hint: string): Diagnostic =>
  error("pack.collision", message, {
    ...again.span,
    hint,
    notes: first && [{ ...first.span, message: `"${first.id}" is bound here.` }]
  })

const pathFaults = (placements: readonly Placement[]): Diagnostic[] => {
  const places = placements.flatMap((owner) => owner.paths.map((path) => ({ path, owner })))
  if (places.length > MAX_PACK_FILES) {
    const message = `The pack would hold ${count(places.length, "file")}; the limit is ${count(MAX_PACK_FILES, "file")}.`
    return [error("pack.budget", message, { hint: "Split it into several packs." })]
  }
  const faults = places.flatMap(({ path, owner }) => {
    const reason = unsafePathReason(path)
    return reason ? [error("pack.path", `"${owner.id}" would go to "${path}", which ${reason}.`, owner.span)] : []
  })
  const manifest = { path: MANIFEST_NAME, owner: undefined }
  for (const { first, second, nested } of findCollisions([manifest, ...places], ({ path }) => path)) {
    if (!second.owner) continue
    const message = nested
      ? `"${second.owner.id}" would go to "${second.path}", but "${first.path}" is a file.`
      : `"${second.owner.id}" would go to "${second.path}", which is taken.`
    faults.push(collision(message, second.owner, first.owner, "Give one of them another path."))
  }
  return faults
}

export const planGamePack = (placements: readonly Placement[], settings: PackSettings): Outcome<Manifest> => {
  const sorted = sortBy(placements, ({ id }) => id)
  const repeats = sorted.flatMap((again, at) => {
    if (again.id !== sorted[at - 1]?.id) return []
    const hint = "Rename or remove one: a game finds each asset by its id."
    return [collision(`The id "${again.id}" is bound twice in this pack.`, again, sorted[at - 1], hint)]
  })
  const assets = sorted.map((placement) => describeAsset(placement, settings))
  return outcome({ format: MANIFEST_FORMAT, version: 1, assets }, [...repeats, ...pathFaults(placements)])
}
