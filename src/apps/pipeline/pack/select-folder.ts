/** The assets of a plain folder, as its settings select them. */

import * as Effect from "effect/Effect"
import { type Diagnostic, error, hasErrors, warning } from "../../../domain/base/diagnostic/diagnostic.ts"
import { coversFolder, matchAny } from "../../../domain/base/path/glob.ts"
import { pathWithin } from "../../../domain/base/path/path.ts"
import type { Settings } from "../../../domain/base/settings.ts"
import { exclusionOf, globsFromFlag, isHidden, unmatchedGlob } from "../../../domain/deliveries/folder/selection.ts"
import { exportHint } from "../../../domain/deliveries/folder/unread-formats.ts"
import { isPinsFile } from "../../../domain/deliveries/library/lock/names.ts"
import { isSettingsFile, SETTINGS_NAME } from "../../../domain/deliveries/pack/settings/sections.ts"
import { selectTaken, unreadPins } from "../deliveries/pins/select.ts"
import { gatherAssets } from "../deliveries/select.ts"
import { variantsOf } from "../deliveries/variants.ts"
import type { Build } from "../engine/build.ts"
import { withExclusion } from "../engine/sources/exclusion.ts"
import { scan } from "../engine/sources/scan.ts"
import type { FolderSettings } from "../toolkit/settings.ts"
import type { Selection } from "./build.ts"

/** Settings in a folder below, or under a name that an editor has lengthened, would be ignored without a word. */
const unreadSettings = (file: string): Diagnostic[] =>
  /\/ashfox\.json$|^ashfox\.(json[c5]|json\.\w+)$/i.test(file)
    ? [warning("settings.unread", `A build reads only the ${SETTINGS_NAME} at the top of its folder.`, { file })]
    : []

/** `directory` is the output folder. `reading` are the settings to read sources with. */
export const selectFolder = Effect.fnUntraced(function* (
  build: Build,
  { settings: { exclude, include }, directory }: { readonly settings: FolderSettings; readonly directory?: string },
  reading: Settings
) {
  const rule = (typed: string) => {
    const globs = globsFromFlag(typed)
    return { typed, file: matchAny(globs), folder: coversFolder(globs), used: false }
  }
  const [excludes, includes] = [exclude.map(rule), include.map(rule)]
  const applies = (rules: typeof excludes, test: "file" | "folder", path: string): boolean => {
    if (rules.length === 0) return false
    const matched = rules.filter((candidate) => candidate[test](path))
    for (const candidate of matched) candidate.used = true
    return matched.length > 0
  }
  const scanned = yield* scan(build, {
    skipFolder: (path) => applies(excludes, "folder", path) || isHidden(path),
    output: directory && pathWithin(build.root, directory)?.normalize("NFC"),
    skipFile: (path) => applies(excludes, "file", path) || isHidden(path)
  })
  const files = scanned.files.filter((path) => !isSettingsFile(path) && !isPinsFile(path))
  const included = new Set(files.filter((path) => applies(includes, "file", path)))
  const exclusion = exclusionOf(exclude)
  const selected = exclusion ? withExclusion(build, exclusion.file) : build
  const isIncluded = (path: string): boolean => included.has(path)
  const gathered = yield* gatherAssets({ ...selected, isIncluded }, files, isIncluded, reading)
  // A glob may exclude only a variant.
  for (const { path, product } of gathered.assets) {
    for (const id of variantsOf(path, product)) applies(excludes, "file", id)
  }
  const taken = yield* selectTaken(build, {
    files: scanned.files,
    isExcluded: (id) => applies(excludes, "file", id),
    settings: reading,
    beside: gathered.assets
  })
  for (const { id } of taken.assets) applies(includes, "file", id)
  const ofListing = [
    ...excludes.filter(({ used }) => !used).map(({ typed }) => unmatchedGlob("exclude", typed)),
    ...includes.filter(({ used }) => !used).map(({ typed }) => unmatchedGlob("include", typed)),
    ...scanned.files.flatMap(unreadSettings),
    ...scanned.files.flatMap(unreadPins),
    ...scanned.diagnostics
  ]
  const diagnostics = [...ofListing, ...gathered.diagnostics, ...taken.diagnostics]
  const assets = [...gathered.assets, ...taken.assets]
  return { ...gathered, assets, diagnostics, graph: { nodes: gathered.nodes, ofListing } } satisfies Selection
})

/** The same selection, with an error if it has nothing to build. */
export const unlessEmpty = <S extends Selection>({ root }: Build, selection: S): S => {
  const { assets, diagnostics, skipped = [] } = selection
  if (assets.length > 0 || hasErrors(diagnostics)) return selection
  const empty = error("source.empty", `"${root}" holds no model, image or sound to build.`, exportHint(skipped))
  return { ...selection, diagnostics: [...diagnostics, empty] }
}
