/** A third importer, after the Khronos validator and the engines: Assimp, which many native tools use. */
import { execFileSync } from "node:child_process"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { expect, it } from "vitest"
import { nodeLayer } from "../../src/adapters/node/layer.ts"
import { exportAsset } from "../../src/apps/pipeline/single/export.ts"
import { folderOf, PROJECT } from "../support/cli.ts"
import { independentReader } from "../support/gltf-check.ts"
import { corpusPath, describeWith } from "../support/needs.ts"

const saved = (bytes: Uint8Array) => join(folderOf({ "model.glb": bytes }), "model.glb")

const exported = async (source: string) => {
  const layer = nodeLayer({ cacheDirectory: folderOf(), threads: 0 })
  return saved((await Effect.runPromise(Effect.provide(exportAsset(source), layer))).bytes)
}

/** The model as glTF-Transform reads it, with nothing compressed or quantized. */
const plainCopy = async (path: string) => {
  const io = await independentReader()
  const document = await io.read(path)
  const root = document.getRoot()
  for (const extension of root.listExtensionsUsed()) extension.dispose()
  const primitives = root.listMeshes().flatMap((mesh) => mesh.listPrimitives())
  const holders = primitives.flatMap((primitive) => [primitive, ...primitive.listTargets()])
  const attributes = holders.flatMap((holder) =>
    holder.listSemantics().flatMap((semantic) => (semantic.startsWith("JOINTS") ? [] : holder.getAttribute(semantic)!))
  )
  const outputs = root.listAnimations().flatMap((clip) => clip.listSamplers().map((sampler) => sampler.getOutput()!))
  for (const accessor of new Set([...attributes, ...outputs])) {
    const values = Array.from({ length: accessor.getCount() }, (_, at) => accessor.getElement(at, []))
    accessor.setArray(new Float32Array(values.flat())).setNormalized(false)
  }
  return saved(await io.writeBinary(document))
}

/** Each element of that name. None of those read here holds another of its own name. */
const elements = (xml: string, tag: string) =>
  [...xml.matchAll(new RegExp(`<${tag}( [^>]*)?>([^]*?)</${tag}>`, "g"))].map(([, attributes, body]) => ({
    body,
    get: (name: string) => attributes.match(new RegExp(` ${name}="([^"]*)"`))![1]
  }))

const numbersIn = (text: string) => text.trim().split(/\s+/).map(Number)

const meshOf = (xml: string) => {
  const positions = numbersIn(elements(xml, "Positions")[0].body)
  const axes = [0, 1, 2].map((axis) => positions.filter((_, at) => at % 3 === axis))
  return {
    faces: Number(elements(xml, "FaceList")[0].get("num")),
    vertices: axes[0].length,
    min: axes.map((values) => Math.min(...values)),
    max: axes.map((values) => Math.max(...values)),
    bones: elements(xml, "Bone").map(({ get, body }) => ({
      name: get("name"),
      offset: numbersIn(elements(body, "Matrix4")[0].body),
      weights: elements(body, "Weight").length
    }))
  }
}

/** How many there are, and the first, middle and last, each as its time and then its value. */
const keysOf = (xml: string, tag: string) => {
  const keys = elements(xml, tag)
  const some = keys.filter((_, at) => [0, keys.length >> 1, keys.length - 1].includes(at))
  return { count: keys.length, some: some.map(({ get, body }) => [Number(get("time")), ...numbersIn(body)]) }
}

const byAssimp = (path: string) => {
  const dump = join(folderOf(), "dump.assxml")
  execFileSync("assimp", ["dump", path, dump, "-r"], { stdio: "ignore" })
  const xml = readFileSync(dump, "utf8")
  return {
    meshes: elements(xml, "Mesh").map(({ body }) => meshOf(body)),
    clips: elements(xml, "Animation").map(({ get, body }, at) => ({
      name: get("name") || `animation_${at}`,
      seconds: Number(get("duration")) / Number(get("tick_cnt")),
      nodes: elements(body, "NodeAnim").map((node) => ({
        name: node.get("node"),
        keys: ["PositionKey", "RotationKey", "ScalingKey"].map((tag) => keysOf(node.body, tag))
      }))
    }))
  }
}

/** Lets each number differ in the fifth decimal. */
const roughly = (value: unknown): unknown => {
  if (typeof value === "number") return expect.closeTo(value, 4)
  if (Array.isArray(value)) return value.map(roughly)
  if (typeof value !== "object" || value === null) return value
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, roughly(member)]))
}

describeWith("assimp", "Assimp", () => {
  it("finds in the griffin the meshes and clips that glTF-Transform does", async () => {
    const glb = await exported(join(PROJECT, "examples/game-assets/creatures/griffin.ashfox"))
    const root = (await (await independentReader()).read(glb)).getRoot()
    const meshes = root
      .listMeshes()
      .flatMap((mesh) => mesh.listPrimitives())
      .map((primitive) => {
        const positions = primitive.getAttribute("POSITION")!
        return { faces: primitive.getIndices()!.getCount() / 3, min: positions.getMin([]), max: positions.getMax([]) }
      })
    const clips = root.listAnimations().map((clip) => {
      const nodes = new Set(clip.listChannels().map((channel) => channel.getTargetNode()!))
      return {
        name: clip.getName(),
        seconds: Math.max(...clip.listSamplers().map((sampler) => sampler.getInput()!.getMax([])[0])),
        nodes: root.listNodes().flatMap((node) => (nodes.has(node) ? { name: node.getName() } : []))
      }
    })
    const found = byAssimp(glb)
    // Assimp has its own order of meshes and of nodes.
    const rank = ({ faces, min, max }) => [faces, ...min, ...max].reduce((sum, value) => sum * Math.PI + value)
    for (const list of [meshes, found.meshes]) list.sort((a, b) => rank(a) - rank(b))
    for (const { nodes } of [...clips, ...found.clips]) nodes.sort((a, b) => (a.name < b.name ? -1 : 1))
    expect(found).toMatchObject(roughly({ meshes, clips }) as object)
  })
})

describeWith(["assimp", "corpus"], "Assimp, in our GLB of a real file,", () => {
  const expectSame = async (source: string, reference: string) => {
    const expected = byAssimp(reference)
    expect(expected.meshes).not.toEqual([])
    expect(byAssimp(await exported(source))).toEqual(roughly(expected))
  }

  it.each(["characters/kaykit-adventurers/Knight.glb", "characters/Fox/glTF/Fox.gltf", "game/models/character.glb"])(
    "finds the meshes, bones and clips that it finds in %s",
    (path) => expectSame(corpusPath(path), corpusPath(path))
  )

  // Assimp does not decode all of these itself.
  it.each([
    "gltf/RiggedFigure/glTF-Draco/RiggedFigure.gltf",
    "gltf/BoxMeshopt/BoxMeshopt.glb",
    "gltf/AnimatedMorphCube/glTF-Quantized/AnimatedMorphCube.gltf"
  ])("finds the meshes, bones and clips that glTF-Transform decodes from %s", async (path) =>
    expectSame(corpusPath(path), await plainCopy(corpusPath(path)))
  )
})
