/** Which characters, skeletons and clip sets a library gets, and under which ids. */
import type { Diagnostic } from "../../../diagnostic/diagnostic.ts"
import type { Digest } from "../../../pack/file-record.ts"
import { count } from "../../../text/amounts.ts"
import { didYouMean } from "../../../text/nearest.ts"
import { memberOf } from "../../catalog.ts"
import type { ClipEntry } from "../../items.ts"
import { TIERS, type Tier } from "../../tiers.ts"
import type { Claim, Registry } from "../ids/registry.ts"
import type { CharacterChoices, ClipSetChoices, IdsFile } from "../ids/schema.ts"
import { commonStart, groupBy, splitWords, titleOf, wordsOf } from "../names.ts"
import type { LeftOut } from "../staged.ts"
import { isPastLow, type ModelExport, type Role, sizingOf } from "./roles.ts"
import { liesIn, type Skeleton } from "./skeleton.ts"
import type { ClipFacts, SplitFacts } from "./split.ts"

export interface Actor extends ModelExport, SplitFacts {
  readonly role: Role
  readonly body: Digest
  readonly clipsFile?: Digest
}

export interface SkeletonPlan extends Skeleton {
  readonly id: string
  readonly sources: readonly string[]
}

export interface CharacterPlan {
  readonly id: string
  readonly name: string
  readonly choices: CharacterChoices
  /** The sizes that were exported. None for one that is only its parts. */
  readonly sizes: Readonly<Partial<Record<Tier, Actor>>>
  /** The heaviest of them. */
  readonly lead?: Actor
  readonly sources: readonly string[]
  readonly skeleton?: SkeletonPlan
}

export interface ClipSetPlan {
  readonly id: string
  readonly name: string
  readonly tags?: readonly string[]
  /** `own` came in a character's export, and `alone` in one of its own. */
  readonly origin: "own" | "alone" | "authored"
  readonly sources: readonly string[]
  readonly skeleton: SkeletonPlan
  readonly targets: readonly string[]
  readonly file: Digest
  /** `from` is the clip's name in `file`. */
  readonly clips: readonly { readonly from: string; readonly entry: ClipEntry }[]
}

export interface CastPlan {
  readonly characters: readonly CharacterPlan[]
  readonly skeletons: readonly SkeletonPlan[]
  readonly clipSets: readonly ClipSetPlan[]
  /** The sources of skipped characters. A level that was taken for one still has its materials. */
  readonly skipped: ReadonlySet<string>
  readonly leftOut: readonly LeftOut[]
  readonly diagnostics: readonly Diagnostic[]
}

const SKIPPED = "is skipped in ids.json"

const tierOf = ({ source }: Actor): Tier => sizingOf(source).tier

const namesakesAmong = (actors: readonly Actor[]): Actor[][] =>
  groupBy(actors, ({ source }) => {
    const { name, folders } = sizingOf(source)
    return [name, ...folders].join("/").toLowerCase()
  })

/** `hero_lod3` beside `hero_lod2`. */
const spareSizes = (actors: readonly Actor[]): Actor[] =>
  namesakesAmong(actors).flatMap((namesakes) =>
    namesakes.filter((actor) => tierOf(actor) === "low").filter(({ source }, at) => at > 0 && isPastLow(source))
  )

/** The sizes of one export, heaviest first. Two files for one size are two families. */
const familiesOf = (actors: readonly Actor[]): Actor[][] =>
  namesakesAmong(actors).flatMap((namesakes) => {
    const byTier = TIERS.map((tier) => namesakes.filter((actor) => tierOf(actor) === tier))
    const length = Math.max(...byTier.map((files) => files.length))
    return Array.from({ length }, (_, at) => byTier.flatMap((files) => files[at] ?? []))
  })

const claimOf = (actors: readonly Actor[], suffix = "", names?: ReadonlyMap<Actor, string>): Claim => {
  const sizings = actors.map((actor) => {
    const sizing = sizingOf(actor.source)
    return { ...sizing, name: names?.get(actor) ?? sizing.name }
  })
  const [{ name, folders }] = sizings
  // What several characters share is named for their folder, unless that is only where the exports happen to lie.
  const shared = commonStart(sizings.map((sizing) => [...sizing.folders].reverse().slice(1))).at(-1)
  const isShared = suffix !== "" && sizings.some((sizing) => sizing.name !== name)
  const base = isShared && shared ? shared : name
  const says = wordsOf(base).some((word) => /^(clips|anims|animations)$/.test(word) && suffix === "clips")
  return {
    sources: actors.map(({ source }) => source),
    name: says ? base : `${base} ${suffix}`.trim(),
    places: folders
  }
}

