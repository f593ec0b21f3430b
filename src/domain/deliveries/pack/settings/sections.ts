/** The parts of a pack's settings that are more than one value: its rules, tiers, groups and budget. */

import { type Diagnostic, error, type Span } from "../../../base/diagnostic/diagnostic.ts"
import { dotted, type JsonPath } from "../../../base/json/schema-problems.ts"
import { nameOf } from "../../../base/path/path.ts"
import { type Declared, declaredWhere, resolveSettings, type Settings } from "../../../base/settings.ts"
import { parseSize } from "../../../base/text/amounts.ts"
import { didYouMean } from "../../../base/text/nearest.ts"

export const SETTINGS_NAME = "ashfox.json"

/** In any letter case, as Windows and macOS would find it. */
export const isSettingsFile = (path: string): boolean => nameOf(path).toLowerCase() === SETTINGS_NAME

/** Where something was written. `key` reads as `tiers.low.rules[0]`, and an option has an empty `span`. */
export interface Written {
  readonly key: string
  readonly span: Span
}

/** Globs over ids. */
export interface Selector extends Written {
  readonly match: readonly string[]
}

export interface Rule extends Selector {
  /** Only those that it gives, resolved. */
  readonly settings: Settings
}

export interface Group extends Selector {
  readonly name: string
}

export interface Limit extends Written {
  readonly of: "total" | "asset" | "group"
  readonly group?: string
  readonly byteLength: number
}

export interface Tier extends Written, Pick<Rule, "settings">, Pick<Sections, "rules" | "budget"> {
  readonly name: string
}

/** These keys stand among a pack's resolved settings. */
export interface Sections {
  readonly rules: readonly Rule[]
  /** The first is the default. */
  readonly tiers: readonly Tier[]
  readonly groups: readonly Group[]
  readonly budget: readonly Limit[]
  /** The folder that `@assets` stands for, from where the pack's other ids start. */
  readonly assetsFolder?: string
  /** Of a bundle: the sources that its scenes do not reach. A glob that matches only those is no mistake. */
  readonly unreached?: readonly string[]
}

/** Empty for settings that are no pack's. */
export const sectionsOf = (settings: Settings): Sections => {
  const { rules = [], tiers = [], groups = [], budget = [], assetsFolder, unreached }: Partial<Sections> = settings
  return { rules, tiers, groups, budget, assetsFolder, unreached }
}

type Globs = string | readonly string[]

/** A number of bytes, or text such as `"20 MB"`. */
export type GivenSize = number | string

export interface GivenBudget {
  readonly total?: GivenSize
  /** For any one asset. */
  readonly asset?: GivenSize
  readonly groups?: Readonly<Record<string, GivenSize>>
}

/** As a person writes them. `OfAsset` are the settings that a rule may hold, and `OfTier` those of a tier. */
export interface GivenSections<OfAsset = Settings, OfTier = Settings> {
  /** Settings for the assets whose ids match. Later rules win. */
  readonly rules?: readonly (OfAsset & { readonly match: Globs })[]
  /** Several versions of the pack in one. Each holds further settings, and the first is the default. */
  readonly tiers?: Readonly<Record<string, OfTier & Pick<GivenSections<OfAsset>, "rules" | "budget">>>
  /** Named sets of ids, by glob. */
  readonly groups?: Readonly<Record<string, Globs>>
  /** The most bytes that each tier may take. */
  readonly budget?: GivenBudget
}

/** The sections that `given` has, which must fit their Schema. `spanAt` finds a place within it. */
export const readSections = (
  declared: Declared,
  given: GivenSections,
  spanAt: (path: JsonPath) => Span = () => ({})
): Partial<Sections> => {
  const written = (...path: JsonPath): Written => ({ key: dotted(path), span: spanAt(path) })
  const settingsIn = (holder: object): Settings =>
    resolveSettings(
      declaredWhere(declared, (_, key) => Reflect.get(holder, key) !== undefined),
      holder
    )
  const rulesIn = ({ rules = [] }: GivenSections, ...above: JsonPath): Rule[] =>
    rules.map((rule, at) => ({
      ...written(...above, "rules", at),
      match: [rule.match].flat(),
      settings: settingsIn(rule)
    }))
  const limitsIn = ({ budget = {} }: GivenSections, ...above: JsonPath): Limit[] => {
    const limit = (size: GivenSize, ...path: JsonPath) => ({
      ...written(...above, "budget", ...path),
      byteLength: typeof size === "number" ? size : (parseSize(size) as number)
    })
    return [
      ...(["total", "asset"] as const).flatMap((of) =>
        budget[of] === undefined ? [] : { of, ...limit(budget[of], of) }
      ),
      ...Object.entries(budget.groups ?? {}).map(
        ([group, size]): Limit => ({ of: "group", group, ...limit(size, "groups", group) })
      )
    ]
  }
  const tiers = Object.entries(given.tiers ?? {}).map(
    ([name, tier]): Tier => ({
      ...written("tiers", name),
      name,
      settings: settingsIn(tier),
      rules: rulesIn(tier, "tiers", name),
      budget: limitsIn(tier, "tiers", name)
    })
  )
  const groups = Object.entries(given.groups ?? {}).map(
    ([name, match]): Group => ({ ...written("groups", name), name, match: [match].flat() })
  )
  const all = { rules: rulesIn(given), tiers, groups, budget: limitsIn(given) }
  return Object.fromEntries(Object.entries(all).filter(([key]) => Reflect.get(given, key) !== undefined))
}

/** A budget may name only the groups that there are. */
export const sectionFaults = (settings: Settings, code: string): Diagnostic[] => {
  const { groups, tiers, budget } = sectionsOf(settings)
  const names = groups.map(({ name }) => name)
  return [...budget, ...tiers.flatMap((tier) => tier.budget)].flatMap(({ group, key, span }) =>
    group === undefined || names.includes(group)
      ? []
      : error(code, `"${key}" names no group.`, { ...span, hint: didYouMean(group, names) ?? 'Add it to "groups".' })
  )
}
