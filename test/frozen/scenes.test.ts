/** `0.2/scenes` has imports, their bundle, and a pack with a scene from Vite, as that release wrote them. */
import { mkdirSync, renameSync, writeFileSync } from "node:fs"
import { expect, it } from "vitest"
import { readSky } from "../../src/adapters/engines/pictures/sky.ts"
import { SceneFiles } from "../../src/adapters/engines/scene/files.ts"
import { extractScene } from "../../src/entries/index.ts"
import { createStore, openPack } from "../../src/entries/runtime-node.ts"
import { pixelAt, readPng, texturedGlb } from "../support/textures.ts"
import { checkOut } from "./samples.ts"

const opened = async (folder: string, id: string) => {
  const { run, at } = checkOut("../0.2/scenes")
  await run(`verify ${folder}`)
  const pack = await openPack(at(folder), { store: createStore({ cache: false }) })
  const progress: { loaded: number }[] = []
  await pack.preload([id], { onProgress: (now) => progress.push(now) })
  const scene = extractScene(await new SceneFiles(pack).documents(id, "scene"), id).value!
  return { pack, scene, preloadedBytes: progress.at(-1)!.loaded }
}

it("a bundle gives all that its scene needs, a sky for its cubemap, and the opaque copy of a texture", async () => {
  const { pack, scene, preloadedBytes } = await opened("out", "@assets/glade.scene.yaml")
  expect(preloadedBytes).toBe(pack.assets.reduce((sum, { files }) => sum + files[0].byteLength, 0))
  expect(scene.draws.map(({ mesh }) => mesh.materials)).toEqual([
    ["@assets/solid.material.yaml"],
    ["@assets/cut.material.yaml"]
  ])
  const { cubemap } = scene.environment!
  const { width, rgb } = await readSky(pack.get(cubemap) as never, await pack.bytes(cubemap))
  expect([width, ...[...rgb.subarray(0, 3)].map((part) => Math.round(20 * part) / 20)]).toEqual([64, 1, 0.5, 0.25])
  const cornerOf = async (id: string) => pixelAt(readPng(await pack.bytes(id)), 3, 0)
  expect(await cornerOf("@assets/leaf.png")).toEqual([40, 160, 60, 0])
  expect(await cornerOf("@assets/leaf.png.opaque")).toEqual([40, 160, 60, 255])
})

it("a pack from Vite gives one file under its id and its logical path", async () => {
  const { pack, scene, preloadedBytes } = await opened("from-vite", "@assets/yard.scene.yaml")
  expect(scene.models).toMatchObject([{ model: "@assets/rock.glb" }])
  expect(await pack.bytes("@assets/rock.glb")).toEqual(await pack.bytes("rock.glb"))
  expect(preloadedBytes).toBe(1436 + 114 + 63)
})

it("an import's record knows its source when that has moved, and tells it from another of its name", async () => {
  const { run, attempt, at, text } = checkOut("../0.2/scenes")
  for (const folder of ["moved", "other"]) mkdirSync(at(folder))
  writeFileSync(at("other/rock.glb"), texturedGlb([], { name: "stone" }))
  expect((await attempt("import other/rock.glb --to @assets")).diagnostics).toMatchObject([{ code: "import.conflict" }])
  renameSync(at("sources/rock.glb"), at("moved/rock.glb"))
  await run("import moved/rock.glb --to @assets")
  expect(text("assets/.rock.prefab.import.json")).toContain("moved/rock.glb")
})
