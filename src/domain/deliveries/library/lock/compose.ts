/** A library's character as one model: its parts joined, and the clips of its sets on its own nodes. */

import { remember } from "../../../base/collections.ts"
import { error } from "../../../base/diagnostic/diagnostic.ts"
import type { Report } from "../../../base/diagnostic/refusal.ts"
import { readFloats } from "../../../formats/gltf/accessor.ts"
import { addAccessor } from "../../../formats/gltf/builder.ts"
import { type Animation, type Draft, isObject } from "../../../formats/gltf/json.ts"
import { editModel, type Model, type ModelDraft } from "../../../formats/gltf/model.ts"
import { readTracks, type Track } from "../../../operations/pose/clip.ts"
import { durationOf } from "../../../operations/pose/clip-set.ts"
import { restOf } from "../../../operations/pose/pose.ts"
import { retargeter } from "../../../operations/pose/retarget.ts"
import { attachPart, findBone } from "../attach-part.ts"
import { CLIP_SLACK_SECONDS } from "../item-check.ts"
import type { ClipEntry } from "../items.ts"

/** JSON. The models that go with it are one for each of `bones`, then one for each of `sets`. */
export interface Composition {
  /** For each piece, the bone that carries it. The first piece supplies the skeleton. */
  readonly bones: readonly (string | null)[]
  readonly sets: readonly {
    readonly sameSkeleton: boolean
    readonly clips: readonly Pick<ClipEntry, "name" | "duration" | "loop">[]
  }[]
}

type SetPlan = Composition["sets"][number]

/** glTF lets no clip move a node that has a matrix. */
const makeMovable = ({ json: { nodes = [] } }: ModelDraft, index: number): void => {
  const { matrix, ...node } = nodes[index]
  if (!matrix) return
  const { translation, rotation, scale } = restOf(nodes[index])
  nodes[index] = { ...node, translation: [...translation], rotation: [...rotation], scale: [...scale] }
}

/** What the item says of a clip, in the keys that a pack's model has for it. */
const extrasOf = (own: unknown, { loop, duration }: SetPlan["clips"][number], tracks: readonly Track[]) => {
  const extras: Record<string, unknown> = isObject(own) ? { ...own } : {}
  if (loop) extras.ashfoxLoop = "loop"
  else if (loop === false && extras.ashfoxLoop !== "once") extras.ashfoxLoop = "hold_on_last_frame"
  if (duration > durationOf(tracks) + CLIP_SLACK_SECONDS) extras.ashfoxDurationSeconds ??= duration
  return Object.keys(extras).length > 0 ? { extras } : {}
}

const clipsFor = (whole: ModelDraft, set: Model, { sameSkeleton, clips }: SetPlan): Draft<Animation>[] => {
  const retarget = retargeter(set.json, whole.json, sameSkeleton)
  const floats = remember((accessor: number) => readFloats(set, accessor))
  const inputOf = remember((values: Float32Array) => addAccessor(whole, { values, type: "SCALAR", bounds: true }))
  const { animations = [] } = set.json
  return clips.flatMap((entry) => {
    const index = animations.findIndex(({ name }) => name === entry.name)
    const own = readTracks({ model: set, floats }, index).filter(({ path }) => path !== "weights")
    const tracks = own.flatMap((track) => retarget(track) ?? [])
    if (tracks.length === 0) return []
    for (const { node } of tracks) makeMovable(whole, node)
    return {
      name: entry.name,
      ...extrasOf(animations[index].extras, entry, tracks),
      channels: tracks.map(({ node, path }, sampler) => ({ sampler, target: { node, path } })),
      samplers: tracks.map(({ times, values, path, interpolation }) => ({
        input: inputOf(times),
        output: addAccessor(whole, { values, type: path === "rotation" ? "VEC4" : "VEC3" }),
        interpolation
      }))
    }
  })
}

/** The library keeps a clip's morph channels in the body, under the clip's name. Here the two halves meet again. */
const withOwnChannels = (clip: Draft<Animation>, own: Draft<Animation> | undefined): Draft<Animation> => {
  const kept = own?.channels.filter(({ target }) => target.path === "weights" || target.node === undefined) ?? []
  if (!own || kept.length === 0) return clip
  return {
    ...clip,
    channels: [...clip.channels, ...kept.map((channel, at) => ({ ...channel, sampler: clip.samplers.length + at }))],
    samplers: [...clip.samplers, ...kept.map(({ sampler }) => own.samplers[sampler])]
  }
}

export const composeModel = ({ bones, sets }: Composition, models: readonly Model[], report: Report): Model => {
  const whole = editModel(models[0])
  for (const [at, bone] of [...bones.entries()].slice(1)) {
    if (bone !== null && findBone(whole.json, bone) === undefined) {
      report(error("pin.item", `A part hangs on the bone "${bone}", which the character lacks.`))
    } else attachPart(whole, models[at], bone ?? undefined)
  }
  const bound = new Map<string | undefined, Draft<Animation>>()
  for (const [at, set] of sets.entries()) {
    // Of two clips with one name, the earlier set's wins.
    const clips = set.clips.filter(({ name }) => !bound.has(name))
    for (const clip of clipsFor(whole, models[bones.length + at], { ...set, clips })) bound.set(clip.name, clip)
  }
  if (bound.size === 0) return whole
  const { animations: own = [] } = whole.json
  const namesakeOf = ({ name }: Animation) => own.find((clip) => clip.name === name)
  whole.json.animations = [
    ...[...bound.values()].map((clip) => withOwnChannels(clip, namesakeOf(clip))),
    ...own.filter(({ name }) => !bound.has(name))
  ]
  return whole
}
