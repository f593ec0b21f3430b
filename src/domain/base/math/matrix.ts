/** Vectors, quaternions and matrices as glTF has them: right-handed, quaternions as x, y, z, w, matrices by column. */
import { acos, cosDegrees, sin, sinDegrees } from "./portable.ts"

export type Vec3 = readonly [x: number, y: number, z: number]
export type Quat = readonly [x: number, y: number, z: number, w: number]
type Column = readonly [number, number, number, number]
export type Mat4 = readonly [...Column, ...Column, ...Column, ...Column]

/** Applied to a point in the order scale, rotation, translation. */
export interface Trs {
  readonly translation: Vec3
  readonly rotation: Quat
  readonly scale: Vec3
}

export const ZERO: Vec3 = [0, 0, 0]
export const ONE: Vec3 = [1, 1, 1]
export const NO_ROTATION: Quat = [0, 0, 0, 1]
export const IDENTITY: Mat4 = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]

export const vec3At = (values: ArrayLike<number>, at = 0): Vec3 => [values[at], values[at + 1], values[at + 2]]
export const quatAt = (values: ArrayLike<number>, at = 0): Quat => [...vec3At(values, at), values[at + 3]]
export const mat4At = (values: ArrayLike<number>, at = 0): Mat4 => [
  ...quatAt(values, at),
  ...quatAt(values, at + 4),
  ...quatAt(values, at + 8),
  ...quatAt(values, at + 12)
]

export const add = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
export const sub = (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
export const scale = (v: Vec3, factor: number): Vec3 => [v[0] * factor, v[1] * factor, v[2] * factor]
export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
export const magnitude = (v: Vec3): number => Math.sqrt(dot(v, v))

export const lerp = (a: Vec3, b: Vec3, share: number): Vec3 => add(a, scale(sub(b, a), share))

export const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0]
]

/** The zero vector stays as it is. */
export const normalize = (v: Vec3): Vec3 => {
  const length = magnitude(v) || 1
  return [v[0] / length, v[1] / length, v[2] / length]
}

export const transformDirection = (m: Mat4, [x, y, z]: Vec3): Vec3 => [
  m[0] * x + m[4] * y + m[8] * z,
  m[1] * x + m[5] * y + m[9] * z,
  m[2] * x + m[6] * y + m[10] * z
]

export const transformPoint = (m: Mat4, point: Vec3): Vec3 => add(transformDirection(m, point), vec3At(m, 12))

/** The matrix that takes the unit axes to `x`, `y` and `z`, and the origin to `origin`. */
export const fromAxes = (x: Vec3, y: Vec3, z: Vec3, origin: Vec3 = [0, 0, 0]): Mat4 =>
  [...x, 0, ...y, 0, ...z, 0, ...origin, 1] as const

/** Where the matrix takes the unit axes. */
export const axesOf = (m: Mat4): Vec3[] => [vec3At(m, 0), vec3At(m, 4), vec3At(m, 8)]

export const withOrigin = (m: Mat4, origin: Vec3): Mat4 => fromAxes(vec3At(m, 0), vec3At(m, 4), vec3At(m, 8), origin)

/** Undoes the matrix's axes, which are perpendicular and of length 1, and gives it a new origin. */
export const transposeAxes = (m: Mat4, origin?: Vec3): Mat4 =>
  fromAxes([m[0], m[4], m[8]], [m[1], m[5], m[9]], [m[2], m[6], m[10]], origin)

/** Applies `b`, then `a`. */
export const multiply = (a: Mat4, b: Mat4): Mat4 => {
  const cell = (row: number, at: number): number =>
    a[row] * b[at] + a[row + 4] * b[at + 1] + a[row + 8] * b[at + 2] + a[row + 12] * b[at + 3]
  const column = (at: number): Column => [cell(0, at), cell(1, at), cell(2, at), cell(3, at)]
  return [...column(0), ...column(4), ...column(8), ...column(12)]
}

/** Negative when the transform mirrors. */
export const determinant = (m: Mat4): number => dot(vec3At(m, 0), cross(vec3At(m, 4), vec3At(m, 8)))

