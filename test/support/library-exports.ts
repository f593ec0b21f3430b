/** Small exports for the library's tools, written by glTF-Transform, and the tools over them in memory. */
import { Document, NodeIO } from "@gltf-transform/core"
import { KHRMaterialsVariants } from "@gltf-transform/extensions"
import { unzipSync } from "fflate"
import { parse } from "jsonc-parser"
import { PNG } from "pngjs"
import { makeLibrary } from "../../src/apps/pipeline/library/tools.ts"
import { memoryProject } from "./projects.ts"

const io = new NodeIO().registerExtensions([KHRMaterialsVariants])

export const painted = (size: number, colourAt: (x: number, y: number) => number[]) => {
  const png = new PNG({ width: size, height: size })
  for (let at = 0; at < size * size; at++)
    png.data.set([...colourAt(at % size, Math.floor(at / size)), 255].slice(0, 4), 4 * at)
  return new Uint8Array(PNG.sync.write(png))
}

export const flat = (...colour: number[]) => painted(4, () => colour)

const start = () => {
  const document = new Document()
  const buffer = document.createBuffer()
  const data = (type, values, Kind: Float32ArrayConstructor | Uint16ArrayConstructor = Float32Array) =>
    document.createAccessor().setType(type).setArray(new Kind(values)).setBuffer(buffer)
  /** Upright, from `bottom` to `top`. */
  const quad = (width: number, bottom: number, top: number, repeats = 1) =>
    document
      .createPrimitive()
      .setAttribute("POSITION", data("VEC3", [0, top, 0, width, top, 0, 0, bottom, 0, width, bottom, 0]))
      .setAttribute("TEXCOORD_0", data("VEC2", [0, 0, repeats, 0, 0, repeats, repeats, repeats]))
      .setIndices(data("SCALAR", [0, 2, 1, 1, 2, 3], Uint16Array))
  const texture = (png: Uint8Array) => document.createTexture().setImage(png).setMimeType("image/png")
  return { document, scene: document.createScene(), data, quad, texture }
}

const BONES = [
  ["hips", undefined, [0, 1, 0]],
  ["head", "hips", [0, 0.8, 0]],
  ["arm", "hips", [0.3, 0.5, 0]],
  ["hand", "arm", [0.4, 0, 0]],
  ["leg", "hips", [0.1, -1, 0]]
] as const

interface Figure {
  clips?: string[]
  /** Scales the bones and the mesh. */
  tall?: number
  width?: number
  /** The heights that the mesh spans; `null` for none. */
  span?: [number, number] | null
  skinned?: boolean
  image?: Uint8Array
}

/** Five bones and a quad. Each clip lasts a second, and turns three of them by an angle that its name decides. */
export const figure = ({ clips = [], tall = 1, width = 0.5, span = [0, 2], skinned = true, image }: Figure = {}) => {
  const { document, scene, data, quad, texture } = start()
  const nodes = {}
  for (const [name, parent, [x, y, z]] of BONES) {
    nodes[name] = document.createNode(name).setTranslation([x * tall, y * tall, z * tall])
    ;(parent ? nodes[parent] : scene).addChild(nodes[name])
  }
  if (span) {
    const primitive = quad(width, span[0] * tall, span[1] * tall)
    const material = document.createMaterial("skin").setMetallicFactor(0)
    const mesh = document
      .createMesh()
      .addPrimitive(primitive.setMaterial(material.setBaseColorTexture(image ? texture(image) : null)))
    if (skinned) {
      primitive.setAttribute("JOINTS_0", data("VEC4", new Array(16).fill(0), Uint16Array))
      primitive.setAttribute(
        "WEIGHTS_0",
        data(
          "VEC4",
          Array.from({ length: 16 }, (_, at) => (at % 4 === 0 ? 1 : 0))
        )
      )
      const inverses = Object.values(nodes).flatMap((node) => {
        const [x, y, z] = node.getWorldTranslation()
        return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1]
      })
      const skin = document.createSkin().setInverseBindMatrices(data("MAT4", inverses))
      for (const node of Object.values(nodes)) skin.addJoint(node)
      scene.addChild(document.createNode("body").setMesh(mesh).setSkin(skin))
    } else for (const node of Object.values(nodes)) node.setMesh(mesh)
  }
  for (const name of clips) {
    const clip = document.createAnimation(name)
    const half = name.length / 20
    for (const bone of ["arm", "leg", "head"]) {
      const turns = data("VEC4", [0, 0, 0, 1, 0, 0, Math.sin(half), Math.cos(half)])
      const sampler = document
        .createAnimationSampler()
        .setInput(data("SCALAR", [0, 1]))
        .setOutput(turns)
      const channel = document.createAnimationChannel().setTargetNode(nodes[bone]).setTargetPath("rotation")
      clip.addSampler(sampler).addChannel(channel.setSampler(sampler))
    }
  }
  return io.writeBinary(document)
}

