/** `report`, and `diff` and `verify` on packs with tiers and several sound formats. */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { canonicalJson } from "../../../src/domain/base/json/canonical.ts"
import { cover, coverByFolders } from "../../../src/domain/deliveries/pack/report/cover.ts"
import { measureFile } from "../../../src/domain/deliveries/pack/report/measure.ts"
import { weighPack } from "../../../src/domain/deliveries/pack/report/report.ts"
import { buildFolder, diff, nodeLayer, report, verify } from "../../../src/entries/node.ts"
import { ashfox, ashfoxJson, folderOf, readTree, writeFiles } from "../../support/cli.ts"
import { manifestOf, noise, packOf, recordOf } from "../../support/packs.ts"
import { workspaceFiles } from "../../support/projects.ts"
import { serve } from "../../support/server.ts"
import { toneWav } from "../../support/sounds.ts"
import { baseColor, bitmapFrom, openGlb, photo, pixelArt, pngBytes, texturedGlb } from "../../support/textures.ts"

const layer = nodeLayer({ cacheDirectory: folderOf(), threads: 0 })
const run = (work) => Effect.runPromise(Effect.provide(work, layer))
const faultsOf = async (work) => (await run(Effect.flip(work))).diagnostics

const build = async (files, settings = {}) => {
  const out = join(folderOf(), "pack")
  const { warnings } = await run(buildFolder(folderOf({ ...files, "ashfox.json": settings }), out))
  return { out, warnings }
}
const reportOn = async (files, settings = {}, options = {}) => run(report((await build(files, settings)).out, options))
const assetIn = ({ assets }, id: string) => assets.find((asset) => asset.id === id)
const sum = (rows, key: string) => rows.reduce((total, row) => total + row[key], 0)
const painting = (width: number, height = width, seed = 0) => pngBytes(photo(width, height, seed))

const skin = painting(64)
const model = (cells: number, edit?) => texturedGlb([skin], baseColor(), { cells, edit })
const GAME = {
  "ui/a.png": pngBytes(pixelArt(16)),
  "ui/b.png": pngBytes(pixelArt(32, 1)),
  "props/crate.glb": model(1),
  "props/rock.glb": model(2),
  "back/sky.png": painting(32, 16),
  "back/twin.png": painting(32, 16),
  "hit.wav": toneWav()
}
const GROUPS = { boot: ["ui"], level: ["props/rock.glb", "back/sky.png"] }

describe("the figures", () => {
  it("are those that a budget is held to, and add up by folder and by kind", async () => {
    const settings = { atlas: ["ui"], shareTextures: true, groups: GROUPS }
    const found = await reportOn(GAME, settings)
    const [largest] = found.assets
    const budget = (less: number) => ({
      total: found.downloadBytes - less,
      asset: largest.downloadBytes - less,
      groups: Object.fromEntries(found.groups.map(({ name, downloadBytes }) => [name, downloadBytes - less]))
    })
    await build(GAME, { ...settings, budget: budget(0) })
    const over = buildFolder(folderOf({ ...GAME, "ashfox.json": { ...settings, budget: budget(1) } }), folderOf())
    expect((await faultsOf(over)).map(({ code }) => code)).toEqual(Array(4).fill("pack.budget"))

    for (const key of ["downloadBytes", "gpuBytes"]) {
      expect(sum(found.kinds, key)).toBe(found[key])
      expect(
        sum(
          found.assets.map(({ share }) => share),
          key
        )
      ).toBe(found[key])
    }
    const page = assetIn(found, "atlas:ui-0")
    expect(found.folders.find(({ name }) => name === "ui")).toMatchObject({ assetCount: 2, gpuBytes: page.gpuBytes })
    expect(assetIn(found, "ui/a.png")).toMatchObject({
      downloadBytes: 0,
      share: { gpuBytes: Math.round(page.gpuBytes / 5) }
    })
    expect(found.unreached.ids.toSorted()).toEqual(["back/twin.png", "hit.wav", "props/crate.glb"])
    expect(found.duplicates).toMatchObject([{ of: "file", ids: ["back/sky.png", "back/twin.png"] }])
  })

  it("count pixels, mipmaps and buffers, and a shared texture once", async () => {
    const mipmapped = 4 * (64 * 64 + 32 * 32 + 16 * 16 + 8 * 8 + 4 * 4 + 2 * 2 + 1)
    // Four vertices of a position and two sets of coordinates, and six short indices.
    const crate = 4 * (12 + 8 + 8) + 6 * 2
    const unfiltered = (json) =>
      Object.assign(json, { samplers: [{ minFilter: 9729 }], textures: [{ source: 0, sampler: 0 }] })
    const rules = [{ match: "back/twin.png", spriteFilter: "linear", scale: 0.25 }]
    const plain = await reportOn({ ...GAME, "flat.glb": model(1, unfiltered) }, { rules })
    const gpu = (id: string) => assetIn(plain, id).gpuBytes
    expect(["props/crate.glb", "flat.glb", "back/sky.png", "back/twin.png", "hit.wav"].map(gpu)).toEqual([
      mipmapped + crate,
      4 * 64 * 64 + crate,
      4 * 32 * 16,
      4 * (8 * 4 + 4 * 2 + 2 + 1),
      0
    ])
    expect(plain.duplicates).toMatchObject([
      { of: "embedded image", ids: ["flat.glb", "props/crate.glb", "props/rock.glb"] }
    ])

    const models = { "crate.glb": model(1), "rock.glb": model(2) }
    const [apart, shared] = [await reportOn(models), await reportOn(models, { shareTextures: true })]
    expect([apart.gpuBytes - shared.gpuBytes, shared.sharedTextures[0].gpuBytes]).toEqual([mipmapped, mipmapped])
    expect(shared.duplicates).toEqual([])
  })

  it("count KTX2 in blocks, and compressed meshes as decoded", async () => {
    const { out } = await build({ "rock.glb": model(24) }, { textures: "ktx2", encoding: "optimized" })
    const [rock] = JSON.parse(readFileSync(join(out, "assets.json"), "utf8")).assets
    const { bufferViews } = openGlb(readFileSync(join(out, rock.model))).json
    const packed = bufferViews.flatMap(({ extensions }) => extensions?.EXT_meshopt_compression ?? [])
    const decoded = packed.reduce((total, { count, byteStride }) => total + count * byteStride, 0)
    expect((await run(report(out))).gpuBytes).toBe(decoded + 16 * (256 + 64 + 16 + 4 + 1 + 1 + 1))
  })

  it("need no file to be whole", () => {
    for (const file of [model(1), skin]) {
      for (let length = 0; length < 400; length++) expect(measureFile(file.subarray(0, length)).model).toBeUndefined()
    }
  })
})

