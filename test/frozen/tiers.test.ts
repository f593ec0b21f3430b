/** `0.2/tiers` is a pack with tiers, groups, shared clips, fonts and loops as that release wrote it, with its sources. */
import { existsSync } from "node:fs"
import { expect, it } from "vitest"
import { isPosed } from "../../src/domain/operations/pose/posed.ts"
import { createStore, openPack } from "../../src/entries/runtime-node.ts"
import { independentReader } from "../support/gltf-check.ts"
import { openGlb, pixelAt, readPng } from "../support/textures.ts"
import { checkOut, SAMPLES_0_2 } from "./samples.ts"

const open = (options = {}) =>
  openPack(`${SAMPLES_0_2}/tiers/out`, { store: createStore({ cache: false }), ...options })

const GOLD = [250, 200, 40, 255]

it.each([
  ["desktop", ["atlas:ui-0"], { trim: { x: 1, y: 3, width: 6, height: 5 } }, 64],
  ["low", ["atlas:sky-0", "atlas:ui-0"], { resolution: 0.5, trim: { y: 2 } }, 32],
  ["loose", [], { image: "ui/coin.63fc68ba0545.png" }, 64]
])("the tier %s gives every file, with its own pages, sprites and textures", async (tier, pages, coin, side) => {
  const pack = await open({ tier })
  await pack.preload()
  expect(pack.assets.flatMap(({ id, kind }) => (kind === "atlas" ? id : []))).toEqual(pages)
  expect(pack.get("ui/coin.png")).toMatchObject({ width: 8, height: 8, ...coin })
  const { x, y, width, height } = pack.get("ui/coin.png").frame ?? { x: 0, y: 0, width: 8, height: 8 }
  expect(pixelAt(readPng(await pack.bytes("ui/coin.png")), x + width / 2, y + height - 1)).toEqual(GOLD)
  const [{ uri }] = openGlb(await pack.bytes("hill.glb")).json.images
  expect(pack.get("hill.glb").sharedTextures).toEqual([uri])
  expect(readPng(await pack.file(uri)).width).toBe(side)
})

it("its groups, clips, sounds, fonts and other files keep their meaning", async () => {
  const pack = await open({ tier: "low" })
  expect(pack.group("level")).toEqual(["hill.glb", "walk.glb", "walker.glb"])
  expect(pack.get("hill.glb").simplified).toEqual({ sourceTriangles: 512, triangles: 128, difference: 0 })
  expect(pack.get("walker.glb").clips).toEqual([{ name: "walk", durationSeconds: 2, from: "walk.glb", speed: 1.5 }])
  const [walk] = (await (await independentReader()).readBinary(await pack.bytes("walk.glb"))).getRoot().listAnimations()
  expect([walk.getName(), isPosed(walk.getExtras())]).toEqual(["walk", true])
  const font = { family: "Boxes", style: "normal", weight: 400, weightRange: [100, 900], stretch: 75 }
  expect(pack.get("title.ttf")).toMatchObject({ format: "font", font })
  expect([await pack.json("rules.json"), await pack.text("logo.svg")]).toEqual([
    { lives: 3 },
    expect.stringContaining('fill="red"')
  ])
  expect(pack.get("blink.aseprite")).toMatchObject({
    frames: [{ x: 0 }, { x: 1 }],
    tags: [{ name: "blink", direction: "pingpong", repeat: 2 }],
    slices: [{ name: "eye", keys: [{ center: { width: 1 }, pivot: { x: 1 } }] }]
  })
  for (const [codec, startFrame, endFrame] of [
    ["ogg", 7107, 11_517],
    ["mp3", 6706, 11_116]
  ]) {
    const heard = await open({ audio: codec })
    const variants = [{ playback: { startFrame, endFrame }, loopOverlapFrames: 512 }]
    expect(heard.get("music.wav")).toMatchObject({ codec, stream: true, variants })
    expect(await heard.bytes("music.wav")).toHaveLength(codec === "ogg" ? 6238 : 2960)
  }
})

it("it verifies, and a build takes over its declarations and what its ledger keeps of the version before", async () => {
  const { run, at, text, edit } = checkOut("../0.2/tiers")
  await run("verify out")
  const old = at("out/old.91ddcdf3dc63.png")
  expect(existsSync(old)).toBe(true)
  edit("art/ashfox.json", '"boot"', '"start"')
  await run("build art --out out --types assets.d.ts")
  expect([existsSync(old), text("assets.d.ts")]).toEqual([false, expect.stringContaining('"start"')])
})
