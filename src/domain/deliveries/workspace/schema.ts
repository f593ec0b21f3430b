/** The shape of `.ashfoxworkspace`. It gives the types, the checks on each value, and the editors' JSON Schema. */

import * as Schema from "effect/Schema"
import { optional, required } from "../../base/json/described-keys.ts"
import { type Problem, schemaProblems, textWithout } from "../../base/json/schema-problems.ts"
import { jsonSchemaOf, settingFields } from "../../base/json/setting-schema.ts"
import { badGlobReason } from "../../base/path/glob.ts"
import { unsafePathReason } from "../../base/path/safe-path.ts"
import { globsFromFlag } from "../folder/selection.ts"
import { type PackKeys, sectionFields } from "../pack/settings/schema.ts"
import { JavaPack, MINECRAFT_EXPORT_FIELDS } from "./minecraft-schema.ts"
import { badRootReason, badSourceReason } from "./paths.ts"
import { Directory, matching, Name, notEmpty } from "./schema-parts.ts"
import { ENCODINGS, EXPORT_FORMATS } from "./workspace.ts"

const Root = textWithout(badRootReason)
const Glob = textWithout((glob) => badGlobReason(globsFromFlag(glob)[0]))
const Globs = Schema.Array(Glob).check(Schema.isMaxLength(64, { expected: "at most 64 globs" }))

const PackageName = matching(
  /^(@[a-z0-9][a-z0-9._-]*\/)?[a-z0-9][a-z0-9._-]*$/u,
  "made of a-z, 0-9, ., _ and -, optionally after @scope/"
)
const EntryName = matching(/^[A-Za-z_][A-Za-z0-9_]*$/u, "an identifier")
const SourcePath = textWithout(
  (path) => unsafePathReason(path) ?? (path.endsWith(".ashfox") ? undefined : 'does not end in ".ashfox"')
)
const Subpath = textWithout((path) =>
  path.startsWith("./") ? unsafePathReason(path.slice(2)) : 'lacks a leading "./"'
)

const Package = Schema.Struct({
  name: PackageName,
  root: optional(
    textWithout((path) => (path === "" ? undefined : unsafePathReason(path))),
    'The folder of the package; "" is the project root, and the default.'
  ),
  manifest: Schema.Struct({
    format: Schema.optionalKey(Schema.Literal("ashfox-package")),
    version: Schema.optionalKey(Schema.Literal(1)),
    entries: optional(Schema.Array(Schema.Struct({ name: EntryName, path: SourcePath })), "Sources that are assets."),
    modules: optional(Schema.Array(Schema.Struct({ subpath: Subpath, path: SourcePath })), "Sources to import."),
    dependencies: optional(Schema.Array(Schema.Struct({ name: PackageName })), "Packages that this one imports from.")
  })
})

const Export = Schema.Struct({
  name: required(Name, "Names the emitted file, and is what packs bind."),
  file: optional(textWithout(badSourceReason), "A source of any kind, relative to the workspace or as a logical path."),
  entry: optional(
    Schema.Struct({ packageName: Schema.optionalKey(PackageName), entryName: EntryName }),
    "An entry of a package, in place of file."
  ),
  format: optional(Schema.Literals(EXPORT_FORMATS), "By default, the one that fits the source."),
  encoding: optional(Schema.Literals(ENCODINGS), "How a GLB is stored, here and in the packs that bind it."),
  ...MINECRAFT_EXPORT_FIELDS,
  directory: optional(Directory, "Where the export is delivered. By default dist/exports/<name>.")
})

const PackFolder = matching(/^[a-z0-9_./-]{1,160}$/u, "up to 160 of a-z, 0-9, _, ., / and -").check(
  Schema.makeFilter((path) => (/^assets\.json(\/|$)/.test(path) ? "is the manifest's name" : unsafePathReason(path)))
)

