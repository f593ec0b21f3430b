import * as Effect from "effect/Effect"
import { inspectSound } from "../../domain/audio/inspect.ts"
import type { Sound } from "../../domain/audio/sound.ts"
import { EncoderError } from "../../ports/encoder.ts"

const decode = async (bytes: Uint8Array): Promise<Sound> => {
  // The library checks no checksum and passes over what it cannot read, so it would take a damaged file for a short one.
  const { value: info, diagnostics } = inspectSound(bytes)
  if (!info) throw new Error(diagnostics[diagnostics.length - 1].message)
  if (info.codec !== "ogg") throw new Error(`It is ${info.codec.toUpperCase()}.`)

  const { OggVorbisDecoder } = await import("@wasm-audio-decoders/ogg-vorbis")
  const decoder = new OggVorbisDecoder()
  await decoder.ready
  const { channelData, sampleRate, samplesDecoded, errors } = await decoder.decodeFile(bytes)
  if (errors.length > 0) throw new Error(errors[0].message)
  if (samplesDecoded === 0) throw new Error("It decodes to no frames.")
  return { sampleRate, channels: channelData, format: "float32", ...(info.loop && { loop: info.loop }) }
}

export const decodeVorbis = (bytes: Uint8Array): Effect.Effect<Sound, EncoderError> =>
  Effect.tryPromise({
    try: () => decode(bytes),
    catch: (cause) =>
      new EncoderError({
        reason: "invalid",
        message: `The data does not decode as Ogg Vorbis. ${cause instanceof Error ? cause.message : cause}`
      })
  })
