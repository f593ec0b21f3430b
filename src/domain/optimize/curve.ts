/** One track's keys: how to round them, and which of them can go, while the motion stays within a bound. */
import { acos, sin } from "../math/portable.ts"
import type { Track } from "../pose/clip.ts"
import { asRotations, type Column, onGrid } from "./column.ts"
import type { MeshEncoders } from "./mesh-encoders.ts"

/** A track whose times rise. */
export interface Curve extends Pick<Track, "path" | "interpolation" | "times" | "values"> {
  /** The numbers in one value. */
  readonly size: number
  /** A distance for translations, a chord between unit quaternions for rotations, and else for each number. */
  readonly tolerance: number
}

/** A curve with its keys rounded. */
export interface Fit {
  readonly curve: Curve
  readonly column: Column
  /** Whether going straight from one rounded key to a later one stays within the tolerance of the source. */
  readonly spans: (from: number, to: number) => boolean
}

type Numbers = ArrayLike<number>

const isNear = ({ path, size, tolerance }: Curve, a: Numbers, atA: number, b: Numbers, atB: number): boolean => {
  let apart = 0
  let opposite = 0
  for (let part = 0; part < size; part++) {
    const difference = a[atA + part] - b[atB + part]
    const sum = a[atA + part] + b[atB + part]
    if (path === "rotation" || path === "translation") apart += difference * difference
    else apart = Math.max(apart, difference * difference)
    opposite += sum * sum
  }
  return (path === "rotation" ? Math.min(apart, opposite) : apart) <= tolerance * tolerance
}

const unitQuaternions = (values: Numbers): Float64Array => {
  const units = new Float64Array(values)
  for (let at = 0; at < units.length; at += 4) {
    const length = Math.sqrt(dot4(units, at, at))
    for (let part = at; part < at + 4; part++) units[part] /= length
  }
  return units
}

const dot4 = (values: Float64Array, a: number, b: number): number =>
  values[a] * values[b] + values[a + 1] * values[b + 1] + values[a + 2] * values[b + 2] + values[a + 3] * values[b + 3]

const comparable = ({ path }: Curve, values: Numbers): Float64Array =>
  path === "rotation" ? unitQuaternions(values) : new Float64Array(values)

/** Whether the curve stays within its tolerance of `value` at every time. */
export const staysAt = (curve: Curve, value: Numbers): boolean => {
  const { interpolation, times, values, size, tolerance } = curve
  const target = comparable(curve, value)
  if (interpolation !== "CUBICSPLINE") {
    const keys = comparable(curve, values)
    for (let at = 0; at < keys.length; at += size) if (!isNear(curve, keys, at, target, 0)) return false
    return true
  }
  // Keys and tangents each get half. Two tangents together move a spline by at most a quarter of slope times span.
  const strict = { ...curve, tolerance: tolerance / 2 }
  const duration = times[times.length - 1] - times[0]
  for (let at = 0; at < values.length; at += 3 * size) {
    let sameSide = 0
    for (let part = 0; part < size; part++) {
      const slope = Math.max(Math.abs(values[at + part]), Math.abs(values[at + 2 * size + part]))
      if (slope * duration > tolerance) return false
      sameSide += values[at + size + part] * values[size + part]
    }
    // A spline between a quaternion and its negative does not take the short way.
    if (!isNear(strict, values, at + size, target, 0) || (curve.path === "rotation" && sameSide < 0)) return false
  }
  return true
}

/** Keys closer than this to half a turn apart could swap the way round on the least rounding. */
const HALF_TURN_COSINE = 0.01
/** Above this cosine, a normalized straight blend is within 0.0001° of the arc. */
const SHORT_ARC_COSINE = 0.9995

/**
 * Two straight motions are furthest apart at an end, so the source's keys are the times to check. Two arcs can part
 * in between, so for rotations the middle of each pair of keys is checked too.
 */
