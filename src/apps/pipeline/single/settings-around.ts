/** The packs that a lone source belongs to, and the settings that each gives it. */

import * as Effect from "effect/Effect"
import type { Span } from "../../../domain/base/diagnostic/diagnostic.ts"
import { parseSettingsFile, type SettingsFile } from "../../../domain/base/json/settings-file.ts"
import { joinPath, parentOf, pathWithin } from "../../../domain/base/path/path.ts"
import { type Declared, declaredWhere, resolveSettings, type Settings } from "../../../domain/base/settings.ts"
import { exclusionOf, matchTyped } from "../../../domain/deliveries/folder/selection.ts"
import { KINDS } from "../../../domain/deliveries/pack/kinds/all.ts"
import {
  idTest,
  rulesFor,
  settingsByTier,
  settingsFor,
  type TierSettings
} from "../../../domain/deliveries/pack/settings/rules.ts"
import { isSettingsFile, sectionsOf } from "../../../domain/deliveries/pack/settings/sections.ts"
import { WORKSPACE_NAME } from "../../../domain/deliveries/workspace/paths.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import { readStored } from "../../files/folders.ts"
import { candidatesFor, settingsOf } from "../engine/toolkit.ts"
import { checkedSettings, readSettingsFile } from "../toolkit/configured.ts"
import { CurrentToolkit, decodeWorkspace } from "../toolkit/current.ts"
import { packSettings } from "../toolkit/settings.ts"
import { DEFAULT_ASSETS, findWorkspaceRoot } from "../workspace/open.ts"

/** A source's place in one pack. */
interface Membership {
  /** A workspace's name for the pack. */
  readonly pack?: string
  readonly id: string
  readonly settings: Settings
  /** Where the pack's own value of a key is written, if it is. */
  readonly writtenAt: (key: string) => Span | undefined
  readonly isExcluded: boolean
}

/** The nearest `ashfox.json` above the file, unless a workspace is nearer. `path` is a real one. */
export const settingsFolderOf = Effect.fnUntraced(function* (path: string) {
  const fs = yield* FileSystem
  for (let folder = parentOf(path); ; folder = parentOf(folder)) {
    const [entries] = yield* Effect.orElseSucceed(fs.listMany([folder]), () => [[]])
    if (entries.some(({ name }) => isSettingsFile(name))) return folder
    if (entries.some(({ name }) => name === WORKSPACE_NAME) || parentOf(folder) === folder) return undefined
  }
})

/** A file of `@shared`, which takes the settings of `@assets`. */
interface SharedSource {
  readonly id: string
  readonly assets: string
}

export const inFolderPack = Effect.fnUntraced(function* (path: string, shared?: SharedSource) {
  const folder = shared?.assets ?? (yield* settingsFolderOf(path))
  if (folder === undefined) return undefined
  const [file, settings] = [yield* readSettingsFile(folder), yield* checkedSettings({}, folder)]
  if (!file) return undefined
  const id = (shared?.id ?? (pathWithin(folder, path) as string)).normalize("NFC")
  const writtenAt = (key: string) => (key in file.given ? file.spanAt([key]) : undefined)
  return { id, settings, writtenAt, isExcluded: exclusionOf(settings.exclude)?.file(id) ?? false } satisfies Membership
})