interface Wall {
  name: string
  /** Over its 6 by 3 metres. */
  repeats?: number
  colour?: Uint8Array
  rough?: Uint8Array
  shade?: Uint8Array
  extras?: Record<string, unknown>
  /** The variant `Wet` is plain, with this roughness. */
  wet?: number
  mirrored?: boolean
}

export const level = (...walls: Wall[]) => {
  const { document, scene, quad, texture } = start()
  for (const { name, repeats = 3, colour, rough, shade, extras = {}, wet, mirrored } of walls) {
    const [base, packed, occlusion] = [colour, rough, shade].map((png) => (png ? texture(png) : null))
    const material = document.createMaterial(name).setExtras(extras).setBaseColorTexture(base)
    if (mirrored) material.getBaseColorTextureInfo()!.setWrapT(33648)
    const primitive = quad(6, 0, 3, repeats).setMaterial(
      material.setMetallicRoughnessTexture(packed).setOcclusionTexture(occlusion)
    )
    if (wet !== undefined) {
      const variants = document.createExtension(KHRMaterialsVariants)
      const other = document.createMaterial(`${name} wet`).setRoughnessFactor(wet)
      const mapping = variants.createMapping().setMaterial(other).addVariant(variants.createVariant("Wet"))
      primitive.setExtension("KHR_materials_variants", variants.createMappingList().addMapping(mapping))
    }
    scene.addChild(document.createNode(name).setMesh(document.createMesh().addPrimitive(primitive)))
  }
  return io.writeBinary(document)
}

/** Reads a library's packages with a ZIP reader that is not ours. `read` takes paths within the library. */
export const libraryAt = (read: (path: string) => Uint8Array) => {
  const json = (bytes: Uint8Array) => JSON.parse(Buffer.from(bytes).toString())
  const catalog = () => json(read("catalog.json"))
  const filesOf = (name: string) => {
    const { sha256 } = catalog().packages[name]
    return unzipSync(read(`c/${sha256.slice(0, 2)}/${sha256}.ferret`))
  }
  const file = (id: string, reference: string) => {
    const [, name = catalog().assets[id].package, path = reference] = /^ferret:\/\/([^/]+)\/(.+)$/.exec(reference) ?? []
    return filesOf(name)[path]
  }
  return { catalog, filesOf, file, item: (id: string) => json(file(id, `items/${id}.json`)) }
}

/** The names of the packages that differ between two catalogs. */
export const changedPackages = (before, after) =>
  Object.keys({ ...before.packages, ...after.packages })
    .filter((name) => before.packages[name]?.sha256 !== after.packages[name]?.sha256)
    .sort()

/** Exports lie in `/project/art`, `ids.json` in `/project`, and the library goes to `/out`. */
export const studio = async (art: Record<string, Promise<Uint8Array> | Uint8Array | string>, ids?: object | string) => {
  const project = memoryProject({})
  const put = async (path: string, data) => {
    const content = await data
    const text = typeof content === "string" ? content : JSON.stringify(content, null, 2)
    project.disk.write(`/project/${path}`, content instanceof Uint8Array ? content : Buffer.from(text))
  }
  for (const [path, data] of Object.entries(art)) await put(`art/${path}`, data)
  if (ids) await put("ids.json", ids)
  const idsText = () => Buffer.from(project.disk.read("/project/ids.json")).toString()
  return {
    ...project,
    ...libraryAt((path) => project.disk.read(`/out/${path}`)),
    put,
    idsText,
    ids: () => parse(idsText()),
    make: (options = {}, ...layers) =>
      project.run(makeLibrary(["/project/art"], "/out", { ids: "/project", ...options }), ...layers)
  }
}
