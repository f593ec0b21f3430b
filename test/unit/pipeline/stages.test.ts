import * as Effect from "effect/Effect"
import { read as parseKtx2 } from "ktx-parse"
import { describe, expect, it } from "vitest"
import { readOne } from "../../../src/apps/pipeline/deliveries/lone-source.ts"
import { applyTransforms } from "../../../src/apps/pipeline/engine/transform.ts"
import { BUILT_IN } from "../../../src/apps/pipeline/toolkit/built-in.ts"
import { withBuild } from "../../../src/apps/pipeline/toolkit/current.ts"
import { packSettings } from "../../../src/apps/pipeline/toolkit/settings.ts"
import { resolveSettings } from "../../../src/domain/base/settings.ts"
import { parseManifest } from "../../../src/domain/deliveries/pack/manifest-read.ts"
import { evidenceOf, untruths } from "../../../src/domain/deliveries/pack/truth.ts"
import { Encoder } from "../../../src/ports/encoder.ts"
import { independentReader } from "../../support/gltf-check.ts"
import { textOf } from "../../support/gltf-sources.ts"
import { pngChunk, pngData, pngFrom, pngHeader, tinyJpeg, tinyWebp } from "../../support/images.ts"
import { describeWith } from "../../support/needs.ts"
import { intercept, memoryProject, placesOf, sha256 } from "../../support/projects.ts"
import { convert } from "../../support/sounds.ts"
import {
  baseColor,
  bitmapFrom,
  bumps,
  differences,
  errorsInPack,
  lengthError,
  openGlb,
  photo,
  pixelArt,
  pixelAt,
  pngBytes,
  readKtx2,
  readPng,
  readWithFfmpeg,
  speckles,
  texturedGlb
} from "../../support/textures.ts"

const filesBelow = (project, folder: string): Record<string, Uint8Array> =>
  Object.fromEntries(
    Object.keys(project.snapshot(folder)).map((path) => [path.slice(folder.length + 1), project.disk.read(path)])
  )

/** Builds a folder, and checks it with our validator and each model with Khronos's. */
const build = async (sources, options) => {
  const project = memoryProject(sources)
  const calls: string[] = []
  const spy = intercept(Encoder, (method, args, call) => {
    calls.push(method)
    return call(...args)
  })
  const result = await project.buildFolder(options, spy)
  expect(result.errors).toBeUndefined()
  expect((await project.verify("/out")).errors).toBeUndefined()
  const files = filesBelow(project, "/out")
  const { manifest } = result
  for (const asset of manifest.assets) {
    if (asset.model) expect(await errorsInPack(files, asset.model)).toEqual([])
    expect(asset.files.flatMap(({ path }) => untruths(asset, path, files[path], evidenceOf(manifest)))).toEqual([])
  }
  const asset = (id: string) => manifest.assets.find((one) => one.id === id)
  return { ...result, project, calls, files, asset, glb: (id: string) => openGlb(files[asset(id).model]) }
}

const ART = pixelArt()
// An emissive map has no use for alpha, so clear texels would not survive the import.
const MAPS = [photo(), bumps(), speckles(), bitmapFrom(32, 32, (x, y) => pixelAt(ART, x, y).slice(0, 3))]
const crate = texturedGlb(MAPS.map(pngBytes), {
  ...baseColor(),
  normalTexture: { index: 1 },
  occlusionTexture: { index: 2 },
  emissiveTexture: { index: 3 }
})
const bark = pngBytes(photo(300, 40))
const tree = (cells: number, edit?) => texturedGlb([bark], baseColor(), { cells, edit })

const trianglesIn = async (glb: Uint8Array) =>
  (await (await independentReader()).readBinary(glb))
    .getRoot()
    .listMeshes()[0]
    .listPrimitives()[0]
    .getIndices()
    .getCount() / 3