const inWorkspacePacks = Effect.fnUntraced(function* (path: string, entryName: string | undefined) {
  const root = yield* findWorkspaceRoot(parentOf(path))
  const bytes = root === undefined ? undefined : yield* readStored(joinPath(root, WORKSPACE_NAME))
  const workspace = bytes && (yield* decodeWorkspace(bytes)).value
  if (root === undefined || !workspace) return []
  const file = (pathWithin(root, path) as string).normalize("NFC")
  const logical = `@assets/${pathWithin(workspace.assets ?? DEFAULT_ASSETS, file)}`
  const exports = workspace.exports.filter(({ source }) =>
    "file" in source ? [file, logical].includes(source.file) : source.entryName === entryName
  )
  const { spanAt, value } = parseSettingsFile(bytes, WORKSPACE_NAME, "").value as SettingsFile
  return workspace.packs.flatMap((pack, at): Membership[] => {
    if (pack.format !== "game_assets") return []
    const ids = pack.assets.flatMap((binding) => {
      if ("glob" in binding) return matchTyped([binding.glob])(file) && !matchTyped(binding.exclude)(file) ? file : []
      return exports.some(({ name }) => name === binding.source) ? binding.id : []
    })
    const writtenAt = (key: string) => {
      if (key in workspace.sourceSettings) return spanAt([key])
      return key in Object(value).packs[at] ? spanAt(["packs", at, key]) : undefined
    }
    const settings = { ...workspace.sourceSettings, ...pack.settings }
    return ids.map((id) => ({ pack: pack.name, id, settings, writtenAt, isExcluded: false }))
  })
})

/** A setting's value, and what gave it: `default`, `pack`, a tier such as `tiers.low`, or a rule such as `rules[1]`. */
export interface Traced {
  readonly value: unknown
  readonly from: string
  readonly match?: readonly string[]
  readonly file?: string
  readonly line?: number
}

const traceIn = (declared: Declared, { id, writtenAt }: Membership, { tier, settings }: TierSettings) => {
  const values: Settings = resolveSettings(declared, settingsFor(settings, id))
  const rules = rulesFor(settings, id)
  const trace = (key: string): Traced => {
    const rule = rules.findLast((one) => key in one.settings)
    const giver = rule ?? (tier && key in tier.settings ? tier : undefined)
    const span = giver?.span ?? writtenAt(key)
    const from = giver?.key ?? (span ? "pack" : "default")
    return { value: values[key] ?? null, from, match: rule?.match, file: span?.file, line: span?.line }
  }
  return Object.fromEntries(Object.keys(declared).map((key) => [key, trace(key)]))
}

/** The default tier's settings, and of each other tier those that differ. */
const describe = (declared: Declared, member: Membership) => {
  const tiers = settingsByTier(member.settings)
  const [settings, ...others] = tiers.map((tier) => traceIn(declared, member, tier))
  const differences = others.map((traced, at) => [
    tiers[at + 1].tier?.name,
    Object.fromEntries(
      Object.entries(traced).filter(([key, one]) => JSON.stringify(one) !== JSON.stringify(settings[key]))
    )
  ])
  const sections = sectionsOf(member.settings)
  const groups = sections.groups.filter(({ match }) => idTest(match, sections)(member.id)).map(({ name }) => name)
  return {
    pack: member.pack,
    id: member.id,
    ...(member.isExcluded && { excluded: true }),
    ...(groups.length > 0 && { groups }),
    settings,
    ...(others.length > 0 && { tiers: Object.fromEntries(differences) })
  }
}

/** For `inspect`: the keys to add to its report. A source that no `ashfox.json` or workspace's pack covers has none. */
export const settingsReport = Effect.fnUntraced(function* (
  source: string,
  about: { readonly kind?: unknown; readonly name?: unknown },
  shared?: SharedSource
) {
  const toolkit = yield* CurrentToolkit
  const path = yield* (yield* FileSystem).realPath(source)
  const own = [
    ...KINDS.filter(({ name }) => name === about.kind),
    ...toolkit.transforms.filter(({ kind }) => kind === about.kind)
  ]
  const all = { ...settingsOf([...candidatesFor(toolkit, path), ...own]), copy: packSettings(toolkit).copy }
  const declared = declaredWhere(all, ({ scope }) => scope !== "pack")
  const member = yield* inFolderPack(path, shared)
  const packs = (yield* inWorkspacePacks(path, String(about.name))).map((one) => describe(declared, one))
  return { ...(member && describe(declared, member)), ...(packs.length > 0 && { packs }) }
})
