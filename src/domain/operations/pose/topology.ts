/** glTF's seven primitive modes as plain lists of points, lines or triangles. */
import { accessorAt, readIntegers } from "../../formats/gltf/accessor.ts"
import { type Gltf, Mode, type Primitive } from "../../formats/gltf/json.ts"
import type { Model } from "../../formats/gltf/model.ts"

/** Of one element: a point, a line or a triangle. */
export type Corners = 1 | 2 | 3

export interface Topology {
  readonly corners: Corners
  /** The accessor elements in use. Primitives may share one large accessor and each draw a little of it. */
  readonly vertices: Uint32Array
  /** `corners` for each element, pointing into `vertices`. */
  readonly indices: Uint32Array
}

export interface PrimitiveSize {
  readonly corners: Corners
  readonly elements: number
  /** At most this many are in use. */
  readonly vertices: number
}

/** What a list of so many vertices draws in this mode. */
export const elementsOf = (mode: number, listed: number): Omit<PrimitiveSize, "vertices"> => {
  const corners = mode === Mode.points ? 1 : mode < Mode.triangles ? 2 : 3
  const separate = mode === Mode.lines || mode === Mode.triangles
  const closing = mode === Mode.lineLoop && listed > 1 ? 1 : 0
  return { corners, elements: separate ? Math.floor(listed / corners) : Math.max(0, listed - corners + 1 + closing) }
}

/** From the JSON alone. A primitive without positions draws nothing. */
export const sizeOf = (json: Gltf, { attributes, indices, mode = Mode.triangles }: Primitive): PrimitiveSize => {
  if (attributes.POSITION === undefined) return { ...elementsOf(mode, 0), vertices: 0 }
  const stored = accessorAt(json, attributes.POSITION).count
  const listed = indices === undefined ? stored : accessorAt(json, indices).count
  const { corners, elements } = elementsOf(mode, listed)
  return { corners, elements, vertices: Math.min(stored, listed) }
}

/** Where in the primitive's own list a corner of an element is. */
const placeOf = (mode: number, element: number, corner: number, corners: Corners): number => {
  if (mode === Mode.lines || mode === Mode.triangles) return element * corners + corner
  if (mode === Mode.fan) return corner === 2 ? 0 : element + corner + 1
  // Every other triangle of a strip is turned over, so that all face one way.
  return element + (mode === Mode.strip && element % 2 === 1 && corner > 0 ? 3 - corner : corner)
}

/** Renumbers `indices` in place, and gives the old number of each new one. */
export const renumberByFirstUse = (indices: Uint32Array): Uint32Array => {
  let [least, most] = [indices[0] ?? 0, 0]
  for (let at = 0; at < indices.length; at++) {
    least = Math.min(least, indices[at])
    most = Math.max(most, indices[at])
  }
  const renumbered = new Int32Array(most - least + 1).fill(-1)
  const vertices = new Uint32Array(Math.min(renumbered.length, indices.length))
  let used = 0
  for (let at = 0; at < indices.length; at++) {
    const slot = indices[at] - least
    if (renumbered[slot] < 0) {
      vertices[used] = indices[at]
      renumbered[slot] = used++
    }
    indices[at] = renumbered[slot]
  }
  return vertices.subarray(0, used)
}

export const readTopology = (model: Model, primitive: Primitive): Topology => {
  const { corners, elements, vertices } = sizeOf(model.json, primitive)
  const { mode = Mode.triangles } = primitive
  const listed = primitive.indices === undefined ? undefined : readIntegers(model, primitive.indices)
  const length = listed?.length ?? vertices
  const indices = new Uint32Array(elements * corners)
  const isList = listed && (mode === Mode.triangles || mode === Mode.lines)
  if (isList) indices.set(listed.subarray(0, indices.length))
  for (let element = 0, at = 0; element < elements && !isList; element++) {
    for (let corner = 0; corner < corners; corner++) {
      const place = placeOf(mode, element, corner, corners) % length
      indices[at++] = listed ? listed[place] : place
    }
  }
  return { corners, vertices: renumberByFirstUse(indices), indices }
}

/** For each vertex, the lowest one that triangles connect it to. */
export const connectedSheets = (indices: Uint32Array, count: number): Uint32Array => {
  const parents = new Uint32Array(count)
  for (let vertex = 0; vertex < count; vertex++) parents[vertex] = vertex
  const rootOf = (start: number): number => {
    let vertex = start
    for (; parents[vertex] !== vertex; vertex = parents[vertex]) parents[vertex] = parents[parents[vertex]]
    return vertex
  }
  for (let at = 0; at < indices.length; at++) {
    const a = rootOf(indices[at])
    const b = rootOf(indices[at - (at % 3)])
    parents[Math.max(a, b)] = Math.min(a, b)
  }
  for (let vertex = 0; vertex < count; vertex++) parents[vertex] = parents[parents[vertex]]
  return parents
}
