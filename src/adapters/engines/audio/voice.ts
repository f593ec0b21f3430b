import { isLocked, unlock } from "./context.ts"
import type { Recording } from "./recording.ts"
import { type Source, startSource } from "./sources.ts"

export interface VoiceOptions {
  /** By default `true` where the variant has loop points. Without them, the whole of it loops. */
  readonly loop?: boolean
  /** A gain; 1 by default. */
  readonly volume?: number
  /** Speed and pitch together; 1 by default. */
  readonly rate?: number
  /** Where to start, in seconds; 0 by default. */
  readonly time?: number
  /** Fades in over this time; 0 by default. */
  readonly fadeSeconds?: number
  /** A node of the game's, such as a panner or a volume bus. By default the sound's own, or else the speakers. */
  readonly destination?: AudioNode
}

/** One playing of a sound. */
export interface Voice<Variant extends string = string> {
  readonly variant: Variant
  readonly playing: boolean
  /** Seconds into the sound. */
  readonly time: number
  /** Resolves when it is over, for whatever reason. */
  readonly ended: Promise<void>
  /** A gain, which may be set while it plays. */
  volume: number
  /** Speed and pitch together, which may be set while it plays. */
  rate: number
  /** Ends it at once, or after a fade out of `fadeSeconds`. */
  stop(options?: { readonly fadeSeconds?: number }): void
}

export interface VoiceControl {
  readonly voice: Voice
  /** A loop or a stream goes on in the reloaded recording. A short effect just finishes. */
  swap(next: Recording | undefined): void
}

/** An effect that the browser has held back for this long is dropped, or all would burst out at the first click. */
const LATEST_EFFECT_MS = 500

export const startVoice = (
  recording: Recording,
  options: VoiceOptions & { readonly destination: AudioNode },
  onFailure: (cause: unknown) => void
): VoiceControl => {
  const { destination, fadeSeconds = 0 } = options
  const { context } = destination
  let { volume = 1, rate = 1 } = options
  let playing = true
  let stopping = false
  let lastTime = 0
  let resolveEnded = (): void => {}
  const output = new GainNode(context, { gain: fadeSeconds > 0 ? 0 : volume })
  const ramp = (to: number, seconds: number): void => {
    const from = output.gain.value
    output.gain.cancelScheduledValues(0).setValueAtTime(seconds > 0 ? from : to, context.currentTime)
    if (seconds > 0) output.gain.linearRampToValueAtTime(to, context.currentTime + seconds)
  }
  const finish = (failure?: unknown): void => {
    if (!playing) return
    playing = false
    lastTime = Math.min(source?.time() ?? 0, recording.durationSeconds)
    source?.stop()
    // A game may keep a voice that is over, which must not keep a long loop's samples.
    source = undefined
    output.disconnect()
    resolveEnded()
    if (failure) onFailure(failure)
  }
  const loops = (heard: Recording): boolean => options.loop ?? heard.loop !== undefined
  const start = (heard: Recording, time: number): Source => {
    const loop = loops(heard) ? (heard.loop ?? { start: 0, end: heard.durationSeconds }) : undefined
    return startSource(heard, { output, time, rate, loop, onEnd: finish })
  }

  unlock(context)
  output.connect(destination)
  if (fadeSeconds > 0) ramp(volume, fadeSeconds)
  let source: Source | undefined = start(recording, Math.max(0, options.time ?? 0))
  const isEffect = !loops(recording) && recording.data instanceof AudioBuffer
  if (isEffect && isLocked(context)) {
    // Right after a gesture, the context is only waiting for the device.
    setTimeout(() => isLocked(context) && !navigator.userActivation?.isActive && finish(), LATEST_EFFECT_MS)
  }

  const voice: Voice = {
    variant: recording.id,
    ended: new Promise((resolve) => {
      resolveEnded = resolve
    }),
    get playing() {
      return playing
    },
    get time() {
      return source?.time() ?? lastTime
    },
    get volume() {
      return volume
    },
    set volume(next) {
      volume = next
      if (!stopping) ramp(next, 0)
    },
    get rate() {
      return rate
    },
    set rate(next) {
      rate = next
      source?.setRate(next)
    },
    stop: ({ fadeSeconds = 0 } = {}) => {
      if (!(fadeSeconds > 0) || isLocked(context)) return finish()
      stopping = true
      ramp(0, fadeSeconds)
      setTimeout(finish, fadeSeconds * 1000)
    }
  }
  const swap: VoiceControl["swap"] = (next) => {
    if (isEffect || !source) return
    if (!next) return finish()
    const time = source.time()
    source.stop()
    source = start(next, time)
  }
  return { voice, swap }
}
