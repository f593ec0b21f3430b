import * as Effect from "effect/Effect"
import { mixDown } from "../../../domain/audio/mix-down.ts"
import { encodeWav } from "../../../domain/audio/wav-encode.ts"
import { hasTag } from "../../../domain/bytes/bytes.ts"
import { outcome } from "../../../domain/diagnostic/diagnostic.ts"
import { soundOf } from "../single/values.ts"
import type { Handler } from "./job.ts"

/** The first page of a Vorbis stream is a 28-byte header and the packet that names the codec. */
const isVorbis = (bytes: Uint8Array): boolean => hasTag(bytes, 0, "OggS") && hasTag(bytes, 28, "\x01vorbis")

/** The game plays only Vorbis. That passes through unless it must be mixed down; the rest becomes WAV, to be encoded. */
export const minecraftSound: Handler<{ readonly mix: boolean }, { readonly codec: "ogg" | "wav" }> = Effect.fnUntraced(
  function* ({ mix }, [bytes]) {
    if (!mix && isVorbis(bytes)) return outcome({ value: { codec: "ogg" as const }, outputs: [bytes] })
    const { value: sound, diagnostics } = yield* soundOf(bytes)
    if (!sound) return { value: undefined, diagnostics }
    return outcome({ value: { codec: "wav" as const }, outputs: [encodeWav(mix ? mixDown(sound) : sound)] })
  }
)
