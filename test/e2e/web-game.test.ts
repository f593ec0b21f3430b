/** The reference project, in the example game and in both engines. */
import { cpSync, readFileSync } from "node:fs"
import { basename, join } from "node:path"
import { pathToFileURL } from "node:url"
import { PNG } from "pngjs"
import { createServer } from "vite"
import { afterAll, beforeAll, expect, it } from "vitest"
import { errorsOf, launchBrowser } from "../support/browser.ts"
import { DIST, folderOf, PROJECT, writeFiles } from "../support/cli.ts"
import { describeWith } from "../support/needs.ts"

const countPixels = (screenshot: Buffer, test: (r: number, g: number, b: number) => boolean) => {
  const { data } = PNG.sync.read(screenshot)
  let count = 0
  for (let at = 0; at < data.length; at += 4) if (test(data[at], data[at + 1], data[at + 2])) count++
  return count
}

const isMagenta = (r, g, b) => r > 120 && b > 120 && g < 60

describeWith("chromium", "the web game", () => {
  let browser
  let server
  const sources = folderOf()
  beforeAll(async () => {
    cpSync(join(PROJECT, "examples/game-assets"), sources, {
      recursive: true,
      filter: (path) => basename(path) !== "dist"
    })
    process.env.ASHFOX_CACHE_DIR = folderOf()
    const { ashfox } = await import(pathToFileURL(join(DIST, "vite.js")).href)
    server = await createServer({
      root: join(PROJECT, "examples/web-game"),
      configFile: false,
      cacheDir: folderOf(),
      logLevel: "error",
      server: { host: "127.0.0.1", port: 0 },
      resolve: { alias: [{ find: /^ashfox\/(.*)/, replacement: join(DIST, "$1.js") }] },
      plugins: [ashfox({ source: sources })]
    })
    await server.listen()
    browser = await launchBrowser()
  })
  afterAll(() => Promise.all([browser?.close(), server?.close()]))

  it("walks, collects a sword, flaps, sounds the hit, and takes an edit without a reload", async () => {
    const page = await browser.newPage({ viewport: { width: 400, height: 300 } })
    page.setDefaultTimeout(90_000)
    const errors = errorsOf(page)
    await page.addInitScript(() => {
      const { start } = AudioBufferSourceNode.prototype
      AudioBufferSourceNode.prototype.start = function (...args) {
        document.body.dataset.played = String(this.buffer!.duration)
        return start.apply(this, args)
      }
    })
    await page.goto(server.resolvedUrls.local[0])
    await page.waitForSelector("body[data-clip=idle]")

    await page.keyboard.down("KeyD")
    await page.waitForSelector("body[data-clip=walk]")
    await page.getByText("Swords: 1 of 5").waitFor()
    await page.keyboard.up("KeyD")
    await page.keyboard.down("Space")
    await page.waitForSelector("body[data-clip=flap]")
    await page.keyboard.up("Space")
    await page.keyboard.press("KeyF")
    const played = await (await page.waitForSelector("body[data-played]")).getAttribute("data-played")
    expect(Number(played)).toBeCloseTo(0.42, 2)

    expect(countPixels(await page.screenshot(), isMagenta)).toBe(0)
    const path = "creatures/griffin.ashfox"
    const text = readFileSync(join(sources, path), "utf8")
    writeFiles(sources, { [path]: text.replace(/tawny = \(.*\)/, "tawny = (#c000c0, #e000e0, #ff00ff)") })
    await expect
      .poll(async () => countPixels(await page.screenshot(), isMagenta), { timeout: 90_000 })
      .toBeGreaterThan(150)
    expect(await page.locator("#status").textContent()).toBe("Swords: 1 of 5")
    expect(errors).toEqual([])
  })
})
