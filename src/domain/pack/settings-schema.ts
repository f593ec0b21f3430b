import * as Schema from "effect/Schema"
import { DEFAULT_PACK_SETTINGS, type PackSettings } from "./settings.ts"

const Scale = Schema.Finite.check(
  Schema.isBetween({ minimum: 0, maximum: 65536, exclusiveMinimum: true }, { expected: "above 0 and at most 65536" })
)

const setting = <S extends Schema.Top>(key: keyof PackSettings, schema: S, description: string) =>
  Schema.optionalKey(schema).annotateKey({ description, default: DEFAULT_PACK_SETTINGS[key] as S["Type"] })

export const PACK_SETTING_FIELDS = {
  archive: setting("archive", Schema.Boolean, "Also write the pack as one ZIP."),
  audio: setting("audio", Schema.Literals(["wav", "ogg"]), "What WAV sources become."),
  oggEncoder: setting("oggEncoder", Schema.Literals(["builtin", "ffmpeg"]), "Which Vorbis encoder makes Ogg."),
  unitsPerMeter: setting("unitsPerMeter", Scale, "How many of the game's units make a metre."),
  pixelsPerUnit: setting("pixelsPerUnit", Scale, "How many sprite pixels make one of the game's units."),
  spriteFilter: setting("spriteFilter", Schema.Literals(["nearest", "linear"]), "How the game should scale sprites.")
} satisfies Record<keyof PackSettings, Schema.Top>
