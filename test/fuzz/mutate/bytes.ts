/** Changes that know nothing of a format. */
import type { Mutator, Random } from "../random.ts"

export const join = (...parts: Uint8Array[]) => Buffer.concat(parts)
export const repeat = (bytes: Uint8Array, times: number) => Buffer.alloc(bytes.length * times, bytes.length ? bytes : 0)

const INTEGERS = [0, 1, 2, 3, 4, 7, 8, 16, 24, 32, 64, 127, 128, 255, 256, 257, 1024, 4096, 16384, 32767, 32768, 65535]
const WIDE_INTEGERS = [65536, 2 ** 24, 2 ** 28, 2 ** 30, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 8, 2 ** 32 - 2, 2 ** 32 - 1]
const FLOATS = [0, -0, 1, -1, 0.5, 1e-45, 1e-20, 1e20, 3.4e38, -3.4e38, Infinity, -Infinity, Number.NaN]

/** Headers come first, so the start is chosen more often. */
const placeIn = (length: number, random: Random) => random.below(random.oneIn(2) ? Math.min(length, 48) : length)

/** In place, so that every length and offset around it stays true. */
export const overwrite = (bytes: Buffer, random: Random): Buffer => {
  const width = random.pick([1, 1, 2, 2, 4, 4])
  if (bytes.length < width) return bytes
  const anywhere = placeIn(bytes.length - width + 1, random)
  const at = random.oneIn(3) ? anywhere : anywhere - (anywhere % width)
  const order = random.oneIn(3) ? "BE" : "LE"
  const old = bytes[`readUInt${order}`](at, width)
  const range = 2 ** (8 * width)
  const put = (value: number) => bytes[`writeUInt${order}`](((value % range) + range) % range, at, width)
  random.choose(
    [4, () => put(random.pick(INTEGERS))],
    [2, () => put(random.pick(WIDE_INTEGERS))],
    [3, () => put(old + random.pick([-8, -2, -1, 1, 2, 8]))],
    [2, () => put(old ^ (1 << random.below(8 * width)))],
    [1, () => put(random.below(range))],
    [width === 4 ? 4 : 0, () => bytes.writeFloatLE(random.pick(FLOATS), at)]
  )
  return bytes
}

export const mutateBytes: Mutator = (source, random, others) => {
  const bytes = Buffer.from(source)
  const start = placeIn(bytes.length, random)
  const end = Math.min(bytes.length, start + random.pick([1, 1, 2, 4, 8, 16, 100]))
  const [before, piece, after] = [bytes.subarray(0, start), bytes.subarray(start, end), bytes.subarray(end)]
  const other = random.pick([source, ...others])
  const from = random.below(other.length)
  return random.choose(
    [24, () => overwrite(bytes, random)],
    [2, () => bytes.subarray(0, random.below(bytes.length))],
    [1, () => join(before, after)],
    [1, () => bytes.fill(random.pick([0, 255]), start, end)],
    [1, () => join(before, repeat(piece, random.times(piece.length)), after)],
    [1, () => join(before, other.subarray(from, from + piece.length), after)]
  )
}

/** `mutate`, and now and then plain damage to the bytes. */
export const orBytes =
  (mutate: Mutator, odds = 10): Mutator =>
  (bytes, random, others) =>
    (random.oneIn(odds) ? mutateBytes : mutate)(bytes, random, others)

/** Several changes, for a mutator that can take its own output. */
export const stacked =
  (mutate: Mutator): Mutator =>
  (source, random, others) => {
    let bytes = source
    for (let left = random.changes(); left > 0; left--) bytes = mutate(bytes, random, others)
    return bytes
  }
