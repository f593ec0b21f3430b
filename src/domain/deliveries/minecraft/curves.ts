/**
 * Tracks as the straight keys and jumps that Bedrock and GeckoLib play alike, still in our axes. They are made from
 * the samples that the GLB has, so all three show the same poses.
 */

import { compose, lerp, multiplyQuat, type Quat, slerp, sub, type Vec3, ZERO } from "../../base/math/matrix.ts"
import { cosDegrees } from "../../base/math/portable.ts"
import type { Channel, Clip, Track } from "../../formats/cuboid/cuboid-model.ts"
import { eulerQuat, mirrorEuler } from "../../formats/cuboid/euler.ts"
import { sampleTrack } from "../../formats/cuboid/sampling.ts"
import { zyxAngles, zyxQuat } from "../../formats/cuboid/zyx.ts"
import { isZero } from "./numbers.ts"
import type { RigBone } from "./rig.ts"

/** Times are written with four decimals. */
export const TICKS_PER_SECOND = 10_000

export const timeOf = (tick: number): string => (tick / TICKS_PER_SECOND).toFixed(4).replace(/0{1,3}$/, "")

/** Two at one tick make a jump. */
export interface Point {
  readonly tick: number
  readonly value: Vec3
}

export interface Curve {
  readonly bone: number
  readonly channel: Channel
  /** A rotation is what to add to the bone's rest angles. */
  readonly points: readonly Point[]
}

/** A turn may stray from the GLB's by 0.04° between two keys; quaternions hold half angles. */
const CLOSE_ENOUGH = cosDegrees(0.02)

/** How far each number of a key may lie from the line that replaces it. */
const SLACK: Record<Channel, number> = { rotation: 0.01, position: 1e-4, scale: 1e-5 }

const samplesOf = (clip: Clip, track: Track): Point[] => {
  const { interpolation, seconds, values } = sampleTrack(clip, track)
  return values.flatMap((value, at) => {
    const tick = Math.round(seconds[at] * TICKS_PER_SECOND)
    const held = interpolation === "STEP" && at > 0 ? [{ tick, value: values[at - 1] }] : []
    return [...held, { tick, value }]
  })
}

const isClose = (a: Quat, b: Quat): boolean =>
  Math.abs(a.reduce((sum, part, k) => sum + part * b[k], 0)) >= CLOSE_ENOUGH

/**
 * We turn a bone from its rest pose, but the game adds angles to the rest angles and blends each by itself. So every
 * sample becomes whole angles, next to those before it, and a stretch that would blend along another path is halved.
 */
const rotationPoints = ({ angles: rest, flipped }: RigBone, samples: readonly Point[]): Point[] => {
  const keyed = samples.map(({ value }) => (flipped ? mirrorEuler(value) : value))
  const turns = keyed.map((degrees) => multiplyQuat(zyxQuat(rest), eulerQuat(degrees)))
  const anglesOf = (rotation: Quat, near: Vec3): Vec3 =>
    zyxAngles(compose({ translation: ZERO, rotation, scale: [1, 1, 1] }), near)
  const points: Point[] = [{ tick: samples[0].tick, value: anglesOf(turns[0], isZero(rest) ? keyed[0] : rest) }]

  const reach = (from: Quat, to: Quat, tick: number): void => {
    const last = points[points.length - 1]
    const value = anglesOf(to, last.value)
    const follows = (share: number): boolean => isClose(zyxQuat(lerp(last.value, value, share)), slerp(from, to, share))
    if (tick - last.tick < 2 || [0.5, 0.25, 0.75].every(follows)) {
      points.push({ tick, value })
      return
    }
    const halfway = Math.floor((last.tick + tick) / 2)
    const between = slerp(from, to, (halfway - last.tick) / (tick - last.tick))
    reach(from, between, halfway)
    reach(between, to, tick)
  }
  for (let at = 1; at < samples.length; at++) reach(turns[at - 1], turns[at], samples[at].tick)
  return points.map(({ tick, value }) => ({ tick, value: sub(value, rest) }))
}

/** Drops the points that a straight line passes through anyway, by narrowing the slopes which that line may have. */
const withoutRedundant = (all: readonly Point[], slack: number): Point[] => {
  const points = all.filter(({ tick, value }, at) => {
    const before = all[at - 1] as Point | undefined
    return before?.tick !== tick || !isZero(sub(value, before.value))
  })
  const kept = [points[0]]
  let slopes = [0, 1, 2].map(() => [-Infinity, Infinity])
  for (let at = 1; at < points.length; at++) {
    const [start, point, next] = [kept[kept.length - 1], points[at], points.at(at + 1)]
    const slope = ({ tick, value }: Point, k: number, margin = 0): number =>
      (value[k] + margin - start.value[k]) / (tick - start.tick)
    if (next && start.tick < point.tick && point.tick < next.tick) {
      slopes = slopes.map(([low, high], k) => {
        // Its time and those of the line's ends were each rounded by up to half a tick.
        const margin = slack + Math.abs(slope(point, k))
        return [Math.max(low, slope(point, k, -margin)), Math.min(high, slope(point, k, margin))]
      })
      if (slopes.every(([low, high], k) => low <= slope(next, k) && slope(next, k) <= high)) continue
    }
    kept.push(point)
    slopes = slopes.map(() => [-Infinity, Infinity])
  }
  return kept
}

export const curvesOf = (rig: readonly RigBone[], clip: Clip): Curve[] =>
  clip.tracks.map((track) => {
    const { bone, channel } = track
    const { parent } = rig[bone]
    let points = samplesOf(clip, track)
    if (channel === "rotation") points = rotationPoints(rig[bone], points)
    if (channel === "position" && parent !== undefined && rig[parent].flipped) {
      points = points.map(({ tick, value: [x, y, z] }) => ({ tick, value: [-x, y, z] }))
    }
    return { bone, channel, points: withoutRedundant(points, SLACK[channel]) }
  })

export const valueAt = ({ points }: Curve, tick: number): Vec3 => {
  const next = points.findIndex((point) => point.tick > tick)
  if (next <= 0) return (points.at(next) as Point).value
  const [a, b] = [points[next - 1], points[next]]
  return lerp(a.value, b.value, (tick - a.tick) / (b.tick - a.tick))
}
