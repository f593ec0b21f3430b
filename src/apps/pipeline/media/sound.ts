import * as Effect from "effect/Effect"
import { outcome } from "../../../domain/base/diagnostic/diagnostic.ts"
import type { FileBytes, SoundProduct } from "../../../domain/deliveries/pack/product.ts"
import { joinAsWav, planSoundDelivery, portableWav } from "../../../domain/formats/audio/delivery.ts"
import { sniffSound } from "../../../domain/formats/audio/inspect.ts"
import type { SoundInfo } from "../../../domain/formats/audio/sound.ts"
import { audioFault, Encoder } from "../../../ports/encoder.ts"
import { takeOver } from "../engine/contents.ts"
import type { Work } from "../engine/jobs/job.ts"

export const withAudioFaults = <A>(work: Work<A>): Work<A> =>
  Effect.catch(work, (cause) => Effect.succeed(outcome<A>(undefined, [audioFault(cause)])))

/** The spread goes last: Node 20 gives a hidden class of its own to each object that starts with one and then grows. */
const recording = (info: SoundInfo, bytes: Uint8Array): SoundProduct<FileBytes> => ({
  kind: "sound",
  origin: "imported",
  variants: [{ id: "default", file: { extension: info.codec, bytes }, ...info }]
})

/** A WAV takes the form that browsers decode. A compressed sound passes through if they would play all of it. */
export const importSound: (bytes: Uint8Array) => Work<SoundProduct<FileBytes>> = Effect.fnUntraced(function* (bytes) {
  const { value: plan, diagnostics } =
    sniffSound(bytes) === "wav" ? portableWav(bytes, takeOver) : planSoundDelivery(bytes)
  if (!plan) return { value: undefined, diagnostics }
  if ("bytes" in plan) return outcome(recording(plan.info, plan.bytes), diagnostics)
  const encoder = yield* Encoder
  const wav = joinAsWav(plan.info, yield* Effect.forEach(plan.parts, (part) => encoder.decodeSound(part)))
  return outcome(recording(wav.info, wav.bytes), diagnostics)
}, withAudioFaults)
