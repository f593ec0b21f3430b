/** Which settings hold for one asset: the pack's, then its tier's, then those of each rule that matches, in order. */

import { cached } from "../../../base/collections.ts"
import { type Diagnostic, warning } from "../../../base/diagnostic/diagnostic.ts"
import { badGlobReason, matchAny, type PathTest } from "../../../base/path/glob.ts"
import { joinPath } from "../../../base/path/path.ts"
import { coveringVariants } from "../../../base/path/variant.ts"
import type { Settings } from "../../../base/settings.ts"
import { globsFromFlag } from "../../folder/selection.ts"
import { type Rule, type Sections, type Selector, sectionsOf, type Tier } from "./sections.ts"

/** A file under `@assets` has a plain path too, and a glob may be written either way. */
const plainPath = (path: string, assetsFolder = ""): string =>
  path.startsWith("@assets/") ? joinPath(assetsFolder, path.slice("@assets/".length)) : path

/** Brackets, braces and colons stand for themselves, since an id may hold them. */
export const badIdGlobReason = (glob: string): string | undefined =>
  badGlobReason(globsFromFlag(glob)[0].replace(/[[\]{}:]/g, "_"))

/** Tests ids against globs as people write them. One that names a source covers its variants. */
export const idTest = (globs: readonly string[], { assetsFolder }: Sections): PathTest => {
  const matches = matchAny(globs.flatMap(globsFromFlag).map((glob) => plainPath(glob, assetsFolder)))
  return coveringVariants((id) => matches(plainPath(id, assetsFolder)))
}

const makeResolver = (settings: Settings) => {
  const sections = sectionsOf(settings)
  const tests = sections.rules.map(({ match }) => idTest(match, sections))
  const known = new Map<string, Settings>([["", settings]])
  return (id: string) => {
    const matching = [...tests.keys()].filter((at) => tests[at](id))
    const rules = matching.map((at) => sections.rules[at])
    const merged = () => Object.assign({}, settings, ...rules.map((rule) => rule.settings), { rules: [] })
    return { rules, settings: cached(known, matching.join(), merged) }
  }
}

const resolvers = new WeakMap<Settings, ReturnType<typeof makeResolver>>()

const resolverOf = (settings: Settings) => {
  if (!resolvers.has(settings)) resolvers.set(settings, makeResolver(settings))
  return resolvers.get(settings) as ReturnType<typeof makeResolver>
}

export const hasRules = ({ rules }: Settings): boolean => Array.isArray(rules) && rules.length > 0

/** Assets that the same rules match get the very same object. */
export const settingsFor = (settings: Settings, id: string): Settings =>
  hasRules(settings) ? resolverOf(settings)(id).settings : settings

export const rulesFor = (settings: Settings, id: string): readonly Rule[] => resolverOf(settings)(id).rules

export interface TierSettings {
  /** Absent for a pack with no tiers. */
  readonly tier?: Tier
  readonly settings: Settings
}

const tierLists = new WeakMap<Settings, readonly TierSettings[]>()

/** At least one, and the default first. A tier's own limit replaces the pack's on the same thing. */
export const settingsByTier = (settings: Settings): readonly TierSettings[] => {
  const { tiers, rules, budget } = sectionsOf(settings)
  if (tiers.length === 0) return [{ settings }]
  const ofTier = (tier: Tier): TierSettings => {
    const limits = new Map([...budget, ...tier.budget].map((limit) => [`${limit.of} ${limit.group}`, limit]))
    const own = { rules: [...rules, ...tier.rules], budget: [...limits.values()], tiers: [] }
    return { tier, settings: { ...settings, ...tier.settings, ...own } }
  }
  if (!tierLists.has(settings)) tierLists.set(settings, tiers.map(ofTier))
  return tierLists.get(settings) as readonly TierSettings[]
}

const hintFor = (glob: string, ids: readonly string[]): string => {
  if (/\{.*,.*\}/.test(glob)) return "Braces are ordinary characters here. Write a list of globs."
  const matches = (tried: string, fold = (text: string) => text) =>
    ids.map(fold).some(matchAny(globsFromFlag(fold(tried))))
  if (matches(`**/${glob}`)) return `It is matched against whole ids. To match in any folder, write "**/${glob}".`
  if (matches(glob, (text) => text.toLowerCase())) return "Letter case counts."
  if (/\.(scene|prefab)\.yaml$/.test(glob))
    return 'Scenes ship with "ashfox bundle" and with Vite, and not in a plain build.'
  return "It is matched against ids. A file that is excluded, skipped or built into a model has none."
}

export const matchesNone = (glob: string, ids: readonly string[], sections: Sections): boolean => {
  const matches = idTest([glob], sections)
  return !ids.some(matches) && !sections.unreached?.some(matches)
}

/** The pack's rules, its tiers' rules, and its groups. */
export const selectorsOf = (settings: Settings): Selector[] => {
  const { rules, tiers, groups } = sectionsOf(settings)
  return [...rules, ...tiers.flatMap((tier) => tier.rules), ...groups]
}

/** A warning for each glob of a rule or a group that matches none of `ids`. */
export const unmatchedSelectors = (settings: Settings, ids: readonly string[]): Diagnostic[] => {
  const sections = sectionsOf(settings)
  return selectorsOf(settings).flatMap(({ match, key, span }) =>
    match
      .filter((glob) => matchesNone(glob, ids, sections))
      .map((glob) =>
        warning("source.glob", `"${glob}" in ${key} matches no asset.`, { ...span, hint: hintFor(glob, ids) })
      )
  )
}
