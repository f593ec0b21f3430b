/** A sound with `stream` holds up no group in the 2D engines, and still plays. */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { bundleForBrowser, errorsOf, launchBrowser } from "../../support/browser.ts"
import { PROJECT } from "../../support/cli.ts"
import { pngOf } from "../../support/images.ts"
import { describeWith } from "../../support/needs.ts"
import { serve } from "../../support/server.ts"
import { toneWav } from "../../support/sounds.ts"
import { buildPack } from "./harness.ts"

const ENGINES = [
  { title: "PixiJS 8", stage: "pixi", name: "pixi.js", file: "pixi.js/dist/pixi.min.mjs" },
  { title: "Phaser 4", stage: "phaser", name: "phaser", file: "phaser/dist/phaser.esm.min.js" },
  { title: "Phaser 3", stage: "phaser", name: "phaser", file: "phaser3/dist/phaser.esm.min.js" }
]

const SOURCES = {
  "coin.png": pngOf(8, 8),
  "hit.wav": toneWav({ frames: 480 }),
  "music/theme.wav": toneWav({ frames: 96_000 }),
  "music/lost.wav": toneWav({ frames: 48_000 }),
  "ashfox.json": { groups: { town: ["**"] }, rules: [{ match: "music", stream: true }] }
}

describeWith("chromium", "a streamed sound in a group", () => {
  let browser, files
  beforeAll(async () => {
    files = await buildPack(SOURCES)
    for (const path of Object.keys(files)) if (path.startsWith("music/lost")) delete files[path]
    browser = await launchBrowser()
  })
  afterAll(() => browser?.close())

  const open = async (engine: (typeof ENGINES)[number], more = "") => {
    const main = `import { stage } from "./test/e2e/engines/stage-${engine.stage}.ts"; globalThis.stage = stage; ${more}`
    const asked: string[] = []
    const site = await serve(
      {
        ...files,
        ...(await bundleForBrowser(main, { external: [engine.name] })),
        "engine.js": readFileSync(join(PROJECT, "node_modules", engine.file)),
        "index.html": `<script type="importmap">{ "imports": { "${engine.name}": "/engine.js" } }</script>
          <body><script type="module" src="main.js"></script>`
      },
      { intercept: (path) => void (path.endsWith(".wav") && asked.push(path.split(".")[0])) }
    )
    const page = await browser.newPage()
    const errors = errorsOf(page)
    const run = (work: (stage) => unknown) => page.evaluate(`(${work})(stage)`)
    await page.goto(site.url)
    await run((stage) => stage.open("/"))
    return { page, errors, asked, run }
  }

  it.each([false, true])("plays through @pixi/sound, whose useLegacy is %s", async (useLegacy) => {
    const addOn = `import { sound } from "@pixi/sound"; sound.useLegacy = ${useLegacy}; stage.sound = sound`
    const { page, errors, asked, run } = await open(ENGINES[0], addOn)
    await run((stage) => stage.loadGroup("town"))
    expect([asked, await run(({ sound }) => sound.find("music/theme.wav").duration)]).toEqual([["hit"], 2])

    await page.mouse.click(1, 1)
    await run(async (stage) => {
      stage.voice = await stage.sound.play("music/theme.wav", { loop: true })
    })
    await page.waitForFunction("stage.voice.progress > 0.02")
    expect([asked, errors]).toEqual([["hit", "music/theme"], []])
    expect(await run(({ sound }) => sound.play("music/lost.wav").catch(({ code }) => code))).toBe("load.missing")
    await run((stage) => stage.unloadGroup("town"))
    expect(await run(({ sound }) => sound.exists("music/theme.wav"))).toBe(false)
    await page.close()
  })

  describe.each(ENGINES)("$title", (engine) => {
    it("is downloaded when it is first played, and once", async () => {
      const { page, errors, asked, run } = await open(engine)
      const progress = await run(async (stage) => {
        const shares: number[] = []
        const note = (share: number) => shares.push(share)
        if (stage.PIXI) await stage.assets.loadBundle("town", note)
        else await stage.loading((load) => load.on("progress", note).group("town"))
        return shares
      })
      expect([asked, progress.at(-1)]).toEqual([["hit"], 1])
      // Pixi's bar goes by bytes, and the two streams, which are done first, have none to wait for.
      if (engine.stage === "pixi") expect(progress[1]).toBeLessThan(0.01)

      await page.mouse.click(1, 1)
      const started = await run((stage) => {
        stage.start = (id: string) => {
          const options = { loop: true, volume: 0.5 }
          if (stage.PIXI) return stage.assets.get(id).play(options)
          const sound = stage.scene.sound.add(id)
          sound.play(options)
          return sound
        }
        stage.voices = [stage.start("music/theme.wav"), stage.start("music/theme.wav")]
        stage.voices[1].stop()
        return stage.PIXI ? stage.assets.get("music/theme.wav").variants[0].durationSeconds : stage.voices[0].duration
      })
      expect(started).toBe(2)
      await page.waitForFunction("(stage.voices[0].time ?? stage.voices[0].seek) > 0.05")
      const voices = await run(({ voices }) =>
        voices.map((one) => [one.playing ?? one.isPlaying, one.source?.buffer.duration ?? null])
      )
      expect(voices).toEqual([
        [true, engine.stage === "phaser" ? expect.closeTo(2) : null],
        [false, null]
      ])
      expect([asked, errors]).toEqual([["hit", "music/theme"], []])

      await run((stage) => void stage.voices.push(stage.start("music/lost.wav")))
      await page.waitForFunction("!(stage.voices[2].playing ?? stage.voices[2].isPlaying)")
      expect(await run((stage) => stage.failures.length)).toBe(1)
      await page.close()
    })
  })
})
