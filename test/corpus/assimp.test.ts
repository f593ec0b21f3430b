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

const sum = (values: number[]) => values.reduce((a, b) => a + b, 0)

const exported = async (source: string) => {
  const layer = nodeLayer({ cacheDirectory: folderOf(), threads: 0 })
  const { bytes } = await Effect.runPromise(Effect.provide(exportAsset(source), layer))
  return join(folderOf({ "model.glb": bytes }), "model.glb")
}

const byAssimp = (path: string) => {
  const dump = join(folderOf(), "dump.assxml")
  execFileSync("assimp", ["dump", path, dump, "-r", "-s"], { stdio: "ignore" })
  const xml = readFileSync(dump, "utf8")
  const all = (pattern: RegExp) => [...xml.matchAll(pattern)]
  return {
    vertices: sum(all(/<Positions num="(\d+)"/g).map(([, count]) => Number(count))),
    bones: [...new Set(all(/<Bone name="([^"]*)"/g).map(([, name]) => name))].sort(),
    clips: all(/<Animation name="([^"]*)" duration="([^"]*)" tick_cnt="([^"]*)"/g).map(([, name, ticks, rate]) => [
      name,
      Number(ticks) / Number(rate)
    ])
  }
}

const expectSameInAssimp = async (source: string, reference?: string) => {
  const glb = await exported(source)
  const root = (await (await independentReader()).read(reference ?? glb)).getRoot()
  const primitives = root.listMeshes().flatMap((mesh) => mesh.listPrimitives())
  const lengthOf = (clip) => Math.max(...clip.listSamplers().map((sampler) => sampler.getInput().getMax([])[0]))
  expect(byAssimp(glb)).toEqual({
    vertices: sum(primitives.map((primitive) => primitive.getAttribute("POSITION")!.getCount())),
    bones: [...new Set(root.listSkins().flatMap((skin) => skin.listJoints().map((joint) => joint.getName())))].sort(),
    clips: root
      .listAnimations()
      .map((clip, at) => [clip.getName() || `animation_${at}`, expect.closeTo(lengthOf(clip), 3)])
  })
}

describeWith("assimp", "Assimp", () => {
  it("finds the griffin's meshes and clips", () =>
    expectSameInAssimp(join(PROJECT, "examples/game-assets/creatures/griffin.ashfox")))
})

describeWith(["assimp", "corpus"], "Assimp, in our GLB of a real file,", () => {
  it.each([
    "characters/kaykit-adventurers/Knight.glb",
    "characters/Fox/glTF/Fox.gltf",
    "game/models/character.glb",
    "gltf/RiggedFigure/glTF-Draco/RiggedFigure.gltf",
    "gltf/BoxMeshopt/BoxMeshopt.glb",
    "gltf/AnimatedMorphCube/glTF-Quantized/AnimatedMorphCube.gltf"
  ])("finds the meshes, bones and clips of %s", (path) => expectSameInAssimp(corpusPath(path), corpusPath(path)))
})
