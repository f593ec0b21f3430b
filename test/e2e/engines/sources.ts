/** Small sources in flat colours, so that a pixel says what is where. */
import { createHash } from "node:crypto"
import { MeshoptEncoder } from "meshoptimizer/encoder"
import { PNG } from "pngjs"
import { bytesOf, floats, glbOf, textOf, triangle } from "../../support/gltf-sources.ts"

export const [RED, GREEN, BLUE, YELLOW] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [1, 1, 0]
]
const UNLIT = { KHR_materials_unlit: {} }

export const sketch = () => {
  const source = triangle()
  const { json, accessor } = source
  Object.assign(json, { meshes: [], materials: [], extensionsUsed: ["KHR_materials_unlit"] })
  /** Faces +Z, and is culled from behind. */
  const quad = ([left, bottom, right, top]: number[], color: number[]) => ({
    attributes: {
      POSITION: accessor(floats(left, bottom, 0, right, bottom, 0, right, top, 0, left, top, 0), "VEC3", {
        min: [left, bottom, 0],
        max: [right, top, 0]
      })
    } as Record<string, number>,
    indices: accessor(Uint32Array.of(0, 1, 2, 0, 2, 3), "SCALAR"),
    material: json.materials.push({ pbrMetallicRoughness: { baseColorFactor: [...color, 1] }, extensions: UNLIT }) - 1
  })
  const mesh = (...primitives: object[]) => json.meshes.push({ primitives }) - 1
  return { ...source, quad, mesh }
}

const QUARTER_TURN = [0, 0, Math.SQRT1_2, Math.SQRT1_2]
const SMALL = [-0.25, -0.25, 0.25, 0.25]

/**
 * A skinned arm from the origin to x = 2, with a slot at its end. Below are a shield of two primitives, two hands of
 * one name and one mesh, and a belly that morphs from x = -3 to x = -2.
 */
export const figure = ({ color = RED, slot = "handslot.r", extra = false } = {}) => {
  const { json, accessor, clip, quad, mesh, glb } = sketch()
  const arm = quad([0, -0.25, 1.5, 0.25], color)
  arm.attributes.JOINTS_0 = accessor(new Uint8Array(16), "VEC4")
  arm.attributes.WEIGHTS_0 = accessor(floats(...[0, 1, 2, 3].flatMap(() => [1, 0, 0, 0])), "VEC4")
  const swell = accessor(floats(...[0, 1, 2, 3].flatMap(() => [1, 0, 0])), "VEC3")
  const hand = mesh(quad(SMALL, YELLOW))
  json.nodes = [
    { name: "arm.r", children: [1] },
    { name: slot, translation: [2, 0, 0], extras: { holds: "sword" } },
    { name: "Skin", children: [3] },
    { name: "Arm Mesh", mesh: mesh(arm), skin: 0 },
    {
      name: "Shield",
      translation: [0, -2, 0],
      mesh: mesh(quad([-0.5, -0.25, 0, 0.25], GREEN), quad([0, -0.25, 0.5, 0.25], BLUE))
    },
    { name: "Left", translation: [1, -3, 0], children: [6], extras: { pivot: [5, 5, 5] } },
    { name: "Hand", mesh: hand },
    { name: "Right", translation: [-1, -3, 0], children: [8] },
    { name: "Hand", mesh: hand },
    { translation: [-3, -2, 0], mesh: mesh({ ...quad(SMALL, GREEN), targets: [{ POSITION: swell }] }) },
    ...(extra ? [{ name: "Hat" }] : [])
  ]
  json.scenes[0].nodes = [0, 2, 4, 5, 7, 9, ...(extra ? [10] : [])]
  json.skins = [{ joints: [0, 1] }]
  const turn = accessor(floats(0, 0, 0, 1, ...QUARTER_TURN), "VEC4")
  clip("Raise", "rotation", [0, 1], turn)
  clip("Strike", "rotation", [0, 1], turn).extras = { ashfoxLoop: "once" }
  clip("Salute", "rotation", [0, 1], turn).extras = { ashfoxLoop: "hold_on_last_frame" }
  clip("Hover", "translation", [0, 1], accessor(floats(0, 1, 0, 0, 1, 0), "VEC3"))
  clip(undefined, "weights", [0, 1], accessor(floats(0, 1), "SCALAR")).channels[0].target.node = 9
  return glb()
}

/** From its origin to x = 1. */
export const sword = () => {
  const { json, quad, mesh, glb } = sketch()
  json.nodes = [
    { name: "Blade", mesh: mesh(quad([0, -0.25, 1, 0.25], BLUE)), children: [1] },
    { name: "Tip", translation: [1, 0, 0] }
  ]
  return glb()
}

