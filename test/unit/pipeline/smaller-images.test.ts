/** The settings `quality`, `scale`, `trim` and `maxSize`. Lossy files are read back by FFmpeg. */
import { describe, expect, it } from "vitest"
import { parseManifest } from "../../../src/domain/deliveries/pack/manifest-read.ts"
import { evidenceOf, untruths } from "../../../src/domain/deliveries/pack/truth.ts"
import { Encoder } from "../../../src/ports/encoder.ts"
import { aseFile, cel, layer, slice } from "../../support/aseprite-files.ts"
import { textOf } from "../../support/gltf-sources.ts"
import { pngChunk, pngData, pngFrom, pngHeader } from "../../support/images.ts"
import { describeWith } from "../../support/needs.ts"
import { intercept, memoryProject } from "../../support/projects.ts"
import { convert } from "../../support/sounds.ts"
import {
  baseColor,
  bitmapFrom,
  bumps,
  differences,
  openGlb,
  photo,
  pixelArt,
  pixelAt,
  pngBytes,
  readKtx2,
  readPng,
  readWithFfmpeg,
  texturedGlb
} from "../../support/textures.ts"

/** Builds and verifies. `encoded` has the width of each image that went to an encoder. */
const buildIn = async (project, options) => {
  const encoded: number[] = []
  const spy = intercept(Encoder, (method, args, call) => {
    if (method === "encodeImage") encoded.push(args[0].width)
    return call(...args)
  })
  const { errors, manifest, warnings } = await project.buildFolder(options, spy)
  expect(errors).toBeUndefined()
  expect((await project.verify("/out")).errors).toBeUndefined()
  const asset = (id: string) => manifest.assets.find((one) => one.id === id)
  const read = (path: string): Uint8Array => project.disk.read(`/out/${path}`)
  return {
    manifest,
    encoded,
    asset,
    read,
    said: warnings.map(({ code, message }) => `${code}: ${message}`),
    image: (id: string) => read(asset(id).image),
    textures: (id: string) => openGlb(read(asset(id).model)).images,
    sheet: (id: string) => JSON.parse(Buffer.from(read(asset(asset(id).atlas).data)).toString())
  }
}
const build = (sources, options) => buildIn(memoryProject(sources), options)

const cut = (bitmap, { x, y, width, height }) => bitmapFrom(width, height, (u, v) => pixelAt(bitmap, x + u, y + v))
const pixelsOf = (bitmap) =>
  Array.from({ length: bitmap.width * bitmap.height }, (_, at) => [...bitmap.pixels.subarray(4 * at, 4 * at + 4)])

const GRAIN = photo(64)
/** One hue with so much grain that lossy WebP is the smaller file. */
const tinted = (channel: number, width = 21, height = 19) =>
  bitmapFrom(width, height, (x, y) =>
    [0, 1, 2].map((at) => (at === channel ? 215 : 20) + (pixelAt(GRAIN, x, y)[at] % 19))
  )
/** How much of the other two hues the worst pixel has. */
const foreign = (pixels: number[][], channel: number) =>
  Math.max(...pixels.flatMap((pixel) => pixel.slice(0, 3).filter((_, at) => at !== channel)))

/** `tinted` has up to 38, and a lossy codec adds some of the grain's brightness. */
const PURE = 60

/** A red disc on clear green. */
const RED = tinted(0, 64, 64)
const disc = bitmapFrom(64, 48, (x, y) => (Math.hypot(x - 40, y - 20) < 15 ? pixelAt(RED, x, y) : [0, 255, 0, 0]))

const HUES = [0, 1, 2]
const sheet = aseFile(
  HUES.map((hue) => [
    ...(hue === 0 ? [layer(), slice("box", [0, 1, 3, 15, 11, 3, 3, 9, 5, 7, 11])] : []),
    cel(0, pixelsOf(tinted(hue)), { width: 21 })
  ]),
  { width: 21, height: 19 }
)
const LOSSY = { textures: "webp", quality: 80 }

