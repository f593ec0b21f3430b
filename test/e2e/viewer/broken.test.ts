import { rmSync } from "node:fs"
import { join } from "node:path"
import { expect, it, onTestFinished } from "vitest"
import { folderOf } from "../../support/cli.ts"
import { saveAtomically } from "../../support/dev.ts"
import { pngOf } from "../../support/images.ts"
import { describeWith } from "../../support/needs.ts"
import { texturedGltf } from "../../support/projects.ts"
import { POLL, viewerPages, viewServer } from "../../support/viewer.ts"

describeWith("chromium", "the viewer on sources with errors", () => {
  const visit = viewerPages()

  it("shows the good assets, and each bad one as a tile with its error", async () => {
    const art = folderOf({ "a.png": pngOf(2, 2), "b.png": "no picture", "c.gltf": texturedGltf("<b>x&lt;.png") })
    const { url } = await viewServer(art)
    const { page, text, opened, send, errors } = await visit(url)
    const faults = () =>
      page.$$eval(".tile", (tiles) =>
        Object.fromEntries(tiles.map((tile) => [tile.dataset.id, tile.querySelector(".fault")?.textContent ?? null]))
      )
    await page.waitForSelector('.tile[data-id="a.png"] img')
    expect(await faults()).toEqual({
      "a.png": null,
      "b.png": expect.stringContaining("PNG"),
      "c.gltf": 'This refers to "<b>x&lt;.png", which does not exist.'
    })
    expect((await send("library.show", { id: "b.png" })).error.message).toContain("b.png: error")
    expect(await text(".detail .notice")).toContain("b.png: error")

    saveAtomically(join(art, "b.png"), pngOf(5, 3))
    await page.waitForSelector('dd:text("5 × 3 px")')
    rmSync(join(art, "c.gltf"))
    await expect.poll(faults, POLL).toEqual({ "a.png": null, "b.png": null })

    saveAtomically(join(art, "b.png"), pngOf(6, 3).subarray(0, 40))
    await page.waitForSelector('.tile[data-id="b.png"]:has(.fault) img')
    await opened("b.png")
    expect(await text(".detail dl")).toContain("5 × 3 px")
    expect(errors.filter((one) => !one.startsWith("Ashfox: the build failed"))).toEqual([])
  })

  it("says why nothing builds, in more tabs than a browser has connections", async () => {
    const art = folderOf({ "a.png": pngOf(2, 2), "ashfox.json": "{" })
    const { url } = await viewServer(art)
    // Tabs share connections only within one profile.
    const profile = await (await visit("about:blank")).page
      .context()
      .browser()
      .newContext({ viewport: { width: 400, height: 400 } })
    onTestFinished(() => profile.close())
    const tabs = await Promise.all(Array.from({ length: 7 }, () => profile.newPage()))
    for (const tab of tabs) {
      await tab.goto(url)
      await tab.waitForSelector('.start :text("The assets do not build")')
      expect(await tab.innerText(".diagnostics pre")).toMatch(/^ashfox\.json:1/)
    }
    expect(await tabs[6].locator(".spinner").count()).toBe(0)
    saveAtomically(join(art, "ashfox.json"), "{}")
    await tabs[6].waitForSelector('.tile[data-id="a.png"]')

    saveAtomically(join(art, "ashfox.json"), "{")
    await tabs[0].waitForSelector(".diagnostics .failed")
    await tabs[6].reload()
    await tabs[6].waitForSelector('.tile[data-id="a.png"]')
    expect(await tabs[6].innerText(".diagnostics summary")).toContain("These are the last good assets.")
  })
})