/** Equal skeletons are one. Clips that know only some bones join a skeleton that has them in the same rest pose. */
const planSkeletons = (
  actors: readonly Actor[],
  names: ReadonlyMap<Actor, string>,
  registry: Registry
): Map<Actor, SkeletonPlan> => {
  const groups: Actor[][] = []
  const order: readonly Role[] = ["character", "part", "clips"]
  for (const actor of order.flatMap((role) => actors.filter((one) => one.role === role))) {
    const group = groups.find(
      ([{ skeleton }]) =>
        (actor.role === "clips" || skeleton.bones.length === actor.skeleton.bones.length) &&
        liesIn(actor.skeleton, skeleton)
    )
    if (group) group.push(actor)
    else groups.push([actor])
  }
  const claims = groups.map((group) => ({
    ...claimOf(
      group.filter(({ role }) => role === group[0].role),
      "rig",
      names
    ),
    sources: group.map(({ source }) => source)
  }))
  const ids = registry.claim("skeletons", claims)
  return new Map(
    groups.flatMap((group, at) => {
      const names = [...new Set(group.flatMap(({ skeleton }) => skeleton.names))]
      const plan = { id: ids[at], sources: claims[at].sources, bones: group[0].skeleton.bones, names }
      return group.map((actor) => [actor, plan] as const)
    })
  )
}

/** What exporters call a clip that nobody named. */
const UNNAMED =
  /(^|\|)(mixamo\.com|take ?\d+|(animation|action|clip)[ ._-]?\d*|scene|layer0|unreal take)(\||$)|^armature(action)?[.\d]*$/i

const hasUnnamedClip = ({ clips }: Actor): boolean => clips?.entries.length === 1 && UNNAMED.test(clips.entries[0].name)

/** Mixamo gives a character without motion a clip of two frames. */
const POSE_SECONDS = 0.1

const isPose = ({ clips }: Actor): boolean => (clips?.entries[0].duration ?? 0) < POSE_SECONDS

const beforeAt = (name: string): string => name.replace(/(?<=.)@.*$/, "")

/**
 * Mixamo's downloads "with skin" hold the same body again and one clip each, and their files are named for the clips.
 * Gives the name of that body for each such export: what the files' names start with, or else their folder.
 */
const bodyNames = (equals: readonly (readonly Actor[][])[]): Map<Actor, string> =>
  new Map(
    equals.flatMap((families) => {
      const leads = families.map(([lead]) => lead)
      if (new Set(leads.map(({ clips }) => clips?.fingerprint)).size < 2) return []
      const sizings = leads.map(({ source }) => sizingOf(source))
      const start = commonStart(sizings.map(({ name }) => splitWords(beforeAt(name)))).join(" ")
      const whole = sizings.find((_, at) => !hasUnnamedClip(leads[at]) || isPose(leads[at]))
      const name = start || whole?.name || sizings[0].folders[0]
      return leads.some(hasUnnamedClip) ? families.flat().map((actor) => [actor, name] as const) : []
    })
  )

/** `hero@walk` and `hero_walk` give `walk`. */
const clipNameOf = ({ source }: Actor, body = ""): string => {
  const { name } = sizingOf(source)
  const [words, own] = [splitWords(name), splitWords(body)]
  const isPrefixed = own.length > 0 && words.length > own.length && commonStart([words, own]).length === own.length
  return isPrefixed && !name.includes("@") ? words.slice(own.length).join("_") : name.replace(/^.*@(?=.)/, "")
}

const clipsOf = (
  actor: Actor,
  body: string | undefined,
  id: string,
  { skip, clips: notes = {} }: ClipSetChoices,
  file: IdsFile,
  diagnostics: Diagnostic[]
): ClipSetPlan["clips"] => {
  const { entries } = actor.clips as ClipFacts
  const byFile = hasUnnamedClip(actor) && (actor.role === "clips" || (body !== undefined && !isPose(actor)))
  const all = entries.map((entry) => {
    const name = byFile ? clipNameOf(actor, body) : entry.name
    const { loop = entry.loop, notifies } = memberOf(notes, name) ?? {}
    for (const [at, { time }] of notifies?.entries() ?? []) {
      const path = ["clips", id, "clips", name, "notifies", at, "time"]
      if (time > entry.duration) diagnostics.push(file.fault(path, `is after the clip's end at ${entry.duration} s`))
    }
    const sorted = notifies && [...notifies].sort((a, b) => a.time - b.time)
    return { from: entry.name, entry: { ...entry, name, loop, notifies: sorted } }
  })
  const names = all.map(({ entry }) => entry.name)
  const skipped = Array.isArray(skip) ? skip : []
  const mentions = [
    ...skipped.map((name, at) => [name, "skip", at]),
    ...Object.keys(notes).map((name) => [name, "clips", name])
  ]
  for (const [name, ...path] of mentions.filter(([mentioned]) => !names.includes(mentioned))) {
    const fault = file.fault(["clips", id, ...path], "names a clip that the set lacks", didYouMean(name, names))
    diagnostics.push({ ...fault, severity: "warning" })
  }
  return skip === true ? [] : all.filter(({ entry }) => !skipped.includes(entry.name))
}

