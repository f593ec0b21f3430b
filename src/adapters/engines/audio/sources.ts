/** Plays a recording from decoded samples or through a media element, behind one interface. */
import { onGesture } from "./context.ts"
import type { Loop, Looped, Recording } from "./recording.ts"

export interface Source {
  /** Seconds into the recording. */
  time(): number
  setRate(rate: number): void
  stop(): void
}

export interface SourceOptions {
  readonly output: AudioNode
  readonly time: number
  readonly rate: number
  readonly loop: Loop | undefined
  /** At the recording's end, or with the reason why it cannot play. */
  readonly onEnd: (failure?: unknown) => void
}

const wrap = (time: number, loop: Loop | undefined): number =>
  loop && time >= loop.end && loop.end > loop.start
    ? loop.start + ((time - loop.start) % (loop.end - loop.start))
    : time

const playSamples = (buffer: AudioBuffer, { output, time, rate, loop, onEnd }: SourceOptions): Source => {
  const { context } = output
  const node = new AudioBufferSourceNode(context, {
    buffer,
    playbackRate: rate,
    ...(loop && { loop: true, loopStart: loop.start, loopEnd: loop.end })
  })
  let mark = { time, rate, clock: context.currentTime }
  const now = (): number => wrap(mark.time + (context.currentTime - mark.clock) * mark.rate, loop)
  node.onended = () => onEnd()
  node.connect(output)
  node.start(0, now())
  return {
    time: now,
    setRate: (next) => {
      mark = { time: now(), rate: next, clock: context.currentTime }
      node.playbackRate.value = next
    },
    stop: () => {
      node.onended = null
      node.stop()
      node.disconnect()
    }
  }
}

/** A media element throws outside these. */
const streamRate = (rate: number): number => Math.min(16, Math.max(1 / 16, rate))

const playStream = (
  data: Blob | string,
  durationSeconds: number,
  { output, time, rate, loop, onEnd }: SourceOptions
): Source => {
  const context = output.context as AudioContext
  const element = new Audio()
  const node = context.createMediaElementSource(element)
  const url = typeof data === "string" ? data : URL.createObjectURL(data)
  // Without CORS, Web Audio hears only silence from another origin.
  element.crossOrigin = "anonymous"
  element.src = url
  element.preservesPitch = false
  element.playbackRate = streamRate(rate)
  element.currentTime = wrap(time, loop)
  element.loop = loop !== undefined && loop.start === 0 && loop.end >= durationSeconds

  // An element would run on unheard behind a suspended context, so it follows the context's state.
  const follow = (): void => {
    if (context.state !== "running") element.pause()
    else if (element.paused) element.play().catch(() => {})
  }
  // An element knows no loop points, so a timer makes the jump.
  let timer: ReturnType<typeof setTimeout> | undefined
  const watchLoop = (): void => {
    clearTimeout(timer)
    if (!loop || element.loop || element.paused || element.seeking) return
    const secondsLeft = (loop.end - element.currentTime) / element.playbackRate
    if (secondsLeft > 0.002) timer = setTimeout(watchLoop, secondsLeft * 1000)
    else element.currentTime = loop.start
  }
  const ending = new AbortController()
  const on = (target: EventTarget, type: string, listener: () => void): void =>
    target.addEventListener(type, listener, { signal: ending.signal })
  on(element, "timeupdate", watchLoop)
  on(element, "ratechange", watchLoop)
  on(element, "error", () => onEnd(element.error?.message || "The browser cannot play it."))
  on(element, "ended", () => {
    if (!loop) return onEnd()
    element.currentTime = loop.start
    follow()
  })
  on(context, "statechange", follow)
  const leaveGestures = onGesture(follow)
  node.connect(output)
  follow()
  return {
    time: () => element.currentTime,
    setRate: (next) => {
      element.playbackRate = streamRate(next)
    },
    stop: () => {
      ending.abort()
      leaveGestures()
      clearTimeout(timer)
      node.disconnect()
      // This is what ends the download and frees the decoder.
      element.removeAttribute("src")
      element.load()
      if (url !== data) URL.revokeObjectURL(url)
    }
  }
}

/** Silent until `ready` gives the way to start it. */
const playOnceReady = (ready: Promise<(options: SourceOptions) => Source>, options: SourceOptions): Source => {
  let { rate } = options
  let source: Source | undefined
  let isStopped = false
  ready
    .then((start) => {
      if (!isStopped) source = start({ ...options, rate })
    })
    .catch((cause) => isStopped || options.onEnd(cause))
  return {
    time: () => source?.time() ?? wrap(options.time, options.loop),
    setRate: (next) => {
      rate = next
      source?.setRate(next)
    },
    stop: () => {
      isStopped = true
      source?.stop()
    }
  }
}

export const startSource = (recording: Recording, options: SourceOptions): Source => {
  const { data, durationSeconds } = recording
  if (typeof data === "function") {
    const ready = data().then((content) => (now: SourceOptions) => startSource({ ...recording, ...content }, now))
    return playOnceReady(ready, options)
  }
  const playData = (now: SourceOptions): Source =>
    data instanceof AudioBuffer ? playSamples(data, now) : playStream(data, durationSeconds, now)
  const playLooped =
    ({ buffer, loop }: Looped) =>
    (now: SourceOptions): Source =>
      playSamples(buffer, { ...now, loop })
  const looped = options.loop && recording.looped?.()
  if (!(looped instanceof Promise)) return (looped ? playLooped(looped) : playData)(options)
  // If its samples cannot be decoded, as for lack of memory, the recording streams after all.
  const ready = looped.then(playLooped, () => playData)
  return playOnceReady(ready, options)
}