describe("advice", () => {
  const margins = (x: number, y: number) => (Math.max(x, y) < 32 ? [8 * x, 8 * y, x * y, 255] : [0, 0, 0, 0])
  const tiles = pngBytes(pixelArt(256))
  const CASES = {
    exclude: [{ "screenshots/a.png": painting(128), "screenshots/b.png": painting(128, 128, 1), "hero.png": skin }],
    quality: [{ "art/sky.png": painting(200), "art/tiles.png": tiles }],
    textures: [{ "rock.glb": texturedGlb([painting(128)], baseColor()) }],
    scale: [{ "sky.png": painting(2100, 160) }],
    trim: [{ "a.png": pngBytes(bitmapFrom(512, 512, margins)) }, { atlas: ["a.png"] }],
    audio: [{ "hit.wav": toneWav({ frames: 24_000 }) }],
    encoding: [{ "rock.glb": texturedGlb([], {}, { cells: 40 }) }],
    maxSize: [{ "road.glb": texturedGlb([painting(2600, 128)], baseColor()) }],
    shareTextures: [{ "a.glb": model(1), "b.glb": model(2), "c.glb": model(3) }]
  }

  it.each(Object.entries(CASES))(
    "on %s can be pasted, shrinks the pack, and is not given again",
    async (key, [files, given]) => {
      const about = ({ advice }) => advice.filter(({ where, paste }) => where === key || paste.includes(`"${key}"`))
      const before = await reportOn(files, given)
      const [{ where, paste, settings, saves }] = about(before)
      expect(JSON.parse(where === "" ? `{${paste}}` : `{"${where}": [${paste}]}`)).toEqual(settings)
      const { out, warnings } = await build(files, { ...given, ...settings })
      const after = await run(report(out))
      expect([warnings, about(after)]).toEqual([[], []])
      const measure = key === "trim" ? "gpuBytes" : "downloadBytes"
      expect(before[measure] - after[measure]).toBeGreaterThan(saves[measure] / 2)
    }
  )

  it("spares pixel art of any size, as a file, on a page or in a model", async () => {
    const art = (x: number, y: number) => [
      40 * (((x * x + 7 * y * y) >> 3) % 7),
      60 * ((x * y) % 5),
      30 * ((x + y) % 3)
    ]
    const map = pngBytes(bitmapFrom(2100, 128, art))
    const nearest = (json) =>
      Object.assign(json, { samplers: [{ magFilter: 9728 }], textures: [{ source: 0, sampler: 0 }] })
    const files = {
      "world/map.png": map,
      "world/block.glb": texturedGlb([painting(2100, 32)], baseColor(), { edit: nearest }),
      "ui/tiles.png": tiles,
      "ui/noisy-icon.png": painting(32),
      "ui/portrait.png": painting(256)
    }
    const { advice } = await reportOn(files, { atlas: ["ui"], textures: "webp" })
    expect(advice.map(({ paste }) => paste)).toEqual([
      '{ "match": "ui/portrait.png", "textures": "webp", "quality": 80 }'
    ])
  })

  it("goes into the tier that was weighed, and excludes nothing that is needed or grouped", async () => {
    const files = { "promo/sky.png": painting(200), "hero.png": skin }
    const settings = { tiers: { high: {}, low: { scale: 0.9 } }, groups: { all: ["**"] } }
    expect((await reportOn(files, settings, { tier: "low" })).advice.map(({ where }) => where)).toEqual([
      "tiers.low.rules"
    ])
    const contents = { level: "", "promo/logo": noise("a", 50_000), "promo/poster": noise("b", 50_000) }
    const { advice } = await run(report(folderOf(packOf(contents, { needs: { level: ["promo/logo"] } }))))
    expect(advice.map(({ settings }) => settings)).toEqual([{ exclude: ["promo/poster"] }])
  })

  it("tells sounds apart by what the manifest says", () => {
    const sound = (id: string, codec: string, durationSeconds: number, kilobits: number, more = {}, variant = {}) => {
      const files = [{ ...recordOf(id, id), byteLength: durationSeconds * kilobits * 125 }]
      const variants = [{ id: "default", file: id, durationSeconds, sampleRate: 48_000, channels: 2, ...variant }]
      return { id, kind: "sound", codec, files, variants, ...more }
    }
    const loop = { playback: { kind: "loop", startFrame: 0, endFrame: 9 } }
    const assets = [
      sound("boom.ogg", "ogg", 8, 192),
      sound("done.ogg", "ogg", 60, 64, { stream: true }),
      sound("loop.ogg", "ogg", 60, 96, {}, loop),
      sound("song.mp3", "mp3", 60, 320),
      sound("step.wav", "wav", 2, 1536)
    ]
    expect(weighPack(JSON.parse(manifestOf(assets)), new Map()).report.advice.map(({ paste }) => paste)).toEqual([
      '{ "match": ["song.mp3", "loop.ogg"], "bitrate": 64 }',
      '{ "match": "step.wav", "audio": ["ogg", "mp3"], "bitrate": 96 }',
      '{ "match": "boom.ogg", "mono": true, "bitrate": 48 }',
      '{ "match": "song.mp3", "stream": true }'
    ])
  })

  it("names assets by few globs", () => {
    const globs = (find, ids: string[], spared: string[]) => find(ids, spared).map(({ glob }) => glob)
    expect(globs(cover, ["a/b/1.png", "a/b/c/2.png"], [])).toEqual(["a/b"])
    expect(globs(cover, ["s/1.wav", "s/x/2.wav"], ["s/x/3.ogg"])).toEqual(["s/**/*.wav"])
    expect(globs(cover, ["ui/bg-1.png", "ui/bg-2.png"], ["ui/coin.png"])).toEqual(["ui/bg-*"])
    expect(globs(coverByFolders, ["ui/bg-1.png", "ui/bg-2.png"], ["ui/a.wav"])).toEqual(["ui/bg-1.png", "ui/bg-2.png"])
    expect(globs(cover, ["ui/a.png", "ui/b.png"], ["@assets/ui/b.png"])).toEqual(["ui/a.png"])
  })
})

