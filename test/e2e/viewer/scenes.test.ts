import { join } from "node:path"
import { expect, it } from "vitest"
import { checkOut } from "../../frozen/samples.ts"
import { ashfoxJson, folderOf } from "../../support/cli.ts"
import { triangle } from "../../support/gltf-sources.ts"
import { panoramaOf } from "../../support/hdr.ts"
import { describeWith } from "../../support/needs.ts"
import { POLL, viewerPages, viewServer } from "../../support/viewer.ts"

const GLADE = "@assets/glade.scene.yaml"
const SNAIL = "@shared/creatures/snail.prefab.yaml"

const idsAt = async (url: string) => (await (await fetch(`${url}assets.json`)).json()).assets.map(({ id }) => id)

it("view serves a workspace that has only scenes by logical path", async () => {
  const { url } = await viewServer(checkOut("scenes").cwd)
  expect(await idsAt(url)).toEqual(expect.arrayContaining([GLADE, SNAIL]))
})

it("view refuses a scene that is not there, and serves nothing", async () => {
  const { status, diagnostics } = await ashfoxJson(["view", "@assets/glad.scene.yaml"], { cwd: checkOut("scenes").cwd })
  expect([status, diagnostics]).toMatchObject([2, [{ code: "source.file", hint: 'Did you mean "glade.scene.yaml"?' }]])
})

describeWith("chromium", "the viewer on scenes", () => {
  const visit = viewerPages()

  it("draws a scene and a prefab, follows an edit of a part, and shows the YAML on request", async () => {
    const { cwd, edit } = checkOut("scenes")
    const { url } = await viewServer(join(cwd, "assets/glade.scene.yaml"))
    const { page, opened, drawn, run, text, pixels, expectQuiet } = await visit(url, { reducedMotion: "reduce" })
    await opened(GLADE)
    await drawn(0.01)
    const blue = async () => (await pixels()).all.filter(([r, , b]) => b - r > 60).length
    expect(await blue()).toBe(0)
    edit("assets/gold.material.yaml", "[1, 0.75, 0.25, 1]\nmetallic: 1", "[0, 0, 1, 1]\nemissive: [0, 0, 1]")
    await expect.poll(blue, POLL).toBeGreaterThan(500)

    expect(await run("library.list", { type: "prefab" })).toMatchObject([{ id: SNAIL }])
    expect(await run("library.show", { id: SNAIL })).toMatchObject({
      clips: ["idle", "crawl"],
      details: { Triangles: "80" },
      code: `await loadScene("${SNAIL}")`
    })
    await run("library.show", { id: GLADE, variant: "yaml" })
    expect(await text(".stage pre")).toContain("name: Statue")
    await page.reload()
    await opened(GLADE)
    await page.click('[name=variant][value=""]')
    await expect.poll(blue, POLL).toBeGreaterThan(500)
    await page.fill("input[type=search]", "glade.scene.yaml")
    await expect.poll(() => page.locator(".tile img").count(), POLL).toBe(1)
    expectQuiet()
  })

  it("frames a level and not its ground, under its own sky, and lists no sidecar", async () => {
    const red = triangle()
    red.json.materials = [
      { emissiveFactor: [1, 0, 0], pbrMetallicRoughness: { baseColorFactor: [0, 0, 0, 1], metallicFactor: 0 } }
    ]
    red.json.meshes[0].primitives[0].material = 0
    const houses = Array.from({ length: 12 }, (_, at) => ({ model: "@assets/house.glb", translation: [at / 10, 0, 0] }))
    const flat = { rotation: [-Math.SQRT1_2, 0, 0, Math.SQRT1_2], scale: [900, 900, 900], translation: [-200, 0, 200] }
    const nodes = [...houses, { model: "@assets/ground.glb", ...flat }]
    const cwd = folderOf({
      ".git/HEAD": "",
      "sky.exr": panoramaOf(8, () => [0, 0, 1]),
      "assets/house.glb": red.glb(),
      "assets/ground.glb": triangle().glb(),
      "assets/own.bin": "Not a sidecar",
      "assets/level.scene.yaml": JSON.stringify({
        version: 1,
        environment: "@assets/sky/sky.environment.yaml",
        extras: { data: "@assets/own.bin" },
        nodes
      })
    })
    await ashfoxJson(["import", "sky.exr", "--to", "@assets/sky"], { cwd })
    const { url } = await viewServer(join(cwd, "assets/level.scene.yaml"))
    const { opened, run, pixels, expectQuiet } = await visit(url, { viewport: { width: 360, height: 480 } })
    const shareOf = async (channel: number) => {
      const { all } = await pixels()
      return (
        all.filter((rgb) => 2 * rgb[channel] - rgb[(channel + 1) % 3] - rgb[(channel + 2) % 3] > 200).length /
        all.length
      )
    }
    await opened("@assets/level.scene.yaml")
    await expect.poll(() => shareOf(0), POLL).toBeGreaterThan(0.05)
    // The ground is a white metal, so only the sky can make it blue.
    await expect.poll(() => shareOf(2), POLL).toBeGreaterThan(0.3)

    expect(await idsAt(url)).toContain("@assets/level.scene.bin")
    expect(await run("library.list", { text: ".bin" })).toMatchObject([{ id: "@assets/own.bin" }])
    expectQuiet()
  })
})
