const MODULUS = 65521
/** Sums of so many bytes stay below 2^31. Odd, so that both loops below have run by the time they are compiled. */
const RUN = 3799

/** A function of its own, since engines compile a short one that is called often sooner than a long loop. */
const addRun = (bytes: Uint8Array, start: number, end: number, before: number): number => {
  let low = before & 0xffff
  let high = before >>> 16
  let at = start
  for (const odd = start + ((end - start) % 4); at < odd; at++) {
    low = (low + bytes[at]) | 0
    high = (high + low) | 0
  }
  for (; at < end; at += 4) {
    const first = low + bytes[at]
    const second = first + bytes[at + 1]
    const third = second + bytes[at + 2]
    low = (third + bytes[at + 3]) | 0
    high = (high + first + second + third + low) | 0
  }
  return ((high % MODULUS) << 16) | (low % MODULUS)
}

/** The checksum at the end of a zlib stream. `before` is that of the bytes before these. */
export const adler32 = (bytes: Uint8Array, before = 1): number => {
  let sums = before | 0
  for (let at = 0; at < bytes.length; at += RUN) sums = addRun(bytes, at, Math.min(at + RUN, bytes.length), sums)
  return sums >>> 0
}
