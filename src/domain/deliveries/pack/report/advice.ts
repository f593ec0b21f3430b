/** The settings that would shrink a pack most, as text to paste into `ashfox.json`. */

import { cached } from "../../../base/collections.ts"
import { inlineFields, inlineJson } from "../../../base/json/inline.ts"
import { looksLogical } from "../../../base/path/logical.ts"
import { sumBytes } from "./costs.ts"
import { cover, coverByFolders } from "./cover.ts"
import { musicRemedies, REMEDIES, type Remedy, type Subject } from "./remedies.ts"
import type { Advice, Bytes, PackReport } from "./types.ts"

type Figures = Omit<PackReport, "advice">

/** A longer rule is not read. The next report has the rest. */
const MAX_GLOBS = 8
/** Of what the whole advice could save. */
const LEAST_GLOB_SHARE = 0.01

/** Names of files that were made for people, and not for the game. */
const STRAY_NAME = /(^|[^a-z])(screen[ _-]?shots?|promo|press[ _-]?kit|marketing|backups?|unused)([^a-z]|$)/i

const isNoticeable = ({ downloadBytes, gpuBytes }: Bytes): boolean => downloadBytes >= 64 || gpuBytes >= 1024

/** Players wait for each byte of a download, while GPU memory matters only once it runs out. */
const worthOf = (saves: Bytes, pack: Bytes): number =>
  saves.downloadBytes / Math.max(pack.downloadBytes, 1024 * 1024) +
  saves.gpuBytes / Math.max(4 * pack.gpuBytes, 64 * 1024 * 1024)

const LEAST_WORTH = 0.01

/** `addition` is items for the list at `path`, or keys for the object there. */
const added = (path: readonly string[], addition: object): Pick<Advice, "paste" | "where" | "settings"> => ({
  paste: Array.isArray(addition) ? addition.map(inlineJson).join(", ") : inlineFields(addition),
  where: path.join("."),
  settings: path.reduceRight((inner, key) => ({ [key]: inner }), addition) as Advice["settings"]
})

/** The globs that gain most, and what the assets under them save. */
const select = (savings: ReadonlyMap<string, Bytes>, spared: readonly Subject[], pack: Bytes, coverWith = cover) => {
  const sumFor = (ids: readonly string[]): Bytes => sumBytes(ids.map((id) => savings.get(id) as Bytes))
  const bestFirst = <A>(items: readonly A[], idsOf: (item: A) => string[]): A[] =>
    items
      .map((item) => ({ item, worth: worthOf(sumFor(idsOf(item)), pack) }))
      .sort((a, b) => b.worth - a.worth)
      .map(({ item }) => item)
  const all = coverWith(
    [...savings.keys()],
    spared.map(({ asset }) => asset.id)
  )
  const least = LEAST_GLOB_SHARE * worthOf(sumFor([...savings.keys()]), pack)
  const chosen = bestFirst(all, ({ ids }) => ids).filter(
    ({ ids }, at) => at < MAX_GLOBS && (at === 0 || worthOf(sumFor(ids), pack) >= least)
  )
  const ids = bestFirst(
    chosen.flatMap((one) => one.ids),
    (id) => [id]
  )
  return { globs: chosen.map(({ glob }) => glob), ids, saves: sumFor(ids) }
}

/** A rule of the whole pack would overrule what other tiers set, so most go into the tier that was weighed. */
const inTierOf = ({ tier }: Figures): string[] => (tier === undefined ? [] : ["tiers", tier])

export const ruleAdvice = (remedy: Remedy, subjects: readonly Subject[], figures: Figures): Advice[] => {
  const { settings, reason, isAlwaysWorthIt, suitsEveryTier } = remedy
  const savings = new Map<string, Bytes>()
  const spared: Subject[] = []
  for (const subject of subjects) {
    const saves = remedy.saves(subject)
    if (saves && (isAlwaysWorthIt || isNoticeable(saves))) savings.set(subject.asset.id, saves)
    else if (!saves && !remedy.leavesAlone(subject)) spared.push(subject)
  }
  const { globs, ids, saves } = select(savings, spared, figures)
  if (ids.length === 0 || (!isAlwaysWorthIt && worthOf(saves, figures) < LEAST_WORTH)) return []
  const rule = { match: globs.length === 1 ? globs[0] : globs, ...settings }
  return [{ reason, ids, saves, ...added([...(suitsEveryTier ? [] : inTierOf(figures)), "rules"], [rule]) }]
}

