import { readFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { expect, it } from "vitest"
import { ashfox, ashfoxJson, folderOf, PROJECT, writeFiles } from "../../support/cli.ts"
import { floats, triangle } from "../../support/gltf-sources.ts"
import { pngOf } from "../../support/images.ts"
import { characterDraft, clipsDraft, libraryOf, materialDraft, propDraft, textureDraft } from "../../support/library.ts"
import { describeWith } from "../../support/needs.ts"
import { serve } from "../../support/server.ts"
import { baseColor, photo, pngBytes, texturedGlb } from "../../support/textures.ts"
import { viewerPages, viewServer } from "../../support/viewer.ts"

const SMALL = { viewport: { width: 640, height: 320 }, reducedMotion: "reduce" }

/** Six vertices in each of glTF's seven modes and one material, five times over. */
const everyMode = () => {
  const { json, accessor, glb } = triangle()
  const corners = floats(0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0, 1, 2, 0)
  const attributes = { POSITION: accessor(corners, "VEC3", { min: [0, 0, 0], max: [1, 2, 0] }) }
  json.materials = [{}]
  json.meshes[0].primitives = [0, 1, 2, 3, 4, 5, 6].map((mode) => ({ attributes, mode, material: 0 }))
  const TRANSLATION = accessor(floats(...[0, 1, 2, 3, 4].flatMap((x) => [x, 0, 0])), "VEC3")
  json.nodes[0].extensions = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION } } }
  json.extensionsUsed = ["EXT_mesh_gpu_instancing"]
  return glb()
}

describeWith("chromium", "what the viewer and the gallery say of an item", () => {
  const visit = viewerPages()

  it("counts instances, lines and points, and shows shared clips, cues and variants", async () => {
    const art = folderOf({
      "ashfox.json": { shareClips: true },
      "crab.ashfox": readFileSync(join(PROJECT, "examples/crab/crab.ashfox")),
      "modes.glb": everyMode()
    })
    const { page, run, text, opened, expectQuiet } = await visit(`${(await viewServer(art)).url}?q=none`, SMALL)
    expect((await run("library.show", { id: "modes.glb" })).details).toMatchObject({
      Size: "5 × 2 × 0 m",
      Triangles: String(5 * (2 + 4 + 4)),
      Lines: String(5 * (3 + 6 + 5)),
      Points: String(5 * 6),
      Materials: "1"
    })
    expect(await run("library.show", { id: "crab.clips.glb" })).toMatchObject({
      clips: ["idle", "walk"],
      details: { "Shown on": "crab.ashfox" }
    })
    await run("library.show", { id: "crab.ashfox" })
    await page.click('[aria-label=Variants] button:text("crab.ashfox#blue")')
    await opened("crab.ashfox#blue")
    await page.click("[name=timeline][value=walk]")
    expect(await page.locator(".cues button").allTextContents()).toEqual(["footstep 0.15 s", "footstep 0.45 s"])
    await page.click(".cues button:last-child")
    await page.waitForSelector('.transport span:text("0.45 / 0.60 s")')
    await page.reload()
    await opened("crab.ashfox#blue")
    expect(await text(".timeline :checked + span")).toBe("walk")
    expectQuiet()
  })

  it("lists locators, and counts in a download the shared textures that the model reads", async () => {
    const model = (side: number, cells: number) => texturedGlb([pngBytes(photo(side))], baseColor(), { cells })
    const art = folderOf({
      "ashfox.json": { shareTextures: true },
      "snail.ashfox": readFileSync(join(PROJECT, "examples/resource-pack/creatures/snail.ashfox")),
      ...{ "a.glb": model(32, 1), "b.glb": model(32, 2), "c.glb": model(48, 1), "d.glb": model(48, 2) }
    })
    const { url } = await viewServer(art)
    const { page, run } = await visit(`${url}?q=none`, SMALL)
    await run("library.list")
    const sizes: Promise<number>[] = []
    page.on("response", (response) => {
      if (/\.(glb|png)$/.test(response.url())) sizes.push(response.body().then((body) => body.length))
    })
    const { details } = await run("library.show", { id: "a.glb" })
    const [glb, texture, ...others] = await Promise.all(sizes)
    expect([details.Download, others]).toEqual([`${((glb + texture) / 1024).toFixed(1)} KiB`, []])
    expect(details.Locators).toBeUndefined()
    expect((await run("library.show", { id: "snail.ashfox" })).details.Locators).toBe("mouth")
  })

  it("keeps the list of errors out of a low window, and as it was left", async () => {
    const art = folderOf({ "a.png": pngOf(2, 2), "b.png": "bad" })
    const { page } = await visit((await viewServer(art)).url, SMALL)
    await page.click(".failed:not([open]) summary")
    writeFiles(art, { "c.png": "bad" })
    await page.waitForSelector('.failed[open] summary:has-text("2 errors")')
  })

  it("gives each card the viewer's line and sizes, and a link to it", async () => {
    const moves = triangle()
    moves.clip("nod", "translation", [0, 1], moves.accessor(floats(0, 0, 0, 0, 1, 0), "VEC3"))
    const { files } = libraryOf([
      clipsDraft("moves", moves.glb(), [{ name: "nod", duration: 1 }]),
      characterDraft("hero", { desktop: triangle().glb() }, { clips: ["moves"] }),
      propDraft("hat", triangle().glb()),
      materialDraft("oak"),
      textureDraft("tile", 4, { baseColor: pngOf(4, 4) })
    ])
    const library = folderOf(files)
    await ashfoxJson(["library", "gallery", library])
    const { page, opened, run } = await visit(`${(await viewServer(library)).url}index.html`, SMALL)
    const cards = await page.$$eval("article", (all) =>
      all.map((card) => [card.id, card.querySelector("code").textContent, card.querySelector("dd")?.textContent])
    )
    expect(cards.map(([, line]) => line)).toEqual([
      'library.character("hero")',
      'await library.bindClips(library.character("hero"))',
      'await library.prop("hat")',
      'await library.material("oak")',
      'await library.textures("tile")'
    ])
    const listed = (await ashfox(["library", "list", library])).stdout
    expect(/^hero +character +\S+ +(\S+ \S+)/m.exec(listed)?.[1]).toBe(cards[0][2])
    await page.click("#hero h2 a")
    await opened("hero")
    for (const [id, line, size = "0 B"] of cards) {
      const { code } = await run("library.show", { id })
      expect([code, await page.locator(".tier small").first().textContent()]).toEqual([line, size])
    }

    await page.goto(`${(await serve(library)).url}index.html`)
    await page.click("#oak h2 a")
    expect(await page.locator("dialog[open]").innerText()).toContain("ashfox view --copy")
    await page.goto(pathToFileURL(join(library, "index.html")).href)
    expect(await page.getAttribute("#oak h2 a", "href")).toBe("http://127.0.0.1:4747/?item=oak")
    expect(await page.isVisible("aside")).toBe(true)
  })
})
