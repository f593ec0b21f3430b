import type { SoundAssetVariant } from "../../../domain/deliveries/pack/kinds/sound.ts"
import { isLossy } from "../../../domain/formats/audio/conversions.ts"
import { mendSeam } from "../../../domain/formats/audio/mend-seam.ts"
import { mp3TrailingFrames } from "../../../domain/formats/audio/mp3.ts"
import type { SoundCodec } from "../../../domain/formats/audio/sound.ts"

/** In seconds. */
export interface Loop {
  readonly start: number
  readonly end: number
}

/** Samples that turn without a gap or a tick. */
export interface Looped {
  readonly buffer: AudioBuffer
  readonly loop: Loop
}

/** Ready to play: samples, or a file or URL for a media element. */
export interface Content {
  readonly data: AudioBuffer | Blob | string
  /** What a voice that loops plays in place of `data`, where that would not be seamless. */
  readonly looped?: () => Looped | Promise<Looped>
}

/** One variant. A function in place of its data downloads that, when a voice first needs it. */
export interface Recording extends Pick<Content, "looped"> {
  readonly id: string
  readonly durationSeconds: number
  readonly loop: Loop | undefined
  readonly data: Content["data"] | (() => Promise<Content>)
}

/** Decoded, a minute of 48 kHz stereo takes 23 MB. */
const LONGEST_DECODED_SECONDS = 30
/** Only decoded sound loops without a gap. A longer loop is decoded too, but only for as long as it plays. */
const LONGEST_DECODED_LOOP_SECONDS = 120
/** Over all channels. This is 256 MiB, and a phone may close a page that takes much more. */
const MOST_LOOPED_SAMPLES = 0x400_0000

export const loopOf = (variant: SoundAssetVariant): Loop | undefined => {
  const { playback, loopStartSample, loopEndSample, sampleRate } = variant
  const [start, end] =
    playback?.kind === "loop" ? [playback.startFrame, playback.endFrame] : [loopStartSample ?? 0, loopEndSample]
  return end === undefined ? undefined : { start: start / sampleRate, end: end / sampleRate }
}

export const isLong = (variant: SoundAssetVariant): boolean =>
  variant.durationSeconds > (loopOf(variant) ? LONGEST_DECODED_LOOP_SECONDS : LONGEST_DECODED_SECONDS)

export const fitsDecoded = ({ durationSeconds, sampleRate, channels }: SoundAssetVariant): boolean =>
  durationSeconds * sampleRate * channels <= MOST_LOOPED_SAMPLES

/** The rates that every browser must give a context. */
const RATES = { lowest: 8000, highest: 96_000 }

const copyOf = (buffer: AudioBuffer, start: number, length: number): AudioBuffer => {
  const { sampleRate, numberOfChannels } = buffer
  const copy = new AudioBuffer({ length, sampleRate, numberOfChannels })
  for (let channel = 0; channel < numberOfChannels; channel++) {
    copy.copyToChannel(buffer.getChannelData(channel).subarray(start, start + length), channel)
  }
  return copy
}

/**
 * An MP3 begins with the encoder's delay, which not every browser's decoder cuts off. Whatever it has left beside the
 * sound and the file's stated padding is that delay.
 */
const withoutDelay = (buffer: AudioBuffer, bytes: Uint8Array, variant: SoundAssetVariant): AudioBuffer => {
  const trailing = mp3TrailingFrames(bytes)
  const { sampleRate } = buffer
  const length = Math.max(1, Math.round(variant.durationSeconds * sampleRate))
  const spare = buffer.length - length
  // Resampling rounds the length.
  if (trailing === undefined || spare <= 1) return buffer
  const delay = Math.max(0, spare - Math.round((trailing * sampleRate) / variant.sampleRate))
  return copyOf(buffer, delay, length)
}

