/** A player as a game steers it: by clip names. A model has these, and so has each prefab within a scene. */
import { unknownName } from "../errors.ts"
import type { Clip } from "./clips.ts"
import type { Player } from "./player.ts"
import type { ModelInstance } from "./types.ts"

export type ClipControls = Pick<
  ModelInstance<unknown, unknown>,
  "clips" | "clip" | "time" | "paused" | "speed" | "play" | "stop" | "pause" | "resume" | "seek" | "pose"
>

/** `owner` starts a sentence. `clips` gives those of the present version. `check` throws once the owner is disposed. */
export const clipControls = (
  owner: string,
  player: Player,
  clips: () => readonly Clip[],
  check: () => void
): ClipControls => {
  const named = (name: string): Clip => {
    check()
    const clip = clips().find((other) => other.name === name)
    if (clip) return clip
    throw unknownName(
      owner,
      "clip",
      name,
      clips().map((other) => other.name)
    )
  }
  return {
    get clips() {
      return clips().map(({ tracks: _, ...info }) => info)
    },
    get clip() {
      return player.current?.clip.name
    },
    get time() {
      return player.current?.time ?? 0
    },
    get paused() {
      return player.paused
    },
    get speed() {
      return player.current?.speed ?? 1
    },
    set speed(speed) {
      if (player.current) player.current.speed = speed
    },
    play: (name, options) => player.play(named(name), options),
    stop: (options) => player.stop(options?.fadeSeconds),
    pause: () => {
      player.paused = true
    },
    resume: () => {
      player.paused = false
    },
    seek: (seconds) => player.seek(seconds),
    pose: (layers) => player.hold(layers.map(({ clip, time, weight = 1 }) => ({ clip: named(clip), time, weight })))
  }
}
