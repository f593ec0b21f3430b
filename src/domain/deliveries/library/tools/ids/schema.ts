/** `ids.json`: the stable ids, and what a person decided. docs/formats/ids-json.md describes each key. */
import * as Schema from "effect/Schema"
import { type Diagnostic, type Outcome, outcome } from "../../../../base/diagnostic/diagnostic.ts"
import { keyed, struct } from "../../../../base/json/public-shape.ts"
import { type Problem, problemAt, schemaProblems, textWithout } from "../../../../base/json/schema-problems.ts"
import { parseSettingsFile } from "../../../../base/json/settings-file.ts"
import { newerVersion } from "../../../../base/json/version.ts"
import { unsafePathReason } from "../../../../base/path/safe-path.ts"
import { previewPath } from "../../catalog.ts"
import { Amount, Id, Name, Notifies, PART, Pixels, Positive, Words } from "../../item-schema.ts"
import { CHARACTER_KINDS, FACINGS } from "../../items.ts"
import { badIdReason } from "../../references.ts"
import { DEFAULT_TIER_CAPS, splitSibling, TIERS, type TierCaps } from "../../tiers.ts"

export const IDS_NAME = "ids.json"

const optional = Schema.optionalKey
const Metres = Schema.Union([Positive, Schema.Tuple([Positive, Positive])])
const TextOrFalse = Schema.Union([Name, Schema.Literal(false)])
const RelativePath = textWithout((path) =>
  /^([a-z]:)?[\\/]/i.test(path) ? "is absolute, and would mean nothing in another checkout" : undefined
)
const byId = <S extends Schema.Top>(entry: S) => optional(Schema.Record(Schema.String, entry))

const SOURCES = { sources: optional(Schema.Array(RelativePath)) }
const DESCRIBED = { name: optional(Name), tags: optional(Words) }
const SKIP = { skip: optional(Schema.Boolean) }

const Character = Schema.Struct({
  ...SOURCES,
  ...DESCRIBED,
  ...SKIP,
  kind: optional(Schema.Literals(CHARACTER_KINDS)),
  facing: optional(Schema.Literals(FACINGS)),
  parts: optional(Schema.Array(Schema.Union([Id, struct(PART)]))),
  clips: optional(Schema.Array(Id)),
  // Checked as the item's own.
  graph: optional(Schema.Unknown),
  movement: optional(
    Schema.Struct({ walkSpeed: optional(Positive), runSpeed: optional(Positive), turnRate: optional(Amount) })
  )
})

const ClipSet = Schema.Struct({
  ...SOURCES,
  ...DESCRIBED,
  skip: optional(Schema.Union([Schema.Boolean, Schema.Array(Name)])),
  clips: byId(Schema.Struct({ loop: optional(Schema.Boolean), notifies: optional(Notifies) }))
})

const Material = Schema.Struct({
  ...SOURCES,
  ...DESCRIBED,
  ...SKIP,
  mapping: optional(Schema.Literals(["tiling", "baked"])),
  worldAligned: optional(Schema.Union([Schema.Boolean, Metres, Schema.Struct({ size: Metres })]))
})

const Texture = Schema.Struct({
  ...SOURCES,
  ...DESCRIBED,
  tiling: optional(Metres),
  seamless: optional(Schema.Boolean),
  normals: optional(Schema.Literals(["opengl", "directx"]))
})

const IdsSchema = Schema.Struct({
  version: optional(Schema.Literal(1)),
  library: optional(Id),
  serial: optional(Schema.Natural),
  content: optional(Schema.String),
  signedBy: optional(TextOrFalse),
  expires: optional(TextOrFalse),
  tiers: optional(keyed(TIERS, Pixels)),
  characters: byId(Character),
  skeletons: byId(Schema.Struct(SOURCES)),
  clips: byId(ClipSet),
  authoredClips: byId(Schema.Struct({ ...DESCRIBED, body: Id, files: Schema.NonEmptyArray(RelativePath) })),
  props: byId(Schema.Struct({ ...SOURCES, ...DESCRIBED, ...SKIP })),
  materials: byId(Material),
  textures: byId(Texture)
})

export type Ids = typeof IdsSchema.Type
export type CharacterChoices = typeof Character.Type
export type ClipSetChoices = typeof ClipSet.Type
export type MaterialChoices = typeof Material.Type
export type TextureChoices = typeof Texture.Type

/** Their keys are item ids, and so differ from section to section too. */
export const ITEM_SECTIONS = ["characters", "clips", "authoredClips", "props", "materials", "textures"] as const

export interface IdsFile {
  readonly ids: Ids
  readonly caps: TierCaps
  /** An error at the value that `path` names. `rest` follows the path in a sentence. */
  readonly fault: (path: Problem["path"], rest: string, hint?: string) => Diagnostic
  readonly diagnose: (problem: Problem) => Diagnostic
}

export const unusableIdReason = (id: string): string | undefined =>
  badIdReason(id) ??
  (splitSibling(id).base === id ? undefined : "ends like the name of a lighter package") ??
  (unsafePathReason(previewPath(id)) && "cannot be a file's name on Windows")

const keyProblems = (ids: Ids): Problem[] => {
  const owners = new Map<string, string>()
  return [...ITEM_SECTIONS, "skeletons" as const].flatMap((section) =>
    Object.keys(ids[section] ?? {}).flatMap((id) => {
      const first = section === "skeletons" ? undefined : owners.get(id)
      owners.set(id, section)
      const reason = unusableIdReason(id) ?? (first && `is in "${first}" too`)
      return reason ? [{ path: [section, id], inKey: true, message: `The id "${id}" ${reason}.` }] : []
    })
  )
}

export const parseIds = (bytes: Uint8Array, file: string): Outcome<IdsFile> => {
  const { value: settings, diagnostics } = parseSettingsFile(bytes, file, "library.ids")
  if (!settings) return { value: undefined, diagnostics }
  const { diagnose } = settings
  const newer = newerVersion(settings.value)
  const shape = newer.length > 0 ? newer : schemaProblems(IdsSchema, settings.value, "error")
  if (shape.length > 0) return { value: undefined, diagnostics: shape.map(diagnose) }
  const ids = settings.value as Ids
  const fault: IdsFile["fault"] = (path, rest, hint) => diagnose(problemAt(path, rest, hint))
  const caps = { ...DEFAULT_TIER_CAPS, ...ids.tiers }
  const rises = caps.low > caps.mobile || caps.mobile > caps.desktop
  const order = `gives desktop ${caps.desktop}, mobile ${caps.mobile} and low ${caps.low}, so a lighter tier is larger`
  return outcome({ ids, caps, fault, diagnose }, [
    ...keyProblems(ids).map(diagnose),
    ...(rises ? [fault(["tiers"], order)] : [])
  ])
}
