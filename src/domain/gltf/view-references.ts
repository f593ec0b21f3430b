import type { Gltf } from "./json.ts"
import type { Model, ModelDraft } from "./model.ts"

type Holder = { bufferView?: number }

const holdersOf = ({ accessors = [], images = [] }: Gltf): Holder[] => {
  const holders: Holder[] = [...accessors, ...images]
  for (const { sparse } of accessors) if (sparse) holders.push(sparse.indices, sparse.values)
  return holders
}

/** The views that an accessor or an image reads. */
export const usedViews = ({ json }: Model): Set<number> => {
  const used = new Set<number>()
  for (const { bufferView } of holdersOf(json)) if (bufferView !== undefined) used.add(bufferView)
  return used
}

/** Drops views that nothing reads and renumbers the rest. Not for a model with an unknown extension. */
export const dropViews = ({ json, views }: ModelDraft, dead: ReadonlySet<number>): void => {
  if (dead.size === 0) return
  let kept = 0
  const renumbered = views.map((bytes, index) => {
    if (dead.has(index)) return undefined
    views[kept] = bytes
    return kept++
  })
  views.length = kept
  json.bufferViews = json.bufferViews?.filter((_, index) => !dead.has(index))
  for (const holder of holdersOf(json))
    if (holder.bufferView !== undefined) holder.bufferView = renumbered[holder.bufferView]
}