it("does no more than import when nothing is asked for", async () => {
  const { calls, jobs, manifest } = await build({ "crate.glb": crate, "coin.png": bark }, {})
  expect([calls, jobs.run, manifest.sharedTextures]).toEqual([["meshDecoders"], 3, undefined])
})

describeWith("ffmpeg", "WebP textures", () => {
  it("compresses each slot as far as it can bear", async () => {
    const { glb, asset } = await build({ "crate.glb": crate }, { textures: "webp" })
    const { json, images } = glb("crate.glb")
    expect(asset("crate.glb").requiredExtensions).toEqual(["EXT_texture_webp"])
    expect(json.textures).toEqual(MAPS.map((_, source) => ({ extensions: { EXT_texture_webp: { source } } })))
    const [color, normal, data, art] = images.map(readWithFfmpeg)
    expect(differences(color, MAPS[0]).mean).toBeLessThan(3)
    expect(lengthError(normal)).toBeLessThan(0.035)
    expect(differences(data, MAPS[2]).most).toBeLessThanOrEqual(2)
    expect(art).toEqual(MAPS[3])
    for (const [at, image] of images.entries()) expect(image.length).toBeLessThan(pngBytes(MAPS[at]).length)
  })

  it("keeps a file that WebP would make larger, and declares nothing", async () => {
    const jpeg = convert(pngBytes(speckles()), "-c:v mjpeg -flags:v +bitexact -q:v 20 -f image2")
    const { glb } = await build(
      { "a.glb": texturedGlb([jpeg], { occlusionTexture: { index: 0 } }) },
      { textures: "webp" }
    )
    expect(glb("a.glb").images).toEqual([new Uint8Array(jpeg)])
    expect(glb("a.glb").json.extensionsUsed).toBeUndefined()
  })

  it("makes PNG sprites smaller without changing a pixel, and leaves the others", async () => {
    const deep = pngFrom(pngHeader(64, 1, 16, 0), pngData(Array.from({ length: 129 }, (_, at) => at)))
    const { files, asset } = await build(
      { "a.png": pngBytes(pixelArt()), "b.jpg": tinyJpeg(), "c.png": deep },
      { textures: "webp", hash: false }
    )
    expect(["a.png", "b.jpg", "c.png"].map((id) => asset(id).image)).toEqual(["a.webp", "b.jpg", "c.png"])
    expect(readWithFfmpeg(files["a.webp"])).toEqual(pixelArt())
  })

  it("keeps the format of a capped JPEG or WebP, and of a texture's fallback", async () => {
    const offerBoth = (json) => {
      json.textures = [{ source: 0, extensions: { EXT_texture_webp: { source: 1 } } }]
    }
    const pair = [convert(bark, "-c:v mjpeg -f image2"), convert(bark, "-c:v libwebp -f webp")]
    const { glb } = await build(
      { "a.glb": texturedGlb(pair, baseColor(), { edit: offerBoth }) },
      { tier: "low", textures: "ktx2" }
    )
    const { json, images } = glb("a.glb")
    expect(json.images.map(({ mimeType }) => mimeType)).toEqual(["image/jpeg", "image/webp"])
    expect([json.extensionsUsed, json.extensionsRequired]).toEqual([["EXT_texture_webp"], undefined])
    for (const image of images) expect(readWithFfmpeg(image)).toMatchObject({ width: 256, height: 34 })
  })

  it("drops the WebP extension from a model whose WebP becomes KTX2", async () => {
    const webp = convert(pngBytes(photo()), "-c:v libwebp -f webp")
    const { json } = (await build({ "a.glb": texturedGlb([webp], baseColor()) }, { textures: "ktx2" })).glb("a.glb")
    expect([json.extensionsUsed, json.extensionsRequired]).toEqual([["KHR_texture_basisu"], ["KHR_texture_basisu"]])
  })
})

