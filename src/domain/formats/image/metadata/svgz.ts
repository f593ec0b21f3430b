/** An SVG in gzip, whose header may hold a file name, a comment and a date as well. */

import { gzipSync } from "fflate"
import { hasTag } from "../../../base/bytes/bytes.ts"
import { inflateUpTo } from "../../../base/bytes/inflate-whole.ts"
import { KEEP_APPEARANCE } from "./keep.ts"
import { stripMetadata } from "./strip.ts"
import { MAX_SVG_BYTES } from "./svg.ts"

const Flag = { checksum: 2, extra: 4, name: 8, comment: 16 } as const

/** RFC 1952, 2.3. */
const headerLength = (gzip: Uint8Array): number => {
  const flags = gzip[3]
  let at = flags & Flag.extra ? 12 + gzip[10] + 256 * gzip[11] : 10
  for (const flag of [Flag.name, Flag.comment]) if (flags & flag) at = gzip.indexOf(0, at) + 1 || gzip.length
  return flags & Flag.checksum ? at + 2 : at
}

/** Gives `bytes` itself where there is nothing to remove, and for a file that is no whole gzip stream. */
export const stripSvgz = (bytes: Uint8Array): Uint8Array => {
  if (!hasTag(bytes, 0, "\x1f\x8b\x08")) return bytes
  const { status, bytes: svg } = inflateUpTo(bytes.subarray(headerLength(bytes)), MAX_SVG_BYTES)
  if (status !== "complete") return bytes
  const stripped = stripMetadata(svg, KEEP_APPEARANCE)
  const hasBareHeader = hasTag(bytes, 3, "\0\0\0\0\0")
  return stripped === svg && hasBareHeader ? bytes : gzipSync(stripped, { level: 9, mtime: 0 })
}
