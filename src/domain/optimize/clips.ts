/**
 * Rewrites clips. A rig with many clips is mostly JSON: an accessor takes about 90 bytes, a sampler 30 and a key 3.
 * So tracks share timelines, constant values and samplers, and a track gets its own timeline only where that pays.
 */
import { type AnimationSampler, type Channel, copyJson, type Draft, isObject } from "../gltf/json.ts"
import type { Pose } from "../pose/pose.ts"
import { remember } from "../pose/rig.ts"
import { type ClipTrack, readClipTracks } from "./clip-tracks.ts"
import { type Column, gather, pick } from "./column.ts"
import { constantOf, type Fit, fitCurve, neededKeys, staysAt } from "./curve.ts"
import type { Rewrite } from "./rewrite.ts"

/** About what each adds to the compressed file, in bytes. */
const TIMELINE_COST = 120
const TIME_COST = 3
const NUMBER_COST = 0.8

const propertyOf = ({ target }: Channel): string => {
  const pointer = target.extensions?.KHR_animation_pointer
  return isObject(pointer) ? `${pointer.pointer}` : `/nodes/${target.node}/${target.path}`
}

/**
 * The tracks that hold a property at rest which no clip moves. Any other constant track must stay: in an engine that
 * leaves a property where the last clip put it, that track is what brings it back.
 */
const findIdle = ({ source }: Rewrite, clips: readonly ClipTrack[][]): Set<ClipTrack> => {
  // A file without meshes is a set of clips for other bodies, whose rest poses and other clips are not known here.
  if (!source.model.json.meshes?.length) return new Set()
  const tracks = clips.flat()
  const moved = new Set<string>()
  for (const { channel, motion } of tracks) {
    const property = propertyOf(channel)
    if (moved.has(property) || (motion && staysAt(motion.curve, motion.rest))) continue
    // A pointer may name one number of a property.
    moved.add(property).add(property.replace(/\/\d+$/, ""))
  }
  const isPlain = ({ channel, sampler }: ClipTrack): boolean =>
    [channel, channel.target, sampler].every(({ extras, extensions }) => extras === undefined && !extensions)
  return new Set(tracks.filter((track) => !moved.has(propertyOf(track.channel)) && isPlain(track)))
}

interface Keys {
  readonly times: Float32Array
  readonly column: Column
  readonly stepped?: boolean
}

/** For curves on one timeline. */
const reduceTogether = (fits: ReadonlyMap<ClipTrack, Fit>, keyed: Map<ClipTrack, Keys>): void => {
  const keep = (track: ClipTrack, { curve, column }: Fit, keys: readonly number[]): void => {
    const { times, interpolation } = curve
    const stepped = interpolation === "STEP"
    keyed.set(track, { times: gather(times, 1, keys), column: pick(column, keys, times.length), stepped })
  }
  const together = [...fits].filter(([track, fit]) => {
    const keys = neededKeys([fit])
    const saved = (fit.curve.times.length - keys.length) * fit.curve.size * NUMBER_COST
    // Every track of two keys has the same timeline, so that one is as good as free.
    if (keys.length > 2 && saved < TIMELINE_COST + keys.length * TIME_COST) return true
    keep(track, fit, keys)
    return false
  })
  const keys = together.length > 0 ? neededKeys(together.map(([, fit]) => fit)) : []
  for (const [track, fit] of together) keep(track, fit, keys)
}

/** New keys for the tracks that get them. The rest of `tracks` stay as they are. */
const rekey = (
  { source, encoders }: Rewrite,
  tracks: readonly ClipTrack[],
  start: number,
  end: number
): Map<ClipTrack, Keys> => {
  const keyed = new Map<ClipTrack, Keys>()
  const timelines = new Map<string, Map<ClipTrack, Fit>>()
  const nameOf = remember((times: Float32Array) => new Uint32Array(times.buffer).join())
  const held: [ClipTrack, Column][] = []
  let last = -Infinity
  for (const track of tracks) {
    const { motion, sampler } = track
    const constant = motion && constantOf(motion.curve, motion.rest, encoders)
    if (constant) {
      held.push([track, constant])
      continue
    }
    const times = source.floats(sampler.input)
    last = Math.max(last, times[times.length - 1])
    if (!motion || motion.curve.interpolation === "CUBICSPLINE") continue
    const fits = timelines.get(nameOf(times)) ?? new Map<ClipTrack, Fit>()
    timelines.set(nameOf(times), fits.set(track, fitCurve(motion.curve, encoders)))
  }
  for (const fits of timelines.values()) reduceTogether(fits, keyed)
  for (const [at, [track, column]] of held.entries()) {
    // Engines take a clip's length from its keys, so one constant track spans it if no moving one does.
    const spans = at === 0 && last < end && start < end
    const times = spans ? Float32Array.of(start, end) : Float32Array.of(start)
    keyed.set(track, { times, column: spans ? pick(column, [0, 0], 1) : column })
  }
  return keyed
}

export const optimizeClips = (rewrite: Rewrite, pose: Pose): void => {
  const { source, json } = rewrite
  const clips = readClipTracks(rewrite, pose)
  const idle = findIdle(rewrite, clips)
  for (const [index, animation] of json.animations?.entries() ?? []) {
    const all = clips[index]
    const timesOf = ({ sampler }: ClipTrack): Float32Array => source.floats(sampler.input)
    const startOf = (tracks: readonly ClipTrack[]): number =>
      tracks.reduce((least, track) => Math.min(least, timesOf(track)[0]), Infinity)
    const endOf = (tracks: readonly ClipTrack[]): number =>
      tracks.reduce((most, track) => Math.max(most, timesOf(track).at(-1) ?? 0), -Infinity)
    const [start, end] = [startOf(all), endOf(all)]
    const needed = all.filter((track) => !idle.has(track))
    // One idle track stays where the clip would otherwise be empty or shorter.
    const spare = startOf(needed) > start || endOf(needed) < end ? all.find((track) => idle.has(track)) : undefined
    const tracks = all.filter((track) => track === spare || !idle.has(track))
    const keyed = rekey(rewrite, tracks, start, end)
    animation.samplers = []
    animation.channels = tracks.map((track) => {
      const keys = keyed.get(track)
      const { interpolation, ...sampler }: Draft<AnimationSampler> = copyJson(track.sampler)
      if (keys) {
        sampler.input = rewrite.add({ values: keys.times, type: "SCALAR", bounds: true })
        sampler.output = rewrite.add(keys.column)
      }
      const said = keys ? keys.stepped : interpolation && interpolation !== "LINEAR"
      return {
        ...copyJson(track.channel),
        sampler: animation.samplers.push(said ? { ...sampler, interpolation } : sampler) - 1
      }
    })
  }
}

/** After equal accessors have become one: channels of a clip with equal samplers share one. */
export const shareSamplers = ({ animations = [] }: Rewrite["json"]): void => {
  for (const animation of animations) {
    const { samplers } = animation
    const known = new Map<string, number>()
    animation.samplers = []
    for (const channel of animation.channels) {
      const sampler = samplers[channel.sampler]
      const key = JSON.stringify(sampler)
      channel.sampler = known.get(key) ?? animation.samplers.push(sampler) - 1
      known.set(key, channel.sampler)
    }
  }
}