describe("KTX2 textures", () => {
  it("gives each slot its codec and colour space, with every mip level", async () => {
    const { glb, asset } = await build({ "crate.glb": crate, "coin.png": bark }, { textures: "ktx2" })
    const { json, images } = glb("crate.glb")
    expect(asset("crate.glb").requiredExtensions).toEqual(["KHR_texture_basisu"])
    const forms = images.slice(0, 3).map((image) => {
      const {
        levels,
        dataFormatDescriptor: [format]
      } = parseKtx2(image)
      return [levels.length, format.colorModel, format.colorPrimaries, format.transferFunction]
    })
    const [etc1sSrgb, uastcLinear] = [
      [7, 163, 1, 2],
      [7, 166, 0, 1]
    ]
    expect(forms).toEqual([etc1sSrgb, uastcLinear, uastcLinear])
    expect(differences(await readKtx2(images[0]), MAPS[0]).mean).toBeLessThan(6)
    // The source's normals are up to a third too short.
    for (const level of [0, 3]) expect(lengthError(await readKtx2(images[1], level))).toBeLessThan(0.12)
    expect([json.textures[3], images[3]]).toEqual([{ source: 3 }, pngBytes(MAPS[3])])
    expect(asset("coin.png").files[0].sha256).toBe(sha256(bark))
  })

  it("warns when all of them must stay exact", async () => {
    const { warnings } = await build(
      { "a.glb": texturedGlb([pngBytes(pixelArt())], baseColor()) },
      { textures: "ktx2" }
    )
    expect(warnings).toMatchObject([{ code: "texture.kept" }])
  })
})

describe("tiers and the optimized encoding", () => {
  it("caps textures and simplifies meshes, but leaves sprites", async () => {
    const sources = { "tree.glb": tree(16), "coin.png": bark }
    const found = []
    for (const tier of ["desktop", "mobile", "low"]) {
      const { files, asset, glb } = await build(sources, { tier })
      found.push([await trianglesIn(files[asset("tree.glb").model]), readPng(glb("tree.glb").images[0]).width])
      expect(asset("coin.png").width).toBe(300)
    }
    expect(found.map(([, width]) => width)).toEqual([300, 300, 256])
    expect(found[0][0]).toBe(512)
    expect(found[1][0]).toBeLessThanOrEqual(256)
    expect(found[2][0]).toBeLessThan(found[1][0])
  })

  it("keeps an unread attribute unless it is told to drop it", async () => {
    for (const dropAttributes of [false, true]) {
      const { glb, asset } = await build({ "tree.glb": tree(16) }, { encoding: "optimized", dropAttributes })
      expect("TEXCOORD_1" in glb("tree.glb").json.meshes[0].primitives[0].attributes).toBe(!dropAttributes)
      expect(asset("tree.glb").requiredExtensions).toContain("EXT_meshopt_compression")
    }
  })

  it("changes the images of an optimized model and nothing else", async () => {
    const geometry = async (options) => {
      const { files, asset } = await build({ "tree.glb": tree(16) }, { encoding: "optimized", ...options })
      const root = (await (await independentReader()).readBinary(files[asset("tree.glb").model])).getRoot()
      return {
        required: asset("tree.glb").requiredExtensions,
        arrays: root.listAccessors().map((one) => one.getArray())
      }
    }
    const { required, arrays } = await geometry({})
    expect(await geometry({ textures: "webp" })).toEqual({ required: [...required, "EXT_texture_webp"], arrays })
  })

  it("keeps a model optimized that came so, attributes and all", async () => {
    const work = Effect.fnUntraced(function* (pipeline) {
      const made = (product, settings) =>
        Effect.map(
          applyTransforms(
            pipeline,
            [{ id: "tree.glb", path: "tree.glb", product }],
            resolveSettings(packSettings(BUILT_IN), settings)
          ),
          ({ assets }) => assets[0].product
        )
      const { product } = yield* readOne(pipeline, "tree.glb")
      const first = yield* made(product, { encoding: "optimized", keepAttributes: true })
      const same = yield* made(first, { encoding: "optimized" })
      const low = yield* made(first, { tier: "mobile", textures: "webp" })
      return { first, same, low, glb: (yield* pipeline.contents.read([low.file]))[0], warnings: [] }
    })
    const project = memoryProject({ "tree.glb": tree(32) })
    const { first, same, low, glb } = await project.run(
      withBuild({ root: "/project", purpose: "test", cache: "write" }, work)
    )
    expect(same).toBe(first)
    expect(low.requiredExtensions).toEqual([...first.requiredExtensions, "EXT_texture_webp"])
    expect(low.requiredExtensions).toContain("EXT_meshopt_compression")
    expect(await trianglesIn(glb)).toBeLessThanOrEqual(1024)
    expect(openGlb(glb).json.meshes[0].primitives[0].attributes).toHaveProperty("TEXCOORD_1")
  })

  it("renumbers no view, and touches no image of its own, beside an unknown extension", async () => {
    const foreign = (json) => {
      json.extensions = { ACME_table: { image: 1, bufferView: json.bufferViews.push({ ...json.bufferViews[0] }) - 1 } }
    }
    const source = texturedGlb([bark, bark], baseColor(), { edit: foreign })
    const { glb, warnings } = await build({ "a.glb": source }, { tier: "low", textures: "webp" })
    const { json, images } = glb("a.glb")
    expect(json.bufferViews[json.extensions.ACME_table.bufferView].byteLength).toBe(36)
    expect([json.images[0].mimeType, images[1]]).toEqual(["image/webp", bark])
    expect(warnings.map(({ message }) => message)).toEqual([
      "The tier allows 256 pixels, but image 1 stays 300×40, since only an unknown extension reads it."
    ])
  })

  it("keeps the bytes of a replaced image where an unknown extension names their view", async () => {
    const foreign = (json) => {
      json.extensions = { ACME_table: { bufferView: json.images[0].bufferView } }
    }
    const source = texturedGlb([bark], baseColor(), { edit: foreign })
    const { json } = (await build({ "a.glb": source }, { encoding: "optimized", textures: "webp" })).glb("a.glb")
    expect(json.images[0].mimeType).toBe("image/webp")
    expect(json.bufferViews[json.extensions.ACME_table.bufferView].byteLength).toBe(bark.length)
  })
})

