/** One project that uses every kind of source and setting at once gives the same assets in each way of building. */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { build, createLogger, createServer } from "vite"
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest"
import { aseFile, cel, layer, tags } from "../support/aseprite-files.ts"
import { DIST, folderOf, PROJECT, readTree, writeFiles } from "../support/cli.ts"
import { crab } from "../support/crabs.ts"
import { devServer, gameOf, saveAtomically } from "../support/dev.ts"
import { bmpOf, svgOf, tgaOf, WALK_GIF } from "../support/drawings.ts"
import { mixamoFigure } from "../support/fbx-files.ts"
import { fontOf } from "../support/fonts.ts"
import { pngOf } from "../support/images.ts"
import { LINKED_FILES } from "../support/linked-files.ts"
import { objFiles } from "../support/obj-files.ts"
import { texturedGltf } from "../support/projects.ts"
import { plainKtx2, sunnySky } from "../support/skies.ts"
import { toneWav } from "../support/sounds.ts"
import { baseColor, texturedGlb } from "../support/textures.ts"
import { walker } from "../support/walkers.ts"

const api = await import(join(DIST, "node.js"))
const { ashfox } = await import(join(DIST, "vite.js"))
const cache = folderOf()
vi.stubEnv("ASHFOX_CACHE_DIR", cache)
vi.stubEnv("ASHFOX_THREADS", "0")
afterAll(() => vi.unstubAllEnvs())

const run = (effect, cacheDirectory = cache) =>
  Effect.runPromise(Effect.provide(effect, api.nodeLayer({ cacheDirectory, threads: 0 })))

const SCENE = "@assets/yard.scene.yaml"
const STEPS = [{ name: "walk", forward: 2, arm: 90, keys: 2000 }]
const ART = {
  ...LINKED_FILES,
  ...readTree(join(PROJECT, "examples/plugin/art")),
  "kit/gltf/tree.gltf": texturedGltf("bark.png"),
  "kit/gltf/bush.gltf": texturedGltf("bark.png"),
  "kit/gltf/bark.png": pngOf(8, 8, 1),
  "kit/fbx/tree.fbx": mixamoFigure({ skin: true }),
  ...objFiles("kit/obj/tree", "Kd 0 1 0"),
  ...objFiles("kit/obj/rock", "Kd 1 0 0"),
  "heroes/knight.fbx": mixamoFigure({ skin: true }),
  "moves/bow.fbx": mixamoFigure({ degrees: 40 }),
  "folk/ann.glb": await walker({ moves: STEPS }),
  "folk/bob.glb": await walker({ moves: STEPS, width: 2 }),
  "crab.ashfox": crab(),
  "sky.exr": sunnySky(64),
  "red.ktx2": plainKtx2([[255, 0, 0, 255]]),
  "vendor/logo.png": pngOf(4, 4, 2),
  "icons/x.png": pngOf(2, 2, 6),
  "hud/coin.png": pngOf(8, 8, 3),
  "hud/gem.tga": tgaOf(3, 8, 0, [0, 80, 160, 240]),
  "hud/dot.bmp": bmpOf(1, 1, 24, 0, [], [1, 2, 3, 0]),
  "hud/walk.gif": WALK_GIF,
  "hud/badge.svg": svgOf('<rect x="4" y="4" width="8" height="8" fill="red"/>'),
  "hud/hero.aseprite": aseFile([[layer(), cel(0, [[9, 9, 9, 255]]), tags(["idle", 0, 1])], [cel(0, [[1, 1, 1, 255]])]]),
  "hud/Title.ttf": fontOf({ characters: "ABC" }),
  "wind.wav": toneWav({ loop: { startFrame: 100, endFrame: 4000 } }),
  "data/stats.json": '{ "hp": 3, } // A comment',
  "secret/plan.json": '"TOP SECRET"',
  "secret/boss.png": pngOf(5, 5, 4),
  "guard.prefab.yaml": 'version: 1\nnodes: [{ name: Body, model: "@assets/heroes/knight.fbx" }]',
  "yard.scene.yaml": `version: 1
extras: { music: "@assets/wind.wav", map: "@assets/levels/yard.map", font: "@assets/hud/Title.ttf", icon: "@assets/hud/coin.png" }
nodes:
  - { name: Guard, prefab: "@assets/guard.prefab.yaml" }
  - { name: Rock, model: "@assets/kit/obj/rock.obj" }
  - { name: Crab, model: "@assets/crab.ashfox#big" }
  - { name: Crate, model: "@assets/library/crate.glb" }`
}

