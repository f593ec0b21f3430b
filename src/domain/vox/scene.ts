/** The scene graph as a tree of what shows, turned to Y up. */
import { warning } from "../diagnostic/diagnostic.ts"
import { type Report, refuse } from "../diagnostic/refusal.ts"
import { fromAxes, IDENTITY, type Mat4, scale, type Vec3 } from "../math/matrix.ts"
import { count } from "../text/amounts.ts"
import { type Attributes, damaged, isHidden, type VoxFile } from "./vox-file.ts"

/** Nodes may be shared, so a small graph can unfold into a tree of any size. */
const MAX_NODES = 200_000
const MAX_DEPTH = 256
/** The packed rotation that turns nothing. */
const UNTURNED = "4"

export interface Placed {
  readonly name: string | undefined
  /** In voxels. It may mirror. */
  readonly matrix: Mat4
  readonly model: number | undefined
  readonly children: readonly Placed[]
}

/** A quarter turn about X, and so no mirror. The side that the editor shows as the front comes to face +Z. */
export const toYUp = ([x, y, z]: readonly number[]): Vec3 => [x, z, 0 - y]

/** Two bits each say in which column the first two rows have their 1, and three more give the rows' signs. */
const axesOf = (text: string): Vec3[] => {
  const bits = /^\d{1,3}$/.test(text.trim()) ? Number(text) : 0
  const [first, second] = [bits & 3, (bits >> 2) & 3]
  if (first === 3 || second === 3 || first === second) damaged(`has the impossible rotation ${JSON.stringify(text)}`)
  const columns = [first, second, 3 - first - second]
  return [0, 1, 2].map((column) => toYUp(columns.map((own, row) => (own !== column ? 0 : bits & (16 << row) ? -1 : 1))))
}

const matrixOf = (key: Attributes | undefined): Mat4 => {
  const text = key?.get("_t") ?? "0 0 0"
  const offset = text.trim().split(/\s+/).map(Number)
  if (offset.length !== 3 || !offset.every((part) => Math.abs(part) <= 0x80000000)) {
    damaged(`has the impossible position ${JSON.stringify(text)}`)
  }
  const [x, y, z] = axesOf(key?.get("_r") ?? UNTURNED)
  return fromAxes(x, z, scale(y, -1), toYUp(offset))
}

/** Before the world editor, a file's models were the frames of an animation, which stood on the ground. */
const placeLoneModel = ({ models }: VoxFile, report: Report): Placed => {
  if (models.length > 1) {
    const message = `The file is an animation of ${count(models.length, "frame")}, of which only the first is kept.`
    report(warning("vox.unsupported", message, { hint: "Save each frame that you need as a file of its own." }))
  }
  const lift = Math.floor(models[0].size[2] / 2)
  return { name: undefined, matrix: matrixOf(new Map([["_t", `0 0 ${lift}`]])), model: 0, children: [] }
}

export const placeModels = (file: VoxFile, report: Report): Placed[] => {
  if (file.nodes.size === 0) return [placeLoneModel(file, report)]
  let visits = 0
  let animated = false
  const open = new Set<number>()

  const firstKey = <Key>(keys: readonly Key[], attributesOf: (key: Key) => Attributes): Key | undefined => {
    visits += keys.length
    animated ||= keys.length > 1
    const frameOf = (key: Key): number => Number(attributesOf(key).get("_f") ?? 0)
    return keys.reduce((first, key) => (frameOf(key) < frameOf(first) ? key : first), keys[0])
  }

  const unfold = (id: number): Placed[] => {
    const node = file.nodes.get(id) ?? damaged(`refers to the node ${id}, which it does not have`)
    const name = node.attributes.get("_name") || undefined
    if (isHidden(node.attributes)) return []
    if (node.kind === "group") return node.children.flatMap(visit)
    if (node.kind === "shape") {
      const model = firstKey(node.keys, ({ attributes }) => attributes)?.model
      if (model !== undefined && !file.models[model]) damaged(`refers to the model ${model}, which it does not have`)
      return [{ name, matrix: IDENTITY, model, children: [] }]
    }
    if (file.hiddenLayers.has(node.layer)) return []
    const matrix = matrixOf(firstKey(node.keys, (key) => key))
    const children = visit(node.child)
    const [shape] = file.nodes.get(node.child)?.kind === "shape" ? children : []
    return [shape ? { ...shape, name: name ?? shape.name, matrix } : { name, matrix, model: undefined, children }]
  }

  const visit = (id: number): Placed[] => {
    if (open.has(id)) damaged(`has the node ${id} inside itself`)
    if (++visits > MAX_NODES || open.size >= MAX_DEPTH) {
      const message = `The scene has over ${count(MAX_NODES, "node and key", "nodes and keys")}, or over ${MAX_DEPTH} levels.`
      refuse("vox.budget", message, { hint: "Merge some objects, or split the scene into several files." })
    }
    open.add(id)
    const placed = unfold(id)
    open.delete(id)
    return placed
  }

  const roots = visit(0)
  if (animated) {
    const hint = "Save each frame that you need as a file of its own."
    report(warning("vox.unsupported", "The scene is animated, and only its first frame is kept.", { hint }))
  }
  return roots
}
