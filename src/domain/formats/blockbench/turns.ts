import {
  add,
  compose,
  lerp,
  type Mat4,
  multiply,
  ONE,
  slerp,
  sub,
  transposeAxes,
  type Vec3,
  ZERO
} from "../../base/math/matrix.ts"
import { eulerMatrix } from "../cuboid/euler.ts"
import { zyxAngles, zyxQuat } from "../cuboid/zyx.ts"

/** Undoing a turn in one order is turning back in the other. */
const undoing = (degrees: Vec3): Mat4 => eulerMatrix(sub(ZERO, degrees))

export const editorMatrix = (degrees: Vec3, translation: Vec3): Mat4 => transposeAxes(undoing(degrees), translation)

/** Our angles for the turn that takes a bone from the editor's `rest` angles to its `posed` ones, close to `near`. */
export const turnBetween = (rest: Vec3, posed: Vec3, near: Vec3): Vec3 =>
  sub(ZERO, zyxAngles(multiply(undoing(posed), editorMatrix(rest, ZERO)), sub(ZERO, near)))

/** Blends two keys' angles as quaternions do, by the shortest way. The keys are offsets from the `rest` angles. */
export const shortestBlend =
  (rest: Vec3) =>
  (start: Vec3, end: Vec3, share: number): Vec3 => {
    const rotation = slerp(zyxQuat(add(rest, start)), zyxQuat(add(rest, end)), share)
    const near = add(rest, lerp(start, end, share))
    return sub(zyxAngles(compose({ translation: ZERO, rotation, scale: ONE }), near), rest)
  }

/** About a single axis the two orders agree, and the artist's own number is kept. */
export const ownAngles = (degrees: Vec3): Vec3 =>
  degrees.filter((angle) => angle !== 0).length < 2 ? degrees : turnBetween(ZERO, degrees, degrees)
