/** Every setting that a build takes: its own, and those that the kinds, formats and transforms declare. */

import { badGlobReason } from "../../../domain/base/path/glob.ts"
import type { Declared, Given, Resolved } from "../../../domain/base/settings.ts"
import { globsFromFlag } from "../../../domain/deliveries/folder/selection.ts"
import { ARCHIVE } from "../../../domain/deliveries/pack/common-settings.ts"
import { KINDS } from "../../../domain/deliveries/pack/kinds/all.ts"
import type { GivenSections } from "../../../domain/deliveries/pack/settings/sections.ts"
import type { Plugin, PluginSettings } from "../engine/plugin.ts"
import { settingsOf, type Toolkit } from "../engine/toolkit.ts"
import type { FORMATS } from "../formats/all.ts"
import type { TRANSFORMS } from "../transforms/all.ts"

type Intersection<Union> = (Union extends unknown ? (one: Union) => void : never) extends (all: infer All) => void
  ? All
  : never

type DeclaredBy<Values extends readonly { readonly settings?: Declared }[]> =
  Intersection<NonNullable<Values[number]["settings"]>> extends infer All extends Declared ? All : never

const badGlob = (typed: string): string | undefined => badGlobReason(globsFromFlag(typed)[0])

export const SELECTION_SETTINGS = {
  exclude: { type: "list", scope: "pack", value: "glob", help: "Leave out these files or folders", refuse: badGlob },
  include: {
    type: "list",
    scope: "pack",
    value: "glob",
    help: "Also ship these other files as they are",
    refuse: badGlob
  }
} as const satisfies Declared

const OUTPUT_SETTINGS = {
  archive: ARCHIVE,
  hash: { type: "switch", scope: "pack", default: true, help: "Put a hash of its content into each file's name" },
  copy: { type: "switch", help: "Ship each source's own bytes, checked and unchanged" }
} as const satisfies Declared

const NAME_SETTING = {
  name: {
    type: "text",
    scope: "pack",
    value: "name",
    default: "assets",
    help: "The name of the ZIP",
    refuse: (name) => (/^[A-Za-z0-9][\w-]{0,47}$/.test(name) ? undefined : "is not up to 48 letters, digits, _ and -")
  }
} as const satisfies Declared

type OfSources = DeclaredBy<typeof FORMATS>
type OfPack = typeof OUTPUT_SETTINGS & DeclaredBy<typeof KINDS> & DeclaredBy<typeof TRANSFORMS>
type OfFolder = OfPack & typeof NAME_SETTING & OfSources & typeof SELECTION_SETTINGS

/** How sources are read. A workspace has them at its top, for all of its exports and packs. */
export const sourceSettings = ({ formats }: Toolkit) => settingsOf(formats) as OfSources

/** What a pack makes of its assets, wherever they come from. */
export const packSettings = ({ transforms }: Toolkit) =>
  ({ ...OUTPUT_SETTINGS, ...settingsOf([...KINDS, ...transforms]) }) as OfPack

/** All that a folder build, a bundle, `dev`, `view` and the Vite plugin take. */
export const folderSettings = (toolkit: Toolkit): OfFolder => ({
  ...packSettings(toolkit),
  ...NAME_SETTING,
  ...sourceSettings(toolkit),
  ...SELECTION_SETTINGS
})

export interface PluginOptions extends PluginSettings {
  /** Each is the path or the URL of a module, or the plugin itself. */
  readonly plugins?: readonly (string | URL | Plugin)[]
}

export interface SourceSettings extends Given<OfSources>, PluginOptions {}

type Unless<D extends Declared, Scope> = { [Key in keyof D as D[Key] extends { scope: Scope } ? never : Key]: D[Key] }

type Resettable<D extends Declared> = {
  readonly [Key in keyof D]?: Given<D>[Key] | (undefined extends Resolved<D>[Key & keyof Resolved<D>] ? null : never)
}

/** What a rule may hold, and what a tier may. */
export interface AssetOptions extends Resettable<Unless<OfFolder, string>>, PluginSettings {}
export interface TierOptions extends Resettable<Unless<OfPack, "pack">>, PluginSettings {}

/**
 * The keys of `ashfox.json`, which `ashfox build --help` lists with their defaults. An option replaces the file's key,
 * but `exclude` adds to the file's, and `rules` follow the file's.
 */
export interface FolderOptions extends Given<OfFolder>, GivenSections<AssetOptions, TierOptions>, PluginOptions {}

/** With the pack's `Sections`. */
export type FolderSettings = Resolved<OfFolder>