const Binding = Schema.Struct({
  id: optional(
    matching(/^[a-z][a-z0-9_.:/-]{0,127}$/u, "a lower-case letter and up to 127 of a-z, 0-9, _, ., :, / and -"),
    "What the game asks for. By default the name of the export."
  ),
  source: optional(Name, "The name of an export."),
  glob: optional(Glob, "In place of source: binds each model, image and sound that matches, under its path as id."),
  exclude: optional(Globs, "With glob: files to leave out."),
  include: optional(Globs, "With glob: other files that match it to ship as they are, such as JSON."),
  path: optional(PackFolder, "The folder in the pack.")
})

const GamePack = Schema.Struct({
  name: required(Name, "Names the pack's ZIP."),
  format: Schema.optionalKey(Schema.Literal("game_assets")),
  directory: optional(Directory, "Where the pack is delivered. By default dist/<name>."),
  assets: required(Schema.Array(Binding).check(notEmpty), "What the pack holds.")
})

const WorkspaceFile = Schema.Struct({
  $schema: Schema.optionalKey(Schema.String),
  format: Schema.optionalKey(Schema.Literal("ashfox-workspace")),
  version: Schema.optionalKey(Schema.Literal(2)),
  name: Schema.optionalKey(
    matching(/^[a-z][a-z0-9_-]{0,47}$/u, "a lower-case letter and up to 47 of a-z, 0-9, _ and -")
  ),
  assets: optional(Root, "The folder that @assets stands for. By default assets."),
  shared: optional(Root, "The folder that @shared stands for. It may lie above the workspace."),
  packages: optional(Schema.Array(Package), "Declares every .ashfox source. Without it, sources are discovered."),
  include: optional(Globs.check(notEmpty), "Where .ashfox sources lie. By default anywhere."),
  ignore: optional(Globs, "Files that no scan sees. A glob that ends in /** skips that folder."),
  build: Schema.optionalKey(
    Schema.Struct({ directory: optional(Directory, "Where bundles are kept. By default dist/build.") })
  ),
  exports: optional(Schema.Array(Export), "Single assets to emit."),
  packs: Schema.optionalKey(Schema.Array(Schema.Union([GamePack, JavaPack])))
})

/** The settings that formats declare are keys at a workspace's top, and the others in each game pack. */
export type WorkspaceKeys = PackKeys

const gamePackWith = (keys: WorkspaceKeys) =>
  Schema.Struct({ ...GamePack.fields, ...settingFields(keys.pack), ...(sectionFields(keys) as object) })

const workspaceWith = ({ sources }: WorkspaceKeys, packs: Schema.Codec<unknown>) =>
  Schema.Struct({
    ...WorkspaceFile.fields,
    ...settingFields(sources),
    packs: optional(packs, "Sets of assets for a game, or for Minecraft.")
  })

const workspaceSchema = (keys: WorkspaceKeys) =>
  workspaceWith(keys, Schema.Array(Schema.Union([gamePackWith(keys), JavaPack]))).annotate({
    title: "Ashfox workspace"
  })

const meansMinecraft = (pack: unknown): boolean => {
  const { format, minecraftVersion } = Object(pack)
  return minecraftVersion !== undefined || /minecraft|java/i.test(typeof format === "string" ? format : "")
}

/** A game pack needs no `format` to tell it by, so each pack is checked against the kind that its author meant. */
export const shapeProblems = (value: unknown, keys: WorkspaceKeys, unknownKeys: "error" | "ignore"): Problem[] => {
  const { packs } = Object(value)
  if (!Array.isArray(packs)) return schemaProblems(workspaceSchema(keys), value, unknownKeys)
  const gamePack = gamePackWith(keys)
  const meant = Schema.Tuple(packs.map((pack) => (meansMinecraft(pack) ? JavaPack : gamePack)))
  return schemaProblems(workspaceWith(keys, meant), value, unknownKeys)
}

export type WorkspaceFile = typeof WorkspaceFile.Type
export type ExportSetting = typeof Export.Type
export type GamePackSetting = typeof GamePack.Type
export type BindingSetting = typeof Binding.Type
export type PackageSetting = typeof Package.Type

export const jsonSchemaWith = (keys: WorkspaceKeys): object => jsonSchemaOf(workspaceSchema(keys))
