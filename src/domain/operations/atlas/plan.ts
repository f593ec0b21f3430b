/** Which sprites go on which page. */

import { cached } from "../../base/collections.ts"
import { type Diagnostic, warning } from "../../base/diagnostic/diagnostic.ts"
import { reach } from "../../base/graph.ts"
import { sortBy } from "../../base/text/order.ts"
import type { Digest } from "../../deliveries/pack/file-record.ts"
import type { PackAsset, SpriteProduct } from "../../deliveries/pack/product.ts"
import { idTest, matchesNone } from "../../deliveries/pack/settings/rules.ts"
import type { Sections } from "../../deliveries/pack/settings/sections.ts"
import type { Rectangle, Size } from "../../formats/image/bitmap.ts"
import type { Reduction } from "../../formats/image/resolution.ts"
import type { SpriteEncoding } from "../texture/encoding.ts"
import { gridFor } from "./draw.ts"
import { type Frame, layOutPages, MAX_PAGE_SIDE, MAX_SPRITE_SIDE } from "./layout.ts"

export type Sprite = PackAsset<SpriteProduct>

/** What all the sprites of a page must agree on. */
export interface PageStyle extends SpriteEncoding, Pick<Reduction, "resolution"> {}

/** A sprite that is ready for a page. The size is that of the pixels in `file`, which are scaled and trimmed. */
export interface Tile extends Size {
  readonly sprite: Sprite
  readonly file: Digest
  readonly style: PageStyle
  readonly trim?: Rectangle
}

export interface PagePlan extends Size {
  readonly style: PageStyle
  /** Safe as a file name. */
  readonly name: string
  /** What the name starts with. */
  readonly family: string
  /** Sprites whose files are equal share a frame. */
  readonly frames: readonly { readonly frame: Frame; readonly tiles: readonly Tile[] }[]
}

export const leftOut = ({ id, path }: Sprite, reason: string): Diagnostic =>
  warning("atlas.left-out", `"${id}" keeps a file of its own, since ${reason}.`, {
    file: path,
    hint: "Narrow the atlas glob so that it does not match this sprite."
  })

/** Why no page has room for an image of this size. */
export const whyTooLarge = ({ width, height }: Size): string | undefined =>
  Math.max(width, height) > MAX_SPRITE_SIDE
    ? `${width}×${height} and a border do not fit a page of ${MAX_PAGE_SIDE}`
    : undefined

const unmatchedHint = (glob: string, matchesFolder: boolean): string => {
  if (matchesFolder) return `A name with a wildcard means a folder only before a slash. Write "${glob}/".`
  if (/\{.*,.*\}|\[/.test(glob)) return "Braces and brackets are ordinary characters here. Write a list of globs."
  return `It is matched against whole ids.${glob.includes("/") ? "" : ` To match in any folder, write "**/${glob}".`}`
}

const unmatched = (glob: string, ids: readonly string[], sections: Sections): Diagnostic =>
  warning("source.glob", `The atlas glob "${glob}" matches no sprite.`, {
    hint: unmatchedHint(glob, ids.some(idTest([`${glob}/`], sections)))
  })

/**
 * For each glob, the sprites that it is the first to match. A family is the ids that decide what the pages of one
 * name hold. `areAll` says that a glob which matches none of these sprites matches none at all.
 */
export const matchSprites = (
  globs: readonly string[],
  sprites: readonly Sprite[],
  sections: Sections,
  areAll: boolean
) => {
  const families = new Map(globs.map((glob): [string, string[]] => [groupName(glob), []]))
  const sorted = sortBy(sprites, ({ id }) => id)
  const ids = sorted.map(({ id }) => id)
  const taken = new Set<Sprite>()
  const warnings: Diagnostic[] = []
  const groups = globs.map((glob) => {
    const matches = idTest([glob], sections)
    const matched = sorted.filter(({ id }) => matches(id))
    const family = families.get(groupName(glob))
    if (areAll && matchesNone(glob, ids, sections)) warnings.push(unmatched(glob, ids, sections))
    return matched.filter((sprite) => {
      if (taken.has(sprite)) return false
      taken.add(sprite)
      family?.push(sprite.id)
      // A sheet is a page of frames already, so a glob that also matches it is no mistake.
      return !sprite.product.frames && !sprite.product.keepsFile
    })
  })
  return { groups, families, warnings }
}

/** From the glob's own words, so that a page keeps its name while sprites and other globs come and go. */
const groupName = (glob: string): string =>
  glob
    .toLowerCase()
    .replace(/\.(png|jpe?g|webp|ashfox|ase|aseprite|gif|tga|bmp|svg)$/, "")
    .match(/[a-z0-9]+/g)
    ?.join("-")
    .slice(0, 60) ?? "sprites"

const groupsBy = (tiles: readonly Tile[], keyOf: (tile: Tile) => string): Tile[][] => {
  const groups = new Map<string, Tile[]>()
  for (const tile of tiles) cached(groups, keyOf(tile), () => []).push(tile)
  return [...groups.values()]
}

/** Gives the names of the pack's groups that load an asset, be it as a member or as what a member needs. */
export const loadersAmong = (assets: readonly PackAsset[], sections: Sections): ((id: string) => string[]) => {
  const needs = new Map(assets.map(({ id, product }) => [id, product.needs ?? []]))
  const loaded = sortBy(sections.groups, ({ name }) => name).map(({ name, match }) => ({
    name,
    ids: reach([...needs.keys()].filter(idTest(match, sections)), (id) => needs.get(id) ?? [])
  }))
  return (id) => loaded.flatMap(({ name, ids }) => (ids.has(id) ? name : []))
}

/**
 * `matched` has the tiles of each glob, which get pages of their own, so that a game can load one screen's sprites
 * without another's. So do those among them that different groups load, and those of each style. Only where groups
 * divide a glob are they in its pages' names.
 */
export const planPages = (
  globs: readonly string[],
  matched: readonly (readonly Tile[])[],
  loadersOf: (id: string) => readonly string[]
): PagePlan[] => {
  const pageCounts = new Map<string, number>()
  const pagesOf = (tiles: readonly Tile[], family: string, stem: string): PagePlan[] => {
    const [{ style }] = tiles
    const distinct = groupsBy(tiles, ({ file }) => file.sha256)
    const sizes = distinct.map(([first]) => first)
    return layOutPages(sizes, gridFor(style.quality !== undefined)).map(({ width, height, frames }) => {
      const number = pageCounts.get(stem) ?? 0
      pageCounts.set(stem, number + 1)
      const placed = frames.map(({ item, frame }) => ({ frame, tiles: distinct[item] }))
      return { name: `${stem}-${number}`, family, style, width, height, frames: placed }
    })
  }
  return matched.flatMap((ofGlob, at) => {
    const family = groupName(globs[at])
    const parts = groupsBy(ofGlob, ({ sprite }) => JSON.stringify(loadersOf(sprite.id)))
    return parts.flatMap((part) => {
      const loaders = parts.length > 1 ? loadersOf(part[0].sprite.id) : []
      // No glob's name has an underscore, so no other family takes this stem.
      const stem = [family, ...loaders.map(groupName)].join("_").slice(0, 120)
      return groupsBy(part, ({ style }) => `${style.webp} ${style.quality} ${style.resolution}`).flatMap((tiles) =>
        pagesOf(tiles, family, stem)
      )
    })
  })
}
