/** An asset's neighbours in the pack's graph. */

import type { Asset } from "../../../domain/deliveries/pack/manifest.ts"
import type { Relation } from "../collection.ts"

const neededBy = (asset: Asset): readonly string[] => [
  ...(asset.needs ?? []),
  ...(asset.kind === "sprite" && asset.atlas !== undefined ? [asset.atlas] : [])
]

/** The id of a model's variant is the model's, a `#` and its name. */
const plainIdOf = ({ id }: Asset): string => id.replace(/#[^#/.]*$/, "")

/** `shown` are the assets that the page lists. */
export const relationsOf = (asset: Asset, shown: readonly Asset[]): Relation[] => {
  const needs = new Set(neededBy(asset))
  const idsWhere = (test: (other: Asset) => boolean): string[] =>
    shown.filter((other) => other.id !== asset.id && test(other)).map(({ id }) => id)
  const plain = plainIdOf(asset)
  const variants = asset.kind === "model" ? idsWhere((other) => plainIdOf(other) === plain) : []
  return [
    ...(variants.length > 0 ? [{ title: "Variants", ids: variants }] : []),
    { title: "Needs", ids: idsWhere(({ id }) => needs.has(id)) },
    { title: "Needed by", ids: idsWhere((other) => neededBy(other).includes(asset.id)) }
  ]
}
