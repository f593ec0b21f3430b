/**
 * A strict, bounded DEFLATE decoder (RFC 1951) that accepts exactly what zlib, and so a browser, accepts.
 *
 * fflate 0.8.4 is no good as a check. Of 25,770 one-bit mutations that zlib refuses, it took 1,064. It does not say
 * where a stream ends, which is where zlib's checksum is. Its one-shot call either grows without limit or drops the
 * excess in silence, and its streaming one took about 3 times as long as this on 10,000 small PNGs.
 */
import { viewOf } from "./bytes.ts"

export interface Inflated {
  readonly status: "complete" | "truncated" | "corrupt" | "too-long"
  readonly bytesRead: number
  readonly bytesWritten: number
}

/** Gets the output in order. A piece is overwritten once the call returns, and the call may not inflate in turn. */
export type InflateSink = (piece: Uint8Array, offset: number) => void

/** DEFLATE's best case: 258 bytes from two bits. A declared size above this ratio is a lie. */
export const MAX_INFLATE_RATIO = 1032

const HISTORY_LENGTH = 32768
const LONGEST_MATCH = 258
const LONGEST_CODE = 15
const FLUSH_AT = 4 * HISTORY_LENGTH
const TABLE_BITS = 10
const END_OF_BLOCK = 256
const FIRST_LENGTH = 257
const CODE_LENGTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15]

/** `usualSymbols` takes the matches up to this length, and copies them in words of four bytes. */
const SHORT_MATCH = 64
const WORD = 4

/**
 * Section 3.2.5: `least value << 4 | extra bits` for each of `count` symbols. After the first two runs of `run`
 * symbols, each run takes one more extra bit. A symbol that a stream may not use gets 0.
 */
const rangesOf = (count: number, run: number, first: number): Int32Array => {
  const ranges = new Int32Array(32)
  for (let symbol = 0, least = first; symbol < count; symbol++) {
    const extra = Math.max(0, Math.floor(symbol / run) - 1)
    ranges[symbol] = (least << 4) | extra
    least += 1 << extra
  }
  return ranges
}

/** A canonical Huffman code. Short codes are looked up in `table`; the rare long ones are walked bit by bit. */
class Code {
  /** `symbol << 4 | length` for the next bits of input, or 0 where the code is longer than the table is wide. */
  readonly table = new Uint16Array(1 << TABLE_BITS)
  readonly counts = new Uint16Array(LONGEST_CODE + 1)
  readonly symbols = new Uint16Array(288)
  private readonly offsets = new Uint16Array(LONGEST_CODE + 2)
  /** While a code is built, the places of the lengths above 0. */
  private readonly present = new Uint16Array(288)
  mask = 0

  /** Whether the lengths make a code. One with gaps does not, unless `mayBeSingle` and it has one bit at most. */
  build(lengths: Uint8Array, start: number, end: number, mayBeSingle: boolean): boolean {
    const { table, counts, symbols, offsets, present } = this
    counts.fill(0)
    let used = 0
    for (let at = start; at < end; at++) {
      present[used] = at
      // Adds 1 for a length above 0. A branch here is guessed wrong too often.
      used += (lengths[at] + 15) >> 4
    }
    for (let at = 0; at < used; at++) counts[lengths[present[at]]]++
    let unused = 1
    let longest = 0
    offsets[1] = 0
    for (let length = 1; length <= LONGEST_CODE; length++) {
      unused = 2 * unused - counts[length]
      if (unused < 0) return false
      if (counts[length] > 0) longest = length
      offsets[length + 1] = offsets[length] + counts[length]
    }
    if (unused > 0 && !(mayBeSingle && longest <= 1)) return false
    for (let at = 0; at < used; at++) symbols[offsets[lengths[present[at]]]++] = present[at] - start

    const width = Math.min(longest, TABLE_BITS)
    this.mask = (1 << width) - 1
    table[0] = 0
    // Codes arrive highest bit first in a stream that is read lowest bit first, so we count with the bits reversed.
    for (let length = 1, next = 0, reversed = 0; length <= width; length++) {
      // The table grows by a bit, which changes nothing for the shorter codes.
      const half = 1 << (length - 1)
      if (half > 16) table.copyWithin(half, 0, half)
      else for (let at = 0; at < half; at++) table[half + at] = table[at]
      for (let left = counts[length]; left > 0; left--) {
        table[reversed] = (symbols[next++] << 4) | length
        const highestZero = 1 << (31 - Math.clz32(reversed ^ (2 * half - 1)))
        reversed = (reversed & (highestZero - 1)) | highestZero
      }
    }
    return true
  }

  /** As `table`, for any code: 0 where the bits spell none. */
  walk(bits: number): number {
    for (let length = 1, code = 0, first = 0, index = 0; length <= LONGEST_CODE; length++) {
      code |= (bits >> (length - 1)) & 1
      const count = this.counts[length]
      if (code - first < count) return (this.symbols[index + code - first] << 4) | length
      index += count
      first = (first + count) << 1
      code <<= 1
    }
    return 0
  }
}

