/** One source that a command names, read by itself. */

import * as Effect from "effect/Effect"
import type { Diagnostic } from "../../../domain/base/diagnostic/diagnostic.ts"
import { emittedNames } from "../../../domain/base/path/emitted-names.ts"
import { nameOf, withoutExtension } from "../../../domain/base/path/path.ts"
import type { Settings } from "../../../domain/base/settings.ts"
import type { FileProduct, Product } from "../../../domain/deliveries/pack/product.ts"
import { type Step, stopOnErrors } from "../../failure.ts"
import type { Build } from "../engine/build.ts"
import type { Read } from "../engine/read.ts"
import { candidatesFor } from "../engine/toolkit.ts"
import { headerOf } from "../formats/language.ts"
import { notAnAsset, notMedia, readPaths } from "./select.ts"

/** A model, a sprite or a sound: what can be exported, drawn or played by itself. */
export type MediaProduct = Exclude<Product, FileProduct>

export interface LoneSource<P = MediaProduct> {
  readonly product: P
  /** With all that it needs. */
  readonly products: Read["products"]
  /** The name in a `.ashfox` source's text, or else one made from the file's. */
  readonly name: string
  readonly warnings: readonly Diagnostic[]
}

export const readAny: (build: Build, path: string, settings: Settings) => Step<LoneSource<Product>> = Effect.fnUntraced(
  function* (build, path, settings) {
    const read = yield* readPaths(build, candidatesFor(build.toolkit, path).length > 0 ? [path] : [], settings)
    const warnings = yield* stopOnErrors(build.root, [...read.diagnostics, ...notAnAsset(build, { path }, read)])
    const variant = read.nodes.get(path)?.variant
    const file = variant?.source ?? path
    const own = headerOf(read.nodes.get(file))?.name ?? withoutExtension(nameOf(file))
    const stem = variant ? `${own}_${variant.name}` : own
    const [{ stem: name }] = emittedNames([{ key: path, stem, extension: "" }], [])
    return { product: read.products.get(path) as Product, products: read.products, name, warnings }
  }
)

/** `onlyMedia` tells a format that may give a plain file, as SVG does, that none is of use here. */
export const readOne = (build: Build, path: string, settings: Settings = {}): Step<LoneSource> =>
  Effect.tap(readAny(build, path, { ...settings, onlyMedia: true }), ({ product }) =>
    stopOnErrors(build.root, notMedia({ path }, product))
  ) as Step<LoneSource>
