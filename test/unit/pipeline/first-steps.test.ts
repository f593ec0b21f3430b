/** What a new user meets: `init`, atlases under groups, `check`, the report's advice on sounds, and the hints. */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { liveAssets } from "../../../src/adapters/engines/live-assets.ts"
import { logRounds } from "../../../src/apps/dev/vite/serve.ts"
import { downloadsOf } from "../../../src/domain/deliveries/pack/downloads.ts"
import { weighPack } from "../../../src/domain/deliveries/pack/report/report.ts"
import { eachTier } from "../../../src/domain/deliveries/pack/tiers.ts"
import { unknownIdMessage } from "../../../src/domain/deliveries/pack/unknown-id.ts"
import {
  buildFolder,
  buildWorkspace,
  checkFolder,
  checkWorkspace,
  initProject,
  inspectAsset,
  nodeLayer,
  report,
  verify
} from "../../../src/entries/node.ts"
import { ashfox, folderOf, writeFiles } from "../../support/cli.ts"
import { richSource } from "../../support/gltf-sources.ts"
import { pngOf } from "../../support/images.ts"
import { objFiles } from "../../support/obj-files.ts"
import { serve } from "../../support/server.ts"
import { musicWav, toneWav } from "../../support/sounds.ts"

const layer = nodeLayer({ cacheDirectory: folderOf(), threads: 0 })
const run = (work) => Effect.runPromise(Effect.provide(work, layer))
const build = (folder: string, out = folderOf()) => run(buildFolder(folder, out))
const built = (files, settings = {}) => build(folderOf({ ...files, "ashfox.json": settings }))
const pagesOf = ({ assets }) => Object.fromEntries(assets.flatMap(({ id, atlas }) => (atlas ? [[id, atlas]] : [])))
const messagesOf = ({ warnings }) => warnings.map(({ message }) => message).sort()

describe("one atlas glob over several groups", () => {
  const NAMES = ["home/a", "home/b", "game/c", "both/d", "loose/e"]
  const ART = Object.fromEntries(NAMES.map((name, at) => [`${name}.png`, pngOf(8, 8, at)]))
  const groups = { Home: ["home", "both"], game: ["game", "both"] }
  const PAGES = {
    "both/d.png": "atlas:sprites_home_game-0",
    "game/c.png": "atlas:sprites_game-0",
    "home/a.png": "atlas:sprites_home-0",
    "home/b.png": "atlas:sprites_home-0",
    "loose/e.png": "atlas:sprites-0"
  }

  it("gives a page to each set of groups, in every tier", async () => {
    const { manifest } = await built(ART, { atlas: ["*/"], groups, tiers: { full: {}, half: { scale: 0.5 } } })
    expect(eachTier(manifest).map((tier) => pagesOf(tier.manifest))).toEqual([PAGES, PAGES])
    const downloads = downloadsOf(eachTier(manifest)[0].manifest)
    const names = downloads.filesOf(downloads.group("game")).map(({ path }) => path.split(".")[0])
    expect(names.sort()).toEqual(["atlases/sprites_game-0", "atlases/sprites_home_game-0"])
  })

  it("keeps a page's plain name where no group divides its glob", async () => {
    expect(pagesOf((await built(ART, { atlas: ["home"], groups })).manifest)["home/a.png"]).toBe("atlas:home-0")
  })

  it("rebuilds to what a first build gives, after an edit of a sprite or of the groups", async () => {
    const [art, out] = [folderOf({ ...ART, "ashfox.json": { atlas: ["*/"], groups } }), folderOf()]
    await build(art, out)
    for (const edit of [
      { "game/c.png": pngOf(12, 9) },
      { "ashfox.json": { atlas: ["*/"], groups: { game: "game" } } }
    ]) {
      writeFiles(art, edit)
      expect((await build(art, out)).manifest).toEqual((await build(art)).manifest)
    }
  })
})

