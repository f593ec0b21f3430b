/** Boxes whose sides follow the axes. */

import { type Vec3, vec3At } from "./matrix.ts"

export interface Bounds {
  readonly min: Vec3
  readonly max: Vec3
}

/** There must be a point. */
export const boundsAround = (points: readonly Vec3[]): Bounds => {
  const [min, max] = [[...points[0]], [...points[0]]]
  for (const point of points) {
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], point[axis])
      max[axis] = Math.max(max[axis], point[axis])
    }
  }
  return { min: vec3At(min), max: vec3At(max) }
}

/** Whether they come within `margin` of each other along every axis. */
export const touches = (a: Bounds, b: Bounds, margin: number): boolean => {
  for (let axis = 0; axis < 3; axis++) {
    if (!(a.min[axis] - margin <= b.max[axis] && b.min[axis] - margin <= a.max[axis])) return false
  }
  return true
}
