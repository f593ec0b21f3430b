/** Faces that fight for one plane: they overlap in it, look the same way, and are not inside a solid. */
import { cached } from "../../base/collections.ts"
import { type Bounds, boundsAround, touches } from "../../base/math/bounds.ts"
import { add, cross, dot, lerp, magnitude, normalize, scale, sub, type Vec3 } from "../../base/math/matrix.ts"
import { areaVector } from "../../base/math/polygon.ts"
import type { Outline, Shape } from "./shapes.ts"

const MAX_COMPARED_FACES = 100_000
/** A step is about one comparison of two boxes. */
const STEPS = 30_000_000
const CLIPPING_STEPS = 100
const RAY_STEPS = 3
/** Of the furthest coordinate: a little more than 32-bit floats lose on the way through a few transforms. */
const TOLERANCE = 2e-6
/** Along no axis or diagonal, so that they meet no edge. */
const RAYS: readonly Vec3[] = [
  [0.5377, 0.7193, 0.4399],
  [-0.6871, -0.3907, 0.6126],
  [0.2749, -0.5503, -0.7884]
]

export interface Fight {
  readonly shapes: readonly [Shape, Shape]
  readonly normal: Vec3
  /** A point of it that shows. */
  readonly at: Vec3
  /** Of the overlaps, of which a part may be hidden. */
  area: number
}

interface Face extends Bounds {
  readonly solid: Solid
  readonly corners: Outline
  readonly normal: Vec3
}

interface Solid {
  readonly index: number
  readonly shape: Shape
  readonly faces: Face[]
}

/** Along the normal, and as long as the area. */
const areaOf = (corners: Outline): Vec3 => scale(areaVector(corners), 0.5)

const after = (corners: Outline, at: number): Vec3 => corners[(at + 1) % corners.length]

/** Positive on the inner side of the edge from corner `at`. */
const insideOf = ({ corners, normal }: Face, at: number, point: Vec3): number =>
  dot(cross(sub(after(corners, at), corners[at]), sub(point, corners[at])), normal)

/** Sutherland and Hodgman's clipping. */
const overlapOf = (a: Face, b: Face): Outline =>
  b.corners.reduce<Outline>((left, _, edge) => {
    const depths = left.map((point) => insideOf(b, edge, point))
    return left.flatMap((point, at) => {
      const [here, next] = [depths[at], depths[(at + 1) % left.length]]
      const kept = here >= 0 ? [point] : []
      return here * next < 0 ? [...kept, lerp(point, after(left, at), here / (here - next))] : kept
    })
  }, a.corners)

/** Its middle, and rings around that which reach almost to its edge. */
const probesOf = (outline: Outline): Vec3[] => {
  const middle = scale(outline.reduce(add), 1 / outline.length)
  const rim = outline.flatMap((corner, at) => [0, 0.27, 0.52, 0.77].map((t) => lerp(corner, after(outline, at), t)))
  return [middle, ...[0.98, 0.65, 0.3].flatMap((share) => rim.map((point) => lerp(middle, point, share)))]
}

const isAhead = ({ min, max }: Bounds, from: Vec3, ray: Vec3): boolean => {
  let [enters, leaves] = [0, Infinity]
  for (let axis = 0; axis < 3; axis++) {
    const [a, b] = [(min[axis] - from[axis]) / ray[axis], (max[axis] - from[axis]) / ray[axis]]
    enters = Math.max(enters, Math.min(a, b))
    leaves = Math.min(leaves, Math.max(a, b))
  }
  return enters <= leaves * (1 + 1e-9)
}

/** From inside, every ray leaves once more than it enters. */
const encloses = ({ faces }: Solid, point: Vec3): boolean =>
  RAYS.every((ray) => {
    let leaves = 0
    for (const face of faces) {
      if (!isAhead(face, point, ray)) continue
      const slope = dot(face.normal, ray)
      const distance = dot(face.normal, sub(face.corners[0], point)) / slope
      if (!(distance > 0 && distance < Infinity)) continue
      const hit = add(point, scale(ray, distance))
      if (face.corners.every((_, edge) => insideOf(face, edge, hit) >= 0)) leaves += Math.sign(slope)
    }
    return leaves > 0
  })