const FILES = { exclude: ["secret"], include: ["**/stats.json"] }
const SETTINGS = {
  ...{ encoding: "optimized", textures: "webp", shareTextures: true, shareClips: true, archive: true, hash: true },
  ...{ atlas: ["hud", "icons"], trim: true, audio: ["ogg", "mp3"], fonts: "woff2", characters: ["AB"] },
  rules: [
    { match: "heroes", clips: ["moves"], inPlace: true },
    { match: "hud/coin.png", quality: 80 },
    { match: "hud/badge.svg", svg: "sprite" },
    { match: "tiles/wall.png", zoom: "2" },
    { match: "vendor", copy: true }
  ],
  tiers: { desktop: {}, low: { tier: "low", rules: [{ match: "hud", scale: 0.5 }] } },
  groups: { boot: ["hud"], cast: ["@assets/heroes"], yard: ["yard.scene.yaml"] },
  budget: { total: "1 MB" }
}

const root = gameOf({
  "index.html": '<script type="module">import url from "virtual:ashfox"; console.log(url)</script>',
  "plugin.mjs": readFileSync(join(PROJECT, "examples/plugin/plugin.mjs")),
  "exports/crate.glb": texturedGlb([pngOf(4, 4, 5)], baseColor())
})
const at = (path: string) => join(root, path)
const plugins = [at("plugin.mjs")]

const manifestAt = async (place: string) =>
  place.startsWith("http")
    ? (await fetch(`${place}assets.json`)).json()
    : JSON.parse(readFileSync(join(place, "assets.json"), "utf8"))

/** For each tier and id, the hashes of its files. An id counts without `@assets/`. */
const hashesIn = ({ assets, tiers }): Record<string, string> =>
  Object.fromEntries(
    tiers.flatMap((tier) =>
      [...assets, ...(tier.assets ?? [])].map(({ id, files }) => [
        `${tier.name} ${id.replace("@assets/", "")}`,
        files.map(({ sha256 }) => sha256).join()
      ])
    )
  )

/** Checks a pack, and that nothing of the excluded folder is in it. */
const checked = async (place: string) => {
  await run(api.verify(place))
  const manifest = await manifestAt(place)
  const files = place.startsWith("http") ? [] : Object.entries(readTree(place)).flat()
  expect([JSON.stringify(manifest), ...files].filter((one) => /secret/i.test(String(one)))).toEqual([])
  return manifest
}

const messagesOf = (all) => all.map(({ message }) => message)
const NO_SCENE = '"yard.scene.yaml" in groups.yard matches no asset.'

