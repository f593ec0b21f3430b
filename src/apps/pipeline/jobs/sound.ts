import * as Effect from "effect/Effect"
import { inspectSound, sniffSound } from "../../../domain/audio/inspect.ts"
import { checkVorbisResult, vorbisObstacle } from "../../../domain/audio/ogg-check.ts"
import { portableWav } from "../../../domain/audio/portable-wav.ts"
import type { SoundInfo } from "../../../domain/audio/sound.ts"
import { decodeWav } from "../../../domain/audio/wav-decode.ts"
import { outcome, warning } from "../../../domain/diagnostic/diagnostic.ts"
import { attempt, take } from "../../../domain/diagnostic/refusal.ts"
import type { SoundProduct } from "../../../domain/pack/product.ts"
import { Encoder, type VorbisTool } from "../../../ports/encoder.ts"
import type { Handler } from "./job.ts"

/** A WAV takes the form that browsers decode. A compressed sound is checked and passes through. */
export const importSound: Handler<null, SoundInfo> = (_, [bytes]) =>
  Effect.sync(() =>
    attempt((report) => {
      if (sniffSound(bytes) !== "wav") return { value: take(inspectSound(bytes), report), outputs: [bytes] }
      const portable = take(portableWav(bytes), report)
      return { value: portable.info, outputs: [portable.bytes] }
    })
  )

export interface VorbisOptions {
  readonly tool: VorbisTool
  readonly version: string
  readonly origin: SoundProduct["origin"]
}

/** From one of our own WAVs to Ogg Vorbis, which is decoded again to check it. */
export const encodeVorbis: Handler<VorbisOptions, { codec: "ogg" | "wav" }> = Effect.fnUntraced(function* (
  { tool, origin },
  [wav]
) {
  const { value: sound, diagnostics } = decodeWav(wav)
  if (!sound) return { value: undefined, diagnostics }
  const obstacle = vorbisObstacle(sound)
  if (obstacle)
    return outcome({ value: { codec: "wav" as const }, outputs: [wav] }, [
      warning("audio.kept-wav", `The sound stays WAV because ${obstacle}.`)
    ])
  const encoder = yield* Encoder
  const ogg = yield* encoder.encodeVorbis(tool, sound)
  const faults = checkVorbisResult(sound, yield* encoder.decodeSound(ogg), origin)
  return outcome({ value: { codec: "ogg" as const }, outputs: [ogg] }, faults)
})
