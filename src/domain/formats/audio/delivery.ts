/** How a sound file ships: as it is, less its cover art, where browsers play all of it, and otherwise as a plain WAV. */

import { concatBytes, equalBytes } from "../../base/bytes/bytes.ts"
import { type Outcome, warning } from "../../base/diagnostic/diagnostic.ts"
import { attempt, refuse, take } from "../../base/diagnostic/refusal.ts"
import { withoutCoverArt } from "./cover-art.ts"
import { inspectSound } from "./inspect.ts"
import { withoutStrayBytes } from "./mp3.ts"
import { chainedSounds } from "./ogg.ts"
import { writeOggPage } from "./ogg-pages.ts"
import { atPlayableRate, checkPlayable, hasPlayableRate, rateFactors } from "./playable.ts"
import { readerOf, type SoundReader } from "./reader.ts"
import { LARGE_SOUND_BYTES, type SampleFormat, type Sound, type SoundInfo } from "./sound.ts"
import { skipId3 } from "./tags.ts"
import { checkSampleCount } from "./wav-budget.ts"
import { checkFloatsFinite, decodedSampleCount, openWavLayout } from "./wav-decode.ts"
import { overwriteWav, wavEnvelope, wavOf } from "./wav-encode.ts"
import { readWavLayout, type WavLayout } from "./wav-layout.ts"

export type SoundDelivery =
  | { readonly info: SoundInfo; readonly bytes: Uint8Array }
  /** Files of one stream each, to be decoded and given to `joinAsWav`. */
  | { readonly info: SoundInfo; readonly parts: readonly Uint8Array[] }

/** Each part takes a decoder of its own, which costs some milliseconds to start. */
const MOST_PARTS = 256

/** For an Ogg, MP3 or FLAC file. */
export const planSoundDelivery = (bytes: Uint8Array): Outcome<SoundDelivery> =>
  attempt((report) => {
    const noteWav = (code: string, cause: string, hint: string): void =>
      report(warning(code, `${cause}, so it ships as a WAV, which is larger.`, { hint }))
    const info = take(inspectSound(bytes), report)
    checkPlayable(info)
    const chain = info.codec === "ogg" ? chainedSounds(bytes.subarray(skipId3(bytes, 0))) : []
    const isChained = chain.length > 1
    if (!isChained && hasPlayableRate(info)) {
      return { info, bytes: withoutCoverArt(info.codec === "mp3" ? withoutStrayBytes(bytes) : bytes) }
    }
    if (isChained) {
      const [cause, hint] = [`The Ogg file is a chain of ${chain.length} streams`, "Export it again as one stream."]
      if (chain.length > MOST_PARTS) refuse("ogg.streams", `${cause}, and the limit is ${MOST_PARTS}.`, { hint })
      noteWav("ogg.streams", `${cause}, of which many players stop after the first`, hint)
    } else {
      const hint = "Resample the sound to 44100 or 48000 Hz."
      noteWav("audio.sample-rate", `Browsers do not decode this sound's rate of ${info.sampleRate} Hz`, hint)
    }
    checkSampleCount(info.frames * info.channels * rateFactors(info.sampleRate)[0])
    return { info, parts: isChained ? chain.map(({ pages }) => concatBytes(pages.map(writeOggPage))) : [bytes] }
  })

/** The parts have the rate and the channels of `info`. */
export const joinAsWav = (
  { codec, sampleRate, channels: channelCount, frames, loop }: SoundInfo,
  parts: readonly Sound[]
): { bytes: Uint8Array; info: SoundInfo } => {
  const channels = Array.from({ length: channelCount }, (_, channel) => {
    const joined = new Float32Array(frames)
    let at = 0
    for (const part of parts) {
      const samples = part.channels[channel].subarray(0, frames - at)
      joined.set(samples, at)
      at += samples.length
    }
    return joined
  })
  return wavOf(atPlayableRate(readerOf({ sampleRate, channels, loop, format: codec === "flac" ? "pcm24" : "pcm16" })))
}

const SAMPLE_FORMATS: readonly SampleFormat[] = ["pcm16", "pcm24", "float32"]

/** Samples in these formats survive decoding and encoding, so a file in our own envelope would come back the same. */
const isAlreadyPortable = (bytes: Uint8Array, { format, info }: WavLayout, isBare = false): boolean => {
  const sampleFormat = SAMPLE_FORMATS.find((name) => name === `${format.encoding}${format.validBits}`)
  if (!sampleFormat || !hasPlayableRate(info)) return false
  const shape = { format: sampleFormat, channelMask: format.channelMask, isBare, ...info }
  const { head, dataLength, tail } = wavEnvelope(shape)
  return (
    bytes.length === head.length + dataLength + tail.length &&
    equalBytes(bytes.subarray(0, head.length), head) &&
    equalBytes(bytes.subarray(head.length + dataLength), tail)
  )
}

const fitsInPlace = (sound: SoundReader, bytes: Uint8Array, { data, format, info }: WavLayout): boolean => {
  const { head, dataLength, tail } = wavEnvelope(sound)
  const storedLength = Math.min(data.length, info.frames * format.blockBytes)
  return hasPlayableRate(info) && dataLength <= storedLength && head.length + dataLength + tail.length <= bytes.length
}

/**
 * A WAV in the form that browsers decode. Where that would change nothing, the result is the very array that was given.
 * Otherwise it is written over that array, if it fits and `mayOverwrite` agrees.
 */
export const portableWav = (
  bytes: Uint8Array,
  mayOverwrite = (_: Uint8Array): boolean => false
): Outcome<{ bytes: Uint8Array; info: SoundInfo }> =>
  attempt((report) => {
    const layout = readWavLayout(bytes, report)
    const { info } = layout
    checkPlayable(info)
    // A fuller header would not fit in place, and is not worth a second copy of a large file.
    const mayStayBare = bytes.length > LARGE_SOUND_BYTES
    if (!isAlreadyPortable(bytes, layout) && !(mayStayBare && isAlreadyPortable(bytes, layout, true))) {
      checkSampleCount(decodedSampleCount(layout) * rateFactors(info.sampleRate)[0])
      const sound = atPlayableRate(openWavLayout(layout, report))
      const isInPlace = fitsInPlace(sound, bytes, layout) && mayOverwrite(bytes)
      return isInPlace ? wavOf(sound, overwriteWav(sound, bytes, layout.data)) : wavOf(sound)
    }
    if (layout.format.encoding === "float") checkFloatsFinite(layout)
    return { bytes, info }
  })
