/** The normals, UVs and colours at each corner of a geometry. */
import type { FBXNode } from "@babylonjs/loaders/FBX/types/fbxTypes.js"
import { cached } from "../../base/collections.ts"
import { add, normalize, type Vec3, vec3At, ZERO } from "../../base/math/matrix.ts"
import { areaVector } from "../../base/math/polygon.ts"
import { childOf, numbersOf } from "./document.ts"
import { mappingOf, type Polygons, readLayer, spread } from "./polygons.ts"

const faceNormalOf = ({ points, corners, starts }: Polygons, polygon: number): Vec3 =>
  areaVector(Array.from(corners.subarray(starts[polygon], starts[polygon + 1]), (point) => vec3At(points, 3 * point)))

/** Each polygon's smoothing group. Those of group 0 are flat. Without groups, all is smooth unless every edge is hard. */
const smoothingOf = (geometry: FBXNode): ((polygon: number) => number) => {
  const element = childOf(geometry, "LayerElementSmoothing")
  const values = numbersOf(element, "Smoothing")
  if (mappingOf(element) === "ByPolygon") return (polygon) => values[polygon] ?? 0
  const isSmooth = values.length === 0 || Array.from(values).some(Boolean)
  return () => Number(isSmooth)
}

/** Works out the normals that are zero. */
const fillNormals = (normals: Float32Array, polygons: Polygons, groupOf: (polygon: number) => number): void => {
  const { corners, starts } = polygons
  const isMissing = (corner: number): boolean =>
    normals[3 * corner] === 0 && normals[3 * corner + 1] === 0 && normals[3 * corner + 2] === 0
  if (!corners.some((_, corner) => isMissing(corner))) return
  const groups = new Map<number, Map<number, Vec3>>()
  const sumsOf = (polygon: number) => cached(groups, groupOf(polygon), () => new Map())
  const faces = starts.slice(1).map((_, polygon) => faceNormalOf(polygons, polygon))
  for (const [polygon, face] of faces.entries()) {
    if (groupOf(polygon) === 0) continue
    const sums = sumsOf(polygon)
    for (const point of corners.subarray(starts[polygon], starts[polygon + 1])) {
      sums.set(point, add(sums.get(point) ?? ZERO, face))
    }
  }
  for (const [polygon, face] of faces.entries()) {
    for (let corner = starts[polygon]; corner < starts[polygon + 1]; corner++) {
      if (isMissing(corner)) normals.set(normalize(sumsOf(polygon).get(corners[corner]) ?? face), 3 * corner)
    }
  }
}

export const readNormals = (geometry: FBXNode, polygons: Polygons): Float32Array => {
  const layer = readLayer(childOf(geometry, "LayerElementNormal"), polygons, "Normals", "NormalsIndex")
  const normals = layer ? spread(layer, polygons, 3) : new Float32Array(3 * polygons.corners.length)
  fillNormals(normals, polygons, smoothingOf(geometry))
  return normals
}

/** No engine has more. */
const MOST_UV_SETS = 8

export const uvElementsOf = (geometry: FBXNode): FBXNode[] =>
  geometry.children
    .filter((element) => element.name === "LayerElementUV" && childOf(element, "UV")?.properties.length)
    .slice(0, MOST_UV_SETS)

/** With V pointing down, as in glTF. */
export const readUvs = (element: FBXNode, polygons: Polygons): Float32Array => {
  const layer = readLayer(element, polygons, "UV", "UVIndex")
  const uvs = layer ? spread(layer, polygons, 2) : new Float32Array(2 * polygons.corners.length)
  for (let at = 1; at < uvs.length; at += 2) uvs[at] = 1 - uvs[at]
  return uvs
}

/** In sRGB, with alpha. Editors fill a set that was never painted with white or black, and that is left out. */
export const readColors = (geometry: FBXNode, polygons: Polygons): Float32Array | undefined => {
  const layer = readLayer(childOf(geometry, "LayerElementColor"), polygons, "Colors", "ColorIndex")
  const colors = layer && spread(layer, polygons, 4, 1)
  const isBlank = colors?.every((part) => part === 1) || colors?.every((part, at) => at % 4 === 3 || part === 0)
  return isBlank ? undefined : colors
}
