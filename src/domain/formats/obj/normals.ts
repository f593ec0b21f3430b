/** Gives each corner of each face a normal of length 1. */
import { cross, dot, magnitude, sub, type Vec3 } from "../../base/math/matrix.ts"
import { areaVector } from "../../base/math/polygon.ts"
import { atan2 } from "../../base/math/portable.ts"
import { Mode } from "../gltf/json.ts"
import { NumberList, TripleNumbers } from "./lists.ts"
import { ABSENT, type ObjFile } from "./parse.ts"

const unitOf = ([x, y, z]: Vec3): Vec3 | undefined => {
  const length = magnitude([x, y, z])
  return length > 0 && length < Infinity ? [x / length, y / length, z / length] : undefined
}

const vectorAt = (values: Float32Array, at: number): Vec3 => [values[3 * at], values[3 * at + 1], values[3 * at + 2]]

const angleAt = (points: readonly Vec3[], at: number): number => {
  const [back, on] = [points.length - 1, 1].map((step) => sub(points[(at + step) % points.length], points[at]))
  return atan2(magnitude(cross(back, on)), dot(back, on))
}

/**
 * The file's normals, then new ones, at which the corners that had none now point. A face outside any smoothing group
 * is flat. Within a group, the faces at a vertex count by their angles there, so the way they were cut does not show.
 */
export const completeNormals = ({ positions, normals: given, parts }: ObjFile): Float32Array => {
  const normals = new NumberList(Float32Array)
  const append = ([x, y, z]: Vec3): number => {
    normals.push(x)
    normals.push(y)
    normals.push(z)
    return normals.length / 3 - 1
  }
  const isSound = new Uint8Array(given.length / 3)
  for (let at = 0; at < isSound.length; at++) {
    const unit = unitOf(vectorAt(given, at))
    isSound[at] = unit ? 1 : 0
    append(unit ?? [0, 0, 0])
  }
  const smoothed = new TripleNumbers()
  const placeOfSmoothed = new NumberList(Int32Array)

  const completeFace = (corners: Int32Array, group: number): void => {
    const points = Array.from({ length: corners.length / 3 }, (_, at) => vectorAt(positions, corners[3 * at]))
    const facing = unitOf(areaVector(points)) ?? [0, 0, 0]
    const flat = group === 0 ? append(facing) : ABSENT
    for (let at = 0; at < points.length; at++) {
      if (isSound[corners[3 * at + 2]]) continue
      corners[3 * at + 2] = flat
      if (group === 0) continue
      const number = smoothed.numberOf(corners[3 * at], group, 0)
      if (number === placeOfSmoothed.length) placeOfSmoothed.push(append([0, 0, 0]))
      const [place, angle] = [placeOfSmoothed.values[number], angleAt(points, at)]
      for (let axis = 0; axis < 3; axis++) normals.values[3 * place + axis] += angle * facing[axis]
      corners[3 * at + 2] = place
    }
  }

  for (const { corners, sizes, smoothing } of parts.filter(({ mode }) => mode === Mode.triangles)) {
    for (let face = 0, start = 0; face < sizes.length; start += 3 * sizes.values[face++]) {
      const end = start + 3 * sizes.values[face]
      let lacksOne = false
      for (let at = start + 2; at < end; at += 3)
        lacksOne ||= corners.values[at] === ABSENT || !isSound[corners.values[at]]
      if (lacksOne) completeFace(corners.values.subarray(start, end), smoothing.values[face])
    }
  }
  const all = normals.all()
  for (let at = isSound.length; at < all.length / 3; at++) all.set(unitOf(vectorAt(all, at)) ?? [0, 1, 0], 3 * at)
  return all
}
