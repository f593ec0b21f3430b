/** The further assets that sources give. Which those are is known only once a source has been read. */

import * as Effect from "effect/Effect"
import { canonicalText } from "../../../domain/base/json/canonical.ts"
import { splitVariant, variantId } from "../../../domain/base/path/variant.ts"
import type { Settings } from "../../../domain/base/settings.ts"
import type { Product } from "../../../domain/deliveries/pack/product.ts"
import type { Step } from "../../failure.ts"
import type { Read } from "../engine/read.ts"
import { readSources, type Selecting } from "./reach.ts"

/** The ids of the variants of the source that gave this product. */
export const variantsOf = (path: string, product: Pick<Product, "variantNames"> | undefined): string[] =>
  product?.variantNames && !splitVariant(path) ? product.variantNames.map((name) => variantId(path, name)) : []

/** `read`, with each variant of its sources that the build does not pass over. */
export const withVariants: (build: Selecting, read: Read, settings: Settings) => Step<Read> = Effect.fnUntraced(
  function* (build, read, settings) {
    const ids = [...read.products].flatMap(([path, product]) => variantsOf(path, product))
    const wanted = ids.filter((id) => !build.isPassedOver?.(id)).map((path) => ({ path }))
    if (wanted.length === 0) return read
    const more = yield* readSources(build, wanted, settings)
    // Most of what is wrong with a source is wrong with each of its variants.
    const distinct = new Map([...read.diagnostics, ...more.diagnostics].map((one) => [canonicalText(one), one]))
    return {
      nodes: new Map([...read.nodes, ...more.nodes]),
      products: new Map([...read.products, ...more.products]),
      parts: new Map([...read.parts, ...more.parts]),
      diagnostics: [...distinct.values()]
    }
  }
)
