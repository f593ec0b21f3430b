import * as Context from "effect/Context"
import * as Data from "effect/Data"
import type * as Effect from "effect/Effect"
import type { Codec } from "../domain/base/cache/codecs.ts"
import { type Diagnostic, error } from "../domain/base/diagnostic/diagnostic.ts"
import type { Piece, SoundReader } from "../domain/formats/audio/reader.ts"
import type { Sound, SoundInfo } from "../domain/formats/audio/sound.ts"
import type { MeshCodec, MeshDecoders } from "../domain/formats/gltf/mesh-decoders.ts"
import type { Bitmap, Size } from "../domain/formats/image/bitmap.ts"
import type { MeshEncoders } from "../domain/operations/optimize/mesh-encoders.ts"
import type { ImageEncoding } from "../domain/operations/texture/encoding.ts"

export type VorbisTool = "builtin" | "ffmpeg"

export interface Drawing {
  /** An SVG that names no other file. */
  readonly text: string
  /** TTF or OTF files. */
  readonly fonts: readonly Uint8Array[]
  readonly scale: number
}

/** How the `Encoder` port fails. Branch on its `reason`. */
export class EncoderError extends Data.TaggedError("EncoderError")<{
  /** `budget` is too much output; `invalid` is output that does not decode. */
  readonly reason: "unavailable" | "failed" | "timeout" | "budget" | "invalid"
  readonly message: string
  readonly hint?: string
}> {}

/** The codecs that need WASM or another program. Building the layer starts none: each loads on first use. */
export class Encoder extends Context.Service<
  Encoder,
  {
    /** Names the encoder and its version, for job keys and receipts. Equal text must mean equal output. */
    readonly vorbisVersion: (tool: VorbisTool) => Effect.Effect<string, EncoderError>
    /** Ogg Vorbis with the sound's own rate and channels (one or two). `quality` is from -1 to 10, and 5 by default. */
    readonly encodeVorbis: (tool: VorbisTool, sound: Sound, quality?: number) => Effect.Effect<Uint8Array, EncoderError>
    /** The same a piece at a time. A build asks only Ashfox's own encoder, so that a wrapped `encodeVorbis` sees all. */
    readonly encodeVorbisPieces: (
      tool: VorbisTool,
      sound: SoundReader,
      quality?: number
    ) => Effect.Effect<Uint8Array, EncoderError>
    /** A gapless MP3, of a sound whose rate and channels it can hold. Without one of MP3's bit rates, it varies. */
    readonly encodeMp3: (sound: SoundReader, bitrate?: number) => Effect.Effect<Uint8Array, EncoderError>
    /** Ogg, MP3 or FLAC. Samples are not clamped, so overshoot shows. */
    readonly decodeSound: (bytes: Uint8Array) => Effect.Effect<Sound, EncoderError>
    /** The same a piece at a time, keeping none. Gives the number of frames that came out. */
    readonly decodePieces: (bytes: Uint8Array, take: (piece: Piece) => void) => Effect.Effect<SoundInfo, EncoderError>
    /** JPEG or WebP as a browser shows it: upright, and in sRGB. The domain decodes PNG itself. */
    readonly decodeImage: (bytes: Uint8Array) => Effect.Effect<Bitmap, EncoderError>
    readonly encodeImage: (bitmap: Bitmap, encoding: ImageEncoding) => Effect.Effect<Uint8Array, EncoderError>
    /** A still PNG with the same pixels, in as few bytes as a short search finds. */
    readonly repackPng: (png: Uint8Array) => Effect.Effect<Uint8Array, EncoderError>
    /** The size that `drawSvg` would give, with no room made for it. */
    readonly measureSvg: (drawing: Drawing) => Effect.Effect<Size, EncoderError>
    readonly drawSvg: (drawing: Drawing) => Effect.Effect<Bitmap, EncoderError>
    /** From a TTF or OTF, and back to one. These and `subsetFont` give nothing for a font that the codec refuses. */
    readonly encodeWoff2: (sfnt: Uint8Array) => Effect.Effect<Uint8Array | undefined, EncoderError>
    readonly decodeWoff2: (woff2: Uint8Array) => Effect.Effect<Uint8Array | undefined, EncoderError>
    /** A TTF or OTF with only the glyphs that these characters can come to. */
    readonly subsetFont: (
      sfnt: Uint8Array,
      codePoints: readonly number[],
      keepsGlyphIds: boolean
    ) => Effect.Effect<Uint8Array | undefined, EncoderError>
    /** Like `vorbisVersion`. Asking loads nothing. */
    readonly codecVersion: (codec: Codec) => Effect.Effect<string>
    readonly meshEncoders: () => Effect.Effect<MeshEncoders, EncoderError>
    readonly meshDecoders: (codecs: readonly MeshCodec[]) => Effect.Effect<MeshDecoders, EncoderError>
  }
>()("ashfox/Encoder") {}

const AUDIO_CODES = {
  unavailable: "audio.encoder",
  failed: "audio.encoder",
  timeout: "audio.timeout",
  budget: "audio.budget",
  invalid: "audio.invalid"
}

/** A failure of a sound's encoder or decoder, as a diagnostic. */
export const audioFault = ({ reason, message, hint }: EncoderError): Diagnostic =>
  error(AUDIO_CODES[reason], message, { hint })

/**
 * A layer cannot cross to a worker, so a task may move only if the worker can make the caller's encoder for itself.
 * Ashfox's own encoders say so here. The mark is on the object, so a copy with one method replaced does not have it.
 */
const stock = new WeakSet<Encoder["Service"]>()

export const asStockEncoder = (encoder: Encoder["Service"]): Encoder["Service"] => {
  stock.add(encoder)
  return encoder
}

export const isStockEncoder = (encoder: Encoder["Service"]): boolean => stock.has(encoder)
