/** The settings that several transforms answer to. */

import type { Declared, Resolved, Settings } from "../../../domain/base/settings.ts"
import { DEFAULT_TIER_CAPS, TIERS } from "../../../domain/deliveries/library/tiers.ts"
import type { PackAsset } from "../../../domain/deliveries/pack/product.ts"
import type { SpriteEncoding } from "../../../domain/operations/texture/encoding.ts"
import type { TextureRequest } from "../../../domain/operations/texture/prepare.ts"
import type { Scaling } from "../../../domain/operations/texture/reduce-sprite.ts"

export const TIER_SETTING = {
  tier: { type: TIERS, help: "Cap textures at 4096, 1024 or 256; the last two simplify meshes" }
} as const satisfies Declared

const TEXTURES_SETTING = {
  textures: { type: ["webp", "ktx2"], help: "Compress textures; pixel art stays exact" },
  quality: {
    type: "number",
    value: "1-100",
    range: { minimum: 1, maximum: 100 },
    words: ["lossless"],
    help: "The quality of each image that textures encodes; without it, sprites are lossless"
  }
} as const satisfies Declared

export const TEXTURE_SETTINGS = {
  ...TIER_SETTING,
  ...TEXTURES_SETTING,
  maxSize: {
    type: "number",
    value: "pixels",
    range: { minimum: 4, maximum: 16384 },
    help: "Cap the longer side of models' textures, in place of the tier's cap"
  }
} as const satisfies Declared

export const SPRITE_SETTINGS = {
  ...TEXTURES_SETTING,
  scale: {
    type: "number",
    value: "factor",
    default: 1,
    range: { minimum: 0.01, maximum: 1 },
    help: "Scale sprites' images down; their size in the game stays"
  }
} as const satisfies Declared

export const TRIM_SETTING = {
  trim: { type: "switch", help: "Cut the clear margins of packed sprites; they lay out as if whole" }
} as const satisfies Declared

/** An asset's own settings, where rules may have given it some. */
export const settingsOfAsset = <Values extends Settings>({ settings }: PackAsset, ofPack: Values): Values =>
  (settings as Values | undefined) ?? ofPack

export const scalingOf = ({ scale, spriteFilter }: Resolved<typeof SPRITE_SETTINGS> & Settings): Scaling | undefined =>
  scale < 1 ? { resolution: scale, filter: spriteFilter === "linear" ? "cubic" : "box" } : undefined

export const spriteEncodingOf = ({ textures, quality }: Resolved<typeof TEXTURES_SETTING>): SpriteEncoding =>
  textures === "webp" ? { webp: true, quality: quality === "lossless" ? undefined : quality } : { webp: false }

/** What the settings ask of a model's or a scene's texture. A library has `caps` of its own. */
export const textureWishOf = (settings: Resolved<typeof TEXTURE_SETTINGS> & Settings): Omit<TextureRequest, "use"> => {
  const { tier, textures: format, quality, maxSize, caps = DEFAULT_TIER_CAPS } = settings
  return {
    maxSize: maxSize ? Math.floor(maxSize) : tier && (caps as typeof DEFAULT_TIER_CAPS)[tier],
    format,
    quality: format && quality
  }
}

export const changesTextures = ({ tier, textures, maxSize }: Resolved<typeof TEXTURE_SETTINGS>): boolean =>
  (tier ?? textures ?? maxSize) !== undefined
