import { encodeUtf8 } from "../text/encoding.ts"
import { sortBy } from "../text/order.ts"
import { alignTo4 } from "./accessor.ts"
import { allocateGlb } from "./glb.ts"
import { isObject } from "./json.ts"
import type { Model } from "./model.ts"
import type { StoredView } from "./stored.ts"

/** `JSON.stringify`, except that an infinity stays one: physics extensions use it for "no limit". */
const stringifyExactly = (value: unknown): string => {
  if (value === Infinity) return "1e999"
  if (value === -Infinity) return "-1e999"
  if (Array.isArray(value)) return `[${value.map(stringifyExactly).join(",")}]`
  if (!isObject(value)) return JSON.stringify(value) ?? "null"
  const entries = Object.entries(value).filter(([, item]) => item !== undefined)
  return `{${entries.map(([key, item]) => `${JSON.stringify(key)}:${stringifyExactly(item)}`).join(",")}}`
}

export const stringify = (value: unknown): string => {
  const text = JSON.stringify(value)
  return text.includes("null") ? stringifyExactly(value) : text
}

/** One self-contained GLB: a single buffer that holds the views in order, each on a 4-byte boundary. */
export const writeGlb = ({ json, views }: Model): Uint8Array => {
  let binaryLength = 0
  const bufferViews = views.map((bytes, index): StoredView => {
    const byteOffset = binaryLength
    // glTF has no empty view.
    const byteLength = Math.max(bytes.length, 1)
    binaryLength += alignTo4(byteLength)
    return { buffer: 0, ...(byteOffset > 0 && { byteOffset }), byteLength, ...json.bufferViews?.[index] }
  })
  const buffers = binaryLength > 0 ? [{ ...json.buffers?.[0], byteLength: binaryLength }] : []
  // Nor has it an empty top-level array. Keys are sorted, so that the order in which a model was built leaves no trace.
  const entries = sortBy(Object.entries({ ...json, bufferViews, buffers }), ([key]) => key).filter(
    ([key, value]) => key === "extras" || !Array.isArray(value) || value.length > 0
  )
  const { glb, binary } = allocateGlb(encodeUtf8(stringify(Object.fromEntries(entries))), binaryLength)
  for (const [index, bytes] of views.entries()) binary.set(bytes, bufferViews[index].byteOffset)
  return glb
}
