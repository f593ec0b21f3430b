/** A development server serves the good assets while others are broken. */
import { existsSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it, onTestFinished, vi } from "vitest"
import { openPack } from "../../../src/entries/runtime-node.ts"
import { folderOf, readTree } from "../../support/cli.ts"
import { crab } from "../../support/crabs.ts"
import { until } from "../../support/dev.ts"
import { pngOf } from "../../support/images.ts"
import { liveProject } from "../../support/live.ts"
import { pluginOf, REFERENCES } from "../../support/plugins.ts"
import { placesOf, texturedGltf } from "../../support/projects.ts"
import { baseColor, photo, pixelAt, pngBytes, readPng, texturedGlb } from "../../support/textures.ts"

const { keys } = Object
const cut = (bytes: Uint8Array) => bytes.subarray(0, 40)
const plain = (side: number, color: number[]) =>
  pngBytes({
    width: side,
    height: side,
    pixels: Uint8Array.from(
      Array(side * side)
        .fill(color)
        .flat()
    )
  })
const [RED, GREEN, BLUE] = [0, 1, 2].map((at) => [0, 0, 0, 255].with(at, 255))

const TILESET = `<tileset name="ground" tilewidth="8" tileheight="8" tilecount="4" columns="2">
 <image source="ground.png" width="16" height="16"/></tileset>`
const MAP = `<map version="1.10" orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
 <tileset firstgid="1" source="ground.tsx"/></map>`
const LEVEL = { "town.tmx": MAP, "ground.tsx": TILESET, "ground.png": pngOf(16, 16) }

