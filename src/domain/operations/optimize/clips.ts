/**
 * Rewrites clips. A rig with many clips is mostly JSON: an accessor takes about 90 bytes, a sampler 30 and a key 3.
 * So tracks share timelines, constant values and samplers, and a track gets its own timeline only where that pays.
 */

import { remember } from "../../base/collections.ts"
import { type AnimationSampler, type Channel, type Draft, isObject, type Property } from "../../formats/gltf/json.ts"
import type { Pose } from "../pose/pose.ts"
import { type ClipTrack, type Motion, readClipTracks } from "./clip-tracks.ts"
import { type Column, gather, pick } from "./column.ts"
import { type Fit, fitCurve, heldKey, isStraight, neededKeys, staysAt } from "./curve.ts"
import type { Rewrite } from "./rewrite.ts"

/** About what each adds to the compressed file, in bytes. */
const TIMELINE_COST = 120
const TIME_COST = 3
const NUMBER_COST = 0.8

/** A bit for each of a node's properties. */
const BITS: Readonly<Record<string, number>> = { translation: 1, rotation: 2, scale: 4, weights: 8 }

/** The node and the property that a channel drives, through `KHR_animation_pointer` too. */
const drivenBy = ({ target }: Channel): Channel["target"] => {
  const extension = target.extensions?.KHR_animation_pointer
  const match = isObject(extension) && /^\/nodes\/(\d+)\/(\w+)/.exec(`${extension.pointer}`)
  return match ? { node: Number(match[1]), path: match[2] } : target
}

const isBare = ({ extras, extensions }: Property): boolean => extras === undefined && extensions === undefined

/**
 * Picks the tracks that hold a property at rest which no clip moves. Any other constant track must stay: in an engine
 * that leaves a property where the last clip put it, that track is what brings it back.
 */
const idleAmong = ({ source, takenApart }: Rewrite, clips: readonly ClipTrack[][]): ((track: ClipTrack) => boolean) => {
  // A scene, or a file without meshes, plays clips on other bodies, whose rest poses and clips are not known here.
  if (takenApart || !source.model.json.meshes?.length) return () => false
  const moved = new Uint8Array(source.nodes.length)
  const noteMove = ({ channel, motion }: ClipTrack): void => {
    if (motion?.atRest) return
    const { node = -1, path } = drivenBy(channel)
    moved[node] |= BITS[path]
  }
  for (const tracks of clips) tracks.forEach(noteMove)
  return ({ channel, sampler, motion }) => {
    const { node = -1, path } = channel.target
    return Boolean(motion) && !(moved[node] & BITS[path]) && [channel, channel.target, sampler].every(isBare)
  }
}

interface Keys {
  readonly times: Column
  readonly values: Column
  readonly stepped?: boolean
}

const timeline = (values: Float32Array): Column => ({ values, type: "SCALAR", bounds: true })

/** For curves on one timeline. */
const reduceTogether = (fits: ReadonlyMap<ClipTrack, Fit>, keyed: Map<ClipTrack, Keys>): void => {
  const timelines = new Map<string, Column>()
  const keep = (track: ClipTrack, { curve, column }: Fit, keys: readonly number[], name = keys.join()): void => {
    const times = timelines.get(name) ?? timeline(gather(curve.times, 1, keys))
    timelines.set(name, times)
    const values = keys.length === curve.times.length ? column : pick(column, keys, curve.times.length)
    keyed.set(track, { times, values, stepped: curve.interpolation === "STEP" })
  }
  const together = new Map<ClipTrack, Fit>()
  for (const [track, fit] of fits) {
    const { times, size } = fit.curve
    const paying = Math.floor((times.length * size * NUMBER_COST - TIMELINE_COST) / (size * NUMBER_COST + TIME_COST))
    // Every track of two keys has the same timeline, so that one is as good as free.
    const most = Math.max(2, paying)
    const keys = most > 2 || isStraight(fit) ? neededKeys([fit], most) : undefined
    if (keys && keys.length <= most) keep(track, fit, keys)
    else together.set(track, fit)
  }
  if (together.size === 0) return
  const keys = neededKeys([...together.values()])
  for (const [track, fit] of together) keep(track, fit, keys, "together")
}

