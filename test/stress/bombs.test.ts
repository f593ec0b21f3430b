/** Small files that ask for gigabytes. Each is refused by name, and the command stays small. */
import { constants, crc32, deflateRawSync, deflateSync, gzipSync } from "node:zlib"
import { expect, it } from "vitest"
import { writeZip } from "../../src/domain/zip/write.ts"
import { openPack } from "../../src/entries/runtime-node.ts"
import { aseChunk, aseFile, layer, words } from "../support/aseprite-files.ts"
import { triangle } from "../support/gltf-sources.ts"
import { exrOf, ints, radianceOf } from "../support/hdr.ts"
import { pngChunk, pngFrom, pngHeader } from "../support/images.ts"
import { serve } from "../support/server.ts"
import { projectOf } from "./deliveries.ts"

const MIB = 1024 * 1024
const SPACES = Buffer.alloc(MIB, " ")
const BLOCK = deflateRawSync(SPACES, { finishFlush: constants.Z_FULL_FLUSH })

/** A Deflate stream of so many MiB of spaces, at about a thousandth of that size. */
const deflated = (mib: number) => Buffer.concat([...Array(mib).fill(BLOCK), Buffer.of(3, 0)])
const zlibOf = (mib: number) => Buffer.concat([Buffer.of(0x78, 0x9c), deflated(mib), Buffer.alloc(4)])

/** Each name holds a stream of `mib`, and says that it is `declared` long. */
const zipBomb = (names: string[], mib: number, declared = mib * MIB) => {
  const zip = Buffer.from(writeZip(names.map((path) => ({ path, bytes: deflated(mib) }))))
  let crc = 0
  for (let at = 0; at < mib; at++) crc = crc32(SPACES, crc)
  for (const [tag, method] of [
    ["PK\x03\x04", 8],
    ["PK\x01\x02", 10]
  ] as const) {
    for (let at = zip.indexOf(tag); at >= 0; at = zip.indexOf(tag, at + 1)) {
      zip.writeUInt16LE(8, at + method)
      zip.writeUInt32LE(crc, at + method + 6)
      zip.writeUInt32LE(declared, at + method + 14)
    }
  }
  return zip
}

const hugePng = () =>
  pngFrom(pngHeader(20_000, 20_000, 1, 0), pngChunk("IDAT", deflateSync(Buffer.alloc(2501 * 20_000), { level: 1 })))
const longPng = pngFrom(pngHeader(16, 16), pngChunk("IDAT", zlibOf(2048)))

const aseprite = (side: number) => {
  const cel = aseChunk(
    0x2005,
    words(0, 0, 0),
    Buffer.of(255),
    words(2, 0),
    Buffer.alloc(5),
    words(side, side),
    zlibOf(2048)
  )
  return aseFile([[layer(), cel]])
}

const exrWithLongBlock = () => {
  const plain = Buffer.from(exrOf({ width: 2, height: 1, attributes: { compression: ["compression", Buffer.of(2)] } }))
  const stream = zlibOf(2048)
  // The one block ends in its length and two pixels of ten bytes.
  return Buffer.concat([plain.subarray(0, -24), ints(stream.length), stream])
}

const model = (change: (source: ReturnType<typeof triangle>) => void) => {
  const source = triangle()
  change(source)
  return source.glb()
}

const meshopt = model(({ json, view }) => {
  const { byteOffset, byteLength } = json.bufferViews[view(Buffer.alloc(64, 0xa0))]
  const count = 80_000_000
  json.extensionsUsed = json.extensionsRequired = ["EXT_meshopt_compression"]
  json.buffers.push({ byteLength: 12 * count, extensions: { EXT_meshopt_compression: { fallback: true } } })
  const packed = { buffer: 0, byteOffset, byteLength, byteStride: 12, count, mode: "ATTRIBUTES" }
  json.bufferViews[1] = { buffer: 1, byteLength: 12 * count, extensions: { EXT_meshopt_compression: packed } }
  Object.assign(json.accessors[0], { bufferView: 1, count })
})

const draco = model(({ json, primitive, view }) => {
  // A sequential mesh of version 2.2, then 400 million faces and as many points as variable-length integers.
  const many = [0x80, 0x88, 0xde, 0xbe, 0x01]
  const stream = Buffer.concat([Buffer.from("DRACO"), Buffer.of(2, 2, 1, 0, 0, 0, ...many, ...many), Buffer.alloc(65)])
  json.extensionsUsed = json.extensionsRequired = ["KHR_draco_mesh_compression"]
  primitive.extensions = { KHR_draco_mesh_compression: { bufferView: view(stream), attributes: { POSITION: 0 } } }
  delete json.accessors[0].bufferView
})

