/** Which clips play, at what time and with what weight. It knows no engine and no node. */
import type { Clip } from "./clips.ts"
import { type CueEvent, cuesPassed, type Stretch } from "./cues.ts"
import type { Layer } from "./pose.ts"

export interface PlayClipOptions {
  /** By default as the clip says, and `true` if it says nothing. */
  readonly loop?: boolean
  /** Cross-fades from the present pose over this time. 0 by default. */
  readonly fadeSeconds?: number
  /** 1 by default. Below 0 the clip runs backwards. */
  readonly speed?: number
  /** Where to start, in seconds. By default the clip's start, or its end if it runs backwards. */
  readonly time?: number
  /** Called when a clip that does not loop reaches its end, and not if it is stopped or replaced first. */
  readonly onEnd?: () => void
}

interface Run {
  clip: Clip
  time: number
  weight: number
  speed: number
  /** `undefined` follows the clip, which a reload may change. */
  readonly loop?: boolean
  readonly onEnd?: () => void
  /** Time has moved it since it was started or sought. */
  hasMoved?: boolean
}

/** A clip this faint is dropped, which bounds the work when fades interrupt each other in every frame. */
const FAINTEST = 1e-3

const loops = ({ loop, clip }: Run): boolean => loop ?? clip.loop === "loop"

const within = (clip: Clip, time: number): number => Math.min(clip.durationSeconds, Math.max(0, time || 0))

/** Nothing where the run stands still. */
const advance = (run: Run, seconds: number): Stretch | undefined => {
  const { clip, time: from, hasMoved } = run
  const step = seconds * run.speed
  if (step === 0) return undefined
  const laps = loops(run) && clip.durationSeconds > 0 ? Math.floor((from + step) / clip.durationSeconds) : 0
  run.time = within(clip, from + step - clip.durationSeconds * laps)
  run.hasMoved = true
  return { from, to: run.time, isBackward: step < 0, wraps: Math.abs(laps), isFirst: !hasMoved }
}

/** Whether the run has reached the end that it is heading for. */
const isOver = (run: Run, { to, isBackward }: Stretch): boolean =>
  !loops(run) && to === (isBackward ? 0 : run.clip.durationSeconds)

export class Player {
  paused = false
  /** The clip that was played last, until it is stopped. */
  current: Run | undefined
  /** What is fading out, or what `hold` set. */
  private others: Run[] = []
  private fadeLeft = 0
  private ended = false

  constructor(
    private readonly pose: (layers: readonly Layer[]) => void,
    private readonly tell?: (cue: CueEvent) => void
  ) {}

  get playing(): boolean {
    const { current } = this
    return !this.paused && (this.fadeLeft > 0 || (current !== undefined && current.speed !== 0 && !this.ended))
  }

  play(clip: Clip, { loop, fadeSeconds = 0, speed, time, onEnd }: PlayClipOptions = {}): void {
    this.paused = false
    const { current } = this
    // A game may ask for its walk in every frame.
    if (current?.clip === clip && time === undefined && loops(current) && (loop ?? clip.loop === "loop")) {
      current.speed = speed ?? current.speed
      return
    }
    const start = within(clip, time ?? ((speed ?? 1) < 0 ? clip.durationSeconds : 0))
    this.fadeTo({ clip, time: start, weight: 0, speed: speed ?? 1, loop, onEnd }, fadeSeconds)
  }

  stop(fadeSeconds = 0): void {
    this.paused = false
    this.fadeTo(undefined, fadeSeconds)
  }

  /** Ends any fade, so that one time always shows one pose. */
  seek(seconds: number): void {
    if (!this.current) return
    this.current.time = within(this.current.clip, seconds)
    this.current.hasMoved = false
    this.ended = false
    this.fade(Infinity)
    this.show()
  }

  hold(layers: readonly Layer[]): void {
    this.current = undefined
    this.fadeLeft = 0
    this.others = layers.map(({ clip, time, weight }) => ({ clip, time: within(clip, time), weight, speed: 0 }))
    this.show()
  }

  update(seconds: number): void {
    const { current } = this
    if (!current && this.others.length === 0) {
      this.fadeLeft = 0
      return
    }
    const step = this.paused || !(seconds > 0) || seconds === Infinity ? 0 : seconds
    for (const run of this.others) advance(run, step)
    const stretch = current && advance(current, step)
    if (this.fadeLeft > 0) this.fade(step)
    this.show()
    if (!stretch) return
    const ends = !this.ended && isOver(current, stretch)
    this.ended ||= ends
    // A clip that is fading out tells none, or a cross-fade would sound each step twice.
    const { cues, name: clip } = current.clip
    if (cues) for (const cue of cuesPassed(cues, stretch)) this.tell?.({ ...cue, clip })
    if (!ends || this.current !== current) return
    // First, so that a clip which the listener starts fades from this one's last frame.
    current.onEnd?.()
    if (this.current === current && this.ended && current.clip.loop === "once") this.stop()
  }

  /** Goes on with a reloaded model's clips of the same names. */
  retarget(find: (name: string) => Clip | undefined): void {
    const survives = (run: Run): boolean => {
      const clip = find(run.clip.name)
      if (clip) Object.assign(run, { clip, time: within(clip, run.time) })
      return clip !== undefined
    }
    this.others = this.others.filter(survives)
    if (this.current && !survives(this.current)) this.current = undefined
    this.show()
  }

  private fadeTo(next: Run | undefined, fadeSeconds: number): void {
    if (this.current) this.others.push(this.current)
    this.current = next
    this.ended = false
    this.fadeLeft = fadeSeconds
    this.fade(0)
    this.show()
  }

  /** Each step takes its share of what is left, which adds up to a straight line from wherever the weights were. */
  private fade(seconds: number): void {
    const kept = this.fadeLeft > seconds ? 1 - seconds / this.fadeLeft : 0
    this.fadeLeft = kept > 0 ? this.fadeLeft - seconds : 0
    for (const run of this.others) run.weight *= kept
    this.others = this.others.filter(({ weight }) => weight > FAINTEST)
    if (this.current) this.current.weight = 1 - (1 - this.current.weight) * kept
  }

  private show(): void {
    this.pose(this.current ? [...this.others, this.current] : this.others)
  }
}