/** Gives a curve's one key if it is constant. The rest value is tried first, since clips can share that. */
const holding = (): ((motion: Motion) => Column | undefined) => {
  const restKeys = new Map<Motion["rest"], Column>()
  return ({ curve, rest, atRest }) => {
    if (atRest) {
      const key = restKeys.get(rest) ?? heldKey(curve, rest)
      restKeys.set(rest, key)
      if (staysAt(curve, key.values)) return key
    }
    const start = curve.interpolation === "CUBICSPLINE" ? curve.size : 0
    const first = curve.values.subarray(start, start + curve.size)
    const key = staysAt(curve, first) ? heldKey(curve, first) : undefined
    return key && staysAt(curve, key.values) ? key : undefined
  }
}

interface Span {
  readonly start: number
  readonly end: number
}

const spanOf = (tracks: readonly ClipTrack[]): Span => {
  let [start, end] = [Infinity, -Infinity]
  // A clip's tracks share a few timelines.
  new Set(tracks.map(({ times }) => times)).forEach((times) => {
    start = Math.min(start, times[0])
    end = Math.max(end, times[times.length - 1])
  })
  return { start, end }
}

/** New keys for the tracks that get them. The rest stay as they are. */
const rekey = (tracks: readonly ClipTrack[], { start, end }: Span, held: ReturnType<typeof holding>) => {
  const keyed = new Map<ClipTrack, Keys>()
  const instant = timeline(Float32Array.of(start))
  // Exporters often give each track its own copy of the same times.
  const named = remember((_name: string) => new Map<ClipTrack, Fit>())
  const timelines = new Map<Float32Array, Map<ClipTrack, Fit>>()
  for (const track of tracks) {
    const { motion, times } = track
    const values = motion && held(motion)
    if (values) keyed.set(track, { times: instant, values })
    if (values || !motion || motion.curve.interpolation === "CUBICSPLINE") continue
    const fits = timelines.get(times) ?? named(new Uint32Array(times.buffer, times.byteOffset, times.length).join())
    timelines.set(times, fits.set(track, fitCurve(motion.curve)))
  }
  // Engines take a clip's length from its keys, so one constant track spans it if no moving one does.
  const [constant] = keyed
  if (constant && start < end && spanOf(tracks.filter((track) => !keyed.has(track))).end < end) {
    const [track, { values }] = constant
    keyed.set(track, { times: timeline(Float32Array.of(start, end)), values: pick(values, [0, 0], 1) })
  }
  for (const fits of new Set(timelines.values())) reduceTogether(fits, keyed)
  return keyed
}

const samplerFor = ({ add }: Rewrite, source: AnimationSampler, keys: Keys | undefined): Draft<AnimationSampler> => {
  const sampler: Draft<AnimationSampler> = {
    input: keys ? add(keys.times) : source.input,
    output: keys ? add(keys.values) : source.output
  }
  if (keys ? keys.stepped : source.interpolation && source.interpolation !== "LINEAR") {
    sampler.interpolation = source.interpolation
  }
  if (source.extras !== undefined) sampler.extras = source.extras
  if (source.extensions) sampler.extensions = source.extensions
  return sampler
}

export const optimizeClips = (rewrite: Rewrite, pose: Pose): void => {
  const clips = readClipTracks(rewrite, pose)
  const isIdle = idleAmong(rewrite, clips)
  const held = holding()
  rewrite.json.animations = rewrite.source.model.json.animations?.map((animation, index) => {
    const span = spanOf(clips[index])
    const tracks = clips[index].filter((track) => !isIdle(track))
    // One idle track stays where the clip would otherwise be empty or shorter.
    const { start, end } = spanOf(tracks)
    if (start > span.start || end < span.end) tracks.push(...clips[index].filter(isIdle).slice(0, 1))
    const keyed = rekey(tracks, span, held)
    return {
      ...animation,
      channels: tracks.map(({ channel }, sampler) => ({ ...channel, sampler })),
      samplers: tracks.map((track) => samplerFor(rewrite, track.sampler, keyed.get(track)))
    }
  })
}

/** After equal accessors have become one: channels of a clip with equal samplers share one. */
export const shareSamplers = ({ animations = [], accessors = [] }: Rewrite["json"]): void => {
  animations.forEach((animation) => {
    const { samplers } = animation
    const known = new Map<string | number, number>()
    animation.samplers = []
    for (const channel of animation.channels) {
      const sampler = samplers[channel.sampler]
      // A number is a far quicker key than text.
      const isPlain = isBare(sampler) && sampler.interpolation === undefined
      const key = isPlain ? sampler.input * accessors.length + sampler.output : JSON.stringify(sampler)
      channel.sampler = known.get(key) ?? animation.samplers.push(sampler) - 1
      known.set(key, channel.sampler)
    }
  })
}