/** Made once: on a small file, allocating these would cost more than decoding it. No content outlives a call. */
const createScratch = () => {
  const lengths = new Uint8Array(320).fill(8, 0, 288).fill(9, 144, 256).fill(7, 256, 280).fill(5, 288)
  const fixedLiterals = new Code()
  const fixedDistances = new Code()
  fixedLiterals.build(lengths, 0, 288, false)
  fixedDistances.build(lengths, 288, 320, false)
  const window = new Uint8Array(FLUSH_AT + LONGEST_MATCH)
  return {
    window,
    output: viewOf(window),
    lengths,
    fixedLiterals,
    fixedDistances,
    literals: new Code(),
    distances: new Code(),
    lengthRanges: rangesOf(28, 4, 3).fill(LONGEST_MATCH << 4, 28, 29),
    distanceRanges: rangesOf(30, 2, 1)
  }
}

let sharedScratch: ReturnType<typeof createScratch> | undefined

/** Each step answers whether decoding may go on. Input past the end reads as zeros and counts as `overrun`. */
class Inflater {
  private at = 0
  private bits = 0
  private bitCount = 0
  /** The window holds output up to `filled`, of which the sink has seen all before `flushed`. */
  private filled = 0
  private flushed = 0
  private written = 0
  private tooLong = false
  private readonly input: DataView

  constructor(
    private readonly source: Uint8Array,
    private readonly limit: number,
    private readonly sink: InflateSink,
    private readonly scratch: ReturnType<typeof createScratch>
  ) {
    this.input = viewOf(source)
  }

  run(): Inflated {
    let last = false
    let sound = true
    while (sound && !last) {
      last = this.read(1) === 1
      sound = this.block(this.read(2)) && !this.overrun()
    }
    if (sound) this.flush()
    const status = this.overrun() ? "truncated" : this.tooLong ? "too-long" : sound ? "complete" : "corrupt"
    return { status, bytesRead: this.at - (this.bitCount >> 3), bytesWritten: this.written }
  }

  private overrun(): boolean {
    return this.at - (this.bitCount >> 3) > this.source.length
  }

  /** Holds at least 15 bits and at most 30, which engines keep as a small integer. */
  private refill(): void {
    if (this.bitCount >= LONGEST_CODE) return
    const { source, at } = this
    const pair = at + 1 < source.length ? source[at] | (source[at + 1] << 8) : at < source.length ? source[at] : 0
    this.bits |= pair << this.bitCount
    this.bitCount += 16
    this.at = at + 2
  }

  private read(count: number): number {
    this.refill()
    const value = this.bits & ((1 << count) - 1)
    this.bits >>= count
    this.bitCount -= count
    return value
  }

  /** A value in one of `rangesOf`. */
  private readIn(range: number): number {
    return (range >> 4) + this.read(range & 15)
  }

  /** The next symbol, or -1. */
  private decode(code: Code): number {
    this.refill()
    const entry = code.table[this.bits & code.mask] || code.walk(this.bits)
    this.bits >>= entry & 15
    this.bitCount -= entry & 15
    return entry === 0 ? -1 : entry >> 4
  }

  private flush(): boolean {
    if (this.overrun()) return false
    const { window } = this.scratch
    const length = this.filled - this.flushed
    this.tooLong = this.written + length > this.limit
    if (this.tooLong) return false
    this.sink(window.subarray(this.flushed, this.filled), this.written)
    this.written += length
    if (this.filled >= FLUSH_AT) {
      window.copyWithin(0, this.filled - HISTORY_LENGTH, this.filled)
      this.filled = HISTORY_LENGTH
    }
    this.flushed = this.filled
    return true
  }

  private block(type: number): boolean {
    const { scratch } = this
    if (type === 0) return this.storedBlock()
    if (type === 1) return this.codedBlock(scratch.fixedLiterals, scratch.fixedDistances)
    return type === 2 && this.readCodes() && this.codedBlock(scratch.literals, scratch.distances)
  }

  private storedBlock(): boolean {
    this.read(this.bitCount & 7)
    let left = this.read(8) | (this.read(8) << 8)
    const complement = this.read(8) | (this.read(8) << 8)
    if ((left ^ complement) !== 0xffff) return false
    this.at -= this.bitCount >> 3
    this.bits = 0
    this.bitCount = 0
    while (left > 0) {
      if (this.filled >= FLUSH_AT && !this.flush()) return false
      const length = Math.min(left, FLUSH_AT - this.filled)
      this.scratch.window.set(this.source.subarray(this.at, this.at + length), this.filled)
      this.at += length
      this.filled += length
      left -= length
    }
    return true
  }

