/** A soft shadow on the ground: the model as seen from below, darker where it comes close, and blurred. */

import type { Bounds } from "../../base/math/bounds.ts"
import { type Budget, Rasterizer } from "./rasterizer.ts"
import type { Scene } from "./scene.ts"
import { orbitAxes, type View } from "./view.ts"

const CELLS = 128
/** How much wider than the model the map is, which leaves room for the blur. */
const MARGIN = 1.5
const DARKNESS = 0.75

/** Three box blurs along each axis are close to a Gaussian one. */
const blur = (source: Float32Array, radius: number): Float32Array => {
  let cells = source
  for (let pass = 0; pass < 6; pass++) {
    const turned = new Float32Array(cells.length)
    for (let row = 0; row < CELLS; row++) {
      let sum = 0
      for (let column = -radius; column < CELLS; column++) {
        if (column + radius < CELLS) sum += cells[row * CELLS + column + radius]
        if (column > radius) sum -= cells[row * CELLS + column - radius - 1]
        if (column >= 0) turned[column * CELLS + row] = sum / (2 * radius + 1)
      }
    }
    cells = turned
  }
  return cells
}

/** Gives how dark the ground is at a pixel, from 0 to 1. The ground lies at the bottom of `stage`. */
export const groundShadow = ({ parts, bounds: { min, max } }: Scene, stage: Bounds, view: View, budget: Budget) => {
  const ground = stage.min[1]
  const height = stage.max[1] - ground
  const side = MARGIN * Math.max(max[0] - min[0], max[2] - min[2], height / 2)
  if (!(side > 0) || view.eye[1] <= ground) return () => 0
  const [middleX, middleZ, focal] = [(min[0] + max[0]) / 2, (min[2] + max[2]) / 2, CELLS / side]
  const map = { width: CELLS, height: CELLS, centerX: CELLS / 2, centerY: CELLS / 2 }
  const lens = { perspective: false, focal, near: 0, far: Infinity }
  const below: View = { ...orbitAxes(0, -90), ...map, ...lens, eye: [middleX, ground - side, middleZ] }
  const rasterizer = new Rasterizer(parts, below, 1, CELLS, budget)
  rasterizer.drawDepth(0, CELLS, true)
  const fading = (range: number): Float32Array =>
    rasterizer.nearness.map((nearness) => Math.max(0, 1 - (-nearness - side) / range))
  const contact = blur(fading(0.1 * side), 2)
  const cells = blur(fading(Math.max(1.5 * height, 0.1 * side)), 7).map((wide, at) => 0.6 * wide + 0.4 * contact[at])

  const { eye, right, up, back, perspective } = view
  const rim = 0.08 * Math.min(view.width, view.height)
  return (column: number, row: number): number => {
    const x = (column + 0.5 - view.centerX) / view.focal
    const y = (view.centerY - row - 0.5) / view.focal
    const offset = (axis: number): number => right[axis] * x + up[axis] * y
    const start = (axis: number): number => eye[axis] + (perspective ? 0 : offset(axis))
    const ray = (axis: number): number => (perspective ? offset(axis) : 0) - back[axis]
    if (ray(1) >= 0) return 0
    const length = (ground - start(1)) / ray(1)
    const u = (start(0) + ray(0) * length - middleX) * focal + CELLS / 2 - 0.5
    const v = (middleZ - start(2) - ray(2) * length) * focal + CELLS / 2 - 0.5
    if (!(u >= 0 && v >= 0 && u < CELLS - 1 && v < CELLS - 1)) return 0
    const at = Math.floor(v) * CELLS + Math.floor(u)
    const upper = cells[at] + (cells[at + 1] - cells[at]) * (u % 1)
    const lower = cells[at + CELLS] + (cells[at + CELLS + 1] - cells[at + CELLS]) * (u % 1)
    // The picture is framed on the model, so the shadow fades out where the border would cut it off.
    const inset = Math.min(1, Math.min(column, row, view.width - 1 - column, view.height - 1 - row) / rim)
    return DARKNESS * (upper + (lower - upper) * (v % 1)) * inset * inset * (3 - 2 * inset)
  }
}
