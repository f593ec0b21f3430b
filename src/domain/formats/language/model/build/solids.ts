/**
 * Wedges, cylinders and tapered boxes as polygons. Each fills the box of a cube, and shows that cube's faces as if they
 * were projected onto it, so one kind of chart serves them all.
 */
import {
  add,
  dot,
  magnitude,
  normalize,
  scale,
  sub,
  transformPoint,
  type Vec3,
  vec3At
} from "../../../../base/math/matrix.ts"
import { areaVector } from "../../../../base/math/polygon.ts"
import { cosDegrees, sinDegrees } from "../../../../base/math/portable.ts"
import {
  type Cube,
  type Face,
  type Mesh,
  type Polygon,
  SIDES,
  type Side,
  type Vec2
} from "../../../cuboid/cuboid-model.ts"
import { eulerMatrix } from "../../../cuboid/euler.ts"
import { IMAGE_AXES, normalOf, topLeftOf } from "../../../cuboid/quads.ts"

export interface Solid {
  /** The end that tapers. */
  readonly toward: Side
  /** That end's size, as shares of the box along its other two axes, in their order. */
  readonly taper: Vec2
  /** A cylinder's. */
  readonly sides?: number
  /** A wedge's: the side that stays flat, while the opposite one slopes down to meet it. */
  readonly base?: Side
}

/** Less than this is a line or a point, as at the tip of a cone. */
const LEAST = 1e-9

const SQUARE: readonly Vec2[] = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1]
]

export const axisOf = (side: Side): number => normalOf(side).findIndex((part) => part !== 0)

const isFar = (side: Side): boolean => normalOf(side)[axisOf(side)] > 0

const sideAt = (axis: number, far: boolean): Side =>
  SIDES.find((side) => axisOf(side) === axis && isFar(side) === far) ?? "up"

/** A regular polygon with a flat bottom, stretched to touch all sides of the unit square. */
const ringOf = (sides: number): Vec2[] => {
  const angles = Array.from({ length: sides }, (_, corner) => ((corner + 0.5) * 360) / sides)
  const [across, up] = [angles.map(sinDegrees), angles.map((angle) => -cosDegrees(angle))].map((parts) => {
    const [least, most] = [Math.min(...parts), Math.max(...parts)]
    return parts.map((part) => (part - least) / (most - least))
  })
  return across.map((part, corner) => [part, up[corner]])
}

/** Each facet's corners in the unit cube, in either winding, with the side whose image it shows. */
const facetsOf = ({ toward, taper, sides, base }: Solid): [Side, Vec3[]][] => {
  const [axis, far] = [axisOf(toward), isFar(toward)]
  const others = [0, 1, 2].filter((other) => other !== axis)
  const point = (level: boolean, across: readonly number[]): Vec3 =>
    vec3At([0, 1, 2].map((own) => (own === axis ? Number(level) : across[others.indexOf(own)])))
  const narrowed = (part: number, nth: number): number =>
    base && axisOf(base) === others[nth] ? Number(isFar(base)) : 0.5 + (part - 0.5) * taper[nth]
  const ring = sides ? ringOf(sides) : SQUARE
  const [foot, tip] = [ring.map((at) => point(!far, at)), ring.map((at) => point(far, at.map(narrowed)))]
  const walls = ring.map((from, corner): [Side, Vec3[]] => {
    const next = (corner + 1) % ring.length
    const outward = [ring[next][1] - from[1], from[0] - ring[next][0]]
    const nth = Math.abs(outward[0]) > Math.abs(outward[1]) + LEAST ? 0 : 1
    return [sideAt(others[nth], outward[nth] > 0), [foot[corner], foot[next], tip[next], tip[corner]]]
  })
  return [...walls, [toward, tip], [sideAt(axis, !far), foot]]
}

const texelAt = (side: Side, { uv, rotation }: Face, unit: Vec3): Vec2 => {
  const offset = sub(unit, topLeftOf(side))
  let [across, down] = [dot(offset, IMAGE_AXES[side].right), dot(offset, IMAGE_AXES[side].down)]
  for (let turned = 0; turned < rotation; turned += 90) [across, down] = [down, 1 - across]
  return [uv.x + across * uv.width, uv.y + down * uv.height]
}

export const meshOf = ({ name, span, origin, size, inflate, pivot, rotation, faces }: Cube, solid: Solid): Mesh => {
  const turn = eulerMatrix(rotation, pivot)
  const place = (unit: Vec3): Vec3 =>
    transformPoint(
      turn,
      sub(vec3At(unit.map((part, k) => origin[k] - inflate + part * (size[k] + 2 * inflate))), pivot)
    )
  const facets = facetsOf(solid)
  const all = facets.flatMap(([, corners]) => corners)
  const inside = scale(all.reduce(add), 1 / all.length)
  const polygons = facets.flatMap(([side, written]): Polygon[] => {
    const face = faces[side]
    const units = written.filter((unit, at) => magnitude(sub(unit, written[(at + 1) % written.length])) > LEAST)
    if (!face || units.length < 3) return []
    if (dot(areaVector(units), sub(units[0], inside)) < 0) units.reverse()
    const corners = units.map(place)
    if (magnitude(areaVector(corners)) < LEAST) return []
    const normal = normalize(areaVector(corners))
    const uvs = units.map((unit) => texelAt(side, face, unit))
    return [{ texture: face.texture, corners, uvs, normals: corners.map(() => normal) }]
  })
  return { name, span, pivot, rotation, polygons }
}
