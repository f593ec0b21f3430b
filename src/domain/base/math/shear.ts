/** A sheared matrix is no translation, rotation and scale, but it is the product of two such transforms. */
import {
  add,
  axesOf,
  compose,
  decompose,
  dot,
  fromAxes,
  IDENTITY,
  invertQuat,
  type Mat4,
  type Quat,
  scale,
  sub,
  type Trs,
  vec3At
} from "./matrix.ts"

/** Whether translation, rotation and scale miss the matrix by more than an exporter's rounding does. */
export const isSheared = (matrix: Mat4): boolean => {
  const parts = decompose(matrix)
  const tolerance = 1e-3 * Math.max(...parts.scale.map(Math.abs))
  return compose(parts).some((value, at) => at % 4 < 3 && Math.abs(value - matrix[at]) > tolerance)
}

/** Each sweep squares the error, so this many reach the precision of a double. */
const SWEEPS = 8

const AXIS_PAIRS = [
  [0, 1],
  [0, 2],
  [1, 2]
]

/**
 * `matrix` is `outer` times the rotation `inner`. This is the singular value decomposition by Jacobi's method: pairs
 * of axes are turned until all three are perpendicular, and `inner` undoes those turns.
 */
export const splitShear = (matrix: Mat4): { outer: Trs; inner: Quat } => {
  const [axes, turns] = [axesOf(matrix), axesOf(IDENTITY)]
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const [a, b] of AXIS_PAIRS) {
      const overlap = dot(axes[a], axes[b])
      if (overlap === 0) continue
      const ratio = (dot(axes[b], axes[b]) - dot(axes[a], axes[a])) / (2 * overlap)
      const tangent = (ratio < 0 ? -1 : 1) / (Math.abs(ratio) + Math.sqrt(1 + ratio * ratio))
      const cosine = 1 / Math.sqrt(1 + tangent * tangent)
      for (const vectors of [axes, turns]) {
        const [first, second] = [scale(vectors[a], cosine), scale(vectors[b], cosine)]
        vectors[a] = sub(first, scale(second, tangent))
        vectors[b] = add(scale(first, tangent), second)
      }
    }
  }
  const inner = invertQuat(decompose(fromAxes(turns[0], turns[1], turns[2])).rotation)
  return { outer: decompose(fromAxes(axes[0], axes[1], axes[2], vec3At(matrix, 12))), inner }
}