/** A matt white wall of two instances at x = ±2, under the model's own red sun, with a node hidden by its source. */
export const lamp = () => {
  const { json, accessor, quad, mesh, glb } = sketch()
  const wall = quad([-1, -1, 1, 1], RED)
  wall.attributes.NORMAL = accessor(floats(...[0, 1, 2, 3].flatMap(() => [0, 0, 1])), "VEC3")
  json.materials[0] = { pbrMetallicRoughness: { metallicFactor: 0 } }
  const attributes = { TRANSLATION: accessor(floats(-2, 0, 0, 2, 0, 0), "VEC3") }
  json.nodes = [
    { name: "Wall", mesh: mesh(wall), extensions: { EXT_mesh_gpu_instancing: { attributes } } },
    { name: "Sun", extensions: { KHR_lights_punctual: { light: 0 } } },
    { name: "Spare", mesh: mesh(quad(SMALL, GREEN)), extensions: { KHR_node_visibility: { visible: false } } }
  ]
  json.scenes[0].nodes = [0, 1, 2]
  json.extensions = { KHR_lights_punctual: { lights: [{ type: "directional", color: RED, intensity: 3 }] } }
  json.extensionsUsed.push("EXT_mesh_gpu_instancing", "KHR_lights_punctual", "KHR_node_visibility")
  return glb()
}

/** Rows of RGBA pixels, top row first. */
export const pngOfRows = (rows: number[][][]) => {
  const image = new PNG({ width: rows[0].length, height: rows.length })
  image.data.set(rows.flat(2))
  return new Uint8Array(PNG.sync.write(image))
}

export const opaque = (color: number[]) => [...color.map((part) => 255 * part), 255]

/** A square from -1 to 1 in 16-bit positions, compressed by meshopt, whose image lies at `uri`. */
export const packedSquare = async (uri: string, more = {}) => {
  await MeshoptEncoder.ready
  const vertices = Int16Array.from(
    [-100, -100, 100, -100, 100, 100, -100, 100].flatMap((value, at) => (at % 2 ? [value, 0, 0] : value))
  )
  const packed = MeshoptEncoder.encodeGltfBuffer(bytesOf(vertices), 4, 8, "ATTRIBUTES", 0)
  const { json, view, accessor, quad, mesh, binary } = sketch()
  const square = quad([-100, -100, 100, 100], [1, 1, 1])
  square.attributes.TEXCOORD_0 = accessor(floats(0, 1, 1, 1, 1, 0, 0, 0), "VEC2")
  const bufferView = view(packed)
  const EXT_meshopt_compression = { ...json.bufferViews[bufferView], count: 4, byteStride: 8, mode: "ATTRIBUTES" }
  json.bufferViews[bufferView] = { buffer: 1, byteLength: 32, byteStride: 8, extensions: { EXT_meshopt_compression } }
  json.buffers.push({ byteLength: 32, extensions: { EXT_meshopt_compression: { fallback: true } } })
  Object.assign(json.accessors[square.attributes.POSITION], { bufferView, componentType: 5122 })
  json.materials[0].pbrMetallicRoughness.baseColorTexture = { index: 0 }
  json.nodes = [{ name: "Square", mesh: mesh(square), scale: [0.01, 0.01, 0.01] }]
  json.extensionsRequired = ["EXT_meshopt_compression", "KHR_mesh_quantization"]
  json.extensionsUsed.push(...json.extensionsRequired)
  const textures = { images: [{ uri }], samplers: [{ magFilter: 9728 }], textures: [{ source: 0, sampler: 0 }] }
  return glbOf(textOf({ ...json, ...textures, ...more }), binary())
}

export const recordOf = (path: string, bytes: Uint8Array) => ({
  path,
  byteLength: bytes.length,
  sha256: createHash("sha256").update(bytes).digest("hex")
})

/** Written out by hand, for what a build never makes: these GLBs as they are, and their shared textures. */
export const packOf = (models: Record<string, Uint8Array>, textures: Record<string, Uint8Array> = {}) => ({
  ...models,
  ...textures,
  "assets.json": JSON.stringify({
    format: "ashfox-game-assets",
    version: 1,
    assets: Object.entries(models).map(([path, bytes]) => ({
      id: path,
      kind: "model",
      model: path,
      files: [recordOf(path, bytes)],
      coordinateSystem: "gltf2",
      unitsPerMeter: 1,
      requiredExtensions: [],
      clips: []
    })),
    sharedTextures: Object.entries(textures).map(([path, bytes]) => recordOf(path, bytes))
  })
})
