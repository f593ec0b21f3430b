import { viewOf } from "./bytes.ts"

const MODULUS = 65521
/** The most bytes whose sums stay below 2^31 between two reductions. */
const RUN = 3800

/** The checksum at the end of a zlib stream. `before` is that of the bytes before these. */
export const adler32 = (bytes: Uint8Array, before = 1): number => {
  const view = viewOf(bytes)
  let low = before & 0xffff
  let high = before >>> 16
  for (let at = 0; at < bytes.length; ) {
    const end = Math.min(at + RUN, bytes.length)
    for (; at + 4 <= end; at += 4) {
      const word = view.getInt32(at, true)
      const first = low + (word & 255)
      const second = first + ((word >> 8) & 255)
      const third = second + ((word >> 16) & 255)
      low = third + (word >>> 24)
      high = (high + first + second + third + low) | 0
    }
    for (; at < end; at++) {
      low = (low + bytes[at]) | 0
      high = (high + low) | 0
    }
    low %= MODULUS
    high %= MODULUS
  }
  return ((high << 16) | low) >>> 0
}
