export interface Trs {
  readonly translation: number[]
  readonly rotation: number[]
  readonly scale: number[]
}

export const lengthOf = (vector: readonly number[]): number => Math.sqrt(vector.reduce((sum, x) => sum + x * x, 0))

/** The nearest rotation; none at all for a quaternion that has no direction. */
export const unitQuaternion = (quaternion: readonly number[]): number[] => {
  const length = lengthOf(quaternion)
  return length > 0 && length < Infinity ? quaternion.map((part) => part / length) : [0, 0, 0, 1]
}

/** Splits a column-major matrix without shear. A mirroring goes into the x scale. */
export const decompose = (matrix: readonly number[]): Trs => {
  const columns = [0, 4, 8].map((start) => matrix.slice(start, start + 3))
  const [a, b, c] = columns
  const determinant =
    a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0])
  const scale = columns.map((column, axis) => (axis === 0 && determinant < 0 ? -1 : 1) * lengthOf(column))
  const [x, y, z] = columns.map((column, axis) =>
    column.map((part, row) => (scale[axis] === 0 ? Number(row === axis) : part / scale[axis]))
  )
  // Row k is the quaternion times four times its own part k. The largest diagonal loses the least precision.
  const rows = [
    [1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]],
    [x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
    [x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]],
    [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]]
  ]
  const best = rows.reduce((most, row, k) => (row[k] > rows[most][most] ? k : most), 0)
  return { translation: matrix.slice(12, 15), rotation: unitQuaternion(rows[best]), scale }
}