describeWith("ffmpeg", "quality", () => {
  it("makes sprites smaller, and keeps a file that it cannot", async () => {
    const [png, art] = [pngBytes(photo(96)), pixelArt()]
    const jpeg = (level: number) => convert(png, `-c:v mjpeg -q:v ${level} -f image2`)
    const sources = { "a.png": png, "fine.jpg": jpeg(1), "rough.jpg": jpeg(31), "art.png": pngBytes(art) }
    const rules = [{ match: "rough.jpg", quality: 100 }]
    const [exact, lossy] = [await build(sources, { textures: "webp" }), await build(sources, { ...LOSSY, rules })]
    expect(lossy.image("a.png").length).toBeLessThan(exact.image("a.png").length / 4)
    expect(differences(readWithFfmpeg(lossy.image("a.png")), photo(96)).mean).toBeLessThan(3)
    expect(lossy.asset("fine.jpg").image).toMatch(/\.webp$/)
    expect(lossy.asset("rough.jpg")).toEqual(exact.asset("rough.jpg"))
    expect(lossy.asset("art.png")).toEqual(exact.asset("art.png"))
    expect((await build(sources, { textures: "webp", quality: "lossless" })).manifest).toEqual(exact.manifest)
  })

  it.each([[LOSSY], [{ ...LOSSY, atlas: "*" }], [{ scale: 0.5 }], [{ scale: 0.7, spriteFilter: "linear" }]])(
    "leaves no fringe with %o",
    async (options) => {
      const { asset, image } = await build({ "disc.png": pngBytes(disc), "b.png": pngBytes(tinted(1)) }, options)
      const [whole, { frame }] = [readWithFfmpeg(image("disc.png")), asset("disc.png")]
      const made = frame ? cut(whole, frame) : whole
      const pixels = pixelsOf(made)
      // A smooth filter also reads the clear neighbours of what shows.
      const isRead = (at: number) => [0, 1, -1, made.width, -made.width].some((step) => pixels[at + step]?.[3] > 0)
      const read = pixels.filter((_, at) => isRead(at))
      expect(read.length).toBeGreaterThan(150)
      expect(foreign(read, 0)).toBeLessThan(PURE)
      expect(Math.min(...read.map(([red]) => red))).toBeGreaterThan(190)
    }
  )

  it("keeps alpha exact, and neighbours on a page apart", async () => {
    const sources = Object.fromEntries(HUES.map((hue) => [`${hue}.png`, pngBytes(tinted(hue, 28, 12))]))
    const { asset, image } = await build({ ...sources, "disc.png": pngBytes(disc) }, { ...LOSSY, atlas: "*" })
    expect(Buffer.from(image("0.png")).includes("VP8 ")).toBe(true)
    const page = readWithFfmpeg(image("0.png"))
    for (const hue of HUES) expect(foreign(pixelsOf(cut(page, asset(`${hue}.png`).frame)), hue)).toBeLessThan(PURE)
    const alphas = (bitmap) => pixelsOf(bitmap).map((pixel) => pixel[3])
    expect(alphas(cut(page, asset("disc.png").frame))).toEqual(alphas(disc))
  })

  it("reaches models' textures, but for exact ones", async () => {
    const material = { ...baseColor(), normalTexture: { index: 1 }, emissiveTexture: { index: 2 } }
    const palette = bitmapFrom(32, 32, (x) => [8 * (x & 24), 0, 0])
    const sources = { "a.glb": texturedGlb([photo(), bumps(), palette].map(pngBytes), material) }
    const at = async (quality?, textures = "webp") => (await build(sources, { textures, quality })).textures("a.glb")
    const [usual, low, high, exact] = [await at(), await at(30), await at(95), await at("lossless")]
    expect([0, 1].map((slot) => low[slot].length < usual[slot].length)).toEqual([true, true])
    expect([high[0].length > usual[0].length, high[1], low[2]]).toEqual([true, usual[1], usual[2]])
    expect(readWithFfmpeg(exact[0])).toEqual(photo())
    const error = async (quality) => differences(await readKtx2((await at(quality, "ktx2"))[0]), photo()).mean
    expect(await error(1)).toBeGreaterThan(await error(100))
  })
})