describe("shared textures", () => {
  const forest = { "a.glb": tree(16), "deep/er/b.glb": tree(17), "Textures/c.glb": tree(18), "crate.glb": crate }

  it.each([true, false])("encodes and stores an image once, with hash %s", async (hash) => {
    const options = { shareTextures: true, encoding: "optimized", textures: "webp", tier: "low", archive: true, hash }
    const { manifest, glb, asset, calls, project, files } = await build(forest, options)
    const [{ path, sha256: digest }, ...others] = manifest.sharedTextures
    expect([path, others]).toEqual([`textures/${digest.slice(0, 12)}.webp`, []])
    const uris = ["a.glb", "deep/er/b.glb", "Textures/c.glb"].map((id) => glb(id).json.images[0].uri)
    expect(uris).toEqual([path, `../../${path}`, path.slice("textures/".length)])
    expect(asset("a.glb").requiredExtensions).toContain("EXT_meshopt_compression")
    expect(glb("crate.glb").images.every(Boolean)).toBe(true)
    expect(calls.filter((method) => method === "encodeImage").length).toBe(1 + MAPS.length)
    expect((await project.verify("/out/assets.zip")).errors).toBeUndefined()

    expect((await project.buildFolder(options)).jobs.run).toBe(0)
    for (const key of project.cache.keys()) if (key.startsWith("blob")) project.cache.delete(key)
    project.disk.remove("/out")
    await project.buildFolder(options)
    expect(filesBelow(project, "/out")).toEqual(files)
  })

  it("tells of a model whose texture the manifest lacks", async () => {
    const { manifest, asset, files } = await build(forest, { shareTextures: true })
    const { model } = asset("a.glb")
    expect(
      untruths(asset("a.glb"), model, files[model], evidenceOf({ ...manifest, sharedTextures: [] }))
    ).toMatchObject([
      { message: `The model refers to "${manifest.sharedTextures[0].path}", which the manifest does not list.` }
    ])
  })
})

