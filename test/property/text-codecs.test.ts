import fc from "fast-check"
import { expect, it } from "vitest"
import { Utf8Decoder, Utf8Encoder } from "../../src/apps/conformance/text-codecs.ts"

const EDGES = [0, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbb, 0xbf, 0xc1, 0xc2, 0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xf5]
const piece = fc.oneof(
  fc.array(fc.constantFrom(...EDGES), { maxLength: 4 }),
  fc.constant([0xef, 0xbb, 0xbf]),
  fc.string({ unit: "binary", maxLength: 3 }).map((text) => [...Buffer.from(text)])
)

it("the shim encodes as TextEncoder does, lone surrogates included", () => {
  const unit = fc.oneof(fc.nat(0x900), fc.nat(0xffff), fc.integer({ min: 0xd7ff, max: 0xe000 }))
  fc.assert(
    fc.property(fc.array(unit), (units) => {
      const text = String.fromCharCode(...units)
      expect(new Utf8Encoder().encode(text)).toEqual(new TextEncoder().encode(text))
    }),
    { numRuns: 1000 }
  )
})

it("the shim decodes and refuses as TextDecoder does", () => {
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 4 }), fc.boolean(), (pieces, fatal) => {
      const read = (Decoder) => {
        try {
          return new Decoder("utf-8", { fatal }).decode(Uint8Array.from(pieces.flat()))
        } catch (cause) {
          return [cause.name]
        }
      }
      expect(read(Utf8Decoder)).toEqual(read(TextDecoder))
    }),
    { numRuns: 3000 }
  )
})