describeWith("ffmpeg", "scale", () => {
  it.each([[{ scale: 0.5 }], [LOSSY], [{ ...LOSSY, scale: 0.7, spriteFilter: "linear" }]])(
    "keeps a sheet's frames apart and its slices in place with %o",
    async (options) => {
      const before = (await build({ "s.ase": sheet }, {})).asset("s.ase")
      const { asset, image } = await build({ "s.ase": sheet }, options)
      const { frames, slices, width, height } = asset("s.ase")
      expect([slices, width, height]).toEqual([before.slices, 21, 19])
      const made = readWithFfmpeg(image("s.ase"))
      for (const [hue, frame] of frames.entries()) {
        const size = [21, 19].map((side) => Math.round(side * (options.scale ?? 1)))
        expect([frame.width, frame.height, frame.durationSeconds]).toEqual([...size, (hue + 1) / 10])
        const withRim = { x: frame.x - 1, y: frame.y - 1, width: frame.width + 2, height: frame.height + 2 }
        expect(foreign(pixelsOf(cut(made, withRim)), hue)).toBeLessThan(PURE)
      }
    }
  )

  it("keeps a lossy source lossy, and no larger", async () => {
    const png = pngBytes(photo(200))
    const sources = {
      "a.jpg": convert(png, "-c:v mjpeg -q:v 12 -f image2"),
      "b.webp": convert(png, "-c:v libwebp -quality 60 -f webp")
    }
    const { asset, image } = await build(sources, { scale: 0.75, textures: "webp" })
    for (const [id, source] of Object.entries(sources)) {
      expect(asset(id)).toMatchObject({ width: 200, resolution: 0.75, image: expect.stringMatching(`${id.slice(1)}$`) })
      expect(readWithFfmpeg(image(id)).width).toBe(150)
      expect(image(id).length).toBeLessThanOrEqual(source.length)
    }
  })

  it("leaves alone what is animated, copied or used by another file", async () => {
    const png = pngBytes(photo(32))
    const moving = pngFrom(pngHeader(1, 1), pngChunk("acTL", [0, 0, 0, 1, 0, 0, 0, 0]), pngData([0, 1, 2, 3, 4]))
    const map = {
      name: "map",
      extensions: ["map"],
      references: () => ["tiles.png"],
      read: ({ bytes }) => ({ bytes }),
      link: (_, urls) => urls["tiles.png"]
    }
    const { asset, said } = await build(
      { "moving.png": moving, "copied.png": png, "tiles.png": png, "level.map": "tiles.png" },
      { scale: 0.5, rules: [{ match: "copied.png", copy: true }], plugins: [{ name: "maps", formats: [map] }] }
    )
    expect(["moving.png", "copied.png", "tiles.png"].filter((id) => "resolution" in asset(id))).toEqual([])
    expect(said).toEqual([
      "sprite.kept: It ships as it is, since it is animated.",
      "sprite.kept: It is not scaled, since another file uses it as it is."
    ])
  })
})