describe("atlases", () => {
  const pictures = {
    "ui/a.png": pixelArt(20, 1),
    "ui/b é.png": photo(33, 7),
    "ui/twin.png": pixelArt(20, 1),
    "fx/dot.png": photo(1)
  }
  const sprites = Object.fromEntries(Object.entries(pictures).map(([id, bitmap]) => [id, pngBytes(bitmap)]))

  it("packs each glob's sprites, exactly and with their edges repeated", async () => {
    const { manifest, asset, files } = await build(
      { ...sprites, "loose.png": bark },
      { atlas: ["ui", "**/dot.png", "ui/a.png"] }
    )
    expect(manifest.assets.filter(({ kind }) => kind === "atlas").map(({ id }) => id)).toEqual([
      "atlas:dot-0",
      "atlas:ui-0"
    ])
    for (const [id, bitmap] of Object.entries(pictures)) {
      const { frame, atlas, image, ...rest } = asset(id)
      const { width, height } = bitmap
      expect(rest).toEqual({ id, kind: "sprite", files: [], width, height, pixelsPerUnit: 16, filter: "nearest" })
      const [page, within] = [readPng(files[image]), (at, size) => Math.min(size - 1, Math.max(0, at - 2))]
      expect(bitmapFrom(width + 4, height + 4, (x, y) => pixelAt(page, frame.x - 2 + x, frame.y - 2 + y))).toEqual(
        bitmapFrom(width + 4, height + 4, (x, y) => pixelAt(bitmap, within(x, width), within(y, height)))
      )
      const sheet = JSON.parse(new TextDecoder().decode(files[asset(atlas).data]))
      expect([`atlases/${sheet.meta.image}`, sheet.frames[id].frame]).toEqual([
        image,
        { x: frame.x, y: frame.y, w: width, h: height }
      ])
    }
    expect(asset("ui/twin.png").frame).toEqual(asset("ui/a.png").frame)
    expect(Object.keys(files).filter((path) => /^(ui|fx)/.test(path))).toEqual([])
    expect(asset("loose.png").files).toHaveLength(1)
  })

  it("takes JPEG and WebP, and says what it leaves out", async () => {
    const moving = pngFrom(pngHeader(1, 1), pngChunk("acTL", [0, 0, 0, 1, 0, 0, 0, 0]), pngData([0, 1, 2, 3, 4]))
    const sources = {
      "a.jpg": tinyJpeg(),
      "b.webp": tinyWebp(),
      "moving.png": moving,
      "wide.png": pngBytes(photo(2045, 1))
    }
    const { asset, warnings } = await build(sources, { atlas: ["*", "nothing"], textures: "webp", hash: false })
    expect([asset("a.jpg").image, asset("b.webp").image]).toEqual(["atlases/sprites-0.webp", "atlases/sprites-0.webp"])
    expect(placesOf(warnings).sort()).toEqual([
      "warning atlas.left-out moving.png",
      "warning atlas.left-out wide.png",
      "warning source.glob undefined"
    ])
  })

  it("refuses a bad glob, and a source that wants a page's path", async () => {
    const project = memoryProject({ ...sprites, "atlases/ui-0.png": bark })
    expect((await project.buildFolder({ atlas: ["ui/../a"] })).errors).toMatchObject([{ code: "cli.arguments" }])
    expect(placesOf((await project.buildFolder({ atlas: "ui", hash: false })).errors)).toEqual([
      "error pack.collision atlases/ui-0.png"
    ])
  })

  it("catches a manifest that lies about one", async () => {
    const { manifest, files, asset } = await build(sprites, { atlas: ["ui"], hash: false })
    const faultsAfter = (id: string, change: object) => {
      const assets = manifest.assets.map((one) => (one.id === id ? { ...one, ...change } : one))
      const { value, diagnostics } = parseManifest(textOf({ ...manifest, assets }))
      const found = value?.assets.flatMap((one) =>
        one.files.flatMap(({ path }) => untruths(one, path, files[path], evidenceOf(value)))
      )
      return (found ?? diagnostics).map(({ message }) => message).join("\n")
    }
    const { frame } = asset("ui/a.png")
    expect(faultsAfter("ui/a.png", {})).toBe("")
    expect(faultsAfter("ui/a.png", { frame: { ...frame, x: frame.x - 1 } })).toMatch(
      /gives the frame "ui\/a.png" of "atlas:ui-0"/
    )
    expect(faultsAfter("ui/a.png", { frame: { ...frame, y: 999 } })).toMatch(/leaves the page/)
    expect(faultsAfter("ui/a.png", { width: 3 })).toMatch(/not of its own size/)
    expect(faultsAfter("ui/a.png", { atlas: "fx/dot.png" })).toMatch(/is not an atlas/)
    expect(faultsAfter("ui/a.png", { image: "fx/dot.png" })).toMatch(/not that of its page/)
    expect(faultsAfter("ui/a.png", { frame: undefined })).toMatch(/needs both/)
    expect(faultsAfter("ui/twin.png", { id: "ui/twins.png" })).toMatch(/"ui\/twin.png" of "atlas:ui-0" as null/)
    expect(faultsAfter("atlas:ui-0", { width: 999 })).toMatch(/gives the width of "atlas:ui-0" as 999/)
    const { image, data } = asset("atlas:ui-0")
    expect(faultsAfter("atlas:ui-0", { data: image })).toMatch(/exactly one field/)
    expect(untruths(asset("atlas:ui-0"), data, textOf([]), evidenceOf(manifest))[0].message).toMatch(
      /not the JSON of a sprite sheet/
    )
  })
})

