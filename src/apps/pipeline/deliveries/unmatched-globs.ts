/** For a check, which plans no pack: the warnings that a build gives of globs in the settings that match nothing. */

import * as Effect from "effect/Effect"
import type { Diagnostic } from "../../../domain/base/diagnostic/diagnostic.ts"
import type { Settings } from "../../../domain/base/settings.ts"
import { settingsByTier, settingsFor, unmatchedSelectors } from "../../../domain/deliveries/pack/settings/rules.ts"
import { sectionsOf } from "../../../domain/deliveries/pack/settings/sections.ts"
import { matchSprites, type Sprite } from "../../../domain/operations/atlas/plan.ts"
import type { Step } from "../../failure.ts"
import type { Build } from "../engine/build.ts"
import { applyTransforms } from "../engine/transform.ts"
import { clipsTransform } from "../transforms/clips.ts"
import { idsIn, type PackContent } from "./pack.ts"

const listIn = (settings: Settings, key: string): string[] => {
  const value = settings[key]
  return Array.isArray(value) ? value : []
}

export const unmatchedGlobs: (build: Build, content: PackContent, settings: Settings) => Step<Diagnostic[]> =
  Effect.fnUntraced(function* (build, content, settings) {
    const found = unmatchedSelectors(settings, idsIn(content))
    const sprites = content.assets.filter((asset): asset is Sprite => asset.product.kind === "sprite")
    for (const { settings: ofTier } of settingsByTier(settings)) {
      found.push(...matchSprites(listIn(ofTier, "atlas"), sprites, sectionsOf(ofTier), true).warnings)
      const models = content.assets.flatMap((asset) =>
        asset.product.kind === "model" ? { ...asset, settings: settingsFor(ofTier, asset.id) } : []
      )
      if (
        models.every((model) => [...listIn(model.settings, "clips"), ...listIn(model.settings, "inPlace")].length === 0)
      )
        continue
      // Only its plan tells which clips a model plays, and by which names.
      found.push(...(yield* applyTransforms(build, models, ofTier, { transforms: [clipsTransform] })).diagnostics)
    }
    return found
  })
