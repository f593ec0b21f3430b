import { viewOf } from "../../base/bytes/bytes.ts"
import { type Outcome, warning } from "../../base/diagnostic/diagnostic.ts"
import { attempt, type Report, refuse } from "../../base/diagnostic/refusal.ts"
import { framesToUnroll, withForwardLoop } from "./loop-direction.ts"
import { readerOf, type SoundReader, wholeSound } from "./reader.ts"
import type { SampleFormat, Sound } from "./sound.ts"
import { decodeAdpcm } from "./wav-adpcm.ts"
import { checkSampleCount } from "./wav-budget.ts"
import { readWavLayout, type WavLayout } from "./wav-layout.ts"

type Samples = Pick<SoundReader, "read" | "format">
/** Reads the sample at a byte offset of the data. */
type SampleReader = (at: number) => number

const deinterleave =
  ({ format: { blockBytes, channels } }: WavLayout, read: SampleReader): SoundReader["read"] =>
  (start, end, spare) =>
    Array.from({ length: channels }, (_, channel) => {
      const samples = spare?.[channel].subarray(0, end - start) ?? new Float32Array(end - start)
      let at = start * blockBytes + (channel * blockBytes) / channels
      for (let frame = 0; frame < samples.length; frame++, at += blockBytes) samples[frame] = read(at)
      return samples
    })

/** Reads a sample of any width into the top of a 32-bit integer. */
const integerReader = ({ data, format }: WavLayout, width: number): SampleReader => {
  const view = viewOf(data)
  const { littleEndian } = format
  if (width === 1) return (at) => (data[at] - 128) << 24
  if (width === 2) return (at) => view.getInt16(at, littleEndian) << 16
  if (width === 4) return (at) => view.getInt32(at, littleEndian)
  const [high, low] = littleEndian ? [2, 0] : [0, 2]
  return (at) => (data[at + high] << 24) | (data[at + 1] << 16) | (data[at + low] << 8)
}

/**
 * A sample narrower than its container belongs at the top, over zeros. ALSA's S24_LE and some libraries put it at
 * the bottom, under zeros or its sign. If the samples fit neither, the header understates their depth.
 */
const findAlignment = (layout: WavLayout, width: number, read: SampleReader): "top" | "bottom" | "whole" => {
  const { validBits, blockBytes } = layout.format
  const spareBits = width * 8 - validBits
  let fitsTop = true
  let fitsBottom = spareBits >= 8
  for (let at = 0; spareBits > 0 && at < layout.info.frames * blockBytes; at += width) {
    const value = read(at)
    fitsTop &&= value << validBits === 0
    fitsBottom &&= value >>> (32 - spareBits) === 0 || value >> (31 - spareBits) === -1
  }
  return fitsTop ? "top" : fitsBottom ? "bottom" : "whole"
}

const formatFor = (bits: number): SampleFormat => (bits <= 16 ? "pcm16" : bits <= 24 ? "pcm24" : "float32")

const decodeIntegers = (layout: WavLayout, report: Report): Samples => {
  const { validBits, blockBytes, channels } = layout.format
  const width = blockBytes / channels
  const read = integerReader(layout, width)
  const alignment = findAlignment(layout, width, read)
  const shift = alignment === "bottom" ? width * 8 - validBits : 0
  if (shift > 0) {
    const message = `The ${validBits}-bit samples sit at the bottom of their ${width} bytes, where WAV puts them at the top, and are read from there.`
    report(warning("wav.alignment", message, { hint: "Listen to the result, or export the file as plain PCM." }))
  }
  return {
    read: deinterleave(layout, (at) => (read(at) << shift) / 0x8000_0000),
    format: formatFor(alignment === "whole" ? width * 8 : validBits)
  }
}

const floatReader = ({ data, format }: WavLayout): SampleReader => {
  const view = viewOf(data)
  const { littleEndian, validBits } = format
  if (validBits === 32) return (at) => view.getFloat32(at, littleEndian)
  return (at) => Math.fround(view.getFloat64(at, littleEndian))
}

/** One NaN or infinity silences or deafens every mixer that it passes through. */
export const checkFloatsFinite = (layout: WavLayout): void => {
  const { channels, frames } = layout.info
  const width = layout.format.validBits / 8
  const read = floatReader(layout)
  for (let nth = 0; nth < frames * channels; nth++) {
    const sample = read(nth * width)
    if (Number.isFinite(sample)) continue
    const place = `frame ${Math.floor(nth / channels)} of channel ${(nth % channels) + 1}`
    refuse("wav.non-finite", `The sample at ${place} is ${sample}.`, {
      hint: "Find the effect or plug-in that produced it, and export the sound again."
    })
  }
}

/** G.711: a sign, a three-bit exponent and a four-bit mantissa, stored with some or all bits inverted. */
const expandALaw = (byte: number): number => {
  const code = byte ^ 0x55
  const exponent = (code >> 4) & 7
  const mantissa = ((code & 15) << 4) + 8
  const magnitude = exponent === 0 ? mantissa : (mantissa + 256) << (exponent - 1)
  return code & 0x80 ? magnitude : -magnitude
}

const expandMuLaw = (byte: number): number => {
  const code = byte ^ 0xff
  const biased = (((code & 15) << 3) + 132) << ((code >> 4) & 7)
  return code & 0x80 ? 132 - biased : biased - 132
}

const decodeSamples = (layout: WavLayout, report: Report): Samples => {
  const { format, data, info } = layout
  switch (format.encoding) {
    case "pcm":
      return decodeIntegers(layout, report)
    case "float":
      checkFloatsFinite(layout)
      return { read: deinterleave(layout, floatReader(layout)), format: "float32" }
    case "a-law":
      return { read: deinterleave(layout, (at) => expandALaw(data[at]) / 32768), format: "pcm16" }
    case "mu-law":
      return { read: deinterleave(layout, (at) => expandMuLaw(data[at]) / 32768), format: "pcm16" }
    case "ima-adpcm":
    case "ms-adpcm":
      return readerOf({ ...info, channels: decodeAdpcm(format, data, info.frames), format: "pcm16" })
  }
}

/** Over all channels, with the loop made to run forward. */
export const decodedSampleCount = ({ info: { frames, channels, loop }, loopDirection }: WavLayout): number =>
  channels * (frames + (loop ? framesToUnroll(loop, loopDirection) : 0))

export const openWavLayout = (layout: WavLayout, report: Report): SoundReader => {
  checkSampleCount(decodedSampleCount(layout))
  const { sampleRate, channels, frames, loop } = layout.info
  const { channelMask } = layout.format
  const { read, format } = decodeSamples(layout, report)
  const sound = {
    sampleRate,
    channels,
    frames,
    format,
    read,
    ...(loop && { loop }),
    ...(channelMask && { channelMask })
  }
  return layout.loopDirection === "forward" ? sound : readerOf(withForwardLoop(wholeSound(sound), layout.loopDirection))
}

export const openWav = (bytes: Uint8Array): Outcome<SoundReader> =>
  attempt((report) => openWavLayout(readWavLayout(bytes, report), report))

/**
 * Reads a WAV as one `Float32Array` for each channel, with its loop if it has one.
 *
 * @example
 * ```ts
 * import { readFileSync } from "node:fs"
 * import { decodeWav } from "ashfox"
 *
 * const { value: sound, diagnostics } = decodeWav(readFileSync("hit.wav"))
 * console.log(sound?.format) // => "pcm16"
 * ```
 */
export const decodeWav = (bytes: Uint8Array): Outcome<Sound> =>
  attempt((report) => wholeSound(openWavLayout(readWavLayout(bytes, report), report)))
