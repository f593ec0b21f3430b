import type { Settings } from "../../../domain/base/settings.ts"
import { sectionsOf } from "../../../domain/deliveries/pack/settings/sections.ts"
import type { Build } from "../engine/build.ts"
import { isAskedFor } from "../engine/toolkit.ts"
import { meshesTransform } from "../transforms/meshes.ts"

/**
 * The settings to read sources with, where all of them go into one pack as they are read. A format may then optimize
 * meshes at once, unless the tiers differ, or another transform has to see the model first.
 */
export const readingFor = ({ toolkit: { transforms, authorOf } }: Build, settings: Settings): Settings => {
  const { tiers, rules } = sectionsOf(settings)
  const given = [settings, ...rules.map((rule) => rule.settings)]
  const isPreceded = transforms
    .slice(0, transforms.indexOf(meshesTransform))
    .some((one) => authorOf(one) || (one.kind === meshesTransform.kind && given.some((own) => isAskedFor(one, own))))
  return { ...settings, transformsFollow: tiers.length === 0 && !isPreceded }
}
