/** An accessor's numbers while a model is being rewritten, and the ways to round them. */
import { COMPONENTS, type ComponentArray } from "../gltf/accessor.ts"
import type { AccessorData } from "../gltf/builder.ts"
import type { AccessorType } from "../gltf/json.ts"
import type { MeshEncoders } from "./mesh-encoders.ts"

export type Filter = "EXPONENTIAL" | "OCTAHEDRAL" | "QUATERNION"

export interface Column extends AccessorData {
  /** The form to compress, from which a decoder's filter restores `values`. */
  readonly filtered?: { readonly filter: Filter; readonly values: ComponentArray }
  /** Indices of triangles that may each start at another corner, which the triangle codec needs. */
  readonly triangles?: boolean
}

export const countOf = ({ values, type }: Column): number => values.length / COMPONENTS[type]

/** The elements that `picks` lists, of `size` numbers each. */
export const gather = <A extends ComponentArray>(values: A, size: number, picks: ArrayLike<number>): A => {
  const picked = new (values.constructor as new (length: number) => A)(picks.length * size)
  for (let at = 0, to = 0; at < picks.length; at++) {
    for (let from = picks[at] * size, end = from + size; from < end; from++) picked[to++] = values[from]
  }
  return picked
}

/** `count` is how many items the column is read as. A key of morph weights is an item of many elements. */
export const pick = (column: Column, picks: ArrayLike<number>, count = countOf(column)): Column => {
  const { values, filtered } = column
  return {
    ...column,
    values: gather(values, values.length / count, picks),
    ...(filtered && {
      filtered: { ...filtered, values: gather(filtered.values, filtered.values.length / count, picks) }
    })
  }
}

/** The filter has 24 bits for a signed mantissa, and exponents from -100 to 100. */
const MAX_MANTISSA = 0x7fffff
const MAX_EXPONENT = 100

/**
 * Floats on the coarsest power-of-two grid that moves none by more than `error`. They need no transform to be read,
 * and whole numbers, halves and so on stay exact. Where no grid fits, the values stay as they are.
 * The library's encoder counts bits from the largest value, so it cannot put two accessors on one grid.
 */
export const onGrid = (source: Float32Array, type: AccessorType, error: number): Column => {
  const exact = { values: source, type }
  let [step, exponent] = [1, 0]
  for (; step <= error && exponent < MAX_EXPONENT; exponent++) step *= 2
  for (; step > 2 * error && exponent > -MAX_EXPONENT; exponent--) step /= 2
  if (!(step <= 2 * error)) return exact
  const values = new Float32Array(source.length)
  const words = new Uint32Array(source.length)
  let usedBits = 0
  for (let at = 0; at < source.length; at++) {
    const mantissa = Math.round(source[at] / step)
    if (!(Math.abs(mantissa) <= MAX_MANTISSA)) return exact
    // Adding zero turns -0 into the 0 that a decoder gives.
    values[at] = mantissa * step + 0
    if (!Number.isFinite(values[at])) return exact
    words[at] = mantissa
    usedBits |= mantissa
  }
  // Voxels and blocks lie on a far coarser grid, whose smaller mantissas compress better.
  const spare = usedBits === 0 ? 0 : Math.min(31 - Math.clz32(usedBits & -usedBits), MAX_EXPONENT - exponent)
  for (let at = 0; at < words.length; at++) words[at] = ((words[at] >> spare) & 0xffffff) | ((exponent + spare) << 24)
  return { values, type, filtered: { filter: "EXPONENTIAL", values: words } }
}

const roundAway = (value: number): number => Math.trunc(value + (value < 0 ? -0.5 : 0.5))

/** Normals, or tangents with their signs, as bytes. */
export const asDirections = (source: Float32Array, type: AccessorType, encoders: MeshEncoders): Column => {
  const size = COMPONENTS[type]
  const count = source.length / size
  const padded = new Float32Array(count * 4)
  for (let at = 0; at < count; at++) {
    for (let part = 0; part < size; part++) padded[at * 4 + part] = source[at * size + part]
  }
  const folded = encoders.filterDirections(padded)
  const values = new Int8Array(source.length)
  for (let at = 0; at < count; at++) {
    const u = folded[at * 4]
    const v = folded[at * 4 + 1]
    const z = 127 - Math.abs(u) - Math.abs(v)
    const below = Math.min(z, 0)
    const x = u >= 0 ? u + below : u - below
    const y = v >= 0 ? v + below : v - below
    const scale = 127 / Math.sqrt(x * x + y * y + z * z)
    values[at * size] = roundAway(x * scale)
    values[at * size + 1] = roundAway(y * scale)
    values[at * size + 2] = roundAway(z * scale)
    if (size === 4) values[at * 4 + 3] = folded[at * 4 + 3]
  }
  return { values, type, normalized: true, filtered: { filter: "OCTAHEDRAL", values: folded } }
}

/** Unit quaternions as 16-bit integers, with `bits` of precision. A quaternion may come back negated. */
export const asRotations = (source: Float32Array, bits: number, encoders: MeshEncoders): Column => {
  const stored = encoders.filterRotations(source, bits)
  const values = new Int16Array(source.length)
  for (let at = 0; at < source.length; at += 4) {
    // The three smallest components are stored. The fourth number holds their scale, and the place of the largest.
    const largest = stored[at + 3] & 3
    const scale = Math.SQRT1_2 / (stored[at + 3] | 3)
    let squares = 0
    for (let part = 0; part < 3; part++) {
      const value = stored[at + part] * scale
      squares += value * value
      values[at + ((largest + part + 1) & 3)] = roundAway(value * 32767)
    }
    values[at + largest] = roundAway(Math.sqrt(Math.max(0, 1 - squares)) * 32767)
  }
  return { values, type: "VEC4", normalized: true, filtered: { filter: "QUATERNION", values: stored } }
}
