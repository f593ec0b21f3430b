/** FBX's rotations, and the few operations on vectors that only it needs. */
import type { FBXNodeTransformData } from "@babylonjs/loaders/FBX/interpreter/nodeTransform.js"
import {
  add,
  cross,
  invertQuat,
  multiplyQuat,
  NO_ROTATION,
  type Quat,
  scale,
  type Vec3
} from "../../base/math/matrix.ts"
import { cosDegrees, sinDegrees } from "../../base/math/portable.ts"

/** By `RotationOrder`: the axes, in the order in which they turn an object. */
const ORDERS = [
  [0, 1, 2],
  [0, 2, 1],
  [1, 2, 0],
  [1, 0, 2],
  [2, 0, 1],
  [2, 1, 0]
]

export const fromEuler = (degrees: Vec3, order = 0): Quat => {
  let whole = NO_ROTATION
  for (const axis of ORDERS[order] ?? ORDERS[0]) {
    if (degrees[axis] === 0) continue
    const step: [number, number, number, number] = [0, 0, 0, cosDegrees(degrees[axis] / 2)]
    step[axis] = sinDegrees(degrees[axis] / 2)
    whole = multiplyQuat(step, whole)
  }
  return whole
}

export const rotate = ([x, y, z, w]: Quat, vector: Vec3): Vec3 => {
  const twice = scale(cross([x, y, z], vector), 2)
  return add(add(vector, scale(twice, w)), cross([x, y, z], twice))
}

/** From the rotation that an artist keys to the object's whole rotation, which has a fixed one on either side. */
export const turnOf = ({ preRotation, postRotation }: FBXNodeTransformData): ((keyed: Quat) => Quat) => {
  const [before, after] = [fromEuler(preRotation), invertQuat(fromEuler(postRotation))]
  return (keyed) => multiplyQuat(multiplyQuat(before, keyed), after)
}

export const times = (a: Vec3, b: Vec3): Vec3 => [a[0] * b[0], a[1] * b[1], a[2] * b[2]]

export const medianSize = (size: Vec3): number => {
  const [x, y, z] = [Math.abs(size[0]), Math.abs(size[1]), Math.abs(size[2])]
  return Math.max(Math.min(x, y), Math.min(Math.max(x, y), z))
}
