import type { Gltf } from "../../../domain/gltf/json.ts"
import { decompose, mat4At, NO_ROTATION } from "../../../domain/math/matrix.ts"
import { type Clip, mixInto, type Property, sampleInto, type Track } from "./clips.ts"

export interface Layer {
  readonly clip: Clip
  readonly time: number
  readonly weight: number
}

export type Write = (value: Float64Array) => void

/** Sets one property of one of the engine's nodes. Nothing for a node outside the scene. */
export type WriterOf = (node: number, property: Property) => Write | undefined

/** One animated property of one node. */
interface Slot {
  readonly property: Property
  readonly write: Write
  readonly rest: Float64Array
  readonly value: Float64Array
  readonly sample: Float64Array
  /** Of the layers mixed into `value` so far. */
  weight: number
  /** The node is off its rest value. */
  posed: boolean
}

const restOf = (json: Gltf, { node: index, property, size }: Track): Float64Array => {
  const node = json.nodes?.[index] ?? {}
  const stated =
    property === "weights"
      ? (node.weights ?? json.meshes?.[node.mesh ?? -1]?.weights ?? [])
      : (node.matrix ? decompose(mat4At(node.matrix)) : node)[property]
  const rest = stated ?? (property === "rotation" ? NO_ROTATION : property === "scale" ? [1, 1, 1] : [])
  return Float64Array.from({ length: size }, (_, part) => rest[part] ?? 0)
}

/**
 * Gives the function that poses one instance. Where the layers that move a property weigh less than 1, its rest value
 * makes up the difference, so no clip leaves a bone behind for the next. Other properties are never touched.
 */
export const createPoser = (json: Gltf, writerOf: WriterOf): ((layers: readonly Layer[]) => void) => {
  const slots = new Map<string, Slot>()
  const bound = new Map<Clip, { track: Track; slot: Slot }[]>()

  const slotOf = (track: Track): Slot | undefined => {
    const { node, property, size } = track
    const key = `${node} ${property}`
    const write = !slots.has(key) && writerOf(node, property)
    if (write) {
      const [value, sample] = [new Float64Array(size), new Float64Array(size)]
      slots.set(key, { property, write, rest: restOf(json, track), value, sample, weight: 0, posed: false })
    }
    return slots.get(key)
  }

  const bind = (clip: Clip): { track: Track; slot: Slot }[] => {
    const pairs = clip.tracks().flatMap((track) => {
      const slot = slotOf(track)
      return slot ? [{ track, slot }] : []
    })
    bound.set(clip, pairs)
    return pairs
  }

  return (layers) => {
    for (const { clip, time, weight } of layers) {
      if (!(weight > 0)) continue
      for (const { track, slot } of bound.get(clip) ?? bind(clip)) {
        const isFirst = slot.weight === 0
        slot.weight += weight
        sampleInto(isFirst ? slot.value : slot.sample, track, time)
        if (!isFirst) mixInto(slot.value, slot.property, slot.sample, 0, weight / slot.weight)
      }
    }
    for (const slot of slots.values()) {
      const { weight } = slot
      if (weight > 0 && weight < 1) mixInto(slot.value, slot.property, slot.rest, 0, 1 - weight)
      if (weight > 0 || slot.posed) slot.write(weight > 0 ? slot.value : slot.rest)
      slot.posed = weight > 0
      slot.weight = 0
    }
  }
}
