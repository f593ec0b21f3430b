/** Where the camera stands and what it takes in. */
import type { Camera } from "../gltf/json.ts"
import type { Size } from "../image/bitmap.ts"
import { add, cross, type Mat4, normalize, scale, type Vec3, vec3At } from "../math/matrix.ts"
import { clamp, cosDegrees, sinDegrees, tan } from "../math/portable.ts"

/** The camera's axes in the world. It looks along the opposite of `back`. */
export interface Axes {
  readonly right: Vec3
  readonly up: Vec3
  readonly back: Vec3
}

export interface View extends Axes, Size {
  readonly eye: Vec3
  readonly perspective: boolean
  /** Pixels for one unit: in perspective, at a distance of one unit. */
  readonly focal: number
  readonly near: number
  readonly far: number
}

/** In degrees. At 0 and 0 the camera is on +Z; azimuth turns it towards +X, and elevation lifts it. */
export const orbitAxes = (azimuth: number, elevation: number): Axes => {
  const right: Vec3 = [cosDegrees(azimuth), 0, 0 - sinDegrees(azimuth)]
  const level = cosDegrees(elevation)
  const back: Vec3 = [sinDegrees(azimuth) * level, sinDegrees(elevation), cosDegrees(azimuth) * level]
  return { right, up: cross(back, right), back }
}

/** The share of the picture's width or height that the model fills. */
const FILL = 0.88
/** The tangent of half the angle of view across a square picture: a portrait lens, which distorts little. */
const LENS = 0.3

/**
 * Finds the closest camera with these axes that holds all the points it is shown. Each side of the view is a plane of
 * known slope, so it is enough to keep how far each must be pushed out.
 */
export class Framing {
  /** How far the points reach to the right, left, top, bottom, front and rear. */
  private readonly reach = new Float64Array(6).fill(-Infinity)
  private readonly focal: number
  private readonly slopeX: number
  private readonly slopeY: number

  constructor(
    private readonly axes: Axes,
    private readonly perspective: boolean,
    private readonly size: Size
  ) {
    this.focal = Math.sqrt(size.width * size.height) / 2 / LENS
    this.slopeX = perspective ? (FILL * size.width) / 2 / this.focal : 0
    this.slopeY = perspective ? (FILL * size.height) / 2 / this.focal : 0
  }

  include(lists: Iterable<Float32Array>): this {
    const { reach, slopeX, slopeY } = this
    const { right, up, back } = this.axes
    for (const points of lists) {
      for (let at = 0; at < points.length; at += 3) {
        const x = points[at] * right[0] + points[at + 1] * right[1] + points[at + 2] * right[2]
        const y = points[at] * up[0] + points[at + 1] * up[1] + points[at + 2] * up[2]
        const z = points[at] * back[0] + points[at + 1] * back[1] + points[at + 2] * back[2]
        reach[0] = Math.max(reach[0], z * slopeX + x)
        reach[1] = Math.max(reach[1], z * slopeX - x)
        reach[2] = Math.max(reach[2], z * slopeY + y)
        reach[3] = Math.max(reach[3], z * slopeY - y)
        reach[4] = Math.max(reach[4], z)
        reach[5] = Math.max(reach[5], -z)
      }
    }
    return this
  }

  /** Width over height of the points, kept within reason. It holds for an orthographic framing only. */
  aspect(): number {
    const [right, left, top, bottom] = this.reach
    return clamp((right + left) / (top + bottom) || 1, 0.25, 4)
  }

  view(zoom: number): View {
    const { axes, perspective, size, slopeX, slopeY } = this
    const [right, left, top, bottom, front, rear] = this.reach
    const [across, upright, depth] = [right + left, top + bottom, front + rear]
    const fitting = perspective
      ? Math.max(across / slopeX, upright / slopeY) / 2 - front
      : Math.max(across, upright, depth)
    // A needle that points at the camera would fit at no distance, and a lone point at any.
    const gap = Math.max(fitting, depth / 2) || 1
    const sideways = add(scale(axes.right, (right - left) / 2), scale(axes.up, (top - bottom) / 2))
    const focal = perspective ? this.focal : FILL / Math.max(across / size.width, upright / size.height, gap * 1e-9)
    const eye = add(sideways, scale(axes.back, front + gap))
    return { ...axes, ...size, eye, perspective, focal: focal * zoom, near: gap / 100, far: Infinity }
  }
}

/** Where the picture's shape is not the camera's, it shows all that the camera does, and more on two sides. */
export const cameraView = (camera: Camera, world: Mat4, size: Size, zoom: number): View => {
  const back = normalize(vec3At(world, 8))
  const right = normalize(cross(vec3At(world, 4), back))
  const placed = { right, up: cross(back, right), back, ...size, eye: vec3At(world, 12) }
  const focalFor = (halfWidth: number, halfHeight: number): number =>
    zoom / 2 / Math.max(Math.abs(halfWidth) / size.width, Math.abs(halfHeight) / size.height)
  if (camera.type === "orthographic" && camera.orthographic) {
    const { xmag, ymag, znear, zfar } = camera.orthographic
    return { ...placed, perspective: false, focal: focalFor(xmag, ymag), near: znear, far: zfar }
  }
  const { yfov = 1, aspectRatio = 0, znear = 0, zfar = Infinity } = camera.perspective ?? {}
  const slope = tan(clamp(yfov, 1e-4, 3.1) / 2)
  const focal = focalFor(slope * aspectRatio, slope)
  return { ...placed, perspective: true, focal, near: Math.max(znear, 1e-6), far: zfar }
}
