/** Where in Phaser each sort of asset goes, and how it gets there. */

import * as Phaser from "phaser"
import type { Asset } from "../../../domain/deliveries/pack/manifest.ts"
import { fontResource } from "../flat/font.ts"
import type { Resource, Use } from "../flat/holdings.ts"
import { entryOf, linkedImages, plainFormOf, readWithIds } from "../flat/pack.ts"
import type { Context } from "./images.ts"
import { soundResource } from "./sounds.ts"
import { spineAtlasResource } from "./spine.ts"
import { type Grid, type SvgSize, sheetResource, spriteResource, svgResource } from "./sprites.ts"
import { imageRecipe, tilemapResource } from "./tilemap.ts"

export const CACHES = ["audio", "binary", "bitmapFont", "json", "text", "tilemap"] as const

type CacheName = (typeof CACHES)[number]

export interface LoadContext extends Context {
  readonly onError: (error: unknown) => void
}

export interface Sort {
  /** That of Phaser's own file for the same, which its events name. */
  readonly type: string
  readonly place: CacheName | "textures" | "fonts"
  /** `settings` is what the loader's method was given, such as a sprite sheet's grid. */
  create(context: LoadContext, key: string, id: string, settings?: object): Resource<unknown>
}

const inCache = (type: string, place: CacheName, read: (context: Context, id: string, use: Use) => unknown): Sort => ({
  type,
  place,
  create: (context, key, id) => ({
    load: async (use) => {
      const value = await read(context, id, use)
      context.game.cache[place].add(key, value)
      return value
    },
    free: () => context.game.cache[place].remove(key)
  })
})

/** Its reader of XML loads only with a font. */
const lazyBitmapFont: Sort["create"] = (context, key, id) => {
  let font: Resource<unknown> | undefined
  return {
    load: async (use) => {
      font ??= (await import("./bitmap-font.ts")).bitmapFontResource(context, key, id)
      return font.load(use)
    },
    free: () => font?.free?.()
  }
}

export const SORTS = {
  image: { type: "image", place: "textures", create: (context, key, id) => spriteResource(context, key, id) },
  spritesheet: {
    type: "spritesheet",
    place: "textures",
    create: (context, key, id, grid) => spriteResource(context, key, id, { grid: grid as Grid })
  },
  svg: {
    type: "svg",
    place: "textures",
    create: (context, key, id, size) => svgResource(context, key, id, size as SvgSize)
  },
  atlas: { type: "atlasjson", place: "textures", create: sheetResource },
  multiatlas: { type: "multiatlas", place: "textures", create: sheetResource },
  bitmapFont: { type: "bitmapfont", place: "bitmapFont", create: lazyBitmapFont },
  tilemap: { type: "tilemapJSON", place: "tilemap", create: tilemapResource },
  audio: { type: "audio", place: "audio", create: soundResource },
  font: { type: "font", place: "fonts", create: ({ pack }, key, id) => fontResource(pack, id, key) },
  json: inCache("json", "json", ({ pack, reading }, id) => pack.json(id, reading)),
  text: inCache("text", "text", ({ pack, reading }, id) => pack.text(id, reading)),
  bytes: inCache("binary", "binary", async ({ pack, reading }, id) => (await pack.bytes(id, reading)).buffer),
  level: inCache("json", "json", async (context, id, use) => {
    const images = linkedImages(context.pack, entryOf(context.pack, id, "file"))
    const [data] = await Promise.all([
      readWithIds(context.pack, id),
      ...images.map((one) => use(imageRecipe(context, one)))
    ])
    return data
  }),
  spineAtlas: { type: "spineAtlasData", place: "text", create: spineAtlasResource }
} satisfies Record<string, Sort>

const BY_FORMAT: Readonly<Record<string, Sort | undefined>> = {
  sheet: SORTS.atlas,
  "multi-atlas": SORTS.multiatlas,
  "bitmap-font": SORTS.bitmapFont,
  "tiled-map": SORTS.tilemap,
  "tiled-world": SORTS.level,
  "ldtk-project": SORTS.level,
  "ldtk-level": SORTS.level,
  "spine-atlas": SORTS.spineAtlas,
  svg: SORTS.svg,
  font: SORTS.font
}

/** Nothing for a sound in a game without Web Audio. */
export const sortOf = (game: Phaser.Game, asset: Asset): Sort | undefined => {
  if (asset.kind === "sprite") return SORTS.image
  if (asset.kind === "sound") return game.sound instanceof Phaser.Sound.WebAudioSoundManager ? SORTS.audio : undefined
  return (asset.kind === "file" && BY_FORMAT[asset.format ?? ""]) || SORTS[plainFormOf(asset)]
}