const sharingAdvice = (subjects: readonly Subject[], figures: Figures): Advice[] => {
  const copies = new Map<string, Map<string, Bytes>>()
  const ids = new Map<string, string[]>()
  for (const { asset, textures } of subjects) {
    if (asset.kind !== "model") continue
    for (const { key, image, gpuBytes } of textures) {
      if (key === undefined) continue
      cached(copies, key, () => new Map()).set(asset.files[0].sha256, { downloadBytes: image.byteLength, gpuBytes })
      cached(ids, key, () => []).push(asset.id)
    }
  }
  const repeated = [...copies].filter(([, holders]) => holders.size > 1)
  const saves = sumBytes(repeated.flatMap(([, holders]) => [...holders.values()].slice(1)))
  // With shared textures in the pack the setting is on, and these models are copied as they are.
  if (figures.sharedTextures.length > 0 || worthOf(saves, figures) < LEAST_WORTH) return []
  const reason = "Several models hold the same image."
  const models = [...new Set(repeated.flatMap(([key]) => ids.get(key) ?? []))]
  return [{ reason, ids: models, saves, ...added([], { shareTextures: true }) }]
}

/** Those that the pack can lose: a build fails without a file that another asset refers to. */
const looseAmong = (subjects: readonly Subject[], { groups, unreached }: Figures): Subject[] => {
  const ungrouped = new Set(unreached.ids)
  return subjects.filter(
    ({ asset: { id, kind }, isNeeded }) =>
      kind !== "atlas" && !looksLogical(id) && !isNeeded && (groups.length === 0 || ungrouped.has(id))
  )
}

const exclusion = (
  reason: string,
  unwanted: readonly Subject[],
  all: readonly Subject[],
  figures: Figures
): Advice[] => {
  const savings = new Map(unwanted.map(({ asset, share }) => [asset.id, share]))
  const { globs, ids, saves } = select(
    savings,
    all.filter(({ asset }) => !savings.has(asset.id)),
    figures,
    coverByFolders
  )
  const isWorthIt = unwanted.length < all.length && worthOf(saves, figures) >= LEAST_WORTH
  return isWorthIt ? [{ reason, ids, saves, ...added(["exclude"], globs) }] : []
}

/** Of the remedies that set a bit rate and nothing else, an asset gets only the first that helps it. */
const withOneBitrate = (remedies: readonly Remedy[]): Remedy[] => {
  const rates = remedies.filter(({ settings }) => Object.keys(settings).join() === "bitrate")
  return remedies.map((remedy) => {
    const earlier = rates.slice(0, Math.max(0, rates.indexOf(remedy)))
    return { ...remedy, saves: (one) => (earlier.some(({ saves }) => saves(one)) ? undefined : remedy.saves(one)) }
  })
}

/** What saves most comes first. `ofTier` are further remedies, for the tier that is weighed. */
export const adviceOn = (subjects: readonly Subject[], figures: Figures, ofTier: readonly Remedy[] = []): Advice[] => {
  const remedies = withOneBitrate([...ofTier, ...musicRemedies(subjects, figures), ...REMEDIES])
  const loose = looseAmong(subjects, figures)
  const isStray = ({ asset }: Subject): boolean => STRAY_NAME.test(asset.id)
  const strays = exclusion("By their names, these are not part of the game.", loose.filter(isStray), subjects, figures)
  // Where groups hold little, the rest is simply loaded later.
  const areGroupsWhole = figures.groups.length > 0 && 2 * figures.unreached.ids.length <= subjects.length
  const ungrouped = areGroupsWhole ? loose.filter((subject) => !isStray(subject)) : []
  const gone = new Set(strays.flatMap(({ ids }) => ids))
  const kept = (remedy: Remedy): Remedy => ({
    ...remedy,
    saves: (one) => (gone.has(one.asset.id) ? undefined : remedy.saves(one))
  })
  return [
    ...strays,
    ...exclusion("No group reaches these. Leave them out if the game never loads them.", ungrouped, subjects, figures),
    ...sharingAdvice(subjects, figures),
    ...remedies.flatMap((remedy) => ruleAdvice(kept(remedy), subjects, figures))
  ].sort((a, b) => worthOf(b.saves, figures) - worthOf(a.saves, figures))
}