describe("a folder with bad files", () => {
  it("serves the others from the first build, and publishes nothing until all are mended", async () => {
    const live = await liveProject({
      ...LEVEL,
      "ground.png": cut(pngOf(16, 16)),
      "coin.png": pngOf(2, 2),
      "outline.gltf": "{",
      "tree.gltf": texturedGltf("bark.png")
    })
    expect(keys(await live.served())).toEqual(["coin.png"])
    expect(keys(await live.served("@source/"))).toEqual(["coin.png"])
    expect(live.broken()).toEqual({
      "ground.png": ["ground.png"],
      "ground.tsx": ["ground.png"],
      "outline.gltf": ["outline.gltf"],
      "town.tmx": ["ground.png"],
      "tree.gltf": ["tree.gltf"]
    })
    await live.save("ground.png", pngOf(16, 16))
    await live.save("outline.gltf")
    expect(keys(await live.served())).toEqual(["coin.png", "ground.png", "ground.tsx", "town.tmx"])
    expect([live.broken(), existsSync(live.out)]).toEqual([{ "tree.gltf": ["tree.gltf"] }, false])
    await live.save("bark.png", pngOf(4, 4))
    expect([keys(await live.served()).length, live.last().diagnostics, existsSync(live.out)]).toEqual([5, [], true])
  })

  it("gives a running game the last good version, the error, and the edits of other files", async () => {
    const live = await liveProject({ "a.png": pngOf(2, 2), "b.png": pngOf(3, 3), "crab.ashfox": crab() })
    const logged = vi.spyOn(console, "error").mockImplementation(() => {})
    const pack = await openPack(`${live.url}assets.json`)
    onTestFinished(() => {
      pack.close()
      logged.mockRestore()
    })
    const [changes, heard]: string[][][] = [[], []]
    pack.onChange((ids) => changes.push([...ids]))
    pack.onDiagnostics((all) => heard.push(placesOf(all)))
    const published = readTree(live.out)

    await live.save("a.png", cut(pngOf(5, 5)))
    await until(() => heard.length > 0)
    expect(heard).toEqual([["error png.truncated a.png"]])
    await live.save("crab.ashfox", "model {")
    await live.save("b.png", pngOf(7, 7))
    await until(() => changes.length > 0)
    expect(changes).toEqual([["b.png"]])
    expect([readPng(await pack.bytes("a.png")).width, readPng(await pack.bytes("b.png")).width]).toEqual([2, 7])
    await live.save("b.png")
    await live.save("a.png")
    expect(keys(await live.served())).toEqual(["crab.ashfox", "crab.ashfox#big", "crab.ashfox#tall"])
    expect(readTree(live.out)).toEqual(published)
  })

  it("keeps a broken sprite's pixels in each tier and group, while its atlas takes edits", async () => {
    const live = await liveProject(
      { "a.png": plain(8, RED), "b.png": plain(8, GREEN) },
      {
        options: { atlas: ["*.png"], hash: false, tiers: { high: {}, low: { scale: 0.5 } }, groups: { ui: ["*.png"] } }
      }
    )
    await live.save("a.png", "no picture")
    await live.save("b.png", plain(16, BLUE))
    const shown = async ({ image, frame }) => [
      frame.width,
      pixelAt(readPng(await live.bytesAt(image)), frame.x, frame.y)
    ]
    for (const [tier, side] of [
      ["high", 8],
      ["low", 4]
    ] as const) {
      const assets = await live.served("", tier)
      expect([await shown(assets["a.png"]), await shown(assets["b.png"])]).toEqual([
        [side, RED],
        [2 * side, BLUE]
      ])
    }
    expect(JSON.parse(String(await live.bytesAt("assets.json"))).groups).toEqual({ ui: ["a.png", "b.png"] })
    await live.save("a.png", plain(8, GREEN))
    expect(keys(await live.served())).toHaveLength(3)
  })

  it("keeps what a broken asset's last version reads: a tileset's whole image, and a shared texture", async () => {
    const model = (cells: number) => texturedGlb([pngBytes(photo(8))], baseColor(), { cells })
    const live = await liveProject(
      { ...LEVEL, "a.glb": model(1), "b.glb": model(2), "coin.png": pngOf(2, 2) },
      { options: { atlas: ["*.png"], shareTextures: true } }
    )
    const before = await live.served()
    const { sharedTextures } = JSON.parse(String(await live.bytesAt("assets.json")))
    await live.save("ground.tsx", TILESET.slice(0, 99))
    await live.save("a.glb", "glTF")
    const after = await live.served()
    for (const id of [...keys(LEVEL), "a.glb"]) expect(after[id]).toEqual(before[id])
    expect(sharedTextures).toHaveLength(1)
    expect(JSON.parse(String(await live.bytesAt("assets.json"))).sharedTextures).toEqual(sharedTextures)
  })

  it("leaves out what fails in a transform or in linking", async () => {
    const plugin = pluginOf(`
      formats: [{ name: "x", extensions: ["x"], read: ({ bytes }) => ({ bytes }), ${REFERENCES},
        link: (_, urls) => { if (urls["b.png"]) throw new Error("No link."); return JSON.stringify(urls) } }],
      transforms: [{ name: "t", kind: "sprite", plan: ({ width }) => width === 9 ? { options: null } : undefined,
        apply: () => { throw new Error("No transform.") } }]`)
    const live = await liveProject(
      {
        "a.png": pngOf(9, 9),
        "b.png": pngOf(1, 1),
        "c.png": pngOf(2, 2),
        "a.x": "a.png",
        "b.x": "b.png",
        "c.x": "c.png"
      },
      { plugins: [join(folderOf({ "mine.mjs": plugin }), "mine.mjs")] }
    )
    expect(live.broken()).toEqual({ "a.png": ["a.png"], "a.x": ["a.png"], "b.x": ["b.x"] })
    expect(keys(await live.served())).toEqual(["b.png", "c.png", "c.x"])
  })

  it.each([
    ["its settings are broken", { "ashfox.json": "{" }, "ashfox.json"],
    ["settings that it does not read exclude a file", { "ui/ashfox.json": { exclude: ["a.png"] } }, "ui/ashfox.json"]
  ])("serves nothing where %s", async (_, files, file) => {
    const live = await liveProject({ "ui/a.png": pngOf(1, 1), "b.png": pngOf(2, 2), "c.png": "bad", ...files })
    const answer = await fetch(`${live.url}assets.json`)
    expect([answer.status, await answer.text()]).toEqual([503, expect.stringContaining(`\n${file}`)])
  })
})