describe("a project that uses everything", () => {
  let folder, site
  const viteConfig = (source: string) => ({
    root,
    configFile: false as const,
    logLevel: "silent" as const,
    plugins: [ashfox({ source, plugins })],
    server: { host: "127.0.0.1", port: 0 }
  })

  beforeAll(async () => {
    writeFiles(at("art"), { ...ART, "ashfox.json": { ...FILES, ...SETTINGS } })
    const pack = { name: "web", ...SETTINGS, assets: [{ glob: "**", ...FILES }] }
    writeFiles(at("studio"), { ...ART, ".ashfoxworkspace": { assets: ".", packs: [pack] } })
    await run(api.makeLibrary([at("exports")], at("library"), { ids: root }))
    for (const into of ["art", "studio"]) {
      await run(api.takeFromLibrary(at(into), { library: at("library"), ids: ["crate"] }))
    }
    expect(messagesOf((await run(api.buildFolder(at("art"), at("out"), { plugins }))).warnings)).toEqual([NO_SCENE])
    folder = await checked(at("out"))
    await build(viteConfig("art"))
    site = await checked(at("dist/game-assets"))
  })

  it("as a folder has what each setting asks for", async () => {
    await run(api.verify(at("out/assets.zip")))
    const assets = Object.fromEntries(folder.assets.map((asset) => [asset.id, asset]))
    expect(Object.keys(assets).filter((id) => id.startsWith("kit/"))).toEqual([
      "kit/gltf/bush.gltf",
      "kit/gltf/tree.gltf",
      "kit/obj/rock.obj"
    ])
    expect(assets).toMatchObject({
      "kit/gltf/tree.gltf": { sharedTextures: [folder.sharedTextures[0].path] },
      "heroes/knight.fbx": { clips: [{ name: "bow", from: "moves/bow.fbx", speed: 0 }] },
      "folk/bob.glb": { needs: ["folk/ann.clips.glb"] },
      "crab.ashfox#big": { locators: [{ name: "tip" }] },
      "library/crate.glb": { kind: "model" },
      "sky.exr": { format: "sky" },
      "hud/badge.svg": { atlas: expect.any(String), trim: { x: 3, y: 3, width: 10, height: 10 } },
      "hud/Title.ttf": { file: expect.stringMatching(/\.woff2$/) },
      "tiles/wall.png": { width: 16, image: expect.stringMatching(/\.webp$/) },
      "vendor/logo.png": { files: [{ byteLength: ART["vendor/logo.png"].length }] },
      "wind.wav": { codec: "ogg", alternatives: [{ codec: "mp3" }] },
      "data/stats.json": { format: "json" }
    })
    expect(folder.tiers[1].assets.find(({ id }) => id === "hud/coin.png").resolution).toBe(0.5)
  })

  it("as a workspace is the same pack", async () => {
    const { warnings } = await run(api.buildWorkspace(at("studio"), { plugins }))
    expect(messagesOf(warnings)).toEqual([NO_SCENE])
    await run(api.verify(at("studio/dist/build")))
    expect(await checked(at("studio/dist/web/current/game-assets"))).toEqual(folder)
  })

  it("by Vite has the same files, the scene, and each member of a group once", () => {
    expect(hashesIn(site)).toMatchObject(hashesIn(folder))
    expect(site.groups).toEqual({ boot: folder.groups.boot, cast: ["@assets/heroes/knight.fbx"], yard: [SCENE] })
  })

  it("as a bundle has the same files of what the scene reaches, and no warning for the rest", async () => {
    const { warnings } = await run(api.bundle([SCENE], at("bundle"), { assets: at("art"), project: root, plugins }))
    expect(warnings).toEqual([])
    const hashes = Object.entries(hashesIn(await checked(at("bundle"))))
    // What variants share, and what a page holds, depends on what else ships.
    const alike = Object.fromEntries(hashes.filter(([key]) => !/crab|atlas:/.test(key)))
    expect(Object.keys(alike)).toEqual(expect.arrayContaining(["low moves/bow.fbx", "low library/crate.glb"]))
    expect(hashesIn(site)).toMatchObject(alike)
  })

  it("as a workspace under Vite's server has what the folder has there", async () => {
    const warned: string[] = []
    const customLogger = { ...createLogger("silent"), warn: (text) => void warned.push(text) }
    const server = await (await createServer({ ...viteConfig("studio"), customLogger })).listen()
    onTestFinished(() => server.close())
    expect(hashesIn(await checked(`${server.resolvedUrls!.local[0]}game-assets/`))).toEqual(hashesIn(site))
    expect(warned).toEqual([])
  })

  it("under dev is what Vite emits, outlasts a broken file, and after edits equals a cold build", async () => {
    const env = { ASHFOX_CACHE_DIR: cache }
    const dev = await devServer(["art", "--plugin", plugins[0]], { cwd: root, env })
    expect(await checked(dev.url)).toEqual(site)

    const save = (path: string, content: Uint8Array | string) => () => saveAtomically(at(`art/${path}`), content)
    await dev.after(save("moves/bow.fbx", ART["moves/bow.fbx"].subarray(0, 60)), ({ ok }) => !ok)
    await dev.after(save("hud/coin.png", pngOf(12, 12)), ({ ok }) => !ok)
    const byId = async () => Object.fromEntries((await checked(dev.url)).assets.map((asset) => [asset.id, asset]))
    expect(await byId()).toMatchObject({
      "hud/coin.png": { width: 12 },
      "heroes/knight.fbx": { clips: [{ name: "bow" }] }
    })

    await dev.after(save("moves/bow.fbx", mixamoFigure({ degrees: 10 })))
    const { manifest } = await run(api.buildFolder(at("art"), at("cold"), { plugins }), folderOf())
    expect(hashesIn(manifest)["low moves/bow.fbx"]).not.toBe(hashesIn(folder)["low moves/bow.fbx"])
    expect(hashesIn(await checked(dev.url))).toMatchObject(hashesIn(manifest))
  })
})
