import * as Effect from "effect/Effect"
import { inFile } from "../../../domain/base/diagnostic/diagnostic.ts"
import type { Product } from "../../../domain/deliveries/pack/product.ts"
import { sheetFactsOf } from "../../../domain/formats/image/sprite-sheet.ts"
import { spineVersionOf } from "../../../domain/formats/linked/spine-version.ts"
import { inspectBitmap } from "../../../domain/operations/inspect/inspect-bitmap.ts"
import { inspectModel } from "../../../domain/operations/inspect/inspect-model.ts"
import { inspectSamples } from "../../../domain/operations/inspect/inspect-samples.ts"
import type { Reported, Step } from "../../failure.ts"
import type { Build } from "../engine/build.ts"
import { bitmapOf, soundOf } from "../media/decode.ts"
import { cuboidOf, unitOf } from "./as-written.ts"
import { type OpenedSource, type SourceOptions, withAnySource } from "./open.ts"
import { modelWithImages, refuseIdleOptions, valueFor, variantIndex } from "./parts.ts"
import { pictureFacts } from "./picture-facts.ts"

export interface InspectOptions extends SourceOptions {
  /** A model's node to measure. */
  readonly node?: string
  /** A model's clip to pose it in. Without a `time`, the summary is of the whole clip. */
  readonly clip?: string
  /** Seconds into the clip. */
  readonly time?: number
  /** One variant of a sound, and not all, or a variant of an `.ashfox` model. */
  readonly variant?: string
}

export interface InspectResult extends Reported {
  /** JSON, for a person or an agent to read. */
  readonly report: {
    readonly kind: "model" | "sprite" | "sound" | "file"
    readonly name: string
    readonly [fact: string]: unknown
  }
}

const APPLIES = { model: ["node", "clip", "time"], sprite: [], sound: ["variant"], file: [] }

const factsOf = Effect.fnUntraced(function* (build: Build, source: OpenedSource<Product>, options: InspectOptions) {
  const { node, clip, time, variant } = options
  const { product, contents } = source
  if (product.kind === "file") {
    const { format, syntax, font, file, needs = [] } = product
    const own = { font, spineVersion: spineVersionOf(product, contents[0]), ...pictureFacts(product, contents[0]) }
    return {
      facts: { format, syntax, ...own, byteLength: file.byteLength, needs }
    }
  }
  const opened = { ...source, product }
  if (product.kind === "model") {
    const { model, images, warnings } = yield* modelWithImages(opened)
    const asWritten = { unit: unitOf(build, opened), cuboid: yield* cuboidOf(build, opened) }
    const inspected = inspectModel(model, images, { node, clip, time, ...asWritten })
    const { summary, ...facts } = yield* valueFor(opened, inspected)
    const found = inFile(opened.file, inspected.diagnostics)
    return {
      summary,
      facts: {
        variant: opened.variant,
        forward: product.forward,
        ...facts,
        variants: opened.variantNames ?? facts.variants
      },
      warnings: [...warnings, ...found]
    }
  }
  if (product.kind === "sprite") {
    const pixels = inspectBitmap(yield* valueFor(opened, yield* bitmapOf(contents[0])))
    return { facts: { ...pixels, ...sheetFactsOf(product) } }
  }
  const chosen = variant === undefined ? [...contents.keys()] : [yield* variantIndex(opened, product, variant)]
  const variants = []
  for (const at of chosen) {
    const { id, codec, loop } = product.variants[at]
    variants.push({
      id,
      codec,
      ...inspectSamples({ ...(yield* valueFor(opened, yield* soundOf(contents[at]))), loop })
    })
  }
  return { facts: { variants } }
})

/**
 * Tells what a source holds, as `ashfox inspect` does: a model's nodes, textures and clips, a sprite's pixels, a
 * sound's variants, or what a file needs.
 *
 * @example
 * ```ts
 * import { inspectAsset, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const { report } = await Effect.runPromise(Effect.provide(inspectAsset("art/coin.png"), nodeLayer()))
 * console.log([report.kind, report.width]) // => ["sprite", 16]
 * ```
 */
export const inspectAsset = (source: string, options: InspectOptions = {}): Step<InspectResult> =>
  withAnySource(
    source,
    options,
    Effect.fnUntraced(function* (opened, build) {
      const { kind } = opened.product
      yield* refuseIdleOptions(opened, options, APPLIES[kind], kind)
      const { summary, facts, warnings } = yield* factsOf(build, opened, options)
      return { report: { ...(summary && { summary }), kind, name: opened.name, ...facts }, warnings }
    })
  )