/** The cells' borders lie away from round numbers, where models' planes are. */
const cellOf = (values: readonly number[]): number =>
  values.reduce((key, value) => key * 1024 + Math.floor(value * 201.7 + 512.37), 0)

const gather = (shapes: Iterable<Shape>) => {
  const solids: Solid[] = []
  let room = MAX_COMPARED_FACES
  for (const shape of shapes) {
    const solid: Solid = { index: solids.length, shape, faces: [] }
    solids.push(solid)
    for (const corners of shape.faces) {
      if (room-- === 0) return { solids, isWhole: false }
      const area = areaOf(corners)
      if (magnitude(area) > 0) solid.faces.push({ solid, corners, normal: normalize(area), ...boundsAround(corners) })
    }
  }
  return { solids, isWhole: true }
}

/** One for each pair of shapes and each way that they face, the largest first. The work is bounded, so it may miss some. */
export const findFights = (shapes: Iterable<Shape>): { fights: Fight[]; isComplete: boolean } => {
  const { solids, isWhole } = gather(shapes)
  const boxes = solids
    .filter(({ faces }) => faces.length > 0)
    .map((solid) => ({ solid, ...boundsAround(solid.faces.flatMap(({ min, max }) => [min, max])) }))
  const reach = boxes.reduce((most, { min, max }) => Math.max(most, ...[...min, ...max].map(Math.abs)), 0)
  const slack = TOLERANCE * reach
  const planes = new Map<number, Face[]>()
  for (const face of solids.flatMap(({ faces }) => faces)) {
    cached(planes, cellOf([...face.normal, dot(face.normal, face.corners[0]) / reach]), () => []).push(face)
  }
  const fights = new Map<string, Fight>()
  let steps = STEPS

  const shownPointOf = (overlap: Outline, normal: Vec3): Vec3 | undefined => {
    const around = boundsAround(overlap)
    const covers = boxes.filter((box) => box.solid.shape.opaque && touches(box, around, 4 * slack))
    steps -= boxes.length
    return probesOf(overlap).find((probe) => {
      const above = add(probe, scale(normal, 4 * slack))
      steps -= covers.length
      return !covers.some((box) => {
        if (!touches(box, { min: above, max: above }, 0)) return false
        steps -= RAY_STEPS * box.solid.faces.length
        return steps < 0 || encloses(box.solid, above)
      })
    })
  }

  const compare = (a: Face, b: Face): void => {
    steps -= CLIPPING_STEPS
    const overlap = overlapOf(a, b)
    const area = magnitude(areaOf(overlap))
    const girth = overlap.reduce((sum, corner, at) => sum + magnitude(sub(after(overlap, at), corner)), 0)
    // Faces that only meet at an edge leave a sliver.
    if (!(area > slack * girth) || overlap.length < 3) return
    if (overlap.some((point) => Math.abs(dot(b.normal, sub(point, b.corners[0]))) > slack)) return
    const at = shownPointOf(overlap, a.normal)
    if (!at) return
    const [first, second] = a.solid.index <= b.solid.index ? [a.solid, b.solid] : [b.solid, a.solid]
    const fight = (): Fight => ({ shapes: [first.shape, second.shape], normal: a.normal, at, area: 0 })
    cached(fights, `${first.index} ${second.index} ${cellOf(a.normal)}`, fight).area += area
  }

  for (const faces of planes.values()) {
    if (faces.length < 2 || steps < 0) continue
    const { min, max } = boundsAround(faces.map((face) => face.min))
    const spread = sub(max, min)
    const axis = spread.indexOf(Math.max(...spread))
    const across = [0, 1, 2].filter((other) => Math.abs(faces[0].normal[other]) < 0.9)
    const overlapsAcross = (a: Face, b: Face): boolean =>
      across.every((other) => Math.min(a.max[other], b.max[other]) > Math.max(a.min[other], b.min[other]))
    faces.sort((a, b) => a.min[axis] - b.min[axis])
    for (const [at, a] of faces.entries()) {
      for (let next = at + 1; next < faces.length && faces[next].min[axis] <= a.max[axis] + slack; next++) {
        if (--steps < 0) break
        if (touches(a, faces[next], slack) && overlapsAcross(a, faces[next])) compare(a, faces[next])
      }
    }
  }
  return { fights: [...fights.values()].sort((a, b) => b.area - a.area), isComplete: isWhole && steps >= 0 }
}
