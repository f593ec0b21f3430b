/** Writes the plainest WAV that holds a sound: little-endian RIFF, `fmt ` first, and no metadata but the loop. */

import { concatBytes, tagBytes, totalLength, uint16s, uint32s, viewOf } from "../../base/bytes/bytes.ts"
import { clamp } from "../../base/math/portable.ts"
import { type Piece, piecesOf, readerOf, type SoundReader } from "./reader.ts"
import type { SampleFormat, Sound, SoundInfo } from "./sound.ts"
import { TAG_EXTENSIBLE, TAG_FLOAT, TAG_PCM } from "./wav-format.ts"

/** A sound without its samples. */
export type WavShape = Omit<SoundInfo, "codec"> &
  Pick<Sound, "format" | "channelMask"> & {
    /** Floats under the 44-byte header of PCM. The standard asks for more, but browsers do not. */
    readonly isBare?: boolean
  }

const WIDTHS: Record<SampleFormat, number> = { pcm16: 2, pcm24: 3, float32: 4 }
const GUID_AFTER_TAG = Uint8Array.of(0, 0, 0, 0, 0x10, 0, 0x80, 0, 0, 0xaa, 0, 0x38, 0x9b, 0x71)
const MIDDLE_C = 60

const chunk = (tag: string, ...fields: Uint8Array[]): Uint8Array =>
  concatBytes([tagBytes(tag), uint32s(totalLength(fields)), ...fields])

/** Only more than two channels get the extensible form, which older importers refuse, since they need its mask. */
const formatChunk = ({ format, channels, sampleRate, channelMask, isBare }: WavShape): Uint8Array => {
  const tag = format === "float32" ? TAG_FLOAT : TAG_PCM
  const width = WIDTHS[format]
  const common = (statedTag: number): Uint8Array[] => [
    uint16s(statedTag, channels),
    uint32s(sampleRate, sampleRate * channels * width),
    uint16s(channels * width, width * 8)
  ]
  // Any format but PCM goes on with the length of its extension.
  if (channels <= 2) return chunk("fmt ", ...common(tag), tag === TAG_FLOAT && !isBare ? uint16s(0) : uint16s())
  const extension = [uint16s(width * 8), uint32s(channelMask ?? 0), uint16s(tag), GUID_AFTER_TAG]
  return chunk("fmt ", ...common(TAG_EXTENSIBLE), uint16s(totalLength(extension)), ...extension)
}

const loopChunks = ({ loop, sampleRate }: WavShape): Uint8Array[] => {
  if (!loop) return []
  // The maker, the product, a frame's nanoseconds, the note, its tuning, two SMPTE fields, the loops, and other data.
  const header = uint32s(0, 0, Math.round(1e9 / sampleRate), MIDDLE_C, 0, 0, 0, 1, 0)
  // After its id and its type, a loop names its first frame and its last, not the one after it.
  return [chunk("smpl", header, uint32s(0, 0, loop.startFrame, loop.endFrame - 1, 0, 0))]
}

/** The bytes that go before and after a sound's samples. */
export const wavEnvelope = (shape: WavShape): { head: Uint8Array; dataLength: number; tail: Uint8Array } => {
  const dataLength = shape.frames * shape.channels * WIDTHS[shape.format]
  const fact = shape.format === "float32" && !shape.isBare ? [chunk("fact", uint32s(shape.frames))] : []
  const fields = [tagBytes("WAVE"), formatChunk(shape), ...fact, tagBytes("data"), uint32s(dataLength)]
  const tail = concatBytes([new Uint8Array(dataLength % 2), ...loopChunks(shape)])
  const head = concatBytes([tagBytes("RIFF"), uint32s(totalLength(fields) + dataLength + tail.length), ...fields])
  return { head, dataLength, tail }
}

const quantize = (sample: number, fullScale: number): number =>
  clamp(Math.round(sample * fullScale), -fullScale, fullScale - 1)

const sampleWriter = (view: DataView, format: SampleFormat): ((at: number, sample: number) => void) => {
  if (format === "float32") return (at, sample) => view.setFloat32(at, sample, true)
  if (format === "pcm16") return (at, sample) => view.setInt16(at, quantize(sample, 0x8000), true)
  return (at, sample) => {
    const value = quantize(sample, 0x80_0000)
    view.setUint8(at, value & 0xff)
    view.setInt16(at + 1, value >> 8, true)
  }
}

/** Fills `data` with little-endian frames. Integer samples are rounded and clamped, with no dither. */
export const interleave = (channels: readonly Float32Array[], format: SampleFormat, data: Uint8Array): void => {
  const write = sampleWriter(viewOf(data), format)
  const width = WIDTHS[format]
  const stride = width * channels.length
  for (const [channel, samples] of channels.entries()) {
    for (let frame = 0; frame < samples.length; frame++) write(frame * stride + channel * width, samples[frame])
  }
}

/** A silent file, and the function that fills it piece by piece. */
export const wavWriter = (shape: WavShape): { bytes: Uint8Array; append: (piece: Piece) => void } => {
  const { head, dataLength, tail } = wavEnvelope(shape)
  const bytes = new Uint8Array(head.length + dataLength + tail.length)
  bytes.set(head)
  bytes.set(tail, head.length + dataLength)
  let at = head.length
  const append = (piece: Piece): void => {
    interleave(piece, shape.format, bytes.subarray(at))
    at += piece[0].length * piece.length * WIDTHS[shape.format]
  }
  return { bytes, append }
}

export const writeWav = (sound: SoundReader): Uint8Array => {
  const { bytes, append } = wavWriter(sound)
  for (const piece of piecesOf(sound)) append(piece)
  return bytes
}

/**
 * Writes the file over `source`, which the sound is read from. The caller has seen that the file fits, and that its
 * frames are no wider than those at `stored`, so that writing never overtakes reading.
 */
export const overwriteWav = (sound: SoundReader, source: Uint8Array, stored: Uint8Array): Uint8Array => {
  const { head, dataLength, tail } = wavEnvelope(sound)
  let at = 0
  for (const piece of piecesOf(sound)) {
    interleave(piece, sound.format, stored.subarray(at))
    at += piece[0].length * piece.length * WIDTHS[sound.format]
  }
  const from = stored.byteOffset - source.byteOffset
  source.copyWithin(head.length, from, from + dataLength)
  source.set(head)
  source.set(tail, head.length + dataLength)
  return source.subarray(0, head.length + dataLength + tail.length)
}

/**
 * Writes a sound as a WAV in its `format`, with no metadata but its loop.
 *
 * @example
 * ```ts
 * import { encodeWav } from "ashfox"
 *
 * const samples = Float32Array.from({ length: 4800 }, (_, at) => 0.5 * Math.sin(at / 10))
 * const wav = encodeWav({ sampleRate: 48000, channels: [samples], format: "pcm16" })
 * console.log(wav.length) // => 9644
 * ```
 */
export const encodeWav = (sound: Sound): Uint8Array => writeWav(readerOf(sound))

/** The file, and what a manifest says of it. */
export const wavOf = (sound: SoundReader, bytes = writeWav(sound)): { bytes: Uint8Array; info: SoundInfo } => {
  const { sampleRate, channels, frames, loop } = sound
  return { bytes, info: { codec: "wav", sampleRate, channels, frames, ...(loop && { loop }) } }
}