describe("the command", () => {
  it("finds a pack wherever verify does, reads just one tier's images and models, and checks them", async () => {
    const { out } = await build(GAME, { archive: true, tiers: { high: {}, low: { scale: 0.5 } } })
    const files = readTree(out)
    const site = await serve(files)
    const { path: _, ...local } = await run(report(out, { tier: "low" }))
    for (const target of [join(out, "assets.json"), join(out, "assets.zip"), `${site.url}assets.zip`]) {
      expect(await run(report(target, { tier: "low" }))).toMatchObject(local)
    }
    site.takePaths()
    expect(await run(report(site.url, { tier: "low" }))).toMatchObject(local)
    const read = site.takePaths().filter((path) => path !== "assets.json")
    expect(
      sum(
        read.map((path) => files[path]),
        "length"
      )
    ).toBe(local.downloadBytes - assetIn(local, "hit.wav").downloadBytes)

    const unknown = await ashfoxJson(["report", out, "--tier", "lo"])
    expect(unknown).toMatchObject({ status: 2, diagnostics: [{ hint: "Its tiers are high, low." }] })
    const glb = read.find((path) => path.endsWith(".glb"))
    writeFiles(out, { [glb]: files[glb].with(99, 0) })
    const damaged = await ashfoxJson(["report", out])
    expect(damaged).toMatchObject({ status: 3, diagnostics: [{ code: "output.integrity", file: `pack/${glb}` }] })
  })

  it("takes a workspace's pack", async () => {
    const cwd = folderOf(workspaceFiles())
    await ashfox(["build"], { cwd })
    expect((await ashfoxJson(["report", "dist/game"], { cwd })).result.gpuBytes).toBeGreaterThan(0)
  })

  it("shows stray screenshots first among 10,000 assets, on a short page where ids are text", async () => {
    const file = (id: string, at: number, byteLength: number) => {
      const record = { ...recordOf(`${at}.bin`, id), byteLength }
      return { id, kind: "file", file: record.path, files: [record] }
    }
    const ids = Array.from({ length: 10_000 }, (_, at) => `levels/${at % 97}/${at}.json`)
    const assets = [
      ...ids.map((id, at) => file(id, at, 300)),
      ...[1, 2, 3].map((at) => file(`docs/screenshots/${at}.png`, -at, 1_800_000)),
      file("odd\n\u001b[2J\u202ename", -4, 90_000)
    ].sort((a, b) => (a.id < b.id ? -1 : 1))
    const { stdout } = await ashfox(["report", folderOf({ "assets.json": manifestOf(assets) })])
    const lines = stdout.split("\n")
    expect(lines.length).toBeLessThan(45)
    expect(lines[4]).toMatch(/^ +5\.1 MiB +64% █{8} .* docs\/screenshots +3 assets$/)
    expect(stdout).toContain('Add to "exclude":  "docs/screenshots"')
    expect(stdout).toContain("odd\ufffd\ufffd[2J\ufffdname")
  })
})

