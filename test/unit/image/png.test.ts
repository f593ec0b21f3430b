import { deflateSync } from "node:zlib"
import { describe, expect, it } from "vitest"
import { inspectImage } from "../../../src/domain/formats/image/inspect.ts"
import { isBarePng } from "../../../src/domain/formats/image/png-chunks.ts"
import { decodePng } from "../../../src/domain/formats/image/png-decode.ts"
import { encodePng } from "../../../src/domain/formats/image/png-encode.ts"
import { pngChunk, pngData, pngFrom, pngHeader, pngOf } from "../../support/images.ts"

const said = ({ diagnostics }) => diagnostics.map(({ severity, code, message }) => `${severity} ${code}: ${message}`)
const flip = (bytes, at) => bytes.map((byte, index) => (index === (at + bytes.length) % bytes.length ? byte ^ 1 : byte))

const grey = pngHeader(2, 2, 8, 0)
const indexed = pngHeader(2, 2, 8, 3)
const rows = [0, 0, 1, 0, 1, 0]
const data = pngData(rows)
const stream = deflateSync(Uint8Array.from(rows))
const idat = (bytes) => pngChunk("IDAT", bytes)
const palette = pngChunk("PLTE", [1, 2, 3, 4, 5, 6])
const text = pngChunk("tEXt", [65, 0, 66])
const pixelsOf = (...chunks) => [...decodePng(pngFrom(...chunks)).value!.pixels]

describe("a damaged PNG", () => {
  it.each([
    ["png.header: The PNG starts with a tEXt chunk, not with IHDR.", [text, grey, data]],
    ["png.header: The PNG's header has 2 bytes, not 13.", [pngChunk("IHDR", [1, 2]), data]],
    ["png.header: The PNG's header gives the impossible size 0×2.", [pngHeader(0, 2), data]],
    ["png.header: The PNG's header gives the impossible size 1×2147483648.", [pngHeader(1, 2 ** 31), data]],
    ["png.header: The PNG's header names the unknown colour type 5.", [pngHeader(2, 2, 8, 5), data]],
    ["png.header: The PNG's header gives 4 bits a sample, which colour type 2 cannot have.", [pngHeader(2, 2, 4, 2)]],
    ["png.header: The PNG's header names the unknown compression method 1.", [pngHeader(2, 2, 8, 0, [1, 0, 0])]],
    ["png.header: The PNG's header names the unknown filter method 1.", [pngHeader(2, 2, 8, 0, [0, 1, 0])]],
    ["png.header: The PNG's header names the unknown interlace method 2.", [pngHeader(2, 2, 8, 0, [0, 0, 2])]],
    ["png.crc: The PNG's IDAT chunk at byte 33 fails its checksum.", [grey, flip(data, 11)]],
    ["png.chunk: The PNG has no valid chunk at byte 33.", [grey, new Uint8Array(12), data]],
    ["png.chunk: The PNG has an unexpected IHDR chunk, which decoders may not skip.", [grey, grey, data]],
    ["png.chunk: The PNG has an unexpected ABCD chunk, which decoders may not skip.", [grey, pngChunk("ABCD"), data]],
    [
      "png.data: The PNG's pixel data stops before the end of its zlib stream.",
      [grey, idat(stream.subarray(0, 4)), text, idat(stream.subarray(4))]
    ],
    ["png.palette: The PNG has indexed colour but no PLTE chunk before its pixels.", [indexed, data, palette]],
    ["png.palette: The PNG has two palettes.", [indexed, palette, palette, data]],
    [
      "png.palette: The PNG's palette has 2 bytes, which is not 1 to 256 colours.",
      [indexed, pngChunk("PLTE", [1, 2]), data]
    ],
    ["png.data: The PNG has no pixel data.", [grey]],
    ["png.data: The PNG's pixel data is not a zlib stream.", [grey, idat(stream.subarray(2))]],
    ["png.data: The PNG's pixel data cannot be decompressed.", [grey, idat([0x78, 0x9c, 7, 0, 0, 0, 0])]],
    ["png.data: The PNG's pixel data stops before the end of its zlib stream.", [grey, idat(stream.subarray(0, -1))]],
    ["png.data: The PNG's pixel data fails its checksum.", [grey, idat(flip(stream, -1))]],
    ["png.data: The PNG's pixel data has 3 of the 6 bytes that a 2×2 image needs.", [grey, pngData([0, 0, 0])]],
    [
      "png.data: The PNG's pixel data has 6 of the 1073758208 bytes that a 16384×16384 image needs.",
      [pngHeader(16384, 16384), data]
    ],
    ["png.data: The PNG's pixel data has a row with the unknown filter 5.", [grey, pngData([0, 0, 0, 5, 0, 0])]],
    ["png.data: The PNG's pixel data is far longer than a 2×2 image needs.", [grey, pngData(new Uint8Array(1 << 22))]],
    [
      "png.cgbi: The file is in Apple's CgBI variant of PNG, which only Apple's software reads.",
      [pngChunk("CgBI", [80, 0, 32, 2]), grey, data]
    ]
  ])("%s", (message, chunks) => {
    expect(said(inspectImage(pngFrom(...chunks)))).toEqual([`error ${message}`])
    expect(said(decodePng(pngFrom(...chunks)))).toEqual([`error ${message}`])
  })

  it("says where it was cut, and what to do", () => {
    expect(inspectImage(pngOf(4, 4).subarray(0, 50)).diagnostics).toEqual([
      {
        severity: "error",
        code: "png.truncated",
        message: "The PNG ends after 50 bytes, inside its IDAT chunk.",
        hint: "The file was cut short. Copy, download or export it again."
      }
    ])
  })

  it("has its filter bytes checked deep into a large image", () => {
    const large = new Uint8Array(1001 * 1000)
    large[1001 * 900 + 1] = 9
    expect(said(inspectImage(pngFrom(pngHeader(1000, 1000, 8, 0), pngData(large))))).toEqual([])
    large[1001 * 900] = 9
    expect(said(inspectImage(pngFrom(pngHeader(1000, 1000, 8, 0), pngData(large))))).toEqual([
      "error png.data: The PNG's pixel data has a row with the unknown filter 9."
    ])
  })
})

