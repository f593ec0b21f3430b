import { expect, it } from "vitest"
import { readTree } from "../support/cli.ts"
import { corpusLibrary } from "../support/corpus-library.ts"
import { courtyardFiles, courtyardStatus } from "../support/courtyard.ts"
import { describeWith } from "../support/needs.ts"
import { serve } from "../support/server.ts"
import { POLL, viewerPages, viewServer } from "../support/viewer.ts"

/** The first test to ask for the library waits while it is made. */
const TIMEOUT_MS = 600_000

describeWith(["corpus", "chromium"], "the corpus library", () => {
  const visit = viewerPages()

  it("opens in the viewer by keyboard alone, and by each command", { timeout: TIMEOUT_MS }, async () => {
    const { url } = await viewServer(await corpusLibrary())
    const { page, press, tabTo, opened, text, query, drawn, run, send, expectQuiet } = await visit(`${url}?library`, {
      reducedMotion: "reduce"
    })
    await page.waitForSelector(".grid:focus .tile img")
    await tabTo("input[name=type]")
    await press("ArrowRight", "Tab", "ArrowDown", "ArrowUp", "ArrowRight", "Enter")
    const characters = await run("library.list", { type: "character" })
    expect(characters.map(({ id }) => id)).toEqual(["barbarian", "fox", "knight", "mage"])
    await opened("fox")
    await drawn(0.02)
    await tabTo("input[name=tier]")
    await press("ArrowRight")
    await page.waitForSelector('.code :text("mobile")')
    await press("ArrowRight")
    await expect.poll(() => text(".code code"), POLL).toBe('library.character("fox", { tier: "low" })')
    await tabTo("input[name=timeline]")
    await press("ArrowDown")
    await expect
      .poll(query, POLL)
      .toEqual({ library: "", type: "character", item: "fox", tier: "low", clip: expect.any(String) })
    const { clip } = query()
    await page.reload()
    await opened("fox")
    expect(await page.locator(".panel :checked").evaluateAll((all) => all.map(({ value }) => value))).toEqual([
      "three",
      "low",
      clip
    ])
    await press("Escape")
    await expect.poll(() => query().item, POLL).toBeUndefined()

    const { clips, tiers } = await run("library.show", { id: "knight", tier: "low" })
    expect([clips.length, tiers]).toEqual([76, ["desktop", "mobile", "low"]])
    expect(await run("library.play", { clip: "Running_A", time: 0.2 })).toMatchObject({ id: "knight", time: 0.2 })
    await drawn(0.02)
    for (const type of ["clips", "texture"]) {
      const [{ id }] = await run("lib.list", { type })
      expect(await run("library.show", { id, tier: "low" })).toMatchObject({ id, type })
    }
    const materials = await run("library.list", { type: "material" })
    const items = await Promise.all(materials.map(({ id }) => run("lib.item", { id })))
    const varied = items.find(({ variants }) => variants)
    const [variant] = Object.keys(varied.variants)
    expect(await run("library.show", { id: varied.id, variant, tier: "low" })).toMatchObject({ variant })
    expect(await text(".options.variant label:has(:checked)")).toMatch(/\d KiB|no maps/)
    expect(await run("lib.material", { id: items[0].id, mesh: "sample", tier: "low" })).toMatchObject({ meshes: 1 })
    expect((await send("library.show", { id: "fox", tier: "tiny" })).error.code).toBe("command.arguments")
    await run("library.clear")
    expect(await page.isVisible(".detail")).toBe(false)

    await run("lib.spawn", { id: "fox", clip: "Run" })
    await drawn(0.02)
    expect(await run("lib.open", { url: "/lib/ferret-assets/" })).toMatchObject({
      items: (await run("library.list")).length
    })
    await expect.poll(() => query().library, POLL).toBe(`${url}lib/ferret-assets/catalog.json`)
    expectQuiet()
  })

  it("furnishes examples/library, which asks for other ids", { timeout: TIMEOUT_MS }, async () => {
    const { url } = await serve({ ...readTree(await corpusLibrary()), ...(await courtyardFiles()) })
    const { page, expectQuiet } = await visit(`${url}?lib=catalog.json`, { viewport: { width: 320, height: 240 } })
    expect(await courtyardStatus(page)).toMatch(/^([\w.-]+ · ){4}fox \(\w+\) · barbarian \(locomotion graph\)$/)
    expectQuiet()
  })
})
