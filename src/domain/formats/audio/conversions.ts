/** Which files a sound becomes. README.md in this folder has these rules as a table. */

import type { SoundCodec, SoundInfo } from "./sound.ts"

export type OutputCodec = "wav" | "ogg" | "mp3"

export interface SoundSettings {
  readonly audio: readonly OutputCodec[]
  /** In kbit/s. */
  readonly bitrate: number | undefined
  readonly mono: boolean
}

export interface Conversion {
  readonly codec: OutputCodec
  readonly bitrate?: number
  readonly mono?: boolean
  /** The source serves as well, unless this is smaller. */
  readonly onlyIfSmaller?: boolean
}

/** A second lossy encoding must promise more than the bytes of a tag. */
const WORTHWHILE_RATIO = 1.05
/** About what an MP3 holds beside its sound, which would overstate a short one's bit rate. */
const PADDING_FRAMES = 3456
/** For a lossy source that is mixed down, in kbit/s. */
const MONO_BITRATE = 96

export const isLossy = (codec: SoundCodec): boolean => codec === "ogg" || codec === "mp3"

/** `"audio": "ogg"` by itself encodes WAV sources as they are, with their own rate and loop points, and no others. */
export const isPlainOgg = ({ audio, bitrate, mono }: SoundSettings): boolean =>
  audio.length === 1 && audio[0] === "ogg" && bitrate === undefined && !mono

/** How a source gives one of the listed formats. Nothing where it stands in for that format as it is. */
export const conversionTo = (
  listed: OutputCodec,
  { codec: from, channels, frames, sampleRate }: SoundInfo,
  byteLength: number,
  settings: SoundSettings
): Conversion | undefined => {
  const { audio, bitrate } = settings
  const mono = settings.mono && channels > 1
  // A compressed source is never blown up to WAV for the list's sake.
  const unlisted = isLossy(from) ? from : from === "flac" && bitrate !== undefined ? "mp3" : "wav"
  const codec = listed === "wav" ? (unlisted as OutputCodec) : listed
  if (codec === "wav") return mono ? { codec, mono } : undefined
  if (from === "wav") return { codec, bitrate, mono }
  const own = (byteLength * sampleRate) / (frames + PADDING_FRAMES) / 125
  if (mono) {
    return { codec, mono, bitrate: isLossy(from) ? Math.min(bitrate ?? MONO_BITRATE, Math.ceil(own)) : bitrate }
  }
  // Every browser plays MP3 and FLAC, so only an Ogg needs a stand-in at any price.
  if (from === "ogg" && codec === "mp3") return { codec, bitrate }
  const mayGain = bitrate === undefined ? from === "flac" && audio.includes("mp3") : own > bitrate * WORTHWHILE_RATIO
  return mayGain ? { codec, bitrate, onlyIfSmaller: true } : undefined
}