/** For affine transforms, which all of glTF's are. One that flattens space has no inverse. */
export const invert = (m: Mat4): Mat4 | undefined => {
  const reciprocal = 1 / determinant(m)
  if (!Number.isFinite(reciprocal)) return undefined
  const [x, y, z] = axesOf(m)
  const rows = [cross(y, z), cross(z, x), cross(x, y)].map((row) => scale(row, reciprocal))
  const column = (k: number): Vec3 => [rows[0][k], rows[1][k], rows[2][k]]
  const origin = vec3At(rows.map((row) => 0 - dot(row, vec3At(m, 12))))
  return fromAxes(column(0), column(1), column(2), origin)
}

/** A quaternion of no length stands for no rotation. */
export const normalizeQuat = ([x, y, z, w]: Quat): Quat => {
  const length = Math.sqrt(x * x + y * y + z * z + w * w)
  return length > 0 ? [x / length, y / length, z / length, w / length] : NO_ROTATION
}

/** For a quaternion of length 1. */
export const invertQuat = ([x, y, z, w]: Quat): Quat => [-x, -y, -z, w]

/** Turns by `b`, then by `a`. */
export const multiplyQuat = ([ax, ay, az, aw]: Quat, [bx, by, bz, bw]: Quat): Quat => [
  aw * bx + ax * bw + ay * bz - az * by,
  aw * by - ax * bz + ay * bw + az * bx,
  aw * bz + ax * by - ay * bx + az * bw,
  aw * bw - ax * bx - ay * by - az * bz
]

/** Counter-clockwise, seen from the tip of `axis`. */
export const quatFromAxis = (axis: Vec3, degrees: number): Quat => [
  ...scale(normalize(axis), sinDegrees(degrees / 2)),
  cosDegrees(degrees / 2)
]

/** For a matrix whose axes are a pure rotation. It divides by the largest component, which keeps half turns accurate. */
const quatFromMatrix = (m: Mat4): Quat => {
  const [xx, xy, xz, , yx, yy, yz, , zx, zy, zz] = m
  if (xx + yy + zz > 0) return normalizeQuat([yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz])
  if (xx >= yy && xx >= zz) return normalizeQuat([1 + xx - yy - zz, xy + yx, zx + xz, yz - zy])
  if (yy >= zz) return normalizeQuat([xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz])
  return normalizeQuat([zx + xz, yz + zy, 1 - xx - yy + zz, xy - yx])
}

/** Along the shorter arc, at constant speed. */
export const slerp = (a: Quat, b: Quat, t: number): Quat => {
  const cosine = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
  const angle = Math.abs(cosine) < 1 - 1e-9 ? acos(Math.abs(cosine)) : 0
  const from = angle > 0 ? sin((1 - t) * angle) : 1 - t
  const to = (angle > 0 ? sin(t * angle) : t) * (cosine < 0 ? -1 : 1)
  return normalizeQuat(quatAt(a.map((part, k) => part * from + b[k] * to)))
}

export const compose = ({ translation, rotation: [x, y, z, w], scale: size }: Trs): Mat4 =>
  fromAxes(
    scale([1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)], size[0]),
    scale([2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)], size[1]),
    scale([2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)], size[2]),
    translation
  )

/** Fills in the axes that a scale of zero has erased, so that the others keep their direction. */
const completeAxes = (axes: readonly Vec3[]): Vec3[] => {
  const kept = axes.findIndex((axis) => magnitude(axis) > 0)
  if (kept < 0) return axesOf(IDENTITY)
  const whole = [...axes]
  const [next, last] = [(kept + 1) % 3, (kept + 2) % 3]
  if (magnitude(whole[next]) === 0) {
    const spare: Vec3 = Math.abs(whole[kept][0]) < 0.5 ? [1, 0, 0] : [0, 1, 0]
    whole[next] = normalize(cross(magnitude(whole[last]) > 0 ? whole[last] : spare, whole[kept]))
  }
  if (magnitude(whole[last]) === 0) whole[last] = cross(whole[kept], whole[next])
  return whole
}

/** A reflection becomes a negative scale on x. Shear is lost. */
export const decompose = (m: Mat4): Trs => {
  const flip = determinant(m) < 0 ? -1 : 1
  const axes = [scale(vec3At(m, 0), flip), vec3At(m, 4), vec3At(m, 8)]
  const [x, y, z] = completeAxes(axes.map(normalize))
  return {
    translation: vec3At(m, 12),
    rotation: quatFromMatrix(fromAxes(x, y, z)),
    scale: [magnitude(axes[0]) * flip, magnitude(axes[1]), magnitude(axes[2])]
  }
}
