/**
 * The one shape that Minecraft has: a box along the axes, turned about a pivot. It cannot be reflected, so a frame's
 * reflection, and its quarter turns, go into the box's corners and UVs.
 */

import { type Bounds, boundsAround } from "../../base/math/bounds.ts"
import {
  add,
  cross,
  determinant,
  dot,
  fromAxes,
  invert,
  type Mat4,
  multiply,
  sub,
  transformDirection,
  transformPoint,
  type Vec3,
  vec3At,
  withOrigin,
  ZERO
} from "../../base/math/matrix.ts"
import {
  type BlockLighting,
  type Bone,
  type Cube,
  type Face,
  type Named,
  type Plane,
  SIDES,
  type Side,
  type Vec2
} from "../../formats/cuboid/cuboid-model.ts"
import { eulerMatrix } from "../../formats/cuboid/euler.ts"
import { cubeQuad, normalOf } from "../../formats/cuboid/quads.ts"
import { tidy, tidyVec } from "./numbers.ts"

export interface Box extends Named, BlockLighting {
  /** The least and the greatest corner, before `inflate` and `turn`. */
  readonly from: Vec3
  readonly to: Vec3
  readonly inflate: number
  readonly pivot: Vec3
  /** A pure rotation. */
  readonly turn: Mat4
  readonly mirror: boolean
  readonly faces: readonly (readonly [Side, Face])[]
}

/** A reflection in X, or none. */
export const flip = (flipped: boolean | undefined): Mat4 => fromAxes([flipped ? -1 : 1, 0, 0], [0, 1, 0], [0, 0, 1])

export const translation = (offset: Vec3): Mat4 => eulerMatrix(ZERO, offset)

/** As much of a frame's axes as a box can take on without a rotation. */
const squarePart = (axes: Mat4): Mat4 => {
  if (axes.every((cell) => Number.isInteger(tidy(cell)))) {
    return fromAxes(tidyVec(vec3At(axes, 0)), tidyVec(vec3At(axes, 4)), tidyVec(vec3At(axes, 8)))
  }
  return flip(determinant(axes) < 0)
}

const UNIT_CUBE: Cube = {
  name: "",
  origin: [-1, -1, -1],
  size: [2, 2, 2],
  inflate: 0,
  pivot: ZERO,
  rotation: ZERO,
  mirror: false,
  opaque: false,
  faces: {}
}

/** The side that a face ends up on, and the patch that keeps each of its texels at the same corner. */
const carryFace = (side: Side, face: Face, square: Mat4): [Side, Face] => {
  const { corners, uvs, normal } = cubeQuad(UNIT_CUBE, side, face)
  const landed = SIDES.find((other) => dot(normalOf(other), transformDirection(square, normal)) > 0) as Side
  const moved = corners.map((corner) => transformDirection(square, corner))
  const texels = cubeQuad(UNIT_CUBE, landed, face).corners.map(
    (corner): Vec2 => uvs[moved.findIndex((other) => dot(other, corner) > 2)]
  )
  // The image's top-left, bottom-left and bottom-right, were it turned by `rotation`.
  const imageAt = (rotation: number): Vec2[] => [4, 5, 6].map((corner) => texels[(corner - rotation / 90) % 4])
  const [first, second, third] = imageAt(face.rotation)
  const upright = first[0] === second[0] && second[1] === third[1]
  const rotation = upright ? face.rotation : face.rotation % 180 === 0 ? 90 : 0
  const [[x, y], , [right, bottom]] = imageAt(rotation)
  return [landed, { ...face, rotation, uv: { x, y, width: right - x, height: bottom - y } }]
}

const boxOf = (cube: Cube, frame: Mat4, buried?: ReadonlySet<Side>): Box => {
  const { name, span, origin, size, inflate, mirror, unshaded, lightEmission } = cube
  const square = squarePart(withOrigin(frame, ZERO))
  const pivot = transformPoint(frame, cube.pivot)
  const { min: from, max: to } = boundsAround(
    [origin, add(origin, size)].map((corner) => add(pivot, transformDirection(square, sub(corner, cube.pivot))))
  )
  const turn = multiply(multiply(withOrigin(frame, ZERO), eulerMatrix(cube.rotation)), invert(square) as Mat4)
  const faces = SIDES.flatMap((side) => {
    const face = cube.faces[side]
    return face && !buried?.has(side) ? [carryFace(side, face, square)] : []
  })
  return { name, span, from, to, inflate, pivot, turn, mirror, unshaded, lightEmission, faces }
}

/** A cube with no depth, whose front is south. */
const planeBox = (plane: Plane, frame: Mat4): Box => {
  const { name, span, origin, right, up, size, back, texture, uv, tint, unshaded, lightEmission } = plane
  const south: Face = { texture, uv, tint, rotation: 0 }
  const north: Face = { ...south, uv: { ...uv, x: uv.x + uv.width, width: -uv.width } }
  const faces = back ? { south, north } : { south }
  return boxOf(
    { ...UNIT_CUBE, name, span, unshaded, lightEmission, origin: ZERO, size: [...size, 0], faces },
    multiply(frame, fromAxes(right, up, cross(right, up), origin))
  )
}

/** What a bone draws, with its centre placed by `frame`. The game refuses an element that has no face. */
export const boxesOf = ({ layout, cubes, planes }: Bone, frame: Mat4, buried: ReadonlyMap<Cube, ReadonlySet<Side>>) => {
  const placed = multiply(frame, translation(sub(ZERO, layout)))
  return {
    cubes: cubes.map((cube) => boxOf(cube, placed, buried.get(cube))).filter(({ faces }) => faces.length > 0),
    planes: planes.map((plane) => planeBox(plane, placed))
  }
}

export const inflated = (box: Box): Box => {
  const margin: Vec3 = [box.inflate, box.inflate, box.inflate]
  return { ...box, from: sub(box.from, margin), to: add(box.to, margin), inflate: 0 }
}

export const cornersBetween = ({ min: from, max: to }: Bounds): Vec3[] =>
  [from[0], to[0]].flatMap((x) => [from[1], to[1]].flatMap((y) => [from[2], to[2]].map((z): Vec3 => [x, y, z])))

export const cornersOf = (box: Box): Vec3[] => {
  const { from, to, pivot, turn } = inflated(box)
  return cornersBetween({ min: from, max: to }).map((corner) =>
    add(pivot, transformDirection(turn, sub(corner, pivot)))
  )
}
