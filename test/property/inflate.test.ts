import { constants, deflateRawSync, inflateRawSync, crc32 as zlibCrc32 } from "node:zlib"
import fc from "fast-check"
import { expect, it } from "vitest"
import { crc32 } from "../../src/domain/base/bytes/crc32.ts"
import { inflate } from "../../src/domain/base/bytes/inflate.ts"

const run = (source, limit = Number.POSITIVE_INFINITY) => {
  const pieces = []
  const result = inflate(source, limit, (piece) => pieces.push(piece.slice()))
  return { ...result, bytes: Buffer.concat(pieces) }
}

/** Repeated phrases, which give matches of every length and, when long, cross the decoder's window. */
const content = (longest) =>
  fc
    .array(fc.tuple(fc.uint8Array({ minLength: 1, maxLength: 300, size: "max" }), fc.nat(longest)), { maxLength: 8 })
    .map((runs) => Buffer.concat([...runs, ...runs].map(([phrase, length]) => Buffer.alloc(length, phrase))))

const options = fc.record({
  level: fc.constantFrom(0, 1, 6, 9),
  memLevel: fc.constantFrom(1, 8),
  strategy: fc.constantFrom(constants.Z_DEFAULT_STRATEGY, constants.Z_FIXED, constants.Z_HUFFMAN_ONLY, constants.Z_RLE)
})

it("crc32 agrees with zlib on any range", () => {
  fc.assert(
    fc.property(fc.uint8Array({ minLength: 16, maxLength: 99 }), fc.nat(8), fc.nat(8), (bytes, start, spare) => {
      expect(crc32(bytes, start, bytes.length - spare)).toBe(zlibCrc32(bytes.subarray(start, bytes.length - spare)))
    })
  )
})

it("inflates what zlib deflates, finds the stream's end, and keeps to its limit", () => {
  fc.assert(
    fc.property(content(60_000), options, fc.uint8Array(), (bytes, settings, after) => {
      const stream = deflateRawSync(bytes, settings)
      const result = run(Buffer.concat([stream, after]), bytes.length)
      expect([result.status, result.bytesRead, result.bytesWritten]).toEqual(["complete", stream.length, bytes.length])
      expect(result.bytes.equals(bytes)).toBe(true)
      if (bytes.length === 0) return
      const bounded = run(stream, bytes.length - 1)
      expect(bounded.status).toBe("too-long")
      expect(bounded.bytes.length).toBeLessThan(bytes.length)
    }),
    { numRuns: 60 }
  )
})

it("sees every truncation", () => {
  fc.assert(
    fc.property(content(100), options, (bytes, settings) => {
      const stream = deflateRawSync(bytes, settings)
      const statuses = new Set(Array.from(stream, (_, end) => run(stream.subarray(0, end)).status))
      expect([...statuses]).toEqual(["truncated"])
    }),
    { numRuns: 20 }
  )
})

it("accepts a changed stream exactly when zlib does, with the same bytes", () => {
  const words = fc.array(fc.constantFrom("ash", "fox", "pack ", "\n"), { minLength: 60, maxLength: 200 })
  fc.assert(
    fc.property(words, options, fc.nat(), (parts, settings, bit) => {
      const stream = deflateRawSync(parts.join(""), settings)
      stream[(bit >> 3) % stream.length] ^= 1 << (bit & 7)
      let expected
      try {
        expected = inflateRawSync(stream).toString("hex")
      } catch {
        expected = undefined
      }
      const { status, bytes } = run(stream)
      expect(status === "complete" ? bytes.toString("hex") : undefined).toBe(expected)
    }),
    { numRuns: 2000 }
  )
})

it("inflates short matches at every distance, across the window's end", () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 40 }), fc.nat(), options, (pixelLength, seed, settings) => {
      const [choices] = fc.sample(fc.uint8Array({ minLength: 5000, maxLength: 5000 }), { seed, numRuns: 1 })
      const pixelAt = (at) => choices[at % choices.length] ^ choices[Math.floor(at / choices.length)]
      const bytes = Buffer.from(
        new Uint8Array(200_000).map((_, at) => choices[pixelAt(Math.floor(at / pixelLength)) + (at % pixelLength)])
      )
      const stream = deflateRawSync(bytes, settings)
      const result = run(stream)
      expect([result.status, result.bytesRead, result.bytes.equals(bytes)]).toEqual(["complete", stream.length, true])
    }),
    { numRuns: 25 }
  )
})
