/** From the manifest of each tier to the pack's, with its groups. */

import { type Diagnostic, error, type Outcome, outcome, warning } from "../../base/diagnostic/diagnostic.ts"
import { findCollisions } from "../../base/path/collisions.ts"
import { aliasOf } from "../../base/path/logical.ts"
import type { Settings } from "../../base/settings.ts"
import { type Manifest, manifestFiles } from "./manifest.ts"
import { idTest, unmatchedSelectors } from "./settings/rules.ts"
import { type Group, type Sections, sectionsOf, type Tier } from "./settings/sections.ts"
import { joinTiers } from "./tiers.ts"

export interface PlannedTier {
  readonly name: string
  readonly manifest: Manifest
}

const sameAsDefault = ({ name, span }: Tier, first: string): Diagnostic =>
  warning("pack.tier", `The tier "${name}" has just the files of "${first}".`, {
    ...span,
    hint: 'Its name alone changes nothing. Give it settings, such as "tier": "low" or "scale": 0.5.'
  })

export interface PackIds {
  /** Those of the sources' assets, second ids among them. */
  readonly ids: readonly string[]
  /** From a second id, which is a logical path, to the asset's first. */
  readonly aliases?: ReadonlyMap<string, string>
}

/** An asset with two ids is a member once, or a game would load it twice. Its id has the form that its glob has. */
const membersOf = (
  { match }: Group,
  sections: Sections,
  candidates: readonly string[],
  aliases: PackIds["aliases"] = new Map()
): string[] => {
  const members = new Set(candidates.filter(idTest(match, sections)))
  const [logical, plain] = [match.filter(aliasOf), match.filter((glob) => !aliasOf(glob))]
  const [byLogical, byPlain] = [idTest(logical, sections), idTest(plain, sections)]
  for (const [second, first] of aliases) {
    if (!members.has(second) || !members.has(first)) continue
    if (!byLogical(second)) members.delete(second)
    else if (!byPlain(first)) members.delete(first)
  }
  return [...members]
}

/** Atlas pages differ among tiers, so they are in no group. */
export const wholeManifest = (
  planned: readonly PlannedTier[],
  settings: Settings,
  { ids, aliases }: PackIds
): Outcome<Manifest> => {
  const sections = sectionsOf(settings)
  const { tiers, groups } = sections
  const diagnostics = unmatchedSelectors(settings, ids)
  let manifest = planned[0].manifest
  if (tiers.length > 0) {
    manifest = joinTiers(
      planned.map(({ name }) => name),
      planned.map((tier) => tier.manifest)
    )
    for (const [at, { assets }] of (manifest.tiers ?? []).entries()) {
      const isBare = Object.keys(tiers[at].settings).length + tiers[at].rules.length === 0
      if (at > 0 && !assets && isBare) diagnostics.push(sameAsDefault(tiers[at], tiers[0].name))
    }
    for (const { first, second } of findCollisions(manifestFiles(manifest), ({ path }) => path)) {
      const message = `Two tiers need "${first.path}" and "${second.path}", which cannot both exist.`
      diagnostics.push(error("pack.collision", message, { hint: "Rename the source or the tier." }))
    }
  }
  if (groups.length === 0) return outcome(manifest, diagnostics)
  const shipped = new Set(manifest.assets.map(({ id }) => id))
  const candidates = ids.filter((id) => shipped.has(id)).sort()
  const members = groups.map((group) => [group.name, membersOf(group, sections, candidates, aliases)])
  return outcome({ ...manifest, groups: Object.fromEntries(members) }, diagnostics)
}
