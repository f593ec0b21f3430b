/** Where a copy stands, in the terms of an engine's own nodes. */
import {
  compose,
  type Mat4,
  multiplyQuat,
  NO_ROTATION,
  normalizeQuat,
  ONE,
  type Quat,
  type Trs,
  type Vec3,
  ZERO
} from "../../../domain/base/math/matrix.ts"

type Vector = readonly number[] | { readonly x: number; readonly y: number; readonly z: number }

/** Arrays, or the engine's own vectors and quaternions. They are read at once, and may be used again. */
export interface Placement {
  /** In scene units, within the set's `root`. The origin by default. */
  readonly position?: Vector
  /** Angles in radians, as the engine's nodes take them. */
  readonly rotation?: Vector
  /** Counts instead of `rotation`. */
  readonly quaternion?: readonly number[] | (Vector & { readonly w: number })
  /** One factor, or one for each axis. 1 by default. */
  readonly scale?: number | Vector
}

export interface Transform extends Trs {
  readonly matrix: Mat4
}

const numbersIn = (key: string, given: object, axes: string): number[] => {
  const values: number[] = Symbol.iterator in Object(given) ? [...(given as number[])].slice(0, axes.length) : []
  if (values.length === 0) for (const axis of axes) values.push((given as Record<string, number>)[axis])
  if (values.length === axes.length && values.every(Number.isFinite)) return values
  throw new TypeError(`The ${key} of a copy must be ${axes.length} finite numbers, and is [${values.join(", ")}].`)
}

const vectorIn = (key: string, given: Vector): Vec3 => numbersIn(key, given, "xyz") as unknown as Vec3

/** `order` names the outermost turn first. An `Euler` of three.js brings its own. */
const fromAngles = (given: Vector, order: string): Quat => {
  const angles = vectorIn("rotation", given)
  return [...("order" in given ? String(given.order) : order)].reduce((turned: Quat, letter) => {
    const axis = "XYZ".indexOf(letter)
    const part = (at: number): number => (at === axis ? Math.sin(angles[axis] / 2) : 0)
    return multiplyQuat(turned, [part(0), part(1), part(2), Math.cos(angles[axis] / 2)])
  }, NO_ROTATION)
}

const UNMOVED: Trs = { translation: ZERO, rotation: NO_ROTATION, scale: ONE }

/** What `placement` leaves out stays as it was `before`. */
export const transformOf = (placement: Placement, eulerOrder: string, before = UNMOVED): Transform => {
  if (typeof placement !== "object" || placement === null || Array.isArray(placement) || "x" in placement) {
    throw new TypeError("A copy is placed by an object such as { position: [1, 0, 2] }.")
  }
  const { position, rotation: angles, quaternion, scale: size } = placement
  const translation = position == null ? before.translation : vectorIn("position", position)
  const scale = size == null ? before.scale : vectorIn("scale", typeof size === "number" ? [size, size, size] : size)
  let { rotation } = before
  if (quaternion != null) rotation = normalizeQuat(numbersIn("quaternion", quaternion, "xyzw") as unknown as Quat)
  else if (angles != null) rotation = fromAngles(angles, eulerOrder)
  return { translation, rotation, scale, matrix: compose({ translation, rotation, scale }) }
}
