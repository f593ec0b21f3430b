/** The Euler angles of Minecraft and Blockbench, in degrees. They compose as Rz·Ry·Rx, and ours go the other way. */

import { type Mat4, multiplyQuat, type Quat, quatFromAxis, type Vec3, vec3At, ZERO } from "../../base/math/matrix.ts"
import { atan2 } from "../../base/math/portable.ts"

/** Below this cosine of Y, X and Z turn about the same line, and only their sum or difference shows. */
const LOCKED = 1e-7

const angleOf = (sine: number, cosine: number): number => (atan2(sine, cosine) * 180) / Math.PI

export const zyxQuat = ([x, y, z]: Vec3): Quat =>
  multiplyQuat(multiplyQuat(quatFromAxis([0, 0, 1], z), quatFromAxis([0, 1, 0], y)), quatFromAxis([1, 0, 0], x))

const solutions = (m: Mat4, near: Vec3): Vec3[] => {
  const cosY = Math.sqrt(m[0] * m[0] + m[1] * m[1])
  const y = angleOf(-m[2], cosY)
  if (cosY < LOCKED) {
    const sign = Math.sign(y)
    return [[angleOf(sign * m[4], m[5]) + sign * near[2], y, near[2]]]
  }
  const [x, z] = [angleOf(m[6], m[10]), angleOf(m[1], m[0])]
  return [
    [x, y, z],
    [x + 180, 180 - y, z + 180]
  ]
}

/** Of all the angles that give this rotation, those closest to `near`, so that a sequence of them never leaps. */
export const zyxAngles = (turn: Mat4, near: Vec3 = ZERO): Vec3 => {
  const distance = (angles: Vec3): number => angles.reduce((sum, angle, k) => sum + Math.abs(angle - near[k]), 0)
  return solutions(turn, near)
    .map((angles) => vec3At(angles.map((angle, k) => angle - 360 * Math.round((angle - near[k]) / 360))))
    .reduce((best, other) => (distance(other) < distance(best) - 1e-9 ? other : best))
}
