import type { SoundAsset } from "../../../domain/deliveries/pack/manifest.ts"
import { disposed, unknownName, unreadable } from "../errors.ts"
import type { Freeable, Shared } from "../shared.ts"
import { onDemand } from "./on-demand.ts"
import {
  type CodedVariant,
  type Content,
  decodeSamples,
  fitsDecoded,
  isLong,
  loopedCopy,
  loopedOnDemand,
  loopOf,
  type Recording
} from "./recording.ts"
import { startVoice, type Voice, type VoiceControl, type VoiceOptions } from "./voice.ts"

export interface SoundOptions {
  /**
   * `true` downloads and checks the file, then decodes it while it plays. `false` decodes it whole. By default long
   * sounds stream, and those that the pack marks, except in a voice that loops. `"unverified"`
   * plays straight from the server: it starts at once, unchecked and uncached.
   */
  readonly stream?: boolean | "unverified"
  /** Where every voice of this sound goes. By default the binding's, or else the speakers. */
  readonly destination?: AudioNode
}

export interface PlaySoundOptions<Variant extends string = string> extends VoiceOptions {
  /** By default a random one, never the same twice running. */
  readonly variant?: Variant
}

/** A loaded sound, to play any number of times. A browser keeps it silent until the page's first click, tap or key. */
export interface Sound<Variant extends string = string> {
  /** The takes that `play` chooses among. `loop` says that one has loop points. */
  readonly variants: readonly {
    readonly id: Variant
    readonly durationSeconds: number
    readonly loop: boolean
    readonly streamed: boolean
  }[]
  /** Make your own nodes in this one, to give them as a `destination`. */
  readonly context: BaseAudioContext
  /** Starts a new voice. Voices may overlap. */
  play(options?: PlaySoundOptions<Variant>): Voice<Variant>
  /** Stops every voice that this handle started. */
  stop(options?: { readonly fadeSeconds?: number }): void
  /** Stops its voices. The samples are freed with the last handle of this id. */
  dispose(): void
}

export interface LoadedSound extends Freeable {
  readonly id: string
  readonly recordings: readonly Recording[]
}

export interface SoundFiles {
  file(path: string): Promise<Uint8Array<ArrayBuffer>>
  urlOf(path: string): string | undefined
}

/** Safari does not look into a blob to find its type. */
export const mediaTypeOf = (codec: string): string => (codec === "mp3" ? "audio/mpeg" : `audio/${codec}`)

/** With `"later"`, each variant is downloaded and checked when it is first played, and then streams. */
export const loadSound = async (
  { id, codec, variants, stream: isStream }: SoundAsset,
  files: SoundFiles,
  context: BaseAudioContext,
  stream: SoundOptions["stream"] | "later"
): Promise<LoadedSound> => {
  const contentOf = async (variant: CodedVariant): Promise<Content> => {
    const url = stream === "unverified" && files.urlOf(variant.file)
    if (url) return { data: url }
    const bytes = await files.file(variant.file)
    // Only decoded sound loops without a gap, so the pack's wish gives way for a loop. The game's own does not.
    if (stream ?? ((isStream && !loopOf(variant)) || isLong(variant))) {
      const data = new Blob([bytes], { type: mediaTypeOf(codec) })
      const decodesLoops = stream === undefined || stream === "later"
      return { data, looped: decodesLoops && fitsDecoded(variant) ? loopedOnDemand(data, variant, context) : undefined }
    }
    const data = await decodeSamples(bytes, variant, context).catch((cause) => {
      throw unreadable(`The sound "${id}"`, cause)
    })
    return { data, looped: loopedCopy(data, variant) }
  }
  const recordings = variants.map(async (variant) => {
    const load = () => contentOf({ ...variant, codec })
    const content = stream === "later" ? { data: onDemand(load) } : await load()
    return { id: variant.id, durationSeconds: variant.durationSeconds, loop: loopOf(variant), ...content }
  })
  return { id, recordings: await Promise.all(recordings) }
}

/** By sound and not by handle, since a game may ask for a new handle each time it plays. */
const lastPlayed = new WeakMap<LoadedSound, Recording>()

export const createSound = (
  shared: Shared<LoadedSound>,
  destination: AudioNode,
  onError: (error: unknown) => void
): Sound => {
  const owner = `The sound "${shared.current.id}"`
  const voices = new Set<VoiceControl>()
  let alive = true
  const find = (id: string): Recording | undefined => shared.current.recordings.find((other) => other.id === id)
  const choose = (id: string | undefined): Recording => {
    const { recordings } = shared.current
    const fresh = recordings.filter((other) => other !== lastPlayed.get(shared.current))
    const chosen = id === undefined ? (fresh[Math.floor(Math.random() * fresh.length)] ?? recordings[0]) : find(id)
    if (chosen) return chosen
    const known = recordings.map((other) => other.id)
    throw unknownName(owner, "variant", id ?? "", known)
  }
  const stop: Sound["stop"] = (options) => {
    for (const { voice } of voices) voice.stop(options)
  }
  const dispose = (): void => {
    alive = false
    stop()
    release()
  }
  const release = shared.hold({
    dispose,
    swap: () => {
      for (const { voice, swap } of voices) swap(find(voice.variant))
    }
  })
  return {
    get variants() {
      return shared.current.recordings.map(({ id, durationSeconds, loop, data }) => ({
        id,
        durationSeconds,
        loop: loop !== undefined,
        streamed: !(data instanceof AudioBuffer)
      }))
    },
    context: destination.context,
    play: (options = {}) => {
      if (!alive) throw disposed(owner)
      const recording = choose(options.variant)
      lastPlayed.set(shared.current, recording)
      const routed = { ...options, destination: options.destination ?? destination }
      const control = startVoice(recording, routed, (cause) => onError(unreadable(owner, cause)))
      voices.add(control)
      control.voice.ended.then(() => voices.delete(control))
      return control.voice
    },
    stop,
    dispose
  }
}
