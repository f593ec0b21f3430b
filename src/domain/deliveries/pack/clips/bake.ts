/** A model that holds every clip that it plays, for an engine whose importer plays a file's own clips only. */

import { cached, remember } from "../../../base/collections.ts"
import { add, addAccessor } from "../../../formats/gltf/builder.ts"
import { clipNames } from "../../../formats/gltf/describe.ts"
import { isObject } from "../../../formats/gltf/json.ts"
import { editModel, type Model } from "../../../formats/gltf/model.ts"
import { readTracks, type Track } from "../../../operations/pose/clip.ts"
import { durationOf } from "../../../operations/pose/clip-set.ts"
import { restOf } from "../../../operations/pose/pose.ts"
import { retargeter } from "../../../operations/pose/retarget.ts"
import { rigOf } from "../../../operations/pose/rig.ts"

export interface BakedClip {
  readonly name: string
  /** Which of the models holds it. The first is the body. */
  readonly holder: number
}

const placesOf = ({ json }: Model): Map<string, number> =>
  new Map(clipNames(json.animations ?? []).map((name, at) => [name, at]))

/** The body with just these clips, in their order. They move it as the bindings' own retargeting does. */
export const bakeClips = (models: readonly Model[], clips: readonly BakedClip[]): Model => {
  const [body] = models
  const draft = editModel(body)
  const { animations: own = [], nodes = [] } = draft.json
  const sourceOf = remember((holder: number) => ({
    rig: rigOf(models[holder]),
    places: placesOf(models[holder]),
    retarget: retargeter(models[holder].json, body.json, false)
  }))
  const timelines = new Map<Float32Array, number>()
  const samplerOf = ({ times, values, path, interpolation }: Track) => ({
    input: cached(timelines, times, () => addAccessor(draft, { values: times, type: "SCALAR", bounds: true })),
    output: addAccessor(draft, { values, type: path === "rotation" ? "VEC4" : "VEC3" }),
    interpolation
  })
  /** A clip cannot be empty, though the body may lack all the bones that it moves. */
  const stillFor = (seconds: number): Track => {
    const values = Float32Array.from(restOf(nodes[0]).scale)
    return { node: 0, path: "scale", interpolation: "STEP", times: Float32Array.of(seconds), values }
  }

  draft.json.animations = []
  for (const { name, holder } of clips) {
    const { rig, places, retarget } = sourceOf(holder)
    const index = places.get(name) as number
    if (holder === 0) {
      add(draft, "animations", { ...own[index], name })
      continue
    }
    const given = readTracks(rig, index).filter(({ path }) => path !== "weights")
    const fitted = given.flatMap((track) => retarget(track) ?? [])
    const seconds = durationOf(given)
    const tracks = fitted.length > 0 ? fitted : [stillFor(seconds)]
    // glTF lets no clip move a node that has a matrix.
    for (const { node } of tracks.filter(({ node }) => nodes[node].matrix)) {
      Object.assign(nodes[node], restOf(nodes[node]), { matrix: undefined })
    }
    const { extras } = rig.model.json.animations?.[index] ?? {}
    const isShorter = durationOf(tracks) < seconds
    add(draft, "animations", {
      name,
      extras: isShorter ? { ashfoxDurationSeconds: seconds, ...(isObject(extras) && extras) } : extras,
      channels: tracks.map(({ node, path }, sampler) => ({ sampler, target: { node, path } })),
      samplers: tracks.map(samplerOf)
    })
  }
  return draft
}