/** A lossy codec leaves other noise at a loop's end than at its start, and the step between the two would tick. */
const smoothSeam = (buffer: AudioBuffer, loop: Loop, variant: SoundAssetVariant): void => {
  const [start, end] = [loop.start, loop.end].map((seconds) =>
    Math.min(buffer.length, Math.round(seconds * buffer.sampleRate))
  )
  const overlap = Math.min(start, variant.loopOverlapFrames ?? 0)
  for (let channel = 0; channel < buffer.numberOfChannels; channel++) {
    const samples = buffer.getChannelData(channel)
    if (!overlap) mendSeam(samples, { startFrame: start, endFrame: end }, buffer.sampleRate / variant.sampleRate)
    for (let back = 1; back <= overlap; back++) {
      samples[end - back] += (samples[start - back] - samples[end - back]) * (1 - back / overlap)
    }
  }
}

/** A variant, with the codec of its file. */
export type CodedVariant = SoundAssetVariant & { readonly codec: SoundCodec }

/** Lossless samples at their own rate are the author's, seam and all. */
const isExact = (buffer: AudioBuffer, { codec, sampleRate }: CodedVariant): boolean =>
  !isLossy(codec) && buffer.sampleRate === sampleRate

/**
 * Decoding resamples to the context's rate, and better than playback does. A loop keeps its own rate all the same:
 * resampled, its points would fall between samples and its ends would be smeared.
 */
export const decodeSamples = async (
  bytes: Uint8Array<ArrayBuffer>,
  variant: CodedVariant,
  context: BaseAudioContext,
  isLooped = loopOf(variant) !== undefined
): Promise<AudioBuffer> => {
  const { sampleRate } = variant
  const keepsRate = isLooped && sampleRate >= RATES.lowest && sampleRate <= RATES.highest
  const decoder = keepsRate ? new OfflineAudioContext(1, 1, sampleRate) : context
  // The decoder takes the buffer away from its owner.
  const buffer = withoutDelay(await decoder.decodeAudioData(bytes.slice().buffer), bytes, variant)
  const loop = loopOf(variant)
  if (loop && !isExact(buffer, variant)) smoothSeam(buffer, loop, variant)
  return buffer
}

/** Makes a loop of all of a sound that has no loop points. It may change `buffer`. */
const loopedWhole = (buffer: AudioBuffer, variant: CodedVariant): Looped => {
  // A decoder may leave padding after the sound.
  const frames = Math.min(buffer.length, Math.round(variant.durationSeconds * buffer.sampleRate))
  const loop = { start: 0, end: frames / buffer.sampleRate }
  if (!isExact(buffer, variant)) smoothSeam(buffer, loop, variant)
  return { buffer, loop }
}

/** For a decoded variant. The seam is mended in a copy, so that a voice that plays once has the sound as it is. */
export const loopedCopy = (buffer: AudioBuffer, variant: CodedVariant): Recording["looped"] => {
  if (loopOf(variant) || isExact(buffer, variant)) return undefined
  let made: Looped | undefined
  return () => {
    made ??= loopedWhole(copyOf(buffer, 0, buffer.length), variant)
    return made
  }
}

/** For a streamed variant. Its voices share the samples, which are freed after the last of them. */
export const loopedOnDemand = (file: Blob, variant: CodedVariant, context: BaseAudioContext): Recording["looped"] => {
  const decode = async (): Promise<Looped> => {
    const buffer = await decodeSamples(new Uint8Array(await file.arrayBuffer()), variant, context, true)
    const loop = loopOf(variant) ?? loopedWhole(buffer, variant).loop
    last = { buffer: new WeakRef(buffer), loop }
    return { buffer, loop }
  }
  let last: { readonly buffer: WeakRef<AudioBuffer>; readonly loop: Loop } | undefined
  let decoding: Promise<Looped> | undefined
  return () => {
    const buffer = last?.buffer.deref()
    if (last && buffer) return { buffer, loop: last.loop }
    decoding ??= decode().finally(() => {
      decoding = undefined
    })
    return decoding
  }
}
