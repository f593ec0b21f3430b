import { looksLogical } from "../../domain/base/path/logical.ts"
import { count } from "../../domain/base/text/amounts.ts"
import { KINDS, kindNamed } from "../../domain/deliveries/pack/kinds/all.ts"
import type { Asset } from "../../domain/deliveries/pack/manifest.ts"

interface Counted {
  readonly kind: string
  readonly id?: string
  readonly files?: readonly { readonly sha256: string }[]
}

/** Its first file, or its place on an atlas page. Nothing for a row that is no entry of a manifest. */
const placeOf = (asset: Counted): string | undefined =>
  "frame" in asset && "image" in asset ? JSON.stringify([asset.image, asset.frame]) : asset.files?.at(0)?.sha256

/** In a pack with scenes, an asset's logical path is a second id for the same files. */
const withoutSecondIds = (assets: readonly Counted[]): readonly Counted[] => {
  const isLogical = ({ id = "" }: Counted): boolean => looksLogical(id)
  if (!assets.some(isLogical)) return assets
  const places = new Set(assets.flatMap((asset) => (isLogical(asset) ? [] : (placeOf(asset) ?? []))))
  return assets.filter((asset) => !(isLogical(asset) && places.has(placeOf(asset) ?? "")))
}

/** "2 models, 1 sound". */
export const describeKinds = (assets: readonly Counted[]): string => {
  const tally = new Map<string, { amount: number; plural?: string }>(KINDS.map(({ name }) => [name, { amount: 0 }]))
  for (const asset of withoutSecondIds(assets)) {
    const kind = kindNamed(asset.kind)
    const [noun, plural] = kind?.nounOf?.(asset as Asset) ?? [asset.kind, kind?.plural]
    tally.set(noun, { amount: (tally.get(noun)?.amount ?? 0) + 1, plural })
  }
  const present = [...tally].filter(([, { amount }]) => amount > 0)
  return present.map(([noun, { amount, plural }]) => count(amount, noun, plural)).join(", ") || "no assets"
}