describe("an unusual PNG", () => {
  const frame = (sequence) => pngChunk("fcTL", [0, 0, 0, sequence, 0, 0, 0, 2, 0, 0, 0, 2, ...new Array(14).fill(0)])

  it.each([
    ["bytes after the zlib stream", [grey, idat([...stream, 1, 2, 3])], []],
    ["one IDAT a byte, and empty ones", [grey, idat([]), ...[...stream].map((byte) => idat([byte])), idat([])], []],
    ["a stray IDAT after its pixels", [grey, data, text, idat([1])], []],
    [
      "an EXIF orientation",
      [grey, pngChunk("eXIf", [77, 77, 0, 42, 0, 0, 0, 8, 0, 1, 1, 18, 0, 3, 0, 0, 0, 1, 0, 6, 0, 0]), data],
      []
    ],
    ["a private chunk", [grey, pngChunk("prVt", [1]), data], []],
    ["a tRNS chunk of the wrong length", [grey, pngChunk("tRNS", [0]), data], []],
    [
      "animation",
      [
        grey,
        pngChunk("acTL", [0, 0, 0, 2, 0, 0, 0, 0]),
        frame(0),
        data,
        frame(1),
        pngChunk("fdAT", [0, 0, 0, 2, ...stream])
      ],
      []
    ],
    [
      "a bad checksum on an ancillary chunk",
      [grey, flip(pngChunk("tRNS", [0, 0]), -1), data],
      ["warning png.ancillary-crc: The PNG's tRNS chunk at byte 33 fails its checksum and is ignored."]
    ],
    [
      "bytes after the last row",
      [grey, pngData([...rows, 9, 9])],
      ["warning png.surplus-data: The PNG's pixel data has 8 bytes where a 2×2 image needs 6; the rest is ignored."]
    ]
  ])("may have %s", (_, chunks, warnings) => {
    const bytes = pngFrom(...chunks)
    expect(inspectImage(bytes).value).toEqual({ format: "png", width: 2, height: 2, byteLength: bytes.length })
    expect(said(inspectImage(bytes))).toEqual(warnings)
    expect(pixelsOf(...chunks)).toEqual([0, 0, 0, 255, 1, 1, 1, 255, 1, 1, 1, 255, 0, 0, 0, 255])
  })

  it("is measured without the bytes after IEND", () => {
    const bytes = pngOf(3, 5)
    expect(inspectImage(Buffer.concat([bytes, Buffer.from("IEND and more")]))).toEqual({
      value: { format: "png", width: 3, height: 5, byteLength: bytes.length },
      diagnostics: []
    })
  })
})

describe("decodePng", () => {
  it("gives palette entries their alpha, and an index past the palette opaque black", () => {
    expect(pixelsOf(pngHeader(3, 1, 2, 3), palette, pngChunk("tRNS", [7]), pngData([0, 0b00011100]))).toEqual([
      1, 2, 3, 7, 4, 5, 6, 255, 0, 0, 0, 255
    ])
  })

  it("matches the transparent colour on all 16 bits, and keeps its RGB", () => {
    expect(pixelsOf(pngHeader(2, 1, 16, 0), pngChunk("tRNS", [9, 9]), pngData([0, 9, 9, 9, 10]))).toEqual([
      9, 9, 9, 0, 9, 9, 9, 255
    ])
  })

  it("refuses more pixels than its limit", () => {
    expect(said(decodePng(pngFrom(pngHeader(16385, 16384), data)))).toEqual([
      "error png.too-large: The PNG is 16385×16384, more pixels than the 16384×16384 that can be decoded."
    ])
  })
})

describe("encodePng", () => {
  it("filters a gradient down to a small part of its size", () => {
    const pixels = new Uint8Array(4 * 128 * 128).map((_, at) => [at >> 2, at >> 9, (at >> 2) + (at >> 9), 255][at & 3])
    expect(encodePng({ width: 128, height: 128, pixels }).length).toBeLessThan(pixels.length / 50)
  })

  it("takes a bitmap whose size and pixels disagree for a bug", () => {
    expect(() => encodePng({ width: 2, height: 2, pixels: new Uint8Array(4) })).toThrow(RangeError)
  })
})

it("takes a PNG for bare only if there is nothing to strip from it", () => {
  const alpha = pngChunk("tRNS", [0])
  const bare = [
    pngFrom(grey, data),
    pngFrom(indexed, palette, alpha, idat(stream.subarray(0, 3)), idat(stream.subarray(3)))
  ]
  const others = [
    pngFrom(grey, text, data),
    pngFrom(grey, data, text),
    pngFrom(indexed, palette, data, alpha, data),
    Uint8Array.of(...bare[0], 0)
  ]
  expect([...bare, ...others].map(isBarePng)).toEqual([true, true, false, false, false, false])
})
