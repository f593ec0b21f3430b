/** A level often stands on a plain that runs to the horizon, and a picture of it all would show a speck. */

import type { Bounds } from "../../base/math/bounds.ts"
import { sub, type Vec3 } from "../../base/math/matrix.ts"
import { boundsOfPoints } from "../pose/vertices.ts"

export interface Piece<Shape> {
  /** Pieces of one shape are all ground, or none is. */
  readonly shape: Shape
  readonly vertices: number
  readonly bounds: Bounds | undefined
}

/** How many times wider than all that stands on it a ground is before it is left out of the framing. */
const GROUND_RATIO = 8

const sizeOf = (pieces: readonly Piece<unknown>[]): Vec3 => {
  const all = boundsOfPoints(pieces.map(({ bounds }) => new Float32Array(bounds ? [...bounds.min, ...bounds.max] : [])))
  return all ? sub(all.max, all.min) : [0, 0, 0]
}

const widthOf = (pieces: readonly Piece<unknown>[]): number => Math.max(...sizeOf(pieces))

const verticesOf = (pieces: readonly Piece<unknown>[]): number =>
  pieces.reduce((sum, { vertices }) => sum + vertices, 0)

/** The shapes of a ground that is flat, far wider than the rest, and has under a tenth of the vertices. */
export const findWideGround = <Shape>(pieces: readonly Piece<Shape>[]): ReadonlySet<Shape> | undefined => {
  const whole = widthOf(pieces)
  const plains = pieces.filter((piece) => {
    const [x, y, z] = sizeOf([piece])
    return Math.min(x, z) > whole / 4 && y < Math.min(x, z) / 20
  })
  const ground = new Set(plains.map(({ shape }) => shape))
  const rest = pieces.filter(({ shape }) => !ground.has(shape))
  return widthOf(rest) * GROUND_RATIO < whole && verticesOf(rest) > 0.9 * verticesOf(pieces) ? ground : undefined
}
