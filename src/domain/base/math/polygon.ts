import { cross, sub, type Vec3 } from "./matrix.ts"

/** Along a polygon's normal, and as long as twice its area. It need be neither convex nor flat. */
export const areaVector = (corners: readonly Vec3[]): Vec3 => {
  const sum: [number, number, number] = [0, 0, 0]
  for (let at = 2; at < corners.length; at++) {
    const area = cross(sub(corners[at - 1], corners[0]), sub(corners[at], corners[0]))
    for (let axis = 0; axis < 3; axis++) sum[axis] += area[axis]
  }
  return sum
}
