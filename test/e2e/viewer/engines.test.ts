import { expect, it } from "vitest"
import { folderOf } from "../../support/cli.ts"
import { describeWith } from "../../support/needs.ts"
import { POLL, viewerPages, viewServer } from "../../support/viewer.ts"
import { SOURCES } from "../engines/flat-sources.ts"

describeWith("chromium", "the viewer's loading line", () => {
  const visit = viewerPages()

  it("is that of the chosen engine, which is remembered, and names wrap between words", async () => {
    const spine = Object.entries(SOURCES).filter(([path]) => path.startsWith("spine/"))
    const name = "long_axe_with_1handed.png"
    const { url } = await viewServer(folderOf({ ...Object.fromEntries(spine), [name]: SOURCES["ui/coin.png"] }))
    const { page, send, text } = await visit(url)
    const line = () => text(".code code")
    await send("library.show", { id: name })
    expect(await line()).toBe(`await assets.sprite("${name}")`)
    await page.selectOption(".code select", "pixi")
    expect(await line()).toBe(`await Assets.load("${name}")`)
    expect(await page.locator(".tile strong").first().innerHTML()).toBe("long_<wbr>axe_<wbr>with_<wbr>1handed<wbr>.png")

    await page.reload()
    await expect.poll(line, POLL).toBe(`await Assets.load("${name}")`)
    await send("library.show", { id: "spine/cat.json" })
    await page.selectOption(".code select", "phaser")
    expect(await line()).toBe('this.load.asset(["spine/cat.json", "spine/cat.atlas"])')
    expect(await text("dl")).toMatch(/Spine version\s*4\.2\.0/)
  })
})
