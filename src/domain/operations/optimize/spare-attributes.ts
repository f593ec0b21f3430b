/** Attributes that no material of the file reads. A game's own shader or lightmap may, in ways that are not known here. */

import { remember } from "../../base/collections.ts"
import { accessorAt, COMPONENTS } from "../../formats/gltf/accessor.ts"
import { attributeRole } from "../../formats/gltf/accessor-uses.ts"
import type { Primitive } from "../../formats/gltf/json.ts"
import type { Rewrite } from "./rewrite.ts"

export interface AttributeOptions {
  /** Keeps even blank attributes, which a game may fill. It goes before `dropAttributes`. */
  readonly keepAttributes?: boolean
  /** Drops every attribute that no material reads. */
  readonly dropAttributes?: boolean
}

/** A sixteenth of a texel of a lightmap of 8192×8192. */
const SPARE_ERROR = 1 / 131072

/**
 * How far spare coordinates or colours may move. They are never rescaled, since no shader would know to undo that.
 * Data may span far less than 1, and then gets as many steps over its own range.
 */
export const spareErrorOf = (values: Float32Array, size: number): number => {
  let narrowest = 1
  for (let part = 0; part < size; part++) {
    let least = Infinity
    let most = -Infinity
    for (let at = part; at < values.length; at += size) {
      if (values[at] < least) least = values[at]
      if (values[at] > most) most = values[at]
    }
    narrowest = Math.min(narrowest, most - least || Math.abs(most) || 1)
  }
  return narrowest * SPARE_ERROR
}

/**
 * Whether an attribute holds, all over the model, what a shader reads where there is none: 0, 0, 0, 1.
 * Any other constant says something, such as a palette's swatch.
 */
const blanksIn = ({ source, spend }: Rewrite): ((semantic: string) => boolean) => {
  const { json } = source.model
  const primitives = (json.meshes ?? []).flatMap((mesh) => mesh.primitives)
  const holdsNothing = remember((accessor: number) => {
    const { type, count } = accessorAt(json, accessor)
    const size = COMPONENTS[type]
    spend(count * size)
    return source.floats(accessor).every((value, at) => value === (at % size === 3 ? 1 : 0))
  })
  return remember((semantic: string) =>
    primitives.every(
      ({ attributes, targets = [] }) =>
        !(semantic in attributes) ||
        (targets.every((target) => !(semantic in target)) && holdsNothing(attributes[semantic]))
    )
  )
}

/** Picks, from a primitive's `unread` attributes, those that go. */
export const droppedAttributesIn = (
  rewrite: Rewrite,
  { keepAttributes, dropAttributes }: AttributeOptions
): ((primitive: Primitive, unread: readonly string[]) => readonly string[]) => {
  if (keepAttributes) return () => []
  if (dropAttributes) return (_, unread) => unread
  const isBlank = blanksIn(rewrite)
  return ({ attributes }, unread) => {
    const goes = (semantic: string): boolean => {
      const role = attributeRole(semantic)
      if (role === "normal" || role === "tangent" || !unread.includes(semantic) || !isBlank(semantic)) return false
      // Sets count up from 0 without a gap, so one that stays keeps those below it.
      const [name, set] = semantic.split("_")
      const next = `${name}_${Number(set) + 1}`
      return role === "custom" || !(next in attributes) || goes(next)
    }
    return unread.filter(goes)
  }
}