describe("packed sprites", () => {
  const sources = {
    "ui{tps}/disc.png": pngBytes(disc),
    "ui{tps}/none.png": pngBytes(bitmapFrom(9, 9, () => [0, 0, 0, 0]))
  }
  const [DISC, NONE] = Object.keys(sources)

  it("are trimmed to what shows and one pixel more", async () => {
    const { asset, image, sheet } = await build(sources, { atlas: "ui{tps}", trim: true })
    const trim = { x: 25, y: 5, width: 31, height: 31 }
    expect(asset(DISC)).toMatchObject({ width: 64, height: 48, trim })
    expect(cut(readPng(image(DISC)), asset(DISC).frame)).toEqual(cut(disc, trim))
    expect(asset(NONE)).toMatchObject({ width: 9, frame: { width: 1, height: 1 } })
    expect(sheet(DISC).frames[DISC]).toMatchObject({
      trimmed: true,
      spriteSourceSize: { x: 25, y: 5, w: 31, h: 31 },
      sourceSize: { w: 64, h: 48 }
    })
  })

  it("fit a page once they are scaled or trimmed", async () => {
    const wide = pngBytes(bitmapFrom(3000, 2, (x) => [9, 9, 9, x < 100 ? 255 : 0]))
    const rules = [
      { match: "a.png", scale: 0.5 },
      { match: "b.png", trim: true }
    ]
    const { asset } = await build({ "a.png": wide, "b.png": wide, "c.png": wide }, { atlas: "*", rules })
    expect(["a", "b", "c"].map((name) => asset(`${name}.png`).frame?.width)).toEqual([1500, 101, undefined])
  })

  it("are caught where the manifest lies about them", async () => {
    const { manifest, asset, read, sheet } = await build(
      { ...sources, "lone.png": pngBytes(disc) },
      { atlas: "ui{tps}", trim: true, scale: 0.5 }
    )
    expect(sheet(DISC)).toMatchObject({ meta: { scale: "0.5" }, frames: { [DISC]: { sourceSize: { w: 32, h: 24 } } } })
    const faultsAfter = (id: string, change: object) => {
      const assets = manifest.assets.map((one) => (one.id === id ? { ...one, ...change } : one))
      const { value, diagnostics } = parseManifest(textOf({ ...manifest, assets }))
      const found = value?.assets.flatMap((one) =>
        one.files.flatMap(({ path }) => untruths(one, path, read(path), evidenceOf(value)))
      )
      return (found ?? diagnostics).map(({ message }) => message).join("\n")
    }
    const { trim } = asset(DISC)
    expect(faultsAfter(DISC, { trim: { ...trim, x: trim.x - 2 } })).toMatch(/gives the frame "ui\{tps\}\/disc.png"/)
    expect(faultsAfter(DISC, { trim: { ...trim, x: 60 } })).toMatch(/trimmed part leaves it/)
    expect(faultsAfter(DISC, { trim: undefined })).toMatch(/not of its own size/)
    expect(faultsAfter(DISC, { resolution: 0.501 })).toMatch(/gives the resolution/)
    expect(faultsAfter("lone.png", { resolution: undefined })).toMatch(/gives the width of "lone.png" as 64/)
    expect(faultsAfter("lone.png", { trim })).toMatch(/trimmed, but not packed/)
  })
})

it("gives each asset its own settings, and encodes only what a changed rule matches", async () => {
  const model = (width: number) => texturedGlb([pngBytes(photo(width, 40))], baseColor())
  const project = memoryProject({
    "a.png": pngBytes(photo(70)),
    "b.png": pngBytes(photo(71)),
    ...Object.fromEntries(HUES.map((hue) => [`ui/${hue}.png`, pngBytes(photo(40 + 16 * hue))])),
    "big.glb": model(300),
    "small.glb": model(301),
    "plain.glb": model(302)
  })
  const withRules = (quality: number, maxSize: number) =>
    buildIn(project, {
      atlas: "ui",
      rules: [
        { match: ["*.png", "ui/0.png", "ui/1.png", "big.glb"], ...LOSSY },
        { match: ["a.png", "ui/0.png"], quality },
        { match: "big.glb", tier: "low", maxSize: 512 },
        { match: "small.glb", textures: "webp", maxSize }
      ]
    })
  const { asset, textures, said } = await withRules(50, 100)
  expect(said).toEqual([])
  expect(HUES.map((hue) => asset(`ui/${hue}.png`).image.replace(/\.\w+\./, "."))).toEqual(
    ["ui-0.webp", "ui-1.webp", "ui-2.png"].map((name) => `atlases/${name}`)
  )
  expect(readPng(textures("plain.glb")[0]).width).toBe(302)
  expect((await withRules(60, 100)).encoded.sort()).toEqual([48, 70])
  expect((await withRules(60, 64)).encoded).toEqual([64])
  expect(
    (await buildIn(project, { rules: [{ match: "big.glb", tier: "low", maxSize: 280, textures: "webp" }] })).encoded
  ).toEqual([280])
})

it.each([
  [{ quality: 80 }, '"quality" does nothing for "a.png" and 1 other asset, which "textures" does not encode.'],
  [{ quality: 80, textures: "ktx2" }, '"quality" does nothing for "a.png", which "textures" does not encode.'],
  [{ trim: true }, '"trim" does nothing for "a.png".'],
  [{ rules: [{ match: "a.png", maxSize: 8 }] }, '"maxSize" does nothing for "a.png".'],
  [{ rules: [{ match: "b.glb", scale: 0.5 }] }, '"scale" does nothing for "b.glb".']
])("says that %o does nothing", async (options, message) => {
  const png = pngBytes(photo(40))
  const { said } = await build({ "a.png": png, "b.glb": texturedGlb([png], baseColor()) }, options)
  expect(said).toEqual([`settings.idle: ${message}`])
})
