/** `0.2/bundle` is a workspace with a variant, tiers and groups, and packs for the web and Godot, as that release built it. */
import { existsSync } from "node:fs"
import { expect, it } from "vitest"
import { createStore, openPack } from "../../src/entries/runtime-node.ts"
import { readPng } from "../support/textures.ts"
import { checkOut } from "./samples.ts"

const HASH = "2e31cdfad79607ddb5a630f09c2a3252da61693ca843ca2a802f37b169bed0e3"
const CLIPS = [{ name: "sway", durationSeconds: 1, cues: [{ name: "rustle", time: 0.5 }] }]

it("a bundle verifies, and each of its packs gives its tiers, groups and cues", async () => {
  const { run, at } = checkOut("../0.2/bundle")
  const { bundleHash, catalog } = await run("verify out/build")
  expect([bundleHash, catalog.assets[0].metadata]).toEqual([HASH, { clips: CLIPS }])
  for (const path of [`web/bundles/${HASH}/game-assets`, `web/bundles/${HASH}/web.zip`, "engine/game-assets"]) {
    const pack = await openPack(at(`out/${path}`), { store: createStore({ cache: false }), tier: "low" })
    await pack.preload()
    expect([pack.group("boot"), pack.get("plant").clips]).toEqual([["art/coin.png"], CLIPS])
    expect(readPng(await pack.bytes("art/coin.png")).width).toBe(4)
  }
})

it("a new build takes over Godot's folder and script, and a clean removes the old bundle", async () => {
  const { run, at, text, edit } = checkOut("../0.2/bundle")
  const OLD = ["out/engine/game-assets/art/coin.low.png", `out/web/bundles/${HASH}`]
  expect(OLD.filter((path) => existsSync(at(path)))).toEqual(OLD)
  edit(".ashfoxworkspace", /"low"/g, '"small"')
  await run("build --types assets.gd")
  await run("clean")
  expect(OLD.filter((path) => existsSync(at(path)))).toEqual([])
  expect(text("assets.gd")).toContain("out/engine/game-assets/art/coin.small.png")
})
