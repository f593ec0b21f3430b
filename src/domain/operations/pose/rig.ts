import { remember } from "../../base/collections.ts"
import { readFloats } from "../../formats/gltf/accessor.ts"
import { type Hierarchy, hierarchyOf } from "../../formats/gltf/hierarchy.ts"
import type { Node, Primitive } from "../../formats/gltf/json.ts"
import type { Model } from "../../formats/gltf/model.ts"
import { readTopology, type Topology } from "./topology.ts"

/** A model with what posing reads from it again and again. Make a new one after the model changes. */
export interface Rig {
  readonly model: Model
  readonly nodes: readonly Node[]
  readonly hierarchy: Hierarchy
  /** Each accessor is read once and then shared, so never write into the result. */
  readonly floats: (accessor: number) => Float32Array
  readonly topology: (primitive: Primitive) => Topology
}

export const rigOf = (model: Model): Rig => ({
  model,
  nodes: model.json.nodes ?? [],
  hierarchy: hierarchyOf(model.json.nodes),
  floats: remember((accessor) => readFloats(model, accessor)),
  topology: remember((primitive) => readTopology(model, primitive))
})

/** `roots` and all below them, parents first. A node that `skip` picks is left out with its subtree. */
export const subtreeOf = (rig: Rig, roots: Iterable<number>, skip?: (node: Node) => boolean): number[] => {
  const { parents, order } = rig.hierarchy
  const starts = new Set(roots)
  const members = new Set<number>()
  for (const node of order) {
    if ((starts.has(node) || members.has(parents[node])) && !skip?.(rig.nodes[node])) members.add(node)
  }
  return [...members]
}

const isHidden = ({ extensions }: Node): boolean =>
  (extensions?.KHR_node_visibility as { visible?: unknown } | undefined)?.visible === false

/** The nodes that an engine shows: the default scene's, else the first scene's, else all. */
export const shownNodes = (rig: Rig): number[] => {
  const { scenes, scene = 0 } = rig.model.json
  const { parents, order } = rig.hierarchy
  const roots = scenes?.length ? (scenes[scene].nodes ?? []) : order.filter((node) => parents[node] < 0)
  return subtreeOf(rig, roots, isHidden)
}
