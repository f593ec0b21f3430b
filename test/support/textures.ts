/** Pictures and textured models for tests, and readers of their results that we did not write. */
import { readFileSync } from "node:fs"
import { createRequire } from "node:module"
import { dirname, posix } from "node:path"
import { validateBytes } from "gltf-validator"
import { PNG } from "pngjs"
import { floats, triangle } from "./gltf-sources.ts"
import { convert } from "./sounds.ts"

export const bitmapFrom = (width: number, height: number, colorAt: (x: number, y: number) => number[]) => {
  const pixels = new Uint8Array(4 * width * height)
  for (let at = 0; at < width * height; at++) {
    const [r, g, b, a = 255] = colorAt(at % width, Math.floor(at / width))
    pixels.set([r, g, b, a], 4 * at)
  }
  return { width, height, pixels }
}

export const pixelAt = ({ width, pixels }, x: number, y: number) => [
  ...pixels.subarray(4 * (y * width + x), 4 * (y * width + x + 1))
]

const grain = (x: number, y: number, seed: number) =>
  (Math.imul((x * 73 + y * 1931 + seed) ** 2, 2654435761) >>> 29) - 4

/** Smooth hues with a little grain, as a photograph has. */
export const photo = (width = 64, height = width, seed = 0) =>
  bitmapFrom(width, height, (x, y) =>
    [1, 2, 3].map((wave) => 128 + 90 * Math.sin((wave * x) / 40 + y / 17 + wave + seed) + grain(x, y, seed))
  )

/** Bumps whose vectors are too short. */
export const bumps = (size = 64) =>
  bitmapFrom(size, size, (x, y) => [128 + 50 * Math.sin(x / 3) + grain(x, y, 1), 128 + 50 * Math.cos(y / 4), 200])

/** Channels with nothing in common, which change from each pixel to the next. */
export const speckles = (size = 64) =>
  bitmapFrom(size, size, (x, y) => [(x % 2) * 150 + x, 128 + 9 * grain(x, y, 2), (y % 2) * 150 + y])

export const pixelArt = (size = 32, seed = 0) =>
  bitmapFrom(size, size, (x, y) => [(grain(x, y, seed) & 3) * 80, (x & 1) * 255, seed * 10, (x + y) % 5 ? 255 : 0])

export const pngBytes = ({ width, height, pixels }) =>
  new Uint8Array(PNG.sync.write(Object.assign(new PNG({ width, height }), { data: Buffer.from(pixels) })))

export const readPng = (bytes: Uint8Array) => {
  const { width, height, data } = PNG.sync.read(Buffer.from(bytes))
  return { width, height, pixels: new Uint8Array(data) }
}

export const readWithFfmpeg = (bytes: Uint8Array) => readPng(convert(bytes, "-c:v png -pix_fmt rgba -f image2"))

let transcoder

/** Through the transcoder that three.js ships. */
export const readKtx2 = async (bytes: Uint8Array, level = 0) => {
  const require = createRequire(import.meta.url)
  const path = require.resolve("three/examples/jsm/libs/basis/basis_transcoder.js")
  // The script is CommonJS in a package of ES modules, so neither loader takes it.
  transcoder ??= new Function("require", "__dirname", `${readFileSync(path, "utf8")};return BASIS`)(
    require,
    dirname(path)
  )()
  const basis = await transcoder
  basis.initializeBasis()
  const file = new basis.KTX2File(new Uint8Array(bytes))
  const RGBA32 = 13
  const { origWidth: width, origHeight: height } = file.getImageLevelInfo(level, 0, 0)
  const pixels = new Uint8Array(4 * width * height)
  const done = file.startTranscoding() && file.transcodeImage(pixels, level, 0, 0, RGBA32, 0, -1, -1)
  file.close()
  file.delete()
  if (!done) throw new Error("The transcoder refused the file.")
  return { width, height, pixels }
}

export const differences = (a, b) => {
  const errors = Array.from(a.pixels as Uint8Array, (byte, at) => Math.abs(byte - b.pixels[at]))
  return { mean: errors.reduce((sum, one) => sum + one) / errors.length, most: errors.reduce((x, y) => Math.max(x, y)) }
}

/** How far the length of any of a map's normals is from 1. */
export const lengthError = ({ pixels }) => {
  let most = 0
  for (let at = 0; at < pixels.length; at += 4) {
    most = Math.max(most, Math.abs(Math.hypot(...[0, 1, 2].map((axis) => pixels[at + axis] / 127.5 - 1)) - 1))
  }
  return most
}

/** A wavy grid with one material. Texture N shows image N; `edit` may change the JSON. */
export const texturedGlb = (images: Uint8Array[], material: object, { cells = 1, edit = (_json) => {} } = {}) => {
  const source = triangle()
  const { json, primitive, attributes, accessor, view } = source
  const points = Array.from({ length: (cells + 1) ** 2 }, (_, at) => [
    (at % (cells + 1)) / cells,
    Math.floor(at / (cells + 1)) / cells
  ])
  const corners = points.flatMap(([x, y], at) =>
    x < 1 && y < 1 ? [at, at + 1, at + cells + 1, at + 1, at + cells + 2, at + cells + 1] : []
  )
  attributes.POSITION = accessor(floats(...points.flatMap(([x, y]) => [x, y, (x * y) / 8])), "VEC3", {
    min: [0, 0, 0],
    max: [1, 1, 0.125]
  })
  attributes.TEXCOORD_0 = accessor(floats(...points.flat()), "VEC2")
  attributes.TEXCOORD_1 = accessor(floats(...points.flat().reverse()), "VEC2")
  Object.assign(primitive, { material: 0, indices: accessor(Uint16Array.from(corners), "SCALAR") })
  json.materials = [material]
  json.textures = images.map((_, source) => ({ source }))
  json.images = images.map((bytes) => ({ bufferView: view(bytes), mimeType: "image/png" }))
  edit(json)
  return source.glb()
}

export const baseColor = (index = 0) => ({ pbrMetallicRoughness: { baseColorTexture: { index } } })

/** A GLB's JSON, and the bytes of each embedded image. */
export const openGlb = (glb: Uint8Array) => {
  const end = 20 + Buffer.from(glb).readUInt32LE(12)
  const json = JSON.parse(new TextDecoder().decode(glb.subarray(20, end)))
  const images = (json.images ?? []).map(({ bufferView }) => {
    const { byteOffset = 0, byteLength } = json.bufferViews[bufferView] ?? {}
    return byteLength && new Uint8Array(glb.subarray(end + 8 + byteOffset, end + 8 + byteOffset + byteLength))
  })
  return { json, images }
}

/** The Khronos validator's errors for a GLB among a pack's files. */
export const errorsInPack = async (files: Record<string, Uint8Array>, path: string) => {
  const { issues } = await validateBytes(new Uint8Array(files[path]), {
    maxIssues: 0,
    externalResourceFunction: async (uri) => new Uint8Array(files[posix.join(posix.dirname(path), uri)])
  })
  return issues.messages.filter(({ severity }) => severity === 0).map(({ code, pointer }) => `${code} at ${pointer}`)
}
