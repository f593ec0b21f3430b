import * as Schema from "effect/Schema"
import { narrowed, optional, required, struct, type ValueOf } from "../../../base/json/public-shape.ts"
import type { SoundCodec } from "../../../formats/audio/sound.ts"
import { soundForGodot } from "../../godot/entries.ts"
import { formatsOfSound, type SoundAsset } from "../manifest.ts"
import type { FileBytes, SoundProduct, SoundVariant } from "../product.ts"
import { type Claim, Count, claimsOf, defineKind, near, Seconds } from "./kind.ts"

/** Vorbis pads a sound, while the manifest keeps the source's length. */
const OGG_SLACK_FRAMES = 1024

/** Only a loop gets the later fields, because a strict 1.0.0 reader rejects keys that it does not know. */
const describeVariant = (variant: SoundVariant, file: string): SoundAssetVariant => {
  const { id, frames, sampleRate, channels, loop, loopOverlapFrames } = variant
  const plain = { channels, durationSeconds: frames / sampleRate, file, id, sampleRate }
  if (!loop) return plain
  const { startFrame, endFrame } = loop
  const playback = { kind: "loop", startFrame, endFrame } as const
  return {
    ...plain,
    frames,
    playback,
    loopStartSample: startFrame,
    loopEndSample: endFrame,
    ...(loopOverlapFrames && { loopOverlapFrames })
  }
}

const Playback = Schema.Union([
  Schema.Struct({ kind: Schema.Literal("oneshot") }),
  Schema.Struct({ kind: Schema.Literal("loop"), startFrame: Schema.Natural, endFrame: Count })
])

const VARIANT_KEYS = {
  id: required(Schema.NonEmptyString),
  file: required(Schema.String),
  durationSeconds: required(Seconds),
  sampleRate: required(Count),
  channels: required(Count),
  frames: optional(Schema.Natural),
  playback: optional(Playback),
  loopStartSample: optional(Schema.Natural),
  loopEndSample: optional(Schema.Natural),
  /** A player may fade this many frames before the loop's end into those before its start, which are the same sound. */
  loopOverlapFrames: optional(Schema.Natural)
}

export interface SoundAssetVariant extends ValueOf<typeof VARIANT_KEYS> {}

const FORMAT_KEYS = {
  // A later version may have more codecs.
  codec: required(narrowed<SoundCodec>(Schema.String)),
  variants: required<readonly SoundAssetVariant[]>(Schema.NonEmptyArray(struct(VARIANT_KEYS)))
}

/** All of a sound's variants in one codec. */
export interface SoundFormat extends ValueOf<typeof FORMAT_KEYS> {}

export const SOUND_KEYS = {
  ...FORMAT_KEYS,
  /** The same sound in further formats, for a host that does not play the first. `files` has theirs too. */
  alternatives: optional<readonly SoundFormat[]>(Schema.Array(struct(FORMAT_KEYS))),
  /** The bindings stream it, and a preload leaves it out. */
  stream: optional(Schema.Boolean)
}

export const soundKind = defineKind<SoundProduct, SoundAsset>()({
  name: "sound",
  plural: "sounds",
  settings: {
    stream: { type: "switch", help: "The bindings stream the sound, and a preload leaves it out" }
  },
  files: ({ variants }) => variants,
  entry: ({ id, files }, { kind, variants }, paths, { stream }) => {
    const described = variants.map((variant, at) => describeVariant(variant, paths[at]))
    const [first, ...alternatives] = [...new Set(variants.map(({ codec }) => codec))].map((codec) => ({
      codec,
      variants: described.filter((_, at) => variants[at].codec === codec)
    }))
    return {
      ...(alternatives.length > 0 && { alternatives }),
      codec: first.codec,
      files,
      id,
      kind,
      ...(stream && { stream }),
      variants: first.variants
    }
  },
  keys: SOUND_KEYS,
  forGodot: soundForGodot,
  faults: ({ variants, alternatives = [] }) => {
    const idsOf = (some: SoundFormat["variants"]): string => JSON.stringify(some.map(({ id }) => id))
    return alternatives
      .filter((other) => idsOf(other.variants) !== idsOf(variants))
      .map(({ codec }) => `Its variants in ${JSON.stringify(codec)} are not those of its first format.`)
  },
  claims: (asset, path, bytes, evidence) =>
    claimsOf(evidence.sound(bytes), ({ codec, sampleRate, channels, frames }) =>
      formatsOfSound(asset)
        .flatMap((format) => format.variants.map((variant) => ({ ...variant, codec: format.codec })))
        .filter(({ file }) => file === path)
        .flatMap((variant): Claim[] => {
          const slack = (codec === "ogg" ? OGG_SLACK_FRAMES : 0.5) / sampleRate
          const loopEnd = variant.playback?.kind === "loop" ? variant.playback.endFrame : 0
          return [
            ["the codec", variant.codec, codec],
            ["the sample rate", variant.sampleRate, sampleRate],
            ["the number of channels", variant.channels, channels],
            ["the duration", variant.durationSeconds, near(variant.durationSeconds, frames / sampleRate, slack)],
            ["the loop's end", loopEnd, loopEnd <= frames + slack * sampleRate ? loopEnd : frames]
          ]
        })
    ),
  names: ({ variants }) => ({ variant: variants.map(({ id }) => id) }),
  asExport: ({ variants }, name) => ({
    folder: `audio/${name}`,
    metadata: {
      variants: variants.map(({ id, frames, sampleRate, channels, loop }) => ({
        id,
        frames,
        sampleRate,
        channels,
        playback: loop && { kind: "loop", ...loop }
      }))
    }
  }),
  // A file that states no loop keeps the one that it had, at the same shares of its length.
  remeasure: ({ id, loop, frames }: SoundVariant<FileBytes>, measured: SoundVariant<FileBytes>) => {
    const moved = (frame: number): number => Math.round((frame * measured.frames) / (frames ?? measured.frames))
    return { loop: loop && { startFrame: moved(loop.startFrame), endFrame: moved(loop.endFrame) }, ...measured, id }
  }
})
