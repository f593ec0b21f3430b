import { unzipSync } from "fflate"
import { expect, it } from "vitest"
import { exportAsset } from "../../../src/apps/pipeline/single/export.ts"
import { pngOf } from "../../support/images.ts"
import { memoryProject } from "../../support/projects.ts"
import { clip, key, project } from "./projects.ts"

it.each([
  ["5.0", "skins/100%.png"],
  ["4.9", "..\\skins\\100%.png"]
])("takes in a texture that %s links as %s, and no unused one", async (version, path) => {
  const source = project({ textures: [{ relative_path: path }, { relative_path: "/unused.png" }] }, version)
  const built = async (files) => {
    const { buildFolder, snapshot } = memoryProject({ "a/toy.bbmodel": source, ...files })
    const { errors } = await buildFolder()
    return errors ?? Object.keys(snapshot("/out")).filter((file) => !file.endsWith(".json"))
  }
  const first = await built({ "a/skins/100%.png": pngOf(16, 16, 1) })
  expect(first).toEqual([expect.stringMatching(/toy.*glb$/)])
  expect(await built({ "a/skins/100%.png": pngOf(16, 16, 2) })).not.toEqual(first)
  expect(await built({})).toMatchObject([{ code: "source.missing" }])
})

it("gives Bedrock back the artist's own numbers, from a loop that does not close", async () => {
  const keys = [key("rotation", 0, [10, 0, 0]), key("rotation", 1, [50, 20, -30])]
  const source = project(clip(keys, { loop: "loop" }), "4.10", { origin: [1, 2, 3], rotation: [20, 30, 40] })
  const { bytes } = await memoryProject({ "toy.bbmodel": source }).run(
    exportAsset("/project/toy.bbmodel", { format: "bedrock" })
  )
  const files = unzipSync(bytes)
  const json = (path: string) => JSON.parse(Buffer.from(files[path]).toString())
  expect(json("models/entity/toy.geo.json")["minecraft:geometry"][0].bones).toMatchObject([
    { name: "arm", pivot: [-1, 2, 3], rotation: [-20, -30, 40], cubes: [{ origin: [-2, 0, 0], size: [2, 3, 4] }] }
  ])
  expect(json("animations/toy.animation.json").animations["animation.toy.idle"]).toEqual({
    animation_length: 1,
    loop: true,
    bones: { arm: { rotation: { "0.0": [10, 0, 0], "1.0": [50, 20, -30] } } }
  })
})

it("names the mesh that Minecraft cannot hold", async () => {
  const source = project({ elements: [{ uuid: "cube", name: "sail", type: "mesh", vertices: {}, faces: {} }] })
  const { errors } = await memoryProject({ "toy.bbmodel": source }).run(
    exportAsset("/project/toy.bbmodel", { format: "bedrock" })
  )
  expect(errors).toMatchObject([
    { code: "production.mesh", file: "toy.bbmodel", message: expect.stringContaining('"sail"') }
  ])
})
