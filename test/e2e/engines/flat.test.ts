/** PixiJS and Phaser draw from a pack what they draw from its sources with their own loaders. */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest"
import { bundleForBrowser, errorsOf, launchBrowser } from "../../support/browser.ts"
import { folderOf, PROJECT, readTree, writeFiles } from "../../support/cli.ts"
import { devServer, until } from "../../support/dev.ts"
import { fontOf } from "../../support/fonts.ts"
import { corpusFiles, corpusPath, describeWith } from "../../support/needs.ts"
import { serve } from "../../support/server.ts"
import { toneWav } from "../../support/sounds.ts"
import { blocks, CELLS, EXPORTED_MAP, GROUPS, heroWith, SOURCES, textFont, tmxOf } from "./flat-sources.ts"
import { buildPack } from "./harness.ts"

const ENGINES = [
  { title: "PixiJS 8", stage: "pixi", name: "pixi.js", file: "pixi.js/dist/pixi.min.mjs" },
  { title: "Phaser 4", stage: "phaser", name: "phaser", file: "phaser/dist/phaser.esm.min.js" },
  { title: "Phaser 3", stage: "phaser", name: "phaser", file: "phaser3/dist/phaser.esm.min.js" }
]

const PACKED = {
  ...SOURCES,
  "ashfox.json": {
    ...SOURCES["ashfox.json"],
    // Sprites share a page only where the same groups load them.
    groups: { ...GROUPS, cave: ["ui/**"] },
    ...{ textures: "webp", atlas: ["ui/**"], trim: true, tiers: { full: {}, half: { scale: 0.5 } } }
  }
}

/** The sprite grows, so that its atlas is laid out anew. */
const EDITS = {
  "ui/coin.png": blocks(16, 16, 9, 8),
  "tiles/ground.png": blocks(16, 16, 10),
  "sheets/bat.png": blocks(16, 8, 11),
  "fonts/text.fnt": textFont(11),
  "hero.aseprite": heroWith(["walk", 0, 1, 1]),
  "data/items.json": { frames: 4 },
  "logo.svg": SOURCES["logo.svg"].replace("6", "9"),
  "hit.wav": toneWav({ frames: 9600, amplitude: 0.1 }),
  "Title.ttf": fontOf({ names: { 1: "Edited" } })
}

const under = (folder: string, files: object) =>
  Object.fromEntries(Object.entries(files).map(([path, bytes]) => [`${folder}/${path}`, bytes]))

