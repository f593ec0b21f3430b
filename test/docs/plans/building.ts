import { readlinkSync } from "node:fs"
import { Ajv2020 } from "ajv/dist/2020.js"
import { unzipSync } from "fflate"
import { parse } from "jsonc-parser"
import { expect } from "vitest"
import { pngOf } from "../../support/images.ts"
import { objFiles } from "../../support/obj-files.ts"
import { ART, sha256, texturedGltf } from "../../support/projects.ts"
import { photo, pngBytes } from "../../support/textures.ts"
import { boxOf, voxFile, voxModel } from "../../support/vox-files.ts"
import { project as bbmodel, clip, cube, key } from "../../unit/blockbench/projects.ts"
import { assetsOf, beep, expectPicture, pictureOf, readGlb, under } from "../fixtures.ts"
import { blockOf } from "../markdown.ts"
import type { Plan } from "../plan.ts"

const namesIn = (zip: Uint8Array) => Object.keys(unzipSync(zip))

const WEB_SOURCES = {
  "art/Hero.gltf": texturedGltf("skin.png"),
  "art/skin.png": pngOf(4, 4),
  "audio/jump.wav": beep(),
  "ui/coin.png": pngOf(8, 6)
}

export const BUILDING: Plan[] = [
  {
    page: "docs/guides/kits.md",
    files: () =>
      under("kit", {
        "glTF/tree.gltf": texturedGltf("bark.png"),
        "glTF/bark.png": pngOf(4, 4),
        ...objFiles("OBJ/tree", "map_Kd C:/art/bark.png"),
        ...objFiles("OBJ/stump", "map_Kd C:/art/bark.png"),
        "OBJ/bark.png": pngOf(4, 4)
      }),
    steps: {
      "ashfox build": async ({ shell, project }) => {
        await shell()
        expect(Object.keys(assetsOf(project, "site/pack"))).toEqual(["OBJ/stump.obj", "glTF/tree.gltf"])
      }
    }
  },
  {
    page: "docs/guides/build-a-folder.md",
    files: () => under("art", ART),
    steps: {
      "ashfox build": async ({ shell, project }) => {
        await shell()
        const assets = assetsOf(project, "public/game-assets")
        expect(Object.keys(assets)).toEqual([
          "models/Big Tree.gltf",
          "models/hero.glb",
          "sounds/hit.wav",
          "sounds/wind.wav",
          "sprites/coin.png"
        ])
        expect(assets["models/Big Tree.gltf"].model).toMatch(/^models\/Big-Tree\.[0-9a-f]{12}\.glb$/)
        expect(project.json("public/game-assets/.ashfox-owned.json")).toMatchObject({
          format: "ashfox-owned",
          version: 1,
          files: { [assets["sprites/coin.png"].image]: [] }
        })
      }
    }
  },
  {
    page: "docs/reference/settings.md",
    files: () => ({
      ...under("art", {
        "backgrounds/forest.png": pngOf(64, 64),
        "music/forest.wav": beep(),
        "ui/coin.png": pngOf(2, 2)
      }),
      ...under("art", { "vendor/logo.png": pngOf(3, 3), "promo/shot.png": pngOf(4, 4) })
    }),
    steps: {
      $schema: async ({ run, project }) => {
        await run("ashfox build art --out first")
        expect(project.json("first/assets.json")).toMatchObject({
          groups: { boot: ["ui/coin.png"], forest: ["backgrounds/forest.png", "music/forest.wav"] },
          tiers: [{ name: "desktop" }, { name: "low", assets: [{ id: "backgrounds/forest.png", resolution: 0.5 }] }]
        })
      },
      "ashfox inspect": async ({ shell, project }) => {
        await shell()
        expect(assetsOf(project, "dist")["music/forest.wav"]).toMatchObject({
          codec: "ogg",
          alternatives: [{ codec: "mp3" }],
          stream: true
        })
      }
    }
  },
  {
    page: "docs/reference/cli.md",
    files: () => ({ "art/coin.png": pngOf(2, 2) }),
    steps: {
      "ashfox-cli-result": async ({ run, text }) => {
        const printed = await run("ashfox build art --out pack --json")
        expect(`${JSON.stringify({ ...JSON.parse(printed), result: {} })}\n`).toBe(text)
      }
    }
  },
  {
    page: "docs/guides/workspaces.md",
    files: () => WEB_SOURCES,
    steps: {
      $schema: ({ text, write, json }) => {
        const settings = parse(text)
        const validate = new Ajv2020({ strict: false }).compile(json(settings.$schema))
        expect([validate(settings), validate.errors]).toEqual([true, null])
        write({ ".ashfoxworkspace": text })
      },
      "ashfox build": async ({ shell, project, read }) => {
        await shell()
        expect(assetsOf(project, "dist/web/current/game-assets")).toMatchObject({
          "creature.hero": { kind: "model" },
          "sfx.jump": { codec: "ogg", variants: [{ id: "jump" }] },
          "ui/coin.png": { image: "ui/coin.png" }
        })
        expect(namesIn(read("dist/web/current/web.zip"))).toContain("assets.json")
      }
    }
  },
  {
    page: "docs/formats/workspace-build.md",
    files: () => ({ ...WEB_SOURCES, ".ashfoxworkspace": blockOf("docs/guides/workspaces.md", "$schema").text }),
    steps: {
      "dist/build/owner.json": async ({ run, text, has, path, read, json }) => {
        await run("ashfox build")
        const hash = sha256(`ashfox-bundle:1\n${read("dist/build/current/receipt.json")}`)
        for (const line of text.trim().replaceAll("/H", `/${hash}`).split("\n")) {
          const [file, target] = line.split(" -> ")
          expect(target ? readlinkSync(path(file)) : has(file), line).toBe(target ?? true)
        }
        expect(json("dist/build/owner.json")).toEqual({ format: "ashfox-output", version: 1 })
        expect(json("dist/build/current.json")).toEqual({ format: "ashfox-current", version: 1, bundleHash: hash })
        const { sourceHash, toolchain, files, ...receipt } = json("dist/build/current/receipt.json")
        expect(receipt).toEqual({
          format: "ashfox-build-receipt",
          version: 1,
          requestKey: sha256(`${JSON.stringify({ sourceHash, toolchain })}\n`),
          catalogHash: sha256(read("dist/build/current/catalog.json"))
        })
        expect(json("dist/build/current/catalog.json").assets.map(({ id, metadata }) => [id, metadata])).toEqual([
          ["hero", { clips: [] }],
          ["jump", { variants: [{ id: "jump", frames: 2400, sampleRate: 48_000, channels: 1 }] }],
          ["web", { resourceRoot: "game-assets", manifest: "assets.json", archive: "web.zip" }]
        ])
      },
      readFile: async ({ node, read, tree }) => {
        const { result } = await node({ after: "return paths" })
        expect(result.map(read)).toEqual(Object.values(tree("dist/web/current/")))
      }
    }
  },
  {
    page: "docs/guides/shrink-a-pack.md",
    needs: "chromium",
    files: () => ({
      "art/a.gltf": texturedGltf("skin.png"),
      "art/b.gltf": texturedGltf("skin.png"),
      "art/skin.png": pngBytes(photo(40)),
      "art/ui/coin.png": pngOf(8, 6, 1),
      "art/ui/gem.png": pngOf(5, 5, 2)
    }),
    steps: {
      "--share-textures": async ({ shell, project, json }) => {
        await shell()
        expect(assetsOf(project, "public/game-assets")).toMatchObject({
          "a.gltf": { requiredExtensions: expect.arrayContaining(["EXT_texture_webp"]) },
          "atlas:ui-0": { image: expect.stringMatching(/^atlases\//) },
          "ui/coin.png": { atlas: "atlas:ui-0", frame: { width: 8, height: 6 } }
        })
        expect(json("public/game-assets/assets.json").sharedTextures).toMatchObject([
          { path: expect.stringMatching(/^textures\/[0-9a-f]{12}\.webp$/) }
        ])
      },
      "const page": async ({ chromium, write, tree }) => {
        write(under("site", tree("public")))
        const after = 'return (await fetch("game-assets/" + page.data)).json()'
        expect((await chromium({ after })).frames["ui/coin.png"].frame).toMatchObject({ w: 8, h: 6 })
      },
      "Sprite.from": async ({ chromium }) => {
        const before = blockOf("docs/guides/shrink-a-pack.md", "const page").text
        expect(await chromium({ before, after: "return [coin.width, coin.height]" })).toEqual([8, 6])
      },
      "load.atlas": async ({ chromium }) => {
        const before = `import * as Phaser from "phaser"\n${blockOf("docs/guides/shrink-a-pack.md", "const page").text}`
        const after = `
          const game = new Phaser.Game({ scene: Menu, width: 64, height: 64 })
          const shown = () => game.scene.scenes[0]?.children?.list[0]
          while (!shown()) await new Promise(requestAnimationFrame)
          return [shown().frame.name, shown().width, shown().height]`
        expect(await chromium({ before, after })).toEqual(["ui/coin.png", 8, 6])
      }
    }
  },
  {
    page: "docs/guides/minecraft.md",
    files: () => ({
      "crate.ashfox": blockOf("docs/reference/language-models.md", "asset crate").text,
      "duck.ashfox": blockOf("docs/reference/language-models.md", "asset duck").text,
      "art/ruby.png": pngOf(16, 16),
      "audio/chime.wav": beep()
    }),
    steps: {
      "--format geckolib5": async ({ shell, read }) => {
        await shell()
        expect(namesIn(read("duck.zip"))).toEqual([
          "assets/mymod/geckolib/animations/entity/duck.animation.json",
          "assets/mymod/geckolib/models/entity/duck.geo.json",
          "assets/mymod/textures/entity/duck.png"
        ])
      },
      minecraft_java: async ({ text, write, run, read, tree, json }) => {
        write({ ".ashfoxworkspace": text })
        await run("ashfox build")
        const pack = "dist/mymod/current/resource-pack"
        expect(namesIn(read("dist/mymod/current/mymod.zip"))).toEqual(Object.keys(tree(pack)))
        expect(json(`${pack}/assets/mymod/models/block/crate.json`).elements).toMatchObject([
          { from: [0, 0, 0], to: [16, 16, 16] }
        ])
        expect(json(`${pack}/assets/mymod/items/ruby.json`).model.model).toBe("mymod:item/ruby")
        expect(Object.keys(json(`${pack}/assets/mymod/sounds.json`))).toEqual(["block.chime"])
      }
    }
  },
  {
    page: "docs/reference/blockbench.md",
    files: () => {
      const still = [key("rotation", 0, [0, 0, 0]), key("rotation", 0.5, [30, 0, 0]), key("rotation", 1, [0, 0, 0])]
      const animations = ["idle", "walk"].flatMap((name) => clip(still, { name, loop: "loop" }).animations)
      const meta = { format_version: "5.0", model_format: "java_block" }
      return {
        "art/knight.bbmodel": bbmodel({ animations }),
        "art/slab.bbmodel": bbmodel({ meta, elements: [cube({ to: [16, 8, 16] })] })
      }
    },
    steps: {
      "knight.bbmodel": async ({ shell, project, read }) => {
        await shell()
        expect(assetsOf(project, "public/game-assets")["knight.bbmodel"].clips).toMatchObject([
          { name: "idle" },
          { name: "walk" }
        ])
        expect(pictureOf(read("walk.png"))).toMatchObject({ width: 1280, height: 720 })
        expect(namesIn(read("knight.zip"))).toContain("models/entity/knight.geo.json")
      },
      "slab.bbmodel": async ({ shell, read }) => {
        await shell()
        const model = unzipSync(read("slab.zip"))["assets/mymod/models/block/slab.json"]
        expect(JSON.parse(String(Buffer.from(model))).elements).toMatchObject([{ from: [0, 0, 0], to: [16, 8, 16] }])
      }
    }
  },
  {
    page: "docs/reference/models.md",
    files: () => ({
      "art/castle.vox": voxFile(
        voxModel(
          [1, 1, 2],
          [
            [0, 0, 0, 1],
            [0, 0, 1, 2]
          ]
        )
      )
    }),
    steps: {
      "--voxel-size": async ({ shell, project, read }) => {
        await shell()
        const [low, high] = await boxOf(
          read(`public/game-assets/${assetsOf(project, "public/game-assets")["castle.vox"].model}`)
        )
        expect(high[1] - low[1]).toBeCloseTo(0.2)
        expect(pictureOf(read("castle.png"))).toMatchObject({ width: 640, height: 360 })
      }
    }
  },
  {
    page: "docs/guides/capture.md",
    steps: {
      "--node head": async ({ shell, run, write, tree, read }) => {
        await run("ashfox init ../starter")
        write(tree("../starter"))
        const printed = await shell()
        expect(pictureOf(read("fox.png"))).toMatchObject({ width: 640, height: 360 })
        expect(pictureOf(read("idle.png"))).toMatchObject({ width: 1280, height: 720 })
        expect(JSON.parse(printed[3]).node).toMatchObject({ name: "head", subtreeBounds: {}, local: {}, world: {} })
        expect((await readGlb(read("fox.glb"))).getRoot().listAnimations()[0].getName()).toBe("idle")
      },
      "sheet.png": async ({ shell, project }) => {
        await shell()
        expectPicture(project, "sheet.png")
      },
      "inspect fox.ashfox --clip": async ({ shell }) => {
        const { summary } = JSON.parse((await shell())[0])
        expect(summary).toMatchObject({ unit: "u", lowest: { y: 0 }, lifted: { y: 0 }, fighting: { count: 0 } })
      }
    }
  }
]