  /** Section 3.2.7: a block's two codes, given as run-length coded lengths under a third code. */
  private readCodes(): boolean {
    const { lengths, literals, distances } = this.scratch
    const literalCount = this.read(5) + 257
    const distanceCount = this.read(5) + 1
    const listed = this.read(4) + 4
    if (literalCount > 286 || distanceCount > 30) return false
    for (let at = 0; at < 19; at++) lengths[CODE_LENGTH_ORDER[at]] = at < listed ? this.read(3) : 0
    const lengthCode = distances
    if (!lengthCode.build(lengths, 0, 19, false)) return false

    const total = literalCount + distanceCount
    for (let at = 0; at < total; ) {
      const symbol = this.decode(lengthCode)
      if (symbol < 16) {
        lengths[at++] = symbol
        continue
      }
      const end = at + (symbol === 16 ? 3 + this.read(2) : symbol === 17 ? 3 + this.read(3) : 11 + this.read(7))
      if (end > total || (symbol === 16 && at === 0)) return false
      const repeated = symbol === 16 ? lengths[at - 1] : 0
      while (at < end) lengths[at++] = repeated
    }
    return (
      lengths[END_OF_BLOCK] > 0 &&
      literals.build(lengths, 0, literalCount, true) &&
      distances.build(lengths, literalCount, total, true)
    )
  }

  /**
   * The usual symbols, with as few branches as can be: on small images, wrong guesses of them take most of the time.
   * It stops before a long code, a long or very near match, a fault and a buffer's end, which `codedBlock` sees to.
   */
  private usualSymbols(literals: Code, distances: Code): void {
    const { input } = this
    const { window, output, lengthRanges, distanceRanges } = this.scratch
    const { table: literalTable, mask: literalMask } = literals
    const { table: distanceTable, mask: distanceMask } = distances
    const start = this.at - ((this.bitCount + 7) >> 3)
    // Counted in bits from `start`, and bounded so that it stays a small integer.
    const stop = 8 * Math.min(this.source.length - start - 8, FLUSH_AT)
    let position = -this.bitCount & 7
    let { filled } = this
    if (position >= stop) return
    while (position < stop && filled < FLUSH_AT) {
      const bits = input.getInt32(start + (position >> 3), true) >> (position & 7)
      const entry = literalTable[bits & literalMask]
      if (entry === 0 || entry >> 4 === END_OF_BLOCK) break
      if (entry < END_OF_BLOCK << 4) {
        window[filled++] = entry >> 4
        position += entry & 15
        continue
      }
      const span = lengthRanges[(entry >> 4) - FIRST_LENGTH]
      const length = (span >> 4) + ((bits >> (entry & 15)) & ((1 << (span & 15)) - 1))
      const next = position + (entry & 15) + (span & 15)
      const more = input.getInt32(start + (next >> 3), true) >> (next & 7)
      const slot = distanceTable[more & distanceMask]
      const range = distanceRanges[slot >> 4]
      const distance = (range >> 4) + ((more >> (slot & 15)) & ((1 << (range & 15)) - 1))
      if (slot === 0 || length === 0 || length > SHORT_MATCH || distance < WORD || distance > filled) break
      position = next + (slot & 15) + (range & 15)
      const end = filled + length
      // What this writes past the end is overwritten by the next symbols.
      for (; filled < end; filled += 2 * WORD) {
        output.setInt32(filled, output.getInt32(filled - distance, true), true)
        output.setInt32(filled + WORD, output.getInt32(filled + WORD - distance, true), true)
      }
      filled = end
    }
    this.at = start + (position >> 3)
    this.bits = 0
    this.bitCount = 0
    this.read(position & 7)
    this.filled = filled
  }

  private codedBlock(literals: Code, distances: Code): boolean {
    const { window, lengthRanges, distanceRanges } = this.scratch
    for (;;) {
      this.usualSymbols(literals, distances)
      if (this.filled >= FLUSH_AT && !this.flush()) return false
      const symbol = this.decode(literals)
      if (symbol < 0 || symbol > 285) return false
      if (symbol < END_OF_BLOCK) {
        window[this.filled++] = symbol
        continue
      }
      if (symbol === END_OF_BLOCK) return true

      const length = this.readIn(lengthRanges[symbol - FIRST_LENGTH])
      const slot = this.decode(distances)
      if (slot < 0 || slot > 29) return false
      const distance = this.readIn(distanceRanges[slot])
      let to = this.filled
      if (distance > to) return false
      const end = to + length
      if (length > 32 && distance === 1) window.fill(window[to - 1], to, end)
      else if (length <= 32) for (; to < end; to++) window[to] = window[to - distance]
      else {
        // A match may overlap itself, as a run of one colour does. Each copy doubles what can be copied from.
        for (const from = to - distance; to < end; to += to - from) {
          window.copyWithin(to, from, Math.min(to, from + end - to))
        }
      }
      this.filled = end
    }
  }
}

/** Decodes the raw stream at the start of `source` in constant memory. The sink never gets more than `limit` bytes. */
export const inflate = (source: Uint8Array, limit: number, sink: InflateSink): Inflated => {
  sharedScratch ??= createScratch()
  return new Inflater(source, limit, sink, sharedScratch).run()
}
