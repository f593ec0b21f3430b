import { cpSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { PNG } from "pngjs"
import { expect, it, onTestFinished } from "vitest"
import { bundleForBrowser, errorsOf, launchBrowser } from "../support/browser.ts"
import { ashfox, folderOf, PROJECT } from "../support/cli.ts"
import { devServer } from "../support/dev.ts"
import { describeWith } from "../support/needs.ts"
import { serve } from "../support/server.ts"
import { movedBundle } from "./engines/authored-sources.ts"

const EXAMPLE = join(PROJECT, "examples/scene")
const UNUSED = "@shared/materials/jade.material.yaml"

describeWith("chromium", "the scene example", () => {
  it("looks the same from ashfox dev and from its bundle, which leaves the unused asset out", async () => {
    const project = folderOf()
    for (const name of [".ashfoxworkspace", "assets", "shared"]) {
      cpSync(join(EXAMPLE, name), join(project, name), { recursive: true })
    }
    const game = {
      ...(await bundleForBrowser(readFileSync(join(EXAMPLE, "main.js"), "utf8"))),
      "index.html": readFileSync(join(EXAMPLE, "index.html"))
    }
    const bundle = await movedBundle(project, "@assets/terrace.scene.yaml")
    expect((await ashfox(["ls", "--unused"], { cwd: project })).stdout.match(/@\S+/g)).toEqual([UNUSED])
    expect(String(bundle["assets.json"])).not.toContain("jade")

    const servers = [
      await devServer(["--public", folderOf(game)], { cwd: project }),
      await serve({ ...game, ...bundle })
    ]
    const browser = await launchBrowser()
    onTestFinished(() => browser.close())
    const pictures: Buffer[] = []
    for (const { url } of servers) {
      const page = await browser.newPage({ viewport: { width: 480, height: 270 }, reducedMotion: "reduce" })
      const errors = errorsOf(page)
      const origins = new Set<string>()
      page.on("request", (request) => origins.add(new URL(request.url()).origin))
      // On a clock of the test's, so that both pictures are of one moment.
      await page.addInitScript(() => {
        const next = requestAnimationFrame
        let now = 0
        const step = (draw) => () => {
          now += 250
          draw(now)
        }
        globalThis.requestAnimationFrame = (draw) => (now < 500 ? next(step(draw)) : 0)
        Object.assign(globalThis, { settled: () => now === 500 })
      })
      await page.goto(url)
      await page.waitForFunction("settled()", undefined, { polling: 50, timeout: 100_000 })
      const shot = await page.screenshot({ timeout: 100_000 })
      pictures.push(PNG.sync.read(shot).data)
      expect({ errors, origins: [...origins] }).toEqual({ errors: [], origins: [new URL(url).origin] })
      await page.close()
    }
    expect(pictures[0].equals(pictures[1])).toBe(true)
    const rgbAt = (x, y) => [...pictures[0].subarray(4 * (480 * y + x))].slice(0, 3)
    const [sky, paleStone, darkStone] = [rgbAt(240, 2), rgbAt(150, 197), rgbAt(330, 197)]
    expect(sky[2]).toBeGreaterThan(sky[0])
    expect(paleStone[0]).toBeGreaterThan(darkStone[0] + 40)
  })
})