it("gives each pack of a workspace its own settings, and names the encoders in the receipt", async () => {
  const assets = [{ id: "tree", source: "tree", path: "a/b" }, { glob: "more/**" }, { id: "item:coin", source: "coin" }]
  const small = {
    encoding: "optimized",
    tier: "low",
    textures: "webp",
    shareTextures: true,
    atlas: "item:*",
    archive: true
  }
  const project = memoryProject({
    "tree.glb": tree(16),
    "more/tree.glb": tree(17),
    "coin.png": pngBytes(pixelArt()),
    ".ashfoxworkspace": JSON.stringify({
      exports: [
        { name: "tree", file: "tree.glb" },
        { name: "coin", file: "coin.png" }
      ],
      packs: [
        { name: "plain", assets },
        { name: "small", ...small, assets }
      ]
    })
  })
  const { bundlePath, warnings } = await project.buildWorkspace()
  expect(warnings).toEqual([])
  expect((await project.verify("/project/dist/build")).receipt.toolchain).toMatch(/jsquash\/webp.*meshoptimizer/)
  const [plain, packed] = ["plain", "small"].map((name) =>
    filesBelow(project, `${bundlePath}/assets/${name}/game-assets`)
  )
  expect(Object.keys(plain).sort()).toEqual(["a/b/tree.glb", "assets.json", "more/tree.glb", "sprites/coin.png"])
  expect(Object.keys(packed).sort().join(" ")).toMatch(
    /^a\/b\/tree.glb assets.json atlases\/item-0.json atlases\/item-0.webp more\/tree.glb textures\/[\da-f]{12}.webp$/
  )
  expect(await errorsInPack(packed, "a/b/tree.glb")).toEqual([])
})