export const planCast = (actors: readonly Actor[], file: IdsFile, registry: Registry): CastPlan => {
  const leftOut: LeftOut[] = []
  const diagnostics: Diagnostic[] = []
  const skipped = new Set<string>()
  const leave = (group: readonly Actor[], reason: string): void =>
    void leftOut.push(...group.map(({ source }) => ({ source, reason })))

  const bodies = actors.filter(({ role }) => role !== "clips")
  const spare = spareSizes(bodies)
  leave(spare, "is a level of detail past the low tier")
  const equals = groupBy(familiesOf(bodies.filter((actor) => !spare.includes(actor))), ([lead]) => lead.fingerprint)
  const names = bodyNames(equals)
  const claims = equals.map((families) => claimOf(families.flat(), "", names))
  const ids = registry.claim("characters", claims)
  const found = equals.flatMap((families, at) => {
    const [id, members] = [ids[at], families.flat()]
    const choices = memberOf(file.ids.characters ?? {}, id) ?? {}
    if (choices.skip) {
      leave(members, SKIPPED)
      for (const { source } of members) skipped.add(source)
      return []
    }
    const sized = TIERS.flatMap((tier) => members.find((actor) => tierOf(actor) === tier) ?? [])
    leave(
      members.filter((actor) => !sized.includes(actor) && !(names.has(actor) && actor.clips)),
      `has the same model as "${id}"`
    )
    const [lead] = sized
    if (lead.meshClips.length > 0) {
      leave([lead], `keeps the morph or property channels of ${count(lead.meshClips.length, "clip")} in its model`)
    }
    const sizes = Object.fromEntries(sized.map((actor) => [tierOf(actor), actor]))
    return [{ id, name: titleOf(claims[at].name), choices, sizes, lead, sources: claims[at].sources, families }]
  })

  const performers = [
    ...found.flatMap(({ families }) => families.flatMap((family) => family.find(({ clips }) => clips) ?? [])),
    ...actors.filter(({ role }) => role === "clips")
  ]
  const isRigid = ({ role, survey }: Actor): boolean => role === "part" && survey.skinned === 0
  const jointed = [...found.map(({ lead }) => lead).filter((lead) => !isRigid(lead)), ...performers]
  const skeletonOf = planSkeletons([...new Set(jointed)], names, registry)

  const sets = groupBy(performers, ({ clips }) => clips?.fingerprint ?? "")
  const setClaims = sets.map((group) => claimOf(group, "clips"))
  const clipSets = registry.claim("clips", setClaims).flatMap((id, at): ClipSetPlan[] => {
    const [group, choices] = [sets[at], memberOf(file.ids.clips ?? {}, id) ?? {}]
    const [first] = group
    const clips = clipsOf(first, names.get(first), id, choices, file, diagnostics)
    for (const name of Array.isArray(choices.skip) ? choices.skip : []) {
      leftOut.push({ source: `${first.source}#${name}`, reason: SKIPPED })
    }
    if (clips.length === 0) {
      leave(group, "has its clips skipped in ids.json")
      return []
    }
    return [
      {
        id,
        name: choices.name ?? titleOf(id),
        tags: choices.tags,
        origin: group.some(({ role }) => role === "clips") ? "alone" : "own",
        sources: setClaims[at].sources,
        skeleton: skeletonOf.get(first) as SkeletonPlan,
        targets: (first.clips as ClipFacts).targets,
        file: first.clipsFile as Digest,
        clips
      }
    ]
  })

  const assembled = Object.entries(file.ids.characters ?? {})
    .filter(([id, { parts, sources, skip }]) => parts?.length && !sources?.length && !skip && !ids.includes(id))
    .map(([id, choices]) => ({ id, name: titleOf(id), choices, sizes: {}, sources: [] }))
  const characters = [
    ...found.map(({ families: _families, ...plan }) => ({ ...plan, skeleton: skeletonOf.get(plan.lead) })),
    ...assembled
  ]
  return { characters, skeletons: [...new Set(skeletonOf.values())], clipSets, skipped, leftOut, diagnostics }
}
