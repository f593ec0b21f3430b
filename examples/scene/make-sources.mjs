// Writes dusk.hdr and plinth.glb to dist/sources, for "ashfox import".
import { mkdirSync, writeFileSync } from "node:fs"
import { fileURLToPath } from "node:url"
import { Document, NodeIO } from "@gltf-transform/core"
import { LatheGeometry, Vector2, Vector3 } from "three"

const folder = fileURLToPath(new URL("dist/sources/", import.meta.url))
mkdirSync(folder, { recursive: true })

const SUN = new Vector3(-0.7, 0.3, 0.65).normalize()
const mix = (from, to, share) => from.map((part, at) => part + (to[at] - part) * share)

const radiance = (direction) => {
  const horizon = [1, 0.56, 0.34]
  const { y } = direction
  const sky =
    y > 0 ? mix(horizon, [0.08, 0.17, 0.45], 1 - (1 - y) ** 5) : mix(horizon, [0.07, 0.06, 0.08], 1 - (1 + y) ** 9)
  const glow = 14 * Math.exp(40 * (direction.dot(SUN) - 1))
  return sky.map((part, at) => part + glow * [1, 0.8, 0.55][at])
}

/** Radiance's RGBE: three mantissas and the exponent that they share. */
const rgbe = (rgb) => {
  const exponent = Math.floor(Math.log2(Math.max(...rgb))) + 1
  return [...rgb.map((part) => Math.floor(part * 2 ** (8 - exponent))), exponent + 128]
}

const [WIDTH, HEIGHT] = [128, 64]
const texels = Array.from({ length: WIDTH * HEIGHT }, (_, at) => {
  const longitude = (((at % WIDTH) + 0.5) / WIDTH - 0.5) * 2 * Math.PI
  const down = ((Math.floor(at / WIDTH) + 0.5) / HEIGHT) * Math.PI
  const across = Math.sin(down)
  return rgbe(radiance(new Vector3(across * Math.cos(longitude), Math.cos(down), across * Math.sin(longitude))))
})
const header = `#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${HEIGHT} +X ${WIDTH}\n`
writeFileSync(`${folder}dusk.hdr`, Buffer.concat([Buffer.from(header), Buffer.from(texels.flat())]))

// Radius and height along the plinth's outline.
const OUTLINE = [0, 0, 1.5, 0, 1.5, 0.15, 1.3, 0.25, 1.3, 0.45, 1.45, 0.5, 1.45, 0.6, 0, 0.6]
const points = OUTLINE.flatMap((radius, at) => (at % 2 ? [] : new Vector2(radius, OUTLINE[at + 1])))
const positions = new LatheGeometry(points, 8).toNonIndexed().getAttribute("position").array

const model = new Document()
const stone = model.createMaterial("stone").setBaseColorFactor([0.42, 0.4, 0.38, 1]).setMetallicFactor(0)
const corners = model.createAccessor().setType("VEC3").setArray(positions).setBuffer(model.createBuffer())
const primitive = model.createPrimitive().setAttribute("POSITION", corners).setMaterial(stone)
model.createScene().addChild(model.createNode("Block").setMesh(model.createMesh("plinth").addPrimitive(primitive)))
await new NodeIO().write(`${folder}plinth.glb`, model)
