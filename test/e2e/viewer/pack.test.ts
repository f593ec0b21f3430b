import { cpSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { folderOf, PROJECT, writeFiles } from "../../support/cli.ts"
import { devServer, saveAtomically } from "../../support/dev.ts"
import { pngOf } from "../../support/images.ts"
import { describeWith } from "../../support/needs.ts"
import { manifestOf, recordOf } from "../../support/packs.ts"
import { POLL, viewerPages, viewServer } from "../../support/viewer.ts"

const exampleWorkspace = () => {
  const folder = folderOf()
  const source = join(PROJECT, "examples/game-assets")
  cpSync(source, folder, { recursive: true, filter: (path) => path !== join(source, "dist") })
  return folder
}

describeWith("chromium", "the viewer on a pack", () => {
  const visit = viewerPages()

  it("shows the example's pack by keyboard alone, and by each command", async () => {
    const { url } = await viewServer(exampleWorkspace())
    const { page, press, tabTo, opened, text, query, drawn, run, send, pixels, expectQuiet } = await visit(
      `${url}?pack=assets.json`,
      { reducedMotion: "reduce" }
    )
    await expect.poll(() => page.locator(".tile img").count(), POLL).toBe(3)

    await press("Enter")
    await opened("creature.griffin")
    await drawn(0.03)
    const front = JSON.stringify(await pixels())
    await tabTo("canvas")
    await press("ArrowLeft", "ArrowLeft", "+")
    await expect.poll(async () => JSON.stringify(await pixels()) === front, POLL).toBe(false)
    await tabTo("input[type=range]")
    await press("End")
    await expect.poll(() => text(".transport span"), POLL).toBe("3.00 / 3.00 s")
    await tabTo(".code button")
    await press("Enter")
    await expect
      .poll(() => page.evaluate(() => navigator.clipboard.readText()), POLL)
      .toBe('await assets.model("creature.griffin")')
    await tabTo("input[name=timeline]")
    await press("ArrowDown")
    await expect.poll(query, POLL).toEqual({ pack: "assets.json", item: "creature.griffin", clip: "walk" })

    await press("Escape", "ArrowRight", "Enter")
    await opened("item.iron_sword")
    expect(await text(".tools output")).toBe("20×")
    await tabTo(".easel")
    await press("-")
    expect(await page.locator(".sheet").boundingBox()).toMatchObject({ width: 16 * 16, height: 16 * 16 })

    await press("Escape", "/", "H", "i", "t", "Enter")
    await opened("sfx.claw_hit")
    expect(await text(".tally")).toBe("1 of 3 items")
    await drawn(0.01)
    await tabTo("input[name=timeline]")
    await press("ArrowDown")
    await page.waitForSelector('[aria-label="Waveform of quick"]')

    await page.goBack()
    await page.waitForSelector(".detail", { state: "hidden" })
    await page.goBack()
    await opened("item.iron_sword")
    expect(await text(".tally")).toBe("3 items")

    expect(await run("library.list", { type: "sound" })).toMatchObject([{ id: "sfx.claw_hit", type: "sound" }])
    expect(await run("library.show", { id: "sfx.claw_hit", variant: "ragged" })).toMatchObject({
      variant: "ragged",
      variants: ["heavy", "quick", "ragged"]
    })
    expect(await run("library.show", { id: "creature.griffin" })).toMatchObject({ clips: ["idle", "walk", "flap"] })
    expect(await run("library.play", { clip: "flap", time: 0.25 })).toMatchObject({ time: 0.25, playing: false })
    expect((await send("library.play", { clip: "flip" })).error.message).toContain('"flap"')
    expect((await send("library.show", { id: "creature.grifin" })).error.code).toBe("asset.unknown")
    expect((await send("lib.list")).error.code).toBe("library.unopened")
    await run("library.clear")
    await expect.poll(query, POLL).toEqual({ pack: "assets.json" })
    expect((await send("library.play", { clip: "flap" })).error.message).toBe("No item is open. Show one first.")
    expectQuiet()
  })

  it("follows ashfox dev from a failed first build, with the diagnostics on the page", async () => {
    const art = folderOf({ "hero.png": "no picture" })
    const { url } = await devServer([art])
    const { page, text, opened, errors } = await visit(`${url}?item=hero.png`)
    expect(await text(".diagnostics .failed")).toMatch(/The build failed with 1 error[\s\S]*hero\.png: error/)
    saveAtomically(join(art, "hero.png"), pngOf(4, 4))
    await opened("hero.png")
    expect(await page.locator(".diagnostics details").count()).toBe(0)
    saveAtomically(join(art, "hero.png"), pngOf(6, 4))
    saveAtomically(join(art, "new.png"), pngOf(1, 1))
    await page.waitForSelector('dd:text("6 × 4 px")')
    await page.waitForSelector('.tile[data-id="new.png"] img')
    expect(errors).toEqual([])
    saveAtomically(join(art, "new.png"), "no picture")
    expect(await text(".diagnostics .failed")).toContain("The broken assets are marked")
    expect(await page.locator(".sheet canvas").count()).toBe(1)
  })

  it("shows atlas frames, sheets and files, and needs no WebGL for them", async () => {
    const [image, note] = [pngOf(12, 4), "<b>plain</b>"]
    const sprite = { kind: "sprite", image: "page.png", width: 4, height: 4, pixelsPerUnit: 16, filter: "nearest" }
    const frames = [0, 4, 8].map((x) => ({ x, y: 0, width: 4, height: 4, durationSeconds: 0.1 }))
    const { durationSeconds: _, ...frame } = frames[1]
    const tags = [{ name: "sway", from: 0, to: 2, direction: "pingpong" }]
    const odd = 'say "hi" \\ </script>'
    const model = { kind: "model", coordinateSystem: "gltf2", unitsPerMeter: 1, requiredExtensions: [], clips: [] }
    const pageFiles = [recordOf("page.json", "{}"), recordOf("page.png", image)]
    const folder = writeFiles(folderOf(), {
      "page.png": image,
      "flag.png": image,
      "page.json": "{}",
      "note.txt": note,
      "assets.json": manifestOf([
        { id: "atlas", kind: "atlas", image: "page.png", data: "page.json", width: 12, height: 4, files: pageFiles },
        { ...sprite, id: "coin", atlas: "atlas", frame, files: [] },
        { ...sprite, id: "flag", image: "flag.png", frames, tags, files: [recordOf("flag.png", image)] },
        { ...model, id: "rock", model: "rock.glb", files: [recordOf("rock.glb", "")] },
        { id: odd, kind: "file", file: "note.txt", files: [recordOf("note.txt", note)] }
      ])
    })
    const before = () => {
      const { getContext } = HTMLCanvasElement.prototype
      HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
        return kind === "2d" ? getContext.call(this, kind, ...rest) : null
      }
    }
    const { page, run, send, text, expectQuiet } = await visit((await viewServer(folder)).url, { before })
    const shown = (x = 0) =>
      page
        .locator(".sheet canvas")
        .evaluate((canvas, left) => [...canvas.getContext("2d").getImageData(left, 0, 4, 4).data], x)

    await run("library.show", { id: "atlas" })
    const [middle, last] = [await shown(4), await shown(8)]
    expect(middle).not.toEqual(last)
    await run("library.show", { id: "coin" })
    expect(await shown()).toEqual(middle)
    await run("library.show", { id: "flag" })
    expect((await run("library.play", { clip: "sway", time: 0.25 })).duration).toBeCloseTo(0.4)
    await expect.poll(shown, POLL).toEqual(last)
    await run("library.play", { clip: "sway", time: 0.35 })
    await expect.poll(shown, POLL).toEqual(middle)
    await run("library.show", { id: "flag", variant: "sheet" })
    expect(await page.locator(".sheet i").count()).toBe(3)

    const { code } = await run("library.show", { id: odd })
    expect(code).not.toContain("<")
    expect(JSON.parse(/^await pack\.bytes\((.*)\)$/.exec(code)![1])).toBe(odd)
    expect(await text(".stage pre")).toBe(note)
    expect((await send("library.show", { id: "rock" })).ok).toBe(false)
    expect(await text("[role=alert]")).toContain("This browser gives no WebGL 2")
    expectQuiet()
  })
})
