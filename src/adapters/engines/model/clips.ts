/**
 * A model's clips. We sample them, and not the engines: a pose and a cross-fade are then the same in both, and an
 * instance does not copy every track of every clip, as Babylon's animation groups must.
 */

import { remember } from "../../../domain/base/collections.ts"
import { accessorAt, COMPONENTS, elementLayout, readFloats } from "../../../domain/formats/gltf/accessor.ts"
import type { Cue } from "../../../domain/formats/gltf/cues.ts"
import { describeModel } from "../../../domain/formats/gltf/describe.ts"
import { isObject } from "../../../domain/formats/gltf/json.ts"
import { MAX_COMPONENTS } from "../../../domain/formats/gltf/limits.ts"
import type { Model } from "../../../domain/formats/gltf/model.ts"
import { readTracks, type Track } from "../../../domain/operations/pose/clip.ts"
import { unreadable } from "../errors.ts"

export interface ClipInfo<Name extends string = string, CueName extends string = string> {
  readonly name: Name
  readonly durationSeconds: number
  /** What the clip does at its end, unless `play` says otherwise. After `once` the model returns to rest. */
  readonly loop: "loop" | "once" | "hold_on_last_frame"
  /** Of a clip that the build put in place: how fast it moved the model, in scene units a second. */
  readonly speed?: number
  /** In order of time. Absent where it has none. */
  readonly cues?: readonly Cue<CueName>[]
}

export interface Clip extends ClipInfo {
  /** Read on first use: a character has dozens of clips, and plays a few. */
  tracks(): readonly Track[]
}

/** A game may load a GLB that no build has checked, so a count is held against the bytes before room is made for it. */
const readKeys = (model: Model, index: number): Float32Array => {
  const accessor = accessorAt(model.json, index)
  const { bufferView, count, sparse, type } = accessor
  const room =
    bufferView === undefined
      ? MAX_COMPONENTS / COMPONENTS[type]
      : model.views[bufferView].length / elementLayout(accessor).byteLength
  if (count <= room && (sparse?.count ?? 0) <= count) return readFloats(model, index)
  throw new Error(`Accessor ${index} declares more values than it holds.`)
}

/** Key times have 32 bits, so a cue at a clip's end may lie just past it. */
export const cuesWithin = (cues: readonly Cue[] | undefined, durationSeconds: number): Pick<ClipInfo, "cues"> =>
  cues?.length ? { cues: cues.map(({ name, time }) => ({ name, time: Math.min(time, durationSeconds) })) } : {}

export const readClips = (model: Model): Clip[] => {
  const summaries = describeModel(model.json).clips
  const floats = remember((accessor: number) => readKeys(model, accessor))
  return (model.json.animations ?? []).map((animation, index) => {
    const { ashfoxLoop: loop, ashfoxDurationSeconds: declared } = isObject(animation.extras) ? animation.extras : {}
    let tracks: Track[] | undefined
    // A clip may go on after its last key.
    const durationSeconds = Math.max(summaries[index].durationSeconds, typeof declared === "number" ? declared : 0)
    return {
      name: summaries[index].name,
      durationSeconds,
      ...cuesWithin(summaries[index].cues, durationSeconds),
      loop: loop === "once" || loop === "hold_on_last_frame" ? loop : "loop",
      tracks: () => {
        try {
          tracks ??= readTracks({ model, floats }, index)
          return tracks
        } catch (cause) {
          throw unreadable(`The clip "${summaries[index].name}"`, cause)
        }
      }
    }
  })
}
