/** The clips of one prefab or model within a scene. Each has a player of its own, over the scene's nodes. */
import { unknownName } from "../errors.ts"
import type { Clip } from "../model/clips.ts"
import { Player } from "../model/player.ts"
import type { Layer } from "../model/pose.ts"
import type { PrefabInstance } from "./types.ts"

/** What a player works on in one version of the scene. */
export interface Cast {
  readonly clips: readonly Clip[]
  readonly pose: (layers: readonly Layer[]) => void
}

export interface PrefabPlayer {
  readonly instance: PrefabInstance
  update(seconds: number): void
  /** Goes on with the clips of the same names. */
  recast(cast: Cast): void
}

/** `owner` starts a sentence. `check` throws once the scene is disposed. */
export const createPrefabPlayer = (owner: string, first: Cast, check: () => void): PrefabPlayer => {
  let cast = first
  const player = new Player((layers) => cast.pose(layers))
  const find = (name: string): Clip | undefined => cast.clips.find((clip) => clip.name === name)
  const named = (name: string): Clip => {
    check()
    const clip = find(name)
    if (clip) return clip
    const known = cast.clips.map((other) => other.name)
    throw unknownName(owner, "clip", name, known)
  }
  return {
    instance: {
      get clips() {
        return cast.clips.map(({ tracks: _, ...info }) => info)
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
    },
    update: (seconds) => player.update(seconds),
    recast: (next) => {
      cast = next
      player.retarget(find)
    }
  }
}
