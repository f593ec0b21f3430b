/** A development server serves the good assets of scenes and workspaces while others are broken. */
import { existsSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { pngOf } from "../../support/images.ts"
import { liveProject } from "../../support/live.ts"
import { baseColor, photo, pngBytes, texturedGlb } from "../../support/textures.ts"

const { keys } = Object
const sceneOf = (model: string) => `version: 1\nnodes:\n  - model: "@assets/${model}"\n`
const body = (cells: number) => texturedGlb([pngBytes(photo(4))], baseColor(), { cells })
const SCENES = {
  "assets/a.scene.yaml": sceneOf("a.glb"),
  "assets/b.scene.yaml": sceneOf("b.glb"),
  "assets/a.glb": body(1),
  "assets/b.glb": body(2)
}
const WITH_SCENES = { packs: ["one", "two"].map((name) => ({ name, assets: [{ glob: "assets/*.glb" }] })) }

describe("scenes with bad files", () => {
  it.each([
    ["a folder", {}],
    ["a workspace", { ".ashfoxworkspace": WITH_SCENES }]
  ])("in %s are held back with their sidecars, and the others go on", async (_, more) => {
    const live = await liveProject({ ...SCENES, "assets/a.glb": "glTF", ...more })
    const ofB = ["@assets/b.glb", "@assets/b.scene.bin", "@assets/b.scene.yaml", "assets/b.glb"]
    expect(keys(await live.served())).toEqual(ofB)
    if (keys(more).length > 0) expect(keys(await live.served("packs/two/"))).toEqual(ofB)
    expect(live.broken()["@assets/a.scene.yaml"]).toEqual(["@assets/a.glb"])
    expect(existsSync(join(live.root, "dist"))).toBe(false)

    await live.save("assets/a.glb", body(1))
    const before = await live.served()
    await live.save("assets/a.scene.yaml", "nodes: [")
    expect(await live.served()).toEqual(before)
    await live.save("assets/a.glb", body(3))
    const after = await live.served()
    expect(keys(after).filter((id) => after[id].files[0].sha256 !== before[id].files[0].sha256)).toEqual([
      "@assets/a.glb",
      "assets/a.glb"
    ])
  })

  it("lose only the scene that names an excluded file", async () => {
    const live = await liveProject(SCENES, { options: { exclude: ["assets/a.glb"] } })
    expect(keys(await live.served())).toEqual([
      "@assets/b.glb",
      "@assets/b.scene.bin",
      "@assets/b.scene.yaml",
      "assets/b.glb"
    ])
    expect(live.broken()).toEqual({ "@assets/a.scene.yaml": ["@assets/a.scene.yaml"] })
  })
})

describe("a workspace with bad files", () => {
  const workspaceOf = (id: string) => ({
    exports: [
      { name: "hero", file: "hero.glb", encoding: "optimized" },
      { name: "coin", file: "coin.png" }
    ],
    packs: [
      {
        name: "game",
        assets: [
          { id: "player", source: "hero" },
          { id, source: "coin" }
        ]
      },
      { name: "ui", assets: [{ glob: "ui/*.png" }] }
    ]
  })
  const FILES = { "hero.glb": body(1), "coin.png": pngOf(2, 2), "ui/a.png": pngOf(3, 3), "ui/b.png": pngOf(4, 4) }

  it("serves each pack's good assets, and knows a broken export by its id", async () => {
    const live = await liveProject({
      ...FILES,
      "hero.glb": "glTF",
      "ui/b.png": "bad",
      ".ashfoxworkspace": workspaceOf("money")
    })
    expect([keys(await live.served()), keys(await live.served("packs/ui/"))]).toEqual([["money"], ["ui/a.png"]])
    expect(live.broken().player).toEqual(["hero.glb"])
    expect(existsSync(join(live.root, "dist/build/current.json"))).toBe(false)
    await live.save("coin.png")
    await live.save("hero.glb", body(1))
    expect(await live.served()).toMatchObject({ money: { width: 2 }, player: { kind: "model" } })
    expect(live.broken().money).toEqual([".ashfoxworkspace"])
  })

  it("names one event stream for all of its packs", async () => {
    const live = await liveProject({ ...FILES, ".ashfoxworkspace": workspaceOf("money") })
    for (const base of ["", "packs/game/", "packs/ui/"]) {
      const { headers, url } = await fetch(`${live.url}${base}assets.json`)
      expect(new URL(headers.get("ashfox-live")!, url).href).toBe(`${live.url}@live`)
    }
  })

  it("says that an id is bound twice, and serves no other pack in that one's place", async () => {
    const live = await liveProject({ ...FILES, ".ashfoxworkspace": workspaceOf("player") })
    const answer = await fetch(`${live.url}assets.json`)
    expect([answer.status, await answer.text()]).toEqual([503, expect.stringContaining("twice")])
  })
})
