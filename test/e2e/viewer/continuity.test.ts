import { rmSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { folderOf } from "../../support/cli.ts"
import { running, saveAtomically } from "../../support/dev.ts"
import { floats, triangle } from "../../support/gltf-sources.ts"
import { pngOf } from "../../support/images.ts"
import { characterDraft, clipsDraft, libraryOf, textureDraft } from "../../support/library.ts"
import { describeWith } from "../../support/needs.ts"
import { POLL, viewerPages, viewServer } from "../../support/viewer.ts"

/** Software WebGL pays for each pixel. */
const SMALL = { viewport: { width: 640, height: 320 }, reducedMotion: "reduce" }
const LONG = "Armature|Two_Handed_Melee_Attack_With_A_Spinning_Finish_"

/** A triangle that glows red, with clips of two seconds. */
const flag = ({ scale = 1, clips = ["wave", "bow"] } = {}) => {
  const source = triangle()
  source.json.materials = [{ emissiveFactor: [1, 0, 0], doubleSided: true }]
  source.primitive.material = 0
  source.json.nodes[0].scale = [scale, scale, scale]
  for (const name of clips) source.clip(name, "translation", [0, 2], source.accessor(floats(0, 0, 0, 0, 0, 0), "VEC3"))
  return source.glb()
}

describeWith("chromium", "the viewer, as its item changes", () => {
  const visit = viewerPages()

  it("frames what follows a flat view, keeps the pose in another tier, and clears the panel if one fails", async () => {
    const clips = [`${LONG}Left`, `${LONG}Right`]
    const [body, light, moves] = [flag({ clips: [] }), flag({ clips: [], scale: 1.25 }), flag({ clips })]
    const { files, pathOf } = libraryOf([
      textureDraft("tile", 8, { baseColor: pngOf(8, 8), emissive: pngOf(8, 8) }),
      clipsDraft(
        "moves",
        moves,
        clips.map((name) => ({ name, duration: 2 }))
      ),
      characterDraft("hero", { desktop: body, mobile: flag({ clips: [], scale: 2 }), low: light }, { clips: ["moves"] })
    ])
    const { url } = await viewServer(folderOf(files))
    const { page, opened, drawn, run, text, errors } = await visit(`${url}?item=tile&variant=baseColor`, SMALL)
    await opened("tile")
    await page.click('[name=variant][value=""]')
    await page.waitForSelector("canvas.scene")
    await drawn(0.1)

    await run("library.show", { id: "hero" })
    const kibibytes = ((body.length + moves.length) / 1024).toFixed(1)
    expect(await text(".tier small")).toBe(`${kibibytes} KiB`)
    const isCut = (span) => span.scrollWidth > span.clientWidth
    expect(await page.locator(".timeline span").last().evaluate(isCut)).toBe(false)
    await run("library.play", { clip: clips[1], time: 0.5 })
    await page.click("[name=tier][value=low]")
    await page.waitForSelector('dd:text("1.25 × 1.25 × 0 m")')
    await page.waitForSelector('.transport span:text("0.50 / 2.00 s")')
    expect(errors).toEqual([])

    await page.route(`**/${pathOf("chr-hero")}*`, (route) => route.fulfill({ status: 404 }))
    await page.click("[name=tier][value=mobile]")
    await page.waitForSelector(".view [role=alert]")
    expect((await text(".detail .panel")).toLowerCase().split(/\s+/)).toEqual(["tier", "desktop", "mobile", "low"])
    await page.unrouteAll()
    await page.click("text=Try again")
    await page.waitForSelector('.transport span:text("0.50 / 2.00 s")')
    expect(await page.inputValue("[name=timeline]:checked")).toBe(clips[1])
  })

  it("follows saves, a deletion, a tier that fails, and a server that stops and starts", async () => {
    const art = folderOf({
      "ashfox.json": { tiers: { high: {}, low: {} } },
      "coin.png": pngOf(32, 32),
      "flag.glb": flag()
    })
    const server = await viewServer(art)
    const { page, opened, drawn, run, text, press, errors } = await visit(`${server.url}?item=coin.png`, SMALL)
    const zoom = async () => [
      await text(".tools output"),
      await page.locator(".easel").evaluate((one) => one.scrollTop)
    ]
    await opened("coin.png")
    await press("+", "+", "+", "+")
    await page.locator(".easel").evaluate((one) => one.scrollTo(0, 30))
    expect(await zoom()).toEqual(["12×", 30])
    saveAtomically(join(art, "coin.png"), pngOf(33, 32))
    await page.waitForSelector('dd:text("33 × 32 px")')
    expect(await zoom()).toEqual(["12×", 30])

    await run("library.show", { id: "flag.glb" })
    await run("library.play", { clip: "bow", time: 1.5 })
    rmSync(join(art, "flag.glb"))
    expect(await text(".view [role=alert] h2")).toBe("This item is gone")
    expect(await text(".detail .panel")).toBe("")
    // It comes back in other units, far outside the old view.
    saveAtomically(join(art, "flag.glb"), flag({ scale: 0.01 }))
    await page.waitForSelector('.transport span:text("1.50 / 2.00 s")')
    await drawn(0.05)
    await page.click("[name=tier][value=low]")
    await page.waitForURL(/tier=low/)
    await opened("flag.glb")
    await page.waitForSelector('.transport span:text("1.50 / 2.00 s")')
    await run("library.show", { id: "coin.png", tier: "high" })
    expect(errors).toEqual([])

    await press("+")
    await server.stop()
    expect(await text(".stopped p")).toMatch(/^The server has stopped\./)
    saveAtomically(join(art, "coin.png"), pngOf(34, 32))
    const restart = () => running(["view", art, "--port", new URL(server.url).port])
    const second = restart()
    await page.waitForSelector('dd:text("34 × 32 px")')
    await page.waitForSelector(".stopped p", { state: "detached" })
    expect(await text(".tools output")).toBe("6×")

    await page.route("**/assets.json*", (route) => route.fulfill({ status: 404 }))
    await page.click("[name=tier][value=low]")
    expect(await text(".view [role=alert] h2")).toBe('The tier "low" cannot be opened')
    expect(await page.locator(".code, dl").count()).toBe(0)
    await page.unrouteAll()
    // After a failure, the page loads anew when the server is back.
    await second.stop()
    await page.waitForSelector(".stopped p")
    restart()
    await page.waitForSelector('dd:text("34 × 32 px")')
  })

  it("keeps its keys and its stage at every width", async () => {
    const { url } = await viewServer(folderOf({ "flag.glb": flag(), "coin.png": pngOf(4, 4) }))
    const { page, opened, press, text, expectQuiet } = await visit(`${url}?item=flag.glb`, {
      ...SMALL,
      viewport: { width: 667, height: 375 }
    })
    await opened("flag.glb")
    expect((await page.locator(".stage").boundingBox()).height).toBeGreaterThan(300)
    for (const control of ["input[type=range]", "[name=timeline]:checked", "canvas.scene"]) {
      await page.focus(control)
      for (const label of ["Pause", "Play"]) {
        await press("Space")
        await page.waitForSelector(`.transport button[title=${label}]`)
      }
    }
    await page.setViewportSize({ width: 1000, height: 600 })
    await press("/", "c", "o", "Enter")
    await opened("coin.png")
    await page.click('[aria-label="Zoom out"]')
    await expect.poll(() => text(".tools output"), POLL).toBe("48×")
    await press("f")
    expect(await text(".tools output")).toBe("64×")
    expectQuiet()
  })
})
