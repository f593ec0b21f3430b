import { join } from "node:path"
import { beforeAll, expect, it } from "vitest"
import { PROJECT } from "../../support/cli.ts"
import { describeWith } from "../../support/needs.ts"
import { buildPack, forEachEngine } from "./harness.ts"

describeWith("chromium", "the reference project in an engine", () => {
  let pack
  beforeAll(async () => {
    pack = await buildPack(join(PROJECT, "examples/game-assets"))
  })

  forEachEngine(({ run, publish }) => {
    it("draws the griffin and the sword, and beats a wing", async () => {
      publish(pack)
      const seen = await run(async ({ open, model, sprite, frame, at, rgbAt }) => {
        const assets = await open("pack/")
        const griffin = await model("creatures/griffin.ashfox")
        frame(4, [0, 0, -1], [0, 1, 0])
        const [beak, bib, betweenLegs] = await rgbAt([0, 0.5], [0, 0], [0, -0.75])
        griffin.play("flap")
        const heights = [0, 0.4].map((seconds) => {
          assets.update(seconds)
          return at(griffin.node("left_wing_tip"))[1]
        })
        griffin.dispose()
        await sprite("items/iron_sword.ashfox")
        frame(1)
        // The ruby in the guard is pixel (5, 10) of 16.
        const [ruby, corner] = await rgbAt([5.5 / 16 - 0.5, 0.5 - 10.5 / 16], [-0.45, 0.45])
        return { beak, bib, betweenLegs, heights, ruby, corner }
      })
      const [red, green, blue] = seen.beak
      expect([red > green, green > 1.5 * blue]).toEqual([true, true])
      expect(Math.min(...seen.bib)).toBeGreaterThan(0.8 * Math.max(...seen.bib))
      expect(Math.min(...seen.bib)).toBeGreaterThan(60)
      expect(seen).toMatchObject({ betweenLegs: [0, 0, 0], corner: [0, 0, 0] })
      expect(seen.ruby).toEqual([0xe0, 0x35, 0x4b].map((level) => expect.closeTo(level, -1)))
      expect(seen.heights[0] - seen.heights[1]).toBeGreaterThan(0.5)
    })
  })
})