const spanCheck = (curve: Curve, source: Float64Array, rounded: Float64Array): Fit["spans"] => {
  const { path, interpolation, times, size } = curve
  const value = new Float64Array(size)
  const middle = new Float64Array(size)
  const mix = (into: Float64Array, keys: Float64Array, from: number, to: number, a: number, b: number): void => {
    for (let part = 0; part < size; part++) into[part] = keys[from * size + part] * a + keys[to * size + part] * b
    if (path !== "rotation") return
    const length = Math.sqrt(dot4(into, 0, 0))
    for (let part = 0; part < 4; part++) into[part] /= length
  }
  return (from, to) => {
    if (interpolation === "STEP") {
      for (let key = from; key < to; key++) if (!isNear(curve, rounded, from * size, source, key * size)) return false
      return isNear(curve, rounded, to * size, source, to * size)
    }
    const cosine = path === "rotation" ? dot4(rounded, from * 4, to * 4) : 1
    if (Math.abs(cosine) < HALF_TURN_COSINE) return false
    const angle = Math.abs(cosine) < SHORT_ARC_COSINE ? acos(Math.abs(cosine)) : 0
    const stride = path === "rotation" ? 1 : 2
    for (let half = 2 * from; half <= 2 * to; half += stride) {
      const key = half >> 1
      const between = half % 2 === 1
      const time = between ? (times[key] + times[key + 1]) / 2 : times[key]
      const t = (time - times[from]) / (times[to] - times[from])
      const toward = angle > 0 ? sin(t * angle) : t
      mix(value, rounded, from, to, angle > 0 ? sin((1 - t) * angle) : 1 - t, cosine < 0 ? -toward : toward)
      if (between) mix(middle, source, key, key + 1, 1, dot4(source, key * 4, key * 4 + 4) < 0 ? -1 : 1)
      if (!(between ? isNear(curve, value, 0, middle, 0) : isNear(curve, value, 0, source, key * size))) return false
    }
    return true
  }
}

const ROTATION_BITS = [11, 12, 13, 16]

const typeOf = ({ path }: Curve): Column["type"] =>
  path === "rotation" ? "VEC4" : path === "weights" ? "SCALAR" : "VEC3"

/** From coarse to fine. */
function* roundings(curve: Curve, values: Numbers, encoders: MeshEncoders): Generator<Column> {
  const { path, tolerance } = curve
  const floats = new Float32Array(values)
  if (path !== "rotation") yield onGrid(floats, typeOf(curve), tolerance / 2)
  else for (const bits of ROTATION_BITS) yield asRotations(floats, bits, encoders)
}

/** The coarsest rounding that holds the bound with every key in place. For linear and stepped curves. */
export const fitCurve = (curve: Curve, encoders: MeshEncoders): Fit => {
  const source = comparable(curve, curve.values)
  for (const column of roundings(curve, source, encoders)) {
    const spans = spanCheck(curve, source, comparable(curve, column.values))
    if (curve.times.every((_, key) => key === 0 || spans(key - 1, key))) return { curve, column, spans }
  }
  return { curve, column: { values: curve.values, type: typeOf(curve) }, spans: spanCheck(curve, source, source) }
}

/** One key that stands for the whole curve, if there is one. `preferred` is tried first, since clips can share it. */
export const constantOf = (curve: Curve, preferred: Numbers, encoders: MeshEncoders): Column | undefined => {
  const start = curve.interpolation === "CUBICSPLINE" ? curve.size : 0
  for (const value of [preferred, curve.values.subarray(start, start + curve.size)]) {
    if (!staysAt(curve, value)) continue
    // A held pose is looked at for longest, and one key costs little, so it gets more precision.
    const exact = new Float32Array(comparable(curve, value))
    const column =
      curve.path === "rotation" ? asRotations(exact, 14, encoders) : onGrid(exact, typeOf(curve), curve.tolerance / 4)
    if (staysAt(curve, column.values)) return column
  }
  return undefined
}

/** The keys that curves on one timeline need between them. The first and last always stay. */
export const neededKeys = (fits: readonly Fit[]): number[] => {
  const last = fits[0].curve.times.length - 1
  const keys = [0]
  for (let from = 0; from < last; keys.push(from)) {
    const reaches = (to: number): boolean => fits.every(({ spans }) => spans(from, to))
    // Doubling and then halving keeps a long, straight track from taking quadratic time.
    let good = from + 1
    let bad = last + 1
    while (good + 1 < bad) {
      const to = bad > last ? Math.min(last, 2 * good - from) : (good + bad) >> 1
      if (reaches(to)) good = to
      else bad = to
    }
    from = good
  }
  return keys
}