describeWith("chromium", "the bindings for 2D engines", () => {
  let browser, files
  const bundles = {}
  beforeAll(async () => {
    const [plain, packed] = await Promise.all([buildPack(SOURCES), buildPack(PACKED)])
    const art = readTree(folderOf(SOURCES))
    files = { ...under("art", art), ...under("plain", plain), ...under("packed", packed) }
    browser = await launchBrowser()
  })
  afterAll(() => browser?.close())

  describe.each(ENGINES)("$title", (engine) => {
    let site, page, errors, fromSources
    const run = (work: (stage, given) => unknown, given?: unknown) =>
      page.evaluate(`(${work})(stage, ${JSON.stringify(given)})`)
    const open = (...given: unknown[]) => run((stage, given) => stage.open(...given), given)
    const draw = async (...given: unknown[]) => {
      await open(...given)
      return run(async (stage) => ({ ...(await stage.show()), pixels: await stage.pixels() }))
    }

    beforeAll(async () => {
      const main = `import { stage } from "./test/e2e/engines/stage-${engine.stage}.ts"; globalThis.stage = stage`
      bundles[engine.stage] ??= await bundleForBrowser(main, { external: [engine.name] })
      site = await serve({
        ...files,
        ...bundles[engine.stage],
        "exported.json": JSON.stringify(EXPORTED_MAP),
        "engine.js": readFileSync(join(PROJECT, "node_modules", engine.file)),
        "index.html": `<script type="importmap">{ "imports": { "${engine.name}": "/engine.js" } }</script>
          <body><script type="module" src="main.js"></script>`
      })
      page = await browser.newPage()
      errors = errorsOf(page)
      page.on(
        "console",
        (line) => line.type() === "warning" && !/GL Driver|GPU/.test(line.text()) && errors.push(line.text())
      )
      await page.goto(site.url)
      fromSources = await draw()
      expect(new Set(fromSources.pixels).size).toBeGreaterThan(40)
    })
    afterEach(async () => expect([errors.splice(0), await run((stage) => stage.failures.splice(0))]).toEqual([[], []]))
    afterAll(() => page?.close())

    it.each([
      ["no flags", "plain/", undefined],
      ["WebP and a trimmed atlas", "packed/", "full"],
      ["those at half the size", "packed/", "half"]
    ])("draws a map, a sheet, bitmap fonts and sprites as from the sources, with %s", async (_, url, tier) => {
      const { pixels, sizes, progress } = await draw(url, tier)
      expect(sizes).toEqual(fromSources.sizes)
      expect(pixels).toEqual(fromSources.pixels)
      expect([progress.length > 5, progress.at(-1)]).toEqual([true, 1])
      const coin = await run((stage) => stage.pack.get("ui/coin.png"))
      expect([Boolean(coin.trim && coin.atlas), coin.resolution]).toEqual([
        Boolean(tier),
        tier === "half" ? 0.5 : undefined
      ])
    })

    it("plays tags with their timing and direction", async () => {
      await open("packed/", "half")
      const played = await run(async (stage) => {
        await stage.loadGroup("town")
        /** The frame in the middle of each tenth of a second, or of each `step`. */
        const framesOf = (id: string, tag: string, step = 100) => {
          stage.play(id, tag)
          return Array.from({ length: 12 }, (_, at) => stage.advance(at ? step : step / 2)).join(" ")
        }
        return [
          framesOf("hero.aseprite", "walk"),
          framesOf("hero.aseprite", "fall"),
          framesOf("sheets/bat.json", "fly", 24)
        ]
      })
      expect(played).toEqual([
        "0 1 1 2 2 2 1 1 0 1 1 2",
        "2 2 2 1 1 2 2 2 1 1 1 1",
        "down down down up up down down down up up down down"
      ])
    })

    it("plays an animated GIF", async () => {
      await open("packed/", "full")
      const frames = await run(async (stage) => {
        await stage.load("walk.gif")
        stage.play("walk.gif", "all")
        return Array.from({ length: 15 }, (_, at) => stage.advance(at ? 20 : 5)).join(" ")
      })
      expect(frames).toBe("0 0 0 1 1 1 1 1 2 3 3 3 3 3 4")
    })

    it("clears a map's transparent colours, though not in the image itself, and leaves unknown tiles empty", async () => {
      await open("packed/", "half")
      const pixels = await run(async (stage) => {
        await stage.load(["maps/keyed.tmx", "tiles/ground.png"])
        stage.showKeyed()
        return stage.pixels()
      })
      const [black, first, second] = [0xff000000, 0xff854d99, 0xff85a870]
      expect([0, 4, 8, 16, 24, 28, 40, 44].map((x) => pixels[x])).toEqual([
        ...[black, second, black, black],
        ...[first, black, first, second]
      ])
    })

    it("finds the frames and the letters of every page", async () => {
      await open("packed/")
      const pixels = await run(async (stage) => {
        await stage.loadGroup("multi")
        stage.showPages()
        return stage.pixels()
      })
      // Each image has one blue of its own.
      const blues = [0, 1, 2, 3, 4, 5].map((at) => (pixels[4 * 64 + 8 * at + 4] >> 16) & 0xff)
      expect(blues).toEqual([212, 43, 212, 43, 212, 43])
      await open("packed/")
      const left = await run(async (stage) => {
        await stage.loadGroup("multi")
        await stage.unloadGroup("multi")
        return ["multi/0.json", "multi/1.json", "multi/atlas.json", "part0", "part1"].filter(stage.has)
      })
      expect(left).toEqual([])
    })

    it("has one image for an atlas, and frees it with the last group that uses it", async () => {
      await open("packed/")
      const states = await run(async (stage) => {
        await stage.loadGroup("town")
        await stage.loadGroup("cave")
        const ids = ["ui/coin.png", "ui/{odd} strip.png", "tiles/ground.png"]
        const images = stage.imagesOf(ids)
        const states: unknown[] = [images[0] === images[1]]
        for (const group of ["town", "cave"]) {
          await stage.unloadGroup(group)
          states.push(ids.map(stage.has), images.map(stage.isFreed))
        }
        await stage.loadGroup("town")
        return [...states, stage.imagesOf(ids).map(stage.isFreed)]
      })
      const [no, all] = [Array(3).fill(false), Array(3).fill(true)]
      expect(states).toEqual([true, [true, true, false], [false, false, true], no, all, no])
    })

    it("refuses a file that is not what the manifest says, and loads it once it is", async () => {
      await open("plain/")
      const path = `plain/${await run((stage) => stage.pack.get("ui/coin.png").image)}`
      const attempt = () =>
        run(async (stage) => {
          await stage.load("ui/coin.png").catch((error) => stage.failures.push(error.message))
          return [stage.has("ui/coin.png"), stage.failures.splice(0).length]
        })
      site.files[path] = Buffer.from(files[path]).reverse()
      expect(await attempt()).toEqual([false, 1])
      site.files[path] = files[path]
      expect(await attempt()).toEqual([true, 0])
    })

    it("shows an edit under dev as it would after a restart", async () => {
      const art = folderOf({ ...PACKED, "ashfox.json": { ...PACKED["ashfox.json"], tiers: undefined } })
      const { url } = await devServer([art])
      const before = await draw(`${url}assets.json`)
      await run(async (stage) => {
        await stage.load(["data/items.json", "logo.svg", "hit.wav", "Title.ttf"])
        stage.play("hero.aseprite", "walk")
      })
      // A game in Pixi lays out its map itself.
      const edits = { ...EDITS, ...(engine.stage === "phaser" && { "maps/town.tmx": tmxOf(CELLS.toReversed()) }) }
      writeFiles(art, edits)
      await until(() => run((stage, ids) => ids.every((id) => stage.reloads.flat().includes(id)), Object.keys(edits)))
      const live = await run(async (stage) => {
        const pixels = await stage.pixels()
        return { pixels, height: stage.shown.coin.height, frames: [50, 200, 100].map(stage.advance) }
      })
      expect(await run((stage) => stage.others())).toEqual([4, 9, expect.closeTo(0.2)])
      expect(await run(() => [...document.fonts].map(({ family }) => family))).toContain("Edited")
      await draw(`${url}assets.json`)
      const fresh = await run((stage) => {
        stage.play("hero.aseprite", "walk")
        return stage.pixels()
      })
      await open("plain/")
      expect(live).toEqual({ pixels: fresh, height: 16, frames: ["1", "0", "1"] })
      expect(fresh).not.toEqual(before.pixels)
    })

    const OTHERS = {
      items: { frames: 3 },
      notes: "Grüße",
      logo: 6,
      seconds: expect.closeTo(0.1),
      tileset: "tiles/ground.png",
      bones: [{ name: "root" }]
    }

    if (engine.stage === "pixi")
      it("loads every other kind, also under the game's own alias", async () => {
        await open("packed/")
        const loaded = await run(async ({ assets, PIXI }) => {
          const world = await assets.load("world.ldtk")
          const [font, tileset] = [await assets.load("Title.ttf"), world.data.defs.tilesets[0].relPath]
          return {
            items: await assets.load("data/items.json"),
            notes: await assets.load("data/notes.txt"),
            logo: (await assets.load("logo.svg")).width,
            seconds: (await assets.load("hit.wav")).variants[0].durationSeconds,
            tileset: world.textures[tileset].width === 16 && tileset,
            bones: (await assets.load("spine/cat.json")).bones,
            font: document.fonts.has(font) && font.status,
            coin:
              (await PIXI.Assets.load({ alias: "coin", src: "ui/coin.png" })) === (await assets.load("ui/coin.png")),
            unknown: await assets.load("ui/con.png").catch(({ code }) => code)
          }
        })
        expect(loaded).toEqual({ ...OTHERS, font: "loaded", coin: true, unknown: "asset.unknown" })
      })

    if (engine.stage === "pixi")
      it("keeps a sheet's frames apart by its cachePrefix", async () => {
        await open("packed/")
        const cached = await run(async ({ PIXI: { Assets }, has }) => {
          const names = ["up", "a/up", "b/up", "a/part1"]
          const sheets = { a: "sheets/bat.json", b: "sheets/bat.json" }
          for (const [alias, src] of Object.entries(sheets))
            await Assets.load({ alias, src, data: { cachePrefix: `${alias}/` } })
          await Assets.load({ alias: "c", src: "multi/0.json", data: { cachePrefix: "a/" } })
          const before = names.filter(has)
          await Assets.unload(["a", "c"])
          return [before, names.filter(has)]
        })
        expect(cached).toEqual([["a/up", "b/up", "a/part1"], ["b/up"]])
      })

    if (engine.stage === "pixi")
      it("loads and unloads short names with their ids", async () => {
        const seen = await run(async (stage) => {
          const { Assets } = stage.PIXI
          await stage.open("packed/", "full", { aliases: (id) => [id.replace(/.*\/|\..*/g, ""), "logo.svg"] })
          const bundle = await Assets.loadBundle("town")
          const same = [bundle.coin, Assets.get("coin")].map((one) => one === Assets.get("ui/coin.png"))
          // The sheet and its image both ask for "bat".
          const cached = ["hero", "bat", "logo.svg"].filter(stage.has)
          await Assets.unloadBundle("town")
          const left = ["coin", "hero"].filter(stage.has)
          const { width } = await Assets.load("coin")
          await stage.open("plain/")
          return { same, cached, left, width, isKnown: Assets.resolver.hasKey("coin") }
        })
        expect(seen).toEqual({ same: [true, true], cached: ["hero"], left: [], width: 16, isKnown: false })
      })

    if (engine.stage === "pixi")
      it("keeps a short name for an asset that has its logical path as a second id", async () => {
        const manifest = JSON.parse(files["plain/assets.json"])
        const coin = manifest.assets.find(({ id }) => id === "ui/coin.png")
        manifest.assets.unshift({ ...coin, id: "@assets/ui/coin.png" })
        site.files["plain/scenes.json"] = JSON.stringify(manifest)
        const width = await run(async (stage) => {
          await stage.open("plain/scenes.json", undefined, { aliases: (id) => [id.replace(/.*\//, "")] })
          return (await stage.PIXI.Assets.load("coin.png")).width
        })
        expect(width).toBe(16)
      })

    if (engine.title === "Phaser 4")
      describeWith("corpus", "real maps", () => {
        it("all load, and look the same with WebP, atlases and a scaled tier", async () => {
          const maps = corpusFiles("2d/tiled", /\.tmx$/).map((path) => path.replace(/.*2d\/tiled\//, ""))
          const art = readTree(corpusPath("2d/tiled"))
          const settings = { textures: "webp", atlas: ["**"], trim: true, tiers: { half: { scale: 0.5 } } }
          const pictures: number[][][] = []
          for (const [name, sources] of Object.entries({ real: art, small: { ...art, "ashfox.json": settings } })) {
            Object.assign(site.files, under(name, await buildPack(sources)))
            await open(`${name}/`)
            await run((stage, maps) => stage.load(maps), maps)
            pictures.push([])
            for (const map of maps) pictures.at(-1).push(await run((stage, map) => stage.showMap(map), map))
          }
          // Phaser remarks on an image with pixels to spare, as one of Tiled's examples has.
          expect(errors.splice(0).filter((line) => !line.includes("not tile size multiple in: hex mini"))).toEqual([])
          expect(maps.length).toBeGreaterThan(3)
          expect(pictures[0].filter((pixels) => new Set(pixels).size < 4)).toEqual([])
          expect(pictures[1]).toEqual(pictures[0])
        })
      })

    if (engine.stage === "phaser")
      it("loads every other kind, also through the loader's own methods", async () => {
        await open("packed/")
        const loaded = await run(async ({ loading, scene: { cache, textures, make } }) => {
          const events: string[] = []
          await loading((load) => {
            load.on("filecomplete", (key, type) => events.push(`${type} ${key}`))
            load
              .asset(["maps/endless.tmx", "data/notes.txt", "world.ldtk", "spine/cat.json", "spine/cat.atlas"])
              .setPath("assets")
            load.json("items", "data/items.json").svg("logo", "logo.svg").audio("hit", ["hit.ogg", "hit.wav"])
            load
              .font("Heading", "Title.ttf")
              .xml("list", "data/list.xml")
              .image([{ key: "coin", url: "ui/coin.png" }])
            load.image("lit", ["ui/coin.png", "ui/coin.png"]).tilemapTiledJSON("town", "maps/town.tmx")
          })
          const tileset = cache.json.get("world.ldtk").defs.tilesets[0].relPath
          const [page] = cache.text.get("spine/cat.atlas").data.split("\n")
          return {
            items: cache.json.get("items"),
            notes: cache.text.get("data/notes.txt"),
            logo: textures.getFrame("logo").width,
            seconds: cache.audio.get("hit").duration,
            tileset: textures.exists(tileset) && tileset,
            bones: cache.json.get("spine/cat.json").bones,
            font: [...document.fonts].find(({ family }) => family === "Heading")?.status,
            list: cache.xml.get("list").documentElement.nodeName,
            widths: ["coin", "lit", `spine/cat.atlas!${page}`].map((key) => textures.getFrame(key).realWidth),
            properties: make.tilemap({ key: "town" }).getTileAt(0, 0).properties,
            endless: make
              .tilemap({ key: "maps/endless.tmx" })
              .createLayer("a", "ground")
              .filterTiles(({ index }) => index > 0)
              .map((tile) => [tile.index, tile.getLeft(), tile.getTop()]),
            events: events.filter((event) => /coin|town|hit/.test(event)).sort()
          }
        })
        expect(loaded).toEqual({
          ...OTHERS,
          ...{ font: "loaded", list: "list", widths: [16, 16, 8], properties: { solid: true } },
          endless: [
            [3, -8, 0],
            [4, 16, 8]
          ],
          events: ["audio hit", "image coin", "tilemapJSON town"]
        })
      })

    if (engine.stage === "phaser")
      it("draws a scaled tier without WebGL too", async () => {
        const CANVAS = 1
        expect((await draw("packed/", "half", CANVAS)).pixels).toEqual((await draw("", undefined, CANVAS)).pixels)
      })
  })
})
