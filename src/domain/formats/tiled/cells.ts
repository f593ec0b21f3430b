/** A tile layer's numbers, from any of the encodings that Tiled offers. */

import { decompressSync } from "fflate/browser"
import { decodeBase64 } from "../../base/bytes/base64.ts"
import { viewOf } from "../../base/bytes/bytes.ts"
import { decompressZstandard } from "../../base/bytes/zstandard.ts"
import { refuse } from "../../base/diagnostic/refusal.ts"
import type { Json } from "../../base/json/fields.ts"
import { quietly } from "../../base/thrown.ts"

/** In all of a map's layers. A few compressed bytes can ask for any number. */
export const MAX_MAP_CELLS = 33_554_432

const CELL_BYTES = 4

const COMPRESSIONS: readonly unknown[] = ["zlib", "gzip", "zstd"]

const decompressed = (stored: Uint8Array, byteLength: number, compression: unknown): Uint8Array | undefined =>
  compression === "zstd"
    ? decompressZstandard(stored, byteLength)
    : // With a spare cell, so that too much data shows as such.
      decompressSync(stored, { out: new Uint8Array(byteLength + CELL_BYTES) })

const fromBase64 = (text: string, count: number, compression: unknown): number[] => {
  const stored = decodeBase64(new TextEncoder().encode(text))
  const bytes = stored && compression ? quietly(() => decompressed(stored, count * CELL_BYTES, compression)) : stored
  if (bytes?.length !== count * CELL_BYTES) return []
  const view = viewOf(bytes)
  return Array.from({ length: count }, (_, at) => view.getUint32(at * CELL_BYTES, true))
}

/** For one map. `part` is the layer itself, or one of its chunks. */
export const cellReader = () => {
  let total = 0
  return ({ name, compression }: Json, part: Json): number[] => {
    const layer = `The layer ${JSON.stringify(name ?? "")}`
    const [width, height] = [part.width, part.height].map((side) =>
      typeof side === "number" && Number.isInteger(side) && side >= 0
        ? side
        : refuse("tiled.invalid", `${layer} has no whole width and height.`)
    )
    total += width * height
    if (total > MAX_MAP_CELLS) refuse("source.budget", `The map's layers have more than ${MAX_MAP_CELLS} cells.`)
    if (compression && !COMPRESSIONS.includes(compression)) {
      refuse("tiled.invalid", `${layer} is compressed with ${JSON.stringify(compression)}.`, {
        hint: 'In Tiled, set the map\'s "Tile Layer Format" to CSV, or to Base64 with zlib, gzip or Zstandard.'
      })
    }
    const cells = typeof part.data === "string" ? fromBase64(part.data, width * height, compression) : part.data
    if (Array.isArray(cells) && cells.length === width * height && cells.every(Number.isInteger)) return cells
    return refuse("tiled.invalid", `${layer} does not hold ${width}×${height} tiles.`)
  }
}
