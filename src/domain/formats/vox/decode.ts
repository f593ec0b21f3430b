import { cached, remember } from "../../base/collections.ts"
import { type Outcome, warning } from "../../base/diagnostic/diagnostic.ts"
import { attempt, type Report, refuse } from "../../base/diagnostic/refusal.ts"
import { decompose, scale, type Vec3, ZERO } from "../../base/math/matrix.ts"
import { count } from "../../base/text/amounts.ts"
import { add, addImage, addNearestSampler, addTriangles } from "../gltf/builder.ts"
import type { Primitive } from "../gltf/json.ts"
import { emptyModel, type Model, type ModelDraft } from "../gltf/model.ts"
import { WRAPS } from "../gltf/sampler.ts"
import { encodePng } from "../image/png-encode.ts"
import { addClip, type Track, tracksOf } from "./clip.ts"
import { addFinish, type Finish, finishOf, isSeeThrough } from "./finish.ts"
import { mesherFor, type Quad } from "./greedy.ts"
import { paletteBitmap, paletteUv } from "./palette.ts"
import { readVoxFile } from "./read.ts"
import { type Placed, placeModels, toYUp } from "./scene.ts"
import type { VoxFile } from "./vox-file.ts"

/** Over all of a file's models: about 300 MB of vertices and indices. */
const MAX_QUADS = 2_000_000

/** Anticlockwise, as seen from the positive side of the quad's axis. */
const CORNERS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1]
]
const FORWARD_TRIANGLES = [0, 1, 2, 0, 2, 3]
const BACKWARD_TRIANGLES = [0, 2, 1, 0, 3, 2]

const addQuads = (draft: ModelDraft, quads: readonly Quad[], pivot: number[], voxelSize: number): Primitive => {
  const positions = new Float32Array(quads.length * 12)
  const normals = new Float32Array(quads.length * 12)
  const uvs = new Float32Array(quads.length * 8)
  const indices = new Uint32Array(quads.length * 6)
  for (const [index, { color, axis, sign, corner, width, height }] of quads.entries()) {
    const normal = toYUp([0, 1, 2].map((other) => (other === axis ? sign : 0)))
    const uv = paletteUv(color)
    for (const [at, [across, up]] of CORNERS.entries()) {
      const point = corner.map((part, other) => part - pivot[other])
      point[(axis + 1) % 3] += across * width
      point[(axis + 2) % 3] += up * height
      positions.set(scale(toYUp(point), voxelSize), 12 * index + 3 * at)
      normals.set(normal, 12 * index + 3 * at)
      uvs.set(uv, 8 * index + 2 * at)
    }
    const triangles = sign > 0 ? FORWARD_TRIANGLES : BACKWARD_TRIANGLES
    for (const [at, vertex] of triangles.entries()) indices[6 * index + at] = 4 * index + vertex
  }
  return addTriangles(draft, { positions, normals, uvs }, indices)
}

/** Gives each colour's material, and adds it when it is first asked for. Colours of one finish share one. */
const materialAdder = (draft: ModelDraft, file: VoxFile, report: Report): ((color: number) => number) => {
  const byFinish = new Map<string, number>()
  const names = new Set<string>()
  const addNew = (finish: Finish, color: number): number => {
    if (byFinish.size === 0) {
      const sampler = addNearestSampler(draft, WRAPS.clamp)
      const source = addImage(draft, encodePng(paletteBitmap(file.palette)), "image/png", "palette")
      add(draft, "textures", { name: "palette", sampler, source })
    }
    const name = names.has(finish.name) ? `${finish.name}-${color}` : finish.name
    names.add(name)
    return addFinish(draft, finish, name, 0)
  }
  return remember((color) => {
    const finish = finishOf(color, file.materials.get(color), report)
    return cached(byFinish, JSON.stringify(finish), () => addNew(finish, color))
  })
}

/** Gives each model's mesh, which all its instances share. An empty model has none. */
const meshAdder = (draft: ModelDraft, file: VoxFile, voxelSize: number, report: Report) => {
  const materialOf = materialAdder(draft, file, report)
  // A colour that no face shows deserves no warning.
  const mesher = mesherFor(file.models, (color) => isSeeThrough(finishOf(color, file.materials.get(color), () => {})))
  let total = 0
  return remember((index: number): number | undefined => {
    const model = file.models[index]
    const byMaterial = new Map<number, Quad[]>()
    mesher(model, (quad) => {
      if (++total > MAX_QUADS) {
        const hint = "Split the scene into several files, or use fewer colours side by side."
        refuse("vox.budget", `The models need over ${count(2 * MAX_QUADS, "triangle")}.`, { hint })
      }
      cached(byMaterial, materialOf(quad.color), () => []).push(quad)
    })
    if (byMaterial.size === 0) return undefined
    // The editor turns a model about the grid point at its middle, or just below that.
    const pivot = model.size.map((side) => Math.floor(side / 2))
    const primitives = [...byMaterial].map(([material, quads]) => ({
      ...addQuads(draft, quads, pivot, voxelSize),
      material
    }))
    return add(draft, "meshes", { name: `model-${index}`, primitives })
  })
}

const isAll = (vector: Vec3, value: number): boolean => vector.every((part) => part === value)

/** A MagicaVoxel file as a model. `voxelSize` is in metres. */
export const decodeVox = (bytes: Uint8Array, voxelSize: number): Outcome<Model> =>
  attempt((report) => {
    const file = readVoxFile(bytes, report)
    const draft = emptyModel()
    const meshOf = meshAdder(draft, file, voxelSize, report)
    const tracks: Track[] = []
    const addNode = (placed: Placed): number => {
      const { name, matrix, model, children, shows } = placed
      const { translation, rotation, scale: mirror } = decompose(matrix)
      const size = shows?.[0].isShown === false ? ZERO : mirror
      const mesh = model === undefined ? undefined : meshOf(model)
      const node = add(draft, "nodes", {
        ...(name !== undefined && { name }),
        ...(!isAll(translation, 0) && { translation: [...scale(translation, voxelSize)] }),
        ...(rotation[3] !== 1 && { rotation: [...rotation] }),
        ...(!isAll(size, 1) && { scale: [...size] }),
        ...(mesh !== undefined && { mesh }),
        ...(children.length > 0 && { children: children.map(addNode) })
      })
      tracks.push(...tracksOf(node, placed, voxelSize))
      return node
    }
    const nodes = placeModels(file).map(addNode)
    addClip(draft, tracks)
    draft.json.scene = add(draft, "scenes", nodes.length > 0 ? { nodes } : {})
    if (!draft.json.meshes) {
      report(warning("vox.empty", "The model has no voxel that shows.", { hint: "Check for hidden layers." }))
    }
    return draft
  })
