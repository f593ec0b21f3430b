/** Warns of a setting that is given but does nothing, which would otherwise only show as a large pack. */

import { type Diagnostic, warning } from "../../../domain/base/diagnostic/diagnostic.ts"
import type { Resolved } from "../../../domain/base/settings.ts"
import { count } from "../../../domain/base/text/amounts.ts"
import { sortBy } from "../../../domain/base/text/order.ts"
import type { PackAsset } from "../../../domain/deliveries/pack/product.ts"
import { definePackTransform } from "../engine/plugin.ts"
import { SPRITE_SETTINGS, settingsOfAsset, TEXTURE_SETTINGS, TRIM_SETTING } from "./settings.ts"
import { SOUND_SETTINGS } from "./sounds.ts"

const SETTINGS = { ...TEXTURE_SETTINGS, ...SPRITE_SETTINGS, ...TRIM_SETTING, bitrate: SOUND_SETTINGS.bitrate }

type Values = Resolved<typeof SETTINGS>
type AnyProduct = PackAsset["product"]

const isSprite = ({ kind }: AnyProduct): boolean => kind === "sprite"

const hasTextures = (product: AnyProduct): boolean =>
  product.kind === "model" || (product.kind === "file" && product.textureUse !== undefined)

interface Check {
  readonly key: keyof Values
  readonly isGiven: (settings: Values) => boolean
  /** The only kind that is asked, for a setting that a tier may give all of its assets. */
  readonly kind?: AnyProduct["kind"]
  /** The kind that the warning names, where the setting is given to any of it. */
  readonly isFor: AnyProduct["kind"]
  readonly takes: (product: AnyProduct) => boolean
  readonly hint: string
}

const CHECKS: readonly Check[] = [
  {
    key: "quality",
    isFor: "sprite",
    isGiven: ({ quality }) => typeof quality === "number",
    takes: (product) => (isSprite(product) && product.usedAs !== "pieces") || hasTextures(product),
    hint: 'It is for the sprites and textures that "textures" encodes. Sounds have "bitrate".'
  },
  {
    key: "scale",
    isFor: "sprite",
    isGiven: ({ scale }) => scale < 1,
    takes: (product) => isSprite(product) && !product.usedAs,
    hint: 'It is for sprites. Models\' textures have "maxSize".'
  },
  {
    key: "maxSize",
    isFor: "model",
    isGiven: ({ maxSize }) => maxSize !== undefined,
    takes: (product) => hasTextures(product) || (product.kind === "file" && product.format === "sky"),
    hint: 'It is for the textures of models and scenes. Sprites have "scale".'
  },
  {
    key: "bitrate",
    isFor: "sound",
    kind: "sound",
    isGiven: ({ bitrate }) => bitrate !== undefined,
    takes: (product) => product.kind === "sound" && product.variants.some(({ codec }) => codec !== "wav"),
    hint: 'It is for sounds that ship as Ogg or MP3. Add "audio": ["ogg", "mp3"] beside it.'
  },
  {
    key: "trim",
    isFor: "sprite",
    isGiven: ({ trim }) => trim,
    takes: (product) => product.kind === "sprite" && product.packed !== undefined,
    hint: 'It is for the sprites that "atlas" packs.'
  }
]

const idle = (key: string, assets: readonly PackAsset[], reason: string, hint: string): Diagnostic => {
  const [{ id }, ...others] = sortBy(assets, (asset) => asset.id)
  const more = others.length > 0 ? ` and ${count(others.length, "other asset")}` : ""
  return warning("settings.idle", `"${key}" does nothing for "${id}"${more}${reason}.`, { hint })
}

export const idleSettingsTransform = definePackTransform({
  name: "idle-settings",
  kind: "sprite",
  settings: SETTINGS,
  when: (settings) => CHECKS.some(({ isGiven }) => isGiven(settings)),
  applyToPack: (pack, settings, { report }) => {
    // A rebuild has too few of the assets to tell.
    const assets = pack.isWhole ? pack.assets.filter(({ product }) => product.kind !== "atlas") : []
    const own = (asset: PackAsset): Values => settingsOfAsset(asset, settings)
    for (const { key, kind, isFor, isGiven, takes, hint } of CHECKS) {
      const given = assets.filter((asset) => (kind ?? asset.product.kind) === asset.product.kind && isGiven(own(asset)))
      // A whole pack or folder may have a setting for the sake of a few of its assets.
      for (const value of new Set(given.map((asset) => own(asset)[key]))) {
        const alike = given.filter((asset) => own(asset)[key] === value)
        if (alike.some(({ product }) => takes(product))) continue
        const meant = alike.filter(({ product }) => product.kind === isFor)
        report(idle(key, meant.length > 0 ? meant : alike, "", hint))
      }
    }
    const unencoded = assets.filter((asset) => {
      const { quality, textures } = own(asset)
      if (typeof quality !== "number" || asset.product.isFinal) return false
      return isSprite(asset.product) ? textures !== "webp" : hasTextures(asset.product) && !textures
    })
    const hint = 'Add "textures": "webp" beside it. KTX2 is only for the textures of models and scenes.'
    if (unencoded.length > 0) report(idle("quality", unencoded, ', which "textures" does not encode', hint))
    return { together: [] }
  }
})
