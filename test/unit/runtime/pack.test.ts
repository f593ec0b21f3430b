import { join, relative } from "node:path"
import { pathToFileURL } from "node:url"
import { gzipSync } from "node:zlib"
import { zipSync } from "fflate"
import { describe, expect, it, vi } from "vitest"
import { createStore, openPack } from "../../../src/entries/runtime-node.ts"
import { folderOf, writeFiles } from "../../support/cli.ts"
import { hashedName, manifestOf, noise, packOf, recordOf, textOf } from "../../support/packs.ts"
import { serve } from "../../support/server.ts"

/** Opens packs as successive visits of one player would: a new store each time, on one cache. */
const player = () => {
  const location = folderOf()
  return (url, options = {}) => openPack(url, { store: createStore({ cache: { location }, retries: 0 }), ...options })
}
const open = (url, options = {}) => player()(url, options)

const zipOf = (files, level: 0 | 6 = 0) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)])), { level })

describe("openPack", () => {
  it("takes every way of naming a pack", async () => {
    const files = packOf({ a: "A" }, { folder: "my pack#1/" })
    const zip = zipOf(packOf({ a: "A" }))
    const all = { ...files, "pack.zip": zip, "pack.pak": zip, "nested.ZIP": zipOf(files, 6) }
    const { url } = await serve(all)
    const root = folderOf(all)
    const names = ["my pack#1", "my pack#1/", "my pack#1/assets.json", "pack.zip", "nested.ZIP"]
    const paths = [...names, "pack.pak"].map((name) => join(root, name))
    const urls = names.map((name) => url + name.replace("#", "%23"))
    const locations = [
      ...paths.flatMap((path) => [path, relative(".", path), pathToFileURL(path), pathToFileURL(path).href]),
      ...urls.flatMap((href) => [href, new URL(href), `${href}?v=2#top`])
    ]
    for (const location of locations) expect(textOf(await (await open(location)).bytes("a")), `${location}`).toBe("A")
  })

  it("finds files beside the manifest that a redirect leads to, offline too", async () => {
    const intercept = (path, response) =>
      path === "latest/assets.json" && !!response.writeHead(302, { location: "/v2/assets.json" }).end()
    const site = await serve(packOf({ a: "A" }, { folder: "v2/" }), { intercept })
    const visit = player()
    expect(textOf(await (await visit(`${site.url}latest`)).bytes("a"))).toBe("A")
    await site.close()
    const path = hashedName("a", "A")
    expect((await visit(`${site.url}latest`)).urlOf(path)).toBe(`${site.url}v2/${path}`)
  })

  it.each([
    ["{", "is not valid JSON"],
    ["null", "is not a pack's manifest"],
    [manifestOf([], { version: 2 }), "has version 2, and this runtime reads version 1"],
    [manifestOf([null]), "has an asset without an id or a kind"],
    [manifestOf([{ id: "a", kind: "sound", files: [] }]), 'has no list of variants for "a"'],
    [manifestOf([{ id: "a", kind: "file", files: [{ path: "a" }] }]), "has a file without a path, a SHA-256"],
    [manifestOf(["\u00e9", "e\u0301"].map((id) => ({ id, kind: "x" }))), "twice"],
    ...["../a", "/a", "//a/b", "a\\..\\..\\b", "file:a", "a/./b", ".\t./a"].map((path) => [
      manifestOf([], { sharedTextures: [recordOf(path, "")] }),
      `names the file "${path}", which`
    ])
  ])("refuses the manifest %s", async (manifest, message) => {
    const error = { code: "pack.invalid", message: expect.stringContaining(message) }
    await expect(open(folderOf({ "assets.json": manifest }))).rejects.toMatchObject(error)
  })

  it("keeps escapes and queries in a path as part of the name", async () => {
    const site = await serve(packOf({ "%2e%2e/a?b#c": "A" }, { hash: false, folder: "pack/" }))
    expect(textOf(await (await open(`${site.url}pack`)).bytes("%2e%2e/a?b#c"))).toBe("A")
    expect(site.takePaths()).toEqual(["pack/assets.json", "pack/%2e%2e/a?b#c"])
  })

  it("says what is wrong with a location", async () => {
    const site = await serve({ "index.html": "<html></html>", "cut.zip": "PK\x03\x04" }, { fallback: "index.html" })
    for (const name of ["pack", "pack.zip"]) await expect(open(site.url + name)).rejects.toThrow("sent a web page")
    await expect(open(`${site.url}cut.zip`)).rejects.toThrow("it is cut short, or not a ZIP")
    await expect(open(join(folderOf(), "nowhere"))).rejects.toThrow(/nowhere": it does not exist/)
    await expect(open(folderOf())).rejects.toThrow(/assets.json": it does not exist/)
    await expect(open(join(folderOf({ "a.zip": zipOf({ b: "" }) }), "a.zip"))).rejects.toThrow('holds no "assets.json"')
    await expect(open(undefined)).rejects.toThrow("it is not a string or a URL")
  })
})

describe("a pack", () => {
  const json = Buffer.from('{"images":[{"uri":"../textures/bark.png"}]}')
  const glb = Buffer.concat([
    Buffer.from("glTF\x02\0\0\0\0\0\0\0"),
    Buffer.of(json.length, 0, 0, 0),
    Buffer.from("JSON"),
    json
  ])
  const files = {
    "m.glb": glb,
    lod: "L",
    "b.wav": "BB",
    "a.wav": "A",
    s: "S",
    "textures/bark.png": "bark",
    "textures/ice.png": "ice"
  }
  const records = (...paths) => paths.map((path) => recordOf(path, files[path]))
  const variants = ["b", "a"].map((id) => ({ id, file: `${id}.wav`, playback: { kind: "later" } }))
  const assets = [
    { id: "props/caf\u00e9.glb", kind: "model", model: "m.glb", lods: ["lod"], files: records("lod", "m.glb") },
    { id: "sfx.hit", kind: "sound", variants, files: records("a.wav", "b.wav") },
    { id: "keep", kind: "structure", files: records("s") },
    { id: "rule", kind: "rule" }
  ]
  const manifest = manifestOf(assets, { sharedTextures: records("textures/bark.png", "textures/ice.png"), later: 1 })
  const setUp = async () => {
    const site = await serve({ ...files, "assets.json": manifest })
    const pack = await open(site.url)
    site.takePaths()
    return { site, pack }
  }

  it("gives each kind's file, and tolerates fields and kinds that it does not know", async () => {
    const { site, pack } = await setUp()
    expect([pack.url, pack.manifest.later, pack.assets.length]).toEqual([`${site.url}assets.json`, 1, 4])
    expect([pack.has("props/cafe\u0301.glb"), pack.has("constructor")]).toEqual([true, false])
    expect(pack.get("props/cafe\u0301.glb")).toEqual(assets[0])
    expect(await pack.bytes("props/caf\u00e9.glb")).toEqual(new Uint8Array(glb))
    const reads = [
      pack.bytes("sfx.hit"),
      pack.bytes("sfx.hit", { variant: "a" }),
      pack.bytes("keep"),
      pack.file("textures/ice.png")
    ]
    expect((await Promise.all(reads)).map(textOf)).toEqual(["BB", "A", "S", "ice"])
    expect(await (await fetch(pack.urlOf("a.wav"))).text()).toBe("A")
  })

  it("suggests what was meant", async () => {
    const { site, pack } = await setUp()
    expect(() => pack.get("sfx.hti")).toThrow('The pack has no asset "sfx.hti". Did you mean "sfx.hit"?')
    expect(() => pack.get("caf\u00e9")).toThrow('Did you mean "props/caf\u00e9.glb"?')
    await expect(pack.bytes("zzzzzz")).rejects.toMatchObject({
      code: "asset.unknown",
      message: 'The pack has no asset "zzzzzz". It has "props/caf\u00e9.glb", "sfx.hit", "keep" and more.'
    })
    await expect(pack.bytes("sfx.hit", { variant: "loud" })).rejects.toThrow('no variant "loud". It has: b, a.')
    await expect(pack.bytes("keep", { variant: "a" })).rejects.toMatchObject({ code: "asset.kind" })
    await expect(pack.bytes("rule")).rejects.toThrow('"rule" is a rule with no file.')
    await expect(pack.file("../assets.json")).rejects.toMatchObject({ code: "asset.unknown" })
    await expect(pack.preload(["keep", "kep"])).rejects.toThrow('Did you mean "keep"?')
    expect(site.takePaths()).toEqual([])
  })

  it("suggests a path for a bare name, in any case, misspelt or with another extension", async () => {
    const pack = await open(folderOf(packOf({ "characters/Knight.glb": "K", "sounds/effects/hit.wav": "H" })))
    for (const typed of ["knight", "Knigth", "characters/knight", "Knight.gltf"]) {
      expect(() => pack.get(typed), typed).toThrow('Did you mean "characters/Knight.glb"?')
    }
    expect(() => pack.get("hit.ogg")).toThrow('Did you mean "sounds/effects/hit.wav"?')
    expect(() => pack.get("dragon.glb")).toThrow(
      '"dragon.glb". It has "characters/Knight.glb", "sounds/effects/hit.wav".'
    )
  })

  it("preloads every file of the ids, and the shared textures that they use", async () => {
    const { site, pack } = await setUp()
    const seen = []
    await pack.preload(["sfx.hit", "props/caf\u00e9.glb", "sfx.hit"], { onProgress: (step) => seen.push(step) })
    expect(site.takePaths().sort()).toEqual(["a.wav", "b.wav", "lod", "m.glb", "textures/bark.png"])
    const total = glb.length + 8
    expect([seen[0].loaded, seen.at(-1)]).toEqual([0, { loaded: total, total }])
    await pack.preload()
    expect(site.takePaths().sort()).toEqual(["s", "textures/ice.png"])
  })

  it("fails its pending and later reads once closed", async () => {
    const { site, pack } = await setUp()
    site.options.intercept = () => true
    const pending = pack.preload()
    pack.close()
    for (const call of [() => pending, () => pack.bytes("keep"), pack.refresh]) {
      await expect(call()).rejects.toMatchObject({ code: "pack.closed" })
    }
  })

  it("shares a store with another", async () => {
    const site = await serve({
      ...packOf({ a: "same" }, { folder: "one/" }),
      ...packOf({ b: "same" }, { folder: "two/" })
    })
    const store = createStore({ cache: false })
    const [one, two] = await Promise.all(["one", "two"].map((name) => openPack(site.url + name, { store })))
    await Promise.all([one.bytes("a"), two.bytes("b")])
    expect(site.requests).toHaveLength(3)
  })
})

describe("an update", () => {
  it("is told to listeners, by id", async () => {
    const folder = folderOf(packOf({ same: "1", changed: "2", removed: "3" }))
    const pack = await open(folder)
    const [listener, gone] = [vi.fn(), vi.fn()]
    pack.onChange(listener)
    pack.onChange(gone)()
    expect(await pack.refresh()).toEqual([])
    writeFiles(folder, packOf({ same: "1", changed: "4", added: "5" }))
    expect(await pack.refresh()).toEqual(["added", "changed", "removed"])
    expect([listener.mock.calls, gone.mock.calls]).toEqual([[[["added", "changed", "removed"]]], []])
    writeFiles(folder, { "assets.json": "{" })
    await expect(pack.refresh()).rejects.toMatchObject({ code: "pack.invalid" })
    expect(textOf(await pack.bytes("changed"))).toBe("4")
  })

  it.each([
    ["hashed names", "", (contents) => packOf(contents)],
    ["plain names", "", (contents) => packOf(contents, { hash: false })],
    ["a ZIP", "p.zip", (contents) => ({ "p.zip": zipOf(packOf(contents)) })]
  ])("that takes an open pack's files away is followed: %s", async (_, name, deploy) => {
    const site = await serve(deploy({ a: "old", b: "removed", c: "same" }))
    const [one, two, three, four] = await Promise.all([1, 2, 3, 4].map(() => open(site.url + name)))
    site.files = deploy({ a: "the new one", c: "same" })
    expect(textOf(await one.bytes("a"))).toBe("the new one")
    await expect(two.bytes("b")).rejects.toThrow("The pack has been updated, and no longer has it.")
    await three.preload()
    expect(three.has("b")).toBe(false)
    expect(textOf(await four.bytes("c"))).toBe("same")
  })

  it("is not imagined when a file is only missing", async () => {
    const site = await serve({ "assets.json": packOf({ a: "A" })["assets.json"] })
    await expect((await open(site.url)).bytes("a")).rejects.toMatchObject({ code: "load.missing" })
    expect(site.takePaths()).toEqual(["assets.json", hashedName("a", "A"), "assets.json"])
  })
})

describe("a remote ZIP", () => {
  const contents = { big: noise("big", 500_000), small: "small ".repeat(1000), late: "late" }
  const sent = (site) => site.requests.splice(0).reduce((sum, request) => sum + request.sent, 0)

  it.each([0, 6] as const)("at level %i is read by ranges, and starts offline", async (level) => {
    const site = await serve({ "p.zip": zipOf(packOf(contents), level) })
    const visit = player()
    expect(textOf(await (await visit(`${site.url}p.zip`)).bytes("small"))).toBe(contents.small)
    expect(sent(site)).toBeLessThan(12_000)
    site.options.intercept = (_, response) => !!response.destroy()
    const pack = await visit(`${site.url}p.zip`)
    expect([pack.offline, textOf(await pack.bytes("small"))]).toEqual([true, contents.small])
    await expect(pack.bytes("late")).rejects.toMatchObject({ code: "load.network" })
    site.options = {}
    expect(textOf(await pack.bytes("late"))).toBe("late")
    expect(pack.urlOf(pack.get("late").file)).toBeUndefined()
  })

  it("is downloaded once from a server without ranges", async () => {
    const site = await serve({ "p.zip": zipOf(packOf(contents)) }, { ranges: false, gzip: true })
    await (await open(`${site.url}p.zip`)).preload()
    expect(site.takePaths()).toEqual(["p.zip"])
  })

  it("is downloaded once from a bucket that holds it compressed", async () => {
    const headers = () => ({ "content-encoding": "gzip" })
    const site = await serve({ "p.zip": gzipSync(zipOf(packOf(contents))) }, { headers })
    const pack = await open(`${site.url}p.zip`)
    expect(textOf(await pack.bytes("late"))).toBe("late")
    expect(site.requests.map(({ range }) => range)).toEqual(["bytes=0-0", undefined])
  })

  it.each([
    [2, 300_000],
    [2, 700_000],
    [3, 300_000],
    [3, 700_000]
  ])("opens although a deploy falls before request %i, with a file of %i bytes", async (request, length) => {
    const site = await serve({ "p.zip": zipOf(packOf(contents)) })
    site.options.intercept = () => {
      if (site.requests.length === request)
        site.files["p.zip"] = zipOf(packOf({ big: noise("b", length), late: "new" }))
    }
    expect(textOf(await (await open(`${site.url}p.zip`)).bytes("late"))).toBe("new")
  })

  it("may have a long comment and a long directory", async () => {
    const many = Object.fromEntries(Array.from({ length: 1500 }, (_, at) => [`n${at}`, `${at}`]))
    const zip = Buffer.concat([zipOf(packOf(many)), Buffer.alloc(9000, "c")])
    zip.writeUInt16LE(9000, zip.length - 9002)
    const site = await serve({ "p.zip": zip })
    expect(textOf(await (await open(`${site.url}p.zip`)).bytes("n777"))).toBe("777")
  })

  it("with a flipped byte fails for that file alone", async () => {
    const zip = zipOf(packOf(contents))
    const site = await serve({ "p.zip": zip.with(1000, zip[1000] ^ 1) })
    const pack = await open(`${site.url}p.zip`)
    await expect(pack.bytes("big")).rejects.toMatchObject({ code: "load.integrity" })
    expect(textOf(await pack.bytes("late"))).toBe("late")
  })
})

describe("an asset that needs others", () => {
  const CONTENTS = { yard: "Y", gate: "GG", guard: "KKKK", moss: "MMMMMMMM", twin: "MMMMMMMM", cave: "C".repeat(16) }
  const NEEDS = { yard: ["gate", "guard"], gate: ["moss", "yard"], guard: ["guard", "moss", "twin"], cave: ["moss"] }
  const setUp = async (needs: object) => {
    const site = await serve(packOf(CONTENTS, { hash: false, needs }))
    const pack = await open(site.url)
    site.takePaths()
    return { site, pack }
  }

  it("preloads all that it reaches, through cycles, and counts each file once from the first report", async () => {
    const { site, pack } = await setUp(NEEDS)
    const seen = []
    await pack.preload(["yard"], { onProgress: (step) => seen.push(step) })
    expect([seen[0], seen.at(-1)]).toEqual([0, 15].map((loaded) => ({ loaded, total: 15 })))
    expect(new Set(seen.map(({ total }) => total))).toEqual(new Set([15]))
    expect(site.takePaths()).toHaveLength(4)
    for (const id of Object.keys(CONTENTS)) await pack.bytes(id)
    expect(site.takePaths()).toEqual(["cave"])
  })

  it("preloads only its own file where the manifest has no needs, as in release 0.1", async () => {
    const { site, pack } = await setUp({})
    await pack.preload(["yard"])
    expect(site.takePaths()).toEqual(["yard"])
  })

  it("names a need that the pack lacks before it fetches anything, and leaves the rest usable", async () => {
    const { site, pack } = await setUp({ ...NEEDS, gate: ["hinge"] })
    await expect(pack.preload(["yard"])).rejects.toMatchObject({
      code: "pack.invalid",
      message: '"gate" needs "hinge", which the pack lacks. Build it again.'
    })
    expect(site.takePaths()).toEqual([])
    await pack.preload(["cave"])
    expect(site.takePaths().sort()).toEqual(["cave", "moss"])
  })

  it.each([["gate"], [[7]], [null]])("is refused with the needs %j", async (yard) => {
    await expect(setUp({ yard })).rejects.toThrow('has needs that are not a list of ids in "yard".')
  })
})

describe("a packed sprite", () => {
  const packWith = (page) => ({
    "page.png": page,
    "page.json": "{}",
    "assets.json": manifestOf([
      { id: "coin", kind: "sprite", image: "page.png", atlas: "page", files: [] },
      {
        id: "page",
        kind: "atlas",
        image: "page.png",
        data: "page.json",
        files: [recordOf("page.png", page), recordOf("page.json", "{}")]
      }
    ])
  })

  it("preloads and reads as its page, and changes with it", async () => {
    const site = await serve(packWith("one"))
    const pack = await open(site.url)
    await pack.preload(["coin"])
    expect(site.takePaths()).toEqual(["assets.json", "page.png"])
    expect(textOf(await pack.bytes("coin"))).toBe("one")
    expect(site.takePaths()).toEqual([])
    site.files = packWith("two")
    expect(await pack.refresh()).toEqual(["coin", "page"])
  })
})