const laughs = Array.from({ length: 12 }, (_, at) => `  l${at + 1}: &l${at + 1} [${`*l${at},`.repeat(9)}]\n`)
const ALIASES = `version: 1\nvalues:\n  l0: &l0 ha\n${laughs.join("")}`

const models = Array.from({ length: 8 }, (_, at) => `assets/mine/models/m${at}.json`)

const BUILD = "build . --out out"
const IMPORT = "import {} --to @assets/sky"

/** What it is, the file's name and bytes, the command, its exit status and the cause. */
const BOMBS: [string, string, Uint8Array | string, string, number, RegExp][] = [
  ["a PNG of 20,000² pixels", "a.png", hugePng(), "capture {} --output shot.png", 1, /20000|20,000/],
  ["a small PNG with 2 GiB of data", "a.png", longPng, BUILD, 1, /far longer than a 16×16 image needs/],
  ["an Aseprite cel of 60,000² pixels", "a.aseprite", aseprite(60_000), BUILD, 1, /declare over 512 MiB/],
  ["a small Aseprite cel with 2 GiB of data", "a.aseprite", aseprite(1), BUILD, 1, /does not hold the 4 bytes/],
  [
    "an EXR of 60,000² pixels",
    "a.exr",
    exrOf({ attributes: { dataWindow: ["box2i", ints(0, 0, 59_999, 59_999)] } }),
    IMPORT,
    1,
    /limit is 134,217,728 pixels/
  ],
  ["a small EXR with 2 GiB of data", "a.exr", exrWithLongBlock(), IMPORT, 1, /a block does not inflate/],
  [
    "an HDR with no data for its pixels",
    "a.hdr",
    radianceOf("-Y 8000 +X 16000", [2, 2, 62, 128]),
    IMPORT,
    1,
    /ends early/
  ],
  ["80 million meshopt vertices", "a.glb", meshopt, BUILD, 1, /meshopt data of buffer view 1/],
  [
    "a library package of many large items",
    "a.ferret",
    zipBomb(
      models.map((_, at) => `items/i${at}.json`),
      100
    ),
    "verify {}",
    3,
    /The file is missing/
  ],
  ["400 million Draco faces", "a.glb", draco, BUILD, 1, /Draco data of mesh "Hat"/],
  [
    "YAML aliases of aliases",
    "a.profile.yaml",
    ALIASES,
    "check --assets .",
    1,
    /aliases would add more than 250,000 values/
  ],
  [
    "a ZIP's manifest of 250 MiB",
    "a.zip",
    zipBomb(["assets.json"], 250),
    "verify {}",
    3,
    /would inflate from .* to 250 MiB/
  ],
  [
    "a ZIP's manifest that hides its size",
    "a.zip",
    zipBomb(["assets.json"], 250, 100),
    "verify {}",
    3,
    /does not hold the 100 bytes/
  ],
  [
    "a resource pack of many large models",
    "a.zip",
    zipBomb(["pack.mcmeta", ...models], 100),
    "verify {}",
    3,
    /would inflate from .* to 100 MiB/
  ]
]

const run = (files: Record<string, Uint8Array | string>, line: string) => {
  const project = projectOf({ name: "", files, args: line.split(" "), source: "art/fine.png" })
  project.edit(1)
  return project.run()
}

it.each(BOMBS)("%s", async (_, name, content, line, status, cause) => {
  const result = await run({ [name]: content }, line.replace("{}", name))
  expect(result.status).toBe(status)
  expect(result.diagnostics[0]).toMatchObject({
    file: expect.stringContaining(name),
    message: expect.stringMatching(cause)
  })
  expect(result.peakMib).toBeLessThan(200)
})

const serveGzip = (body: Uint8Array) =>
  serve({}, { intercept: (_, response) => Boolean(response.writeHead(200, { "content-encoding": "gzip" }).end(body)) })

it("a served manifest that inflates to 4 GiB", async () => {
  const { url } = await serveGzip(Buffer.concat([gzipSync("").subarray(0, 10), deflated(4096)]))
  const { status, diagnostics, peakMib } = await run({}, `verify ${url}assets.json`)
  expect([status, diagnostics[0].message]).toEqual([
    3,
    `${url}assets.json is larger than the expected 268435456 bytes.`
  ])
  expect(peakMib).toBeLessThan(600)
})

it("a served manifest of ten million empty objects", async () => {
  const { url } = await serveGzip(gzipSync(`[${"{},".repeat(10_000_000)}{}]`, { level: 1 }))
  const message = `${url}assets.json holds more values than a manifest or a catalog can.`
  expect(await run({}, `verify ${url}assets.json`)).toMatchObject({ status: 3, diagnostics: [{ message }] })
  await expect(openPack(`${url}assets.json`)).rejects.toMatchObject({ code: "load.integrity", message })
})