describe("init", () => {
  const TAGGED = {
    "game{m}/tiles{tps}/gem.png": pngOf(8, 8, 1),
    "game{m}/tiles{tps}/big{tps}{nc}/rock.png": pngOf(8, 8, 2),
    "game{m}/old{ignore}/draft{m}/a.png": pngOf(8, 8, 3),
    "game{m}/data{copy}/levels.txt": "1",
    "a/2 ui{m}/logo{fix}.png": pngOf(8, 8, 4),
    "b/2 ui{m}/x.png": pngOf(8, 8, 5),
    '7{m}/say "hi"{odd}.png': pngOf(8, 8, 6)
  }

  it("writes what AssetPack's tags say, and they build with no warning", async () => {
    const art = folderOf(TAGGED)
    expect((await run(initProject(art))).tags).toEqual(["{m}", "{tps}", "{ignore}", "{fix}", "{nc}", "{copy}"])
    const { manifest, warnings } = await build(art)
    expect(warnings).toEqual([])
    expect(manifest.groups).toEqual({
      "group-7": ['7{m}/say "hi"{odd}.png'],
      "a-2-ui": ["a/2 ui{m}/logo{fix}.png"],
      "b-2-ui": ["b/2 ui{m}/x.png"],
      game: ["game{m}/data{copy}/levels.txt", "game{m}/tiles{tps}/big{tps}{nc}/rock.png", "game{m}/tiles{tps}/gem.png"]
    })
    const pages = manifest.assets.filter(({ kind }) => kind === "atlas")
    expect(pages.map(({ id, image }) => [id, image.split(".").at(-1)])).toEqual([
      ["atlas:game-m-tiles-tps-0", "webp"],
      ["atlas:game-m-tiles-tps-big-tps-nc-0", "png"]
    ])
  })

  it("leaves a folder without them as ever", async () => {
    const art = folderOf({ "ui/{odd}.png": pngOf(2, 2) })
    expect((await run(initProject(art))).tags).toBeUndefined()
    expect(readFileSync(join(art, "ashfox.json"), "utf8")).not.toContain("AssetPack")
  })

  it("says so, and suggests the viewer first and then the guide", async () => {
    const { stdout } = await ashfox(["init", folderOf({ "game{m}/a.png": pngOf(2, 2) })])
    expect(String(stdout)).toMatch(/tags said: \{m\}\. Try:\n\s*npx ashfox view .*\n\s*npx ashfox docs from-assetpack/)
  })
})

describe("check", () => {
  const ART = { "ui/a.png": pngOf(4, 4), "hero.glb": richSource().glb() }
  const SETTINGS = {
    atlas: ["ui", "none"],
    clips: ["moves.glb"],
    inPlace: ["Sprint"],
    groups: { boot: "gone" },
    rules: [{ match: "lost", spriteFilter: "linear" }],
    tiers: { full: {}, same: { scale: 0.5 }, low: { atlas: ["u*"] } }
  }

  it("warns of every glob that matches nothing, as a build does", async () => {
    const art = folderOf({ ...ART, "ashfox.json": { ...SETTINGS, exclude: ["wip"], include: ["*.txt"] } })
    const found = messagesOf(await run(checkFolder(art)))
    expect([found.length, found]).toEqual([8, messagesOf(await build(art))])
  })

  it("does so in a workspace", async () => {
    const packs = [{ name: "web", format: "game_assets", directory: "web", assets: [{ glob: "**" }], ...SETTINGS }]
    const root = folderOf({ ...ART, ".ashfoxworkspace": { format: "ashfox-workspace", version: 2, packs } })
    const found = messagesOf(await run(checkWorkspace(root)))
    expect([found.length, found]).toEqual([6, messagesOf(await run(buildWorkspace(root)))])
  })
})

