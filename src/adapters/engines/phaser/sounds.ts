/** Sounds for Phaser's Web Audio, which plays only whole buffers. One with `stream` gets its own when it is first played. */

import type * as Phaser from "phaser"
import { onDemand } from "../audio/on-demand.ts"
import { decodeSamples } from "../audio/recording.ts"
import { unreadable } from "../errors.ts"
import type { Resource } from "../flat/holdings.ts"
import { entryOf } from "../flat/pack.ts"
import type { LoadContext } from "./recipes.ts"

type Manager = Phaser.Sound.WebAudioSoundManager

/** With what Phaser's declarations leave out. */
type Sound = Omit<Phaser.Sound.WebAudioSound, "rateUpdates"> & {
  rateUpdates: unknown[]
  createAndStartBufferSource(): void
}

interface Pending {
  readonly seconds: number
  /** Puts the samples in the stand-in's place, and says whether it could. */
  fetch(): Promise<boolean>
}

/** By the silent buffer that stands in Phaser's cache until then. */
const awaited = new WeakMap<AudioBuffer, Pending>()
const extended = new WeakSet<Manager>()

/** The sound counts as playing meanwhile, so it can be faded, paused or stopped as ever. */
const startOnceFetched = (sound: Sound): void => {
  const start = sound.createAndStartBufferSource
  sound.createAndStartBufferSource = async () => {
    const wanted = awaited.get(sound.audioBuffer)
    if (!wanted) return start.call(sound)
    sound.applyConfig()
    // Phaser tells the time by these, and none has been played.
    sound.rateUpdates.length = 0
    const isThere = await wanted.fetch()
    if (!sound.isPlaying || sound.source) return
    if (isThere) start.call(sound)
    else sound.stop()
  }
}

const extendManager = (manager: Manager): void => {
  if (extended.has(manager)) return
  extended.add(manager)
  const add = manager.add.bind(manager)
  manager.add = (key, config) => {
    const sound = add(key, config)
    const duration = awaited.get(sound.audioBuffer)?.seconds
    if (duration !== undefined) startOnceFetched(Object.assign(sound, { duration, totalDuration: duration }) as Sound)
    return sound
  }
}

/** The key plays the first variant. Where there are several, each also has `<key>#<variant>`. */
export const soundResource = (context: LoadContext, key: string, id: string): Resource<AudioBuffer> => {
  const { pack, game, reading, onError } = context
  const manager = game.sound as Manager
  const keys = new Set<string>()
  /** Once it has samples, an edit replaces them at once. */
  let hasSamples = false
  let isFreed = false
  const put = (name: string, audioBuffer: AudioBuffer): void => {
    keys.add(name)
    game.cache.audio.add(name, audioBuffer)
    const totalDuration = awaited.get(audioBuffer)?.seconds ?? audioBuffer.duration
    for (const sound of manager.getAll<Phaser.Sound.WebAudioSound>(name))
      Object.assign(sound, { audioBuffer, totalDuration, duration: sound.currentMarker?.duration ?? totalDuration })
  }
  const putAll = (variants: readonly { readonly id: string }[], buffers: readonly AudioBuffer[]): AudioBuffer => {
    if (isFreed) return buffers[0]
    put(key, buffers[0])
    if (variants.length > 1) for (const [at, variant] of variants.entries()) put(`${key}#${variant.id}`, buffers[at])
    return buffers[0]
  }
  const loadSamples = async (): Promise<AudioBuffer> => {
    const { codec, variants } = entryOf(pack, id, "sound")
    const buffers = await Promise.all(
      variants.map(async (variant, at) => {
        const bytes = await (at === 0 ? pack.bytes(id, reading) : pack.file(variant.file))
        return decodeSamples(bytes, { ...variant, codec }, manager.context).catch((cause) => {
          throw unreadable(`The sound "${id}"`, cause)
        })
      })
    )
    hasSamples = true
    return putAll(variants, buffers)
  }
  const loadOnce = onDemand(loadSamples)
  const fetch = async (): Promise<boolean> => {
    await loadOnce().catch(onError)
    return hasSamples && !isFreed
  }
  return {
    load: async () => {
      const { stream, variants } = entryOf(pack, id, "sound")
      if (!stream || hasSamples) return loadSamples()
      extendManager(manager)
      const standIns = variants.map(({ durationSeconds: seconds }) => {
        const standIn = manager.context.createBuffer(1, 1, manager.context.sampleRate)
        awaited.set(standIn, { seconds, fetch })
        return standIn
      })
      return putAll(variants, standIns)
    },
    free: () => {
      isFreed = true
      for (const name of keys) game.cache.audio.remove(name)
    }
  }
}
