/** An OBJ's parts as nodes and meshes. Units and axes stay as they are, since the format states neither. */
import { cached } from "../../base/collections.ts"
import { clamp } from "../../base/math/portable.ts"
import { triangulate } from "../../base/math/triangulate.ts"
import { toLinear } from "../../operations/render/color.ts"
import { add, addAccessor, addNode, indexData } from "../gltf/builder.ts"
import { Mode, type Primitive } from "../gltf/json.ts"
import { emptyModel, type Model, type ModelDraft } from "../gltf/model.ts"
import { NumberList, TripleNumbers } from "./lists.ts"
import { completeNormals } from "./normals.ts"
import { ABSENT, type ObjFile, type ObjPart } from "./parse.ts"

/** Editors write a vertex's colour as it is on screen, from 0 to 1 or to 255, and glTF holds it linear. */
const linearColors = (colors: Float32Array): Float32Array => {
  const full = colors.some((value) => value >= 2) ? 255 : 1
  return colors.map((value) => toLinear(clamp(value / full, 0, 1)))
}

const indicesOf = ({ mode, corners, sizes }: ObjPart, positions: Float32Array, vertices: TripleNumbers) => {
  const { values } = corners
  const indices = new NumberList(Int32Array)
  const isFace = mode === Mode.triangles
  for (let element = 0, start = 0; element < sizes.length; start += 3 * sizes.values[element++]) {
    const size = sizes.values[element]
    const use = (corner: number): void => {
      const at = start + 3 * corner
      indices.push(vertices.numberOf(values[at], isFace ? values[at + 1] : ABSENT, isFace ? values[at + 2] : ABSENT))
    }
    if (isFace && size > 3) {
      const outline: number[] = []
      for (let corner = 0; corner < size; corner++) outline.push(values[start + 3 * corner])
      for (const corner of triangulate(positions, outline)) use(corner)
      continue
    }
    for (let corner = 0; corner < size; corner++) {
      if (mode === Mode.lines && corner > 1) use(corner - 1)
      use(corner)
    }
  }
  return indices.all()
}

const addPrimitive = (draft: ModelDraft, file: ObjFile, part: ObjPart): Primitive => {
  const vertices = new TripleNumbers()
  const indices = indicesOf(part, file.positions, vertices)
  const places = vertices.triples.all()
  /** NaN where a vertex has no such value. */
  const gather = (from: Float32Array, list: number, width: number): Float32Array => {
    const values = new Float32Array(width * vertices.size)
    for (let vertex = 0, to = 0; to < values.length; vertex++) {
      const place = places[3 * vertex + list]
      for (let axis = 0; axis < width; axis++) values[to++] = place === ABSENT ? Number.NaN : from[width * place + axis]
    }
    return values
  }
  const store = (values: Float32Array, type: "VEC2" | "VEC3", bounds = false): number =>
    addAccessor(draft, { values, type, target: "vertices", bounds })
  const isGiven = (value: number): boolean => !Number.isNaN(value)

  const attributes: Record<string, number> = { POSITION: store(gather(file.positions, 0, 3), "VEC3", true) }
  if (part.mode === Mode.triangles) attributes.NORMAL = store(gather(file.normals, 2, 3), "VEC3")
  const uvs = file.uvs.length > 0 ? gather(file.uvs, 1, 2) : file.uvs
  if (uvs.some(isGiven)) {
    const flipped = uvs.map((value, at) => (at % 2 === 0 ? value || 0 : 1 - (value || 0)))
    attributes.TEXCOORD_0 = store(flipped, "VEC2")
  }
  const colors = file.colors.length > 0 ? gather(file.colors, 0, 3) : file.colors
  if (colors.some(isGiven)) {
    const filled = colors.map((value) => (isGiven(value) ? value : 1))
    attributes.COLOR_0 = store(filled, "VEC3")
  }
  return {
    attributes,
    indices: addAccessor(draft, indexData(indices)),
    ...(part.mode !== Mode.triangles && { mode: part.mode })
  }
}

const groupedBy = (parts: readonly ObjPart[], key: "object" | "group"): Map<string, ObjPart[]> => {
  const groups = new Map<string, ObjPart[]>()
  for (const part of parts) cached(groups, part[key], () => []).push(part)
  return groups
}

/**
 * Each object is a node, with a child for each group if it has several. `fileName` is for a node that has no name, and
 * `materialOf` gives a primitive's `material`.
 */
export const objToModel = (
  parsed: ObjFile,
  fileName: string,
  materialOf: (part: ObjPart, hasColors: boolean) => number | undefined
): Model => {
  const file = { ...parsed, normals: completeNormals(parsed), colors: linearColors(parsed.colors) }
  const draft = emptyModel()
  draft.json.scene = add(draft, "scenes", {})
  const addMesh = (name: string, parts: readonly ObjPart[], parent?: number): void => {
    const primitives = parts.map((part) => {
      const primitive = addPrimitive(draft, file, part)
      const material = materialOf(part, "COLOR_0" in primitive.attributes)
      return material === undefined ? primitive : { ...primitive, material }
    })
    addNode(draft, { name, mesh: add(draft, "meshes", { name, primitives }) }, parent)
  }
  for (const [object, parts] of groupedBy(file.parts, "object")) {
    const groups = groupedBy(parts, "group")
    if (object !== "" && groups.size === 1) {
      addMesh(object, parts)
      continue
    }
    const parent = object === "" ? undefined : addNode(draft, { name: object })
    for (const [group, own] of groups) addMesh(group || (object === "" ? fileName : `${object}_mesh`), own, parent)
  }
  return draft
}