describe("the advice on bit rates", () => {
  const music = (byteLength: number) => {
    const variants = [{ id: "a", file: "m.ogg", durationSeconds: 60, channels: 2, sampleRate: 44_100 }]
    return {
      id: "m.ogg",
      kind: "sound",
      codec: "ogg",
      stream: true,
      variants,
      files: [{ path: "m.ogg", sha256: "m", byteLength }]
    }
  }
  const data = (byteLength: number) => ({
    id: "d",
    kind: "file",
    file: "d",
    files: [{ path: "d", sha256: "d", byteLength }]
  })
  const ratesFor = (...assets) =>
    weighPack({ assets }, new Map()).report.advice.map(({ settings }) => settings.rules[0].bitrate)

  it("is one lower rate for music that is most of a pack", () => {
    expect(ratesFor(music(720_000), data(100_000))).toEqual([64])
    expect(ratesFor(music(2_000_000), data(100_000))).toEqual([64])
    expect(ratesFor(music(2_000_000), data(3_000_000))).toEqual([96])
    expect(ratesFor(music(720_000), data(2_000_000))).toEqual([])
    expect(ratesFor(music(480_000), data(100_000))).toEqual([])
  })

  it("names a lighter tier whose sounds are as large as the default's, until it is followed", async () => {
    const art = { "theme.wav": musicWav({ seconds: 4 }), "sky.png": pngOf(64, 64) }
    const adviceFor = async (low: object, tier?: string) => {
      const { directory } = await built(art, { audio: ["mp3"], bitrate: 96, tiers: { full: {}, low } })
      return (await run(report(directory, { tier }))).advice.filter(({ reason }) => reason.includes("tier"))
    }
    const [advice] = await adviceFor({ scale: 0.5 })
    expect(advice).toMatchObject({
      where: "tiers.low.rules",
      ids: ["theme.wav"],
      paste: expect.stringContaining('"bitrate": 48')
    })
    expect(await adviceFor({ scale: 0.5 }, "low")).toEqual([advice])
    expect(await adviceFor({ scale: 0.5, ...advice.settings.tiers.low })).toEqual([])
  })
})

describe("messages", () => {
  it("list ids of the wanted kind, where none is near", async () => {
    const sprites = Object.fromEntries([1, 2, 3, 4].map((at) => [`${at}.png`, pngOf(2, 2, at)]))
    const { manifest } = await built({ ...sprites, "props/sword.glb": richSource().glb() })
    const start = 'The pack has no asset "fox.ashfox".'
    expect(unknownIdMessage(manifest, "fox.ashfox")).toBe(`${start} It has "1.png", "2.png", "3.png" and more.`)
    const take = (kind) => liveAssets({ manifest, has: () => false }, kind).take("fox.ashfox", "")
    await expect(take("model")).rejects.toMatchObject({
      code: "asset.unknown",
      message: `${start} It has "props/sword.glb".`
    })
    await expect(take("sound")).rejects.toThrow(`${start} It has no sound.`)
  })

  it("name a sprite for a sprite's setting that does nothing", async () => {
    const result = await built({ "a.wav": toneWav(), "b.png": pngOf(2, 2) }, { trim: true })
    expect(messagesOf(result)).toEqual(['"trim" does nothing for "b.png".'])
  })

  it("tell what each rebuild changed, and of skipped files only what is new", async () => {
    const art = folderOf({
      "a.png": pngOf(2, 2),
      "box.glb": richSource().glb(),
      ...objFiles("box", ""),
      LICENSE: "MIT"
    })
    const [out, lines] = [folderOf(), []]
    const log = logRounds({ info: (text) => lines.push(text) })
    for (const edit of [{}, { LICENSE: "CC0" }, { "a.png": pngOf(2, 2, 1), "b.png": pngOf(3, 3) }]) {
      writeFiles(art, edit)
      await run(log({ built: await build(art, out), root: art, diagnostics: [] }))
    }
    expect(lines).toEqual([
      [
        "[ashfox] Built the assets.",
        "Left out 1 duplicate of a model that ships already, with 1 file of textures and materials.",
        'Skipped 1 other file (LICENSE ×1); the option "include" ships them.'
      ].join("\n"),
      "[ashfox] Built the assets. No asset changed.",
      "[ashfox] Built the assets. Changed a.png. Added b.png."
    ])
  })

  it("point verify to game-assets, on a folder and on a server", async () => {
    const files = { "index.html": "<p>" }
    for (const target of [folderOf(files), (await serve(files)).url])
      expect((await run(Effect.flip(verify(target)))).diagnostics[0].hint).toContain("game-assets/")
  })

  it("give a Spine skeleton's version in inspect", async () => {
    const art = folderOf({
      "a.json": `\ufeff${JSON.stringify({ skeleton: { spine: "4.1.18" }, bones: [] })}`,
      "b.skel": Buffer.from("12345678\x074.2.43 and the rest")
    })
    const reports = await Promise.all(["a.json", "b.skel"].map((name) => run(inspectAsset(join(art, name)))))
    expect(reports.map(({ report }) => report.spineVersion)).toEqual(["4.1.18", "4.2.43"])
  })
})