describe("a pack that offers a choice", () => {
  it("is compared for a player of one tier, and verified in all", async () => {
    const tiers = (scale: number) => ({ tiers: { high: {}, low: { rules: [{ match: "back/sky.png", scale }] } } })
    const [plain, old, next] = [await build(GAME), await build(GAME, tiers(0.5)), await build(GAME, tiers(0.25))]
    const changes = async (from, to, tier?: string) => {
      const { changed, download, tier: found } = await run(diff(from.out, to.out, { tier }))
      return [found, changed.map(({ id }) => id), download.length]
    }
    expect(await changes(old, next)).toEqual(["high", [], 1])
    expect(await changes(old, next, "low")).toEqual(["low", ["back/sky.png"], 2])
    expect(await changes(plain, next, "low")).toEqual(["low", ["back/sky.png"], 2])
    expect(await changes(next, plain, "low")).toEqual([undefined, ["back/sky.png"], 1])
    expect((await faultsOf(diff(old.out, next.out, { tier: "tiny" })))[0].code).toBe("cli.arguments")
    const { downloadBytes, manifestBytes } = await run(report(next.out, { tier: "low" }))
    const { result } = await ashfoxJson(["diff", old.out, next.out, "--tier", "low"])
    expect(result.totalBytes).toBe(downloadBytes + manifestBytes)

    const files = readTree(next.out)
    const { path } = result.download.find((file) => file.path !== "assets.json")
    expect((await run(verify((await serve(files)).url))).kind).toBe("pack")
    const site = await serve({ ...files, [path]: files[path].with(40, files[path][40] ^ 1) })
    expect(await faultsOf(verify(site.url))).toMatchObject([{ file: path }])
  })

  it("is compared for a player of one sound format", async () => {
    const pack = (contents: Record<string, string>) => {
      const [first, ...alternatives] = Object.keys(contents).map((codec) => ({
        codec,
        variants: [{ id: "default", file: `a.${codec}`, durationSeconds: 1, sampleRate: 8000, channels: 1 }]
      }))
      const files = Object.entries(contents).map(([codec, content]) => recordOf(`a.${codec}`, content))
      const manifest = canonicalJson(
        JSON.parse(manifestOf([{ id: "a", kind: "sound", ...first, alternatives, files }]))
      )
      return { out: folderOf({ "assets.json": manifest }), manifestBytes: manifest.length }
    }
    const old = pack({ ogg: "ogg", mp3: "a long mp3" })
    for (const [contents, codec, bytes] of [
      [{ ogg: "new ogg", mp3: "a long mp3" }, "ogg", 7],
      [{ ogg: "new ogg", mp3: "a longer mp3" }, "mp3", 12],
      [{ ogg: "ogg" }, "mp3", 3]
    ] as const) {
      const { out, manifestBytes } = pack(contents)
      const total = bytes + manifestBytes
      expect(await run(diff(old.out, out))).toMatchObject({
        codec,
        changed: [{ downloadBytes: bytes }],
        downloadBytes: total,
        totalBytes: total
      })
    }
  })
})
