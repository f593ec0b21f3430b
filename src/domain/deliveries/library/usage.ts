/** What the viewer, the gallery and `library list` all say of an item: the line that loads it, and what that fetches. */
import { callArguments, quote } from "../../base/text/code.ts"
import type { CatalogEntry } from "./catalog-schema.ts"
import type { ClipsItem, Item, ItemType } from "./items.ts"
import { TIERS, type Tier } from "./tiers.ts"

/** Where `ashfox view --copy` puts the viewer beside a gallery, and `ashfox view` serves it. */
export const VIEWER_PAGE_NAME = "viewer.html"

interface Loading {
  readonly tier?: string
  readonly variant?: string
  /** Of a clip set: a character that plays it. */
  readonly performer?: string
}

/** Only a character needs no `await`: it is there at once, as a placeholder. */
export const loadingLine = (type: ItemType, id: string, { tier, variant, performer }: Loading = {}): string => {
  switch (type) {
    case "character":
      return `library.character(${callArguments(id, { tier })})`
    case "clips":
      return performer
        ? `await library.bindClips(library.character(${quote(performer)}))`
        : `await library.bytes(${quote(id)})`
    case "prop":
      return `await library.prop(${callArguments(id, { tier })})`
    case "material":
      return `await library.material(${callArguments(id, { variant, tier })})`
    case "texture":
      return `await library.textures(${callArguments(id, { tier })})`
  }
}

/** The catalog does not say who plays a clip set, and each look at a character costs the viewer two requests. */
const MOST_CANDIDATES = 24

/** The characters to ask whether they play the set, in order. */
export const candidatesToPlay = ({ id, skeleton }: ClipsItem, characters: readonly string[]): string[] => {
  const likely = (other: string): number => Number(id.includes(other) || skeleton.includes(other))
  return [...characters]
    .sort()
    .sort((a, b) => likely(b) - likely(a))
    .slice(0, MOST_CANDIDATES)
}

export const plays = (item: Item | undefined, set: string): boolean =>
  item?.type === "character" && item.kind !== "part" && (item.clips?.includes(set) ?? false)

/** An assembly without a model of its own plays the clips of its first part. */
export const clipsDonorOf = (item: Item | undefined): string | undefined =>
  item?.type === "character" && !item.clips && Object.keys(item.tiers ?? {}).length === 0
    ? item.parts?.[0]?.id
    : undefined

/** Those that are fetched with a character, each once. */
export const clipSetsOf = (id: string, items: ReadonlyMap<string, Item>, within: readonly string[] = []): string[] => {
  const item = items.get(id)
  if (item?.type !== "character" || within.includes(id)) return []
  const donor = clipsDonorOf(item)
  return donor === undefined ? [...new Set(item.clips)] : clipSetsOf(donor, items, [...within, id])
}

/** For each tier that the entry has. A catalog's own figure leaves a character's clip sets out. */
export const tierWeights = (entry: CatalogEntry, clipSets: readonly CatalogEntry[] = []): [Tier, number][] =>
  TIERS.flatMap((tier): [Tier, number][] => {
    const own = entry.bytes?.[tier]
    return own === undefined ? [] : [[tier, clipSets.reduce((sum, { bytes }) => sum + (bytes?.[tier] ?? 0), own)]]
  })
