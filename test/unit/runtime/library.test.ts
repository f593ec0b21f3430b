import { randomFillSync } from "node:crypto"
import { afterEach, describe, expect, it, vi } from "vitest"
import { AssetLibrary, createStore } from "../../../src/entries/runtime-node.ts"
import { folderOf } from "../../support/cli.ts"
import { characterDraft, clipsDraft, keyPair, libraryOf, materialDraft, textureDraft } from "../../support/library.ts"
import { noise, textOf } from "../../support/packs.ts"
import { serve } from "../../support/server.ts"

const MODELS = { desktop: noise("d", 300_000), low: noise("l", 40_000) }
const OAK = { desktop: noise("o", 9000), low: noise("p", 900) }
const CLIFF = { desktop: noise("q", 8000), mobile: noise("r", 4000), low: noise("s", 800) }
const DRAFTS = [
  characterDraft("heron", MODELS, { name: "Grey Héron", kind: "animal", tags: ["bird"], clips: ["wade"] }),
  clipsDraft("wade", noise("c", 5000), [{ name: "wade", duration: 1 }]),
  textureDraft("oak", 512, { baseColor: OAK.desktop }),
  textureDraft("oak", 256, { baseColor: OAK.low }, "low"),
  textureDraft("cliff", 2048, { baseColor: CLIFF.desktop }),
  textureDraft("cliff", 1024, { baseColor: CLIFF.mobile }, "mobile"),
  textureDraft("cliff", 256, { baseColor: CLIFF.low }, "low"),
  materialDraft("floor", { maps: { baseColor: "ferret://tex-oak/baseColor.png" } })
]
const PREVIEW = noise("preview", 300)
const studio = keyPair()
const build = (options = {}) => libraryOf(DRAFTS, { previews: { heron: PREVIEW }, signedBy: studio, ...options })

/** A visit of a player whose cache is in `location`. */
const visit = (options = {}, location = folderOf()) =>
  new AssetLibrary({ store: createStore({ cache: { location }, retries: 0 }), ...options })
const TRUSTING = { publicKeys: [studio.publicKey] }
const expectBytes = (actual, expected) => expect(Buffer.from(actual).equals(expected)).toBe(true)
const failure = (code, words = "") => ({ code, message: expect.stringContaining(words) })

afterEach(() => void vi.unstubAllGlobals())

describe("AssetLibrary", () => {
  it("reads a low character in three requests and little more than its file, and lists for nothing", async () => {
    const site = await serve(build().files)
    const cache = folderOf()
    const library = await visit({ tier: "low", ...TRUSTING }, cache).open(site.url)
    expect(library.list()).toHaveLength(5)
    expect(site.takePaths()).toEqual(["catalog.json"])
    const [bytes] = await Promise.all([library.bytes("heron"), library.bytes("heron"), library.item("heron")])
    expectBytes(bytes, MODELS.low)
    expect(site.requests).toHaveLength(3)
    expect(site.requests.reduce((sum, { sent }) => sum + sent, 0)).toBeLessThan(MODELS.low.length + 2048)

    site.takePaths()
    await (await visit({ tier: "low" }, cache).open(site.url)).bytes("heron")
    expect(site.takePaths()).toEqual(["catalog.json"])
    await site.close()
    const offline = await visit({ tier: "low", ...TRUSTING }, cache).open(site.url)
    expect(offline.offline).toBe(true)
    expectBytes(await offline.bytes("heron"), MODELS.low)
  })

  it("opens a folder, a catalog, the global location, a base elsewhere, and a server without ranges", async () => {
    const { files } = build()
    const [folder, plain] = [folderOf(files), await serve(files, { ranges: false })]
    const apart = await serve({ "a/b.json": build({ base: plain.url }).files["catalog.json"] })
    vi.stubGlobal("FERRET_ASSETS", folder)
    for (const location of [folder, `${folder}/catalog.json`, undefined, new URL(plain.url), `${apart.url}a/b.json`]) {
      const library = visit()
      void library.open(location)
      expectBytes(await library.bytes("heron"), MODELS.desktop)
    }
  })

  it("searches ids, names and tags, in any case and without accents", async () => {
    const library = await visit().open(folderOf(build().files))
    const ids = (query) => library.list(query).map(({ id }) => id)
    expect(ids({ type: "texture" })).toEqual(["cliff", "oak"])
    expect(ids({ text: " BIRD grey heron" })).toEqual(["heron"])
    expect(ids({ type: "material", text: "oak" })).toEqual([])
    expect(() => ids({ type: "model" })).toThrow("The types are texture, material")
    expect(library.has("constructor")).toBe(false)
  })

  it.each([
    ["desktop", MODELS.desktop, OAK.desktop, 512],
    ["mobile", MODELS.low, OAK.desktop, 512],
    ["low", MODELS.low, OAK.low, 256]
  ])("follows the tier rule at %s", async (tier, model, oak, size) => {
    const library = await visit({ tier }).open(folderOf(build().files))
    expectBytes(await library.bytes("heron"), model)
    expectBytes(await library.bytes("cliff"), CLIFF[tier])
    const { maps } = await library.item("floor")
    expectBytes(await (await library.file(maps.baseColor)).read(), oak)
    expect((await library.item("oak")).size).toEqual([size, size])
  })

  it("says what is wrong with a call", async () => {
    const library = visit()
    expect(() => library.list()).toThrow("No catalog is open")
    expect(() => visit({ tier: "high" })).toThrow("The tiers are")
    await expect(library.open(folderOf())).rejects.toMatchObject(failure("load.missing"))
    await library.open(folderOf(build().files))
    await expect(library.item("herom")).rejects.toMatchObject(failure("asset.unknown", 'Did you mean "heron"?'))
    await expect(library.bytes("floor")).rejects.toMatchObject(failure("asset.kind"))
    await expect(library.item("oak", { type: "clips" })).rejects.toMatchObject(failure("asset.kind"))
    await expect(library.file("ferret://tex-oak/no.png")).rejects.toMatchObject(failure("asset.unknown"))
    await expect(library.bytes("heron", { signal: AbortSignal.abort("stop") })).rejects.toBe("stop")
    const site = await serve({ "index.html": "<!doctype html>" }, { fallback: "index.html" })
    await expect(library.open(site.url)).rejects.toMatchObject(failure("load.missing", "web page"))
    expectBytes(await library.bytes("heron"), MODELS.desktop)
  })

  it("refuses an altered byte in the index, the item or the file", async () => {
    const { files, pathOf, catalog } = build()
    const path = pathOf("chr-heron")
    const archive = Buffer.from(files[path])
    const places = {
      "ferret.json": catalog.packages["chr-heron"].index.offset,
      "items/heron.json": archive.indexOf("Grey"),
      "desktop.glb": 1000
    }
    for (const [name, at] of Object.entries(places)) {
      const site = await serve({ ...files, [path]: files[path].with(at, archive[at] ^ 1) })
      const refusal = failure("load.integrity", `"${name}" in the package "chr-heron"`)
      await expect((await visit().open(site.url)).bytes("heron")).rejects.toMatchObject(refusal)
    }
  })

  it("takes a preview that does not match for a missing picture", async () => {
    const { files } = build()
    const previewIn = async (more, id = "heron") => (await visit().open(folderOf({ ...files, ...more }))).preview(id)
    expectBytes(await previewIn({}), PREVIEW)
    expect(await previewIn({ "previews/heron.webp": noise("other", 300) })).toBeUndefined()
    expect(await previewIn({}, "oak")).toBeUndefined()
  })

  it("answers JSON commands", async () => {
    const library = visit()
    library.addCommand("lib.echo", (args) => args)
    const [opened, listed] = await Promise.all([
      library.command("lib.open", { url: folderOf(build().files) }),
      library.command("lib.list", { type: "clips" })
    ])
    expect(opened).toMatchObject({ ok: true, result: { items: 5, serial: 1 } })
    expect(listed).toMatchObject({ ok: true, result: [{ id: "wade" }] })
    expect(await library.command("lib.item", { id: "heron" })).toMatchObject({ result: { kind: "animal" } })
    expect(await library.command("lib.echo", { a: 1 })).toEqual({ ok: true, result: { a: 1 } })
    expect(await library.command("lib.item")).toEqual({ ok: false, error: failure("command.arguments", '"id"') })
    expect(await library.command("lib.lsit")).toEqual({ ok: false, error: failure("command.unknown", '"lib.list"') })
  })
})

describe.each(["the host's Ed25519", "the portable one"])("a client with keys, on %s", (verifier) => {
  const open = (url, cache?, options = TRUSTING) => {
    if (verifier === "the portable one") vi.stubGlobal("crypto", { getRandomValues: randomFillSync })
    return visit(options, cache).open(url)
  }
  const text = textOf(build().files["catalog.json"])

  it("accepts a catalog that one of them signed, however it is laid out", async () => {
    const publicKeys = [keyPair("next").publicKey, studio.publicKey]
    for (const catalog of [text, JSON.stringify(JSON.parse(text), null, 2), text.replace("{", "{ ")]) {
      expect((await open(folderOf({ "catalog.json": catalog }), undefined, { publicKeys })).has("oak")).toBe(true)
    }
  })

  it.each([
    ["unsigned", build({ signedBy: undefined }).files["catalog.json"], failure("library.signature", "is not signed")],
    ["altered", text.replace("Grey", "Gray"), failure("library.signature", "altered")],
    ["extended", text.replace(/}\n$/, ',"base":"x/"}'), failure("library.signature", "altered")],
    ["foreign", build({ signedBy: keyPair("x") }).files["catalog.json"], failure("library.signature", "another key")],
    ["expired", build({ expires: "2020-01-01T00:00:00Z" }).files["catalog.json"], failure("library.expired", "2020")]
  ])("refuses one that is %s, and does not turn to its cached copy", async (_, catalog, refusal) => {
    const site = await serve(build({ expires: "2999-01-01T00:00:00Z" }).files)
    const cache = folderOf()
    await open(site.url, cache)
    site.files = { "catalog.json": catalog }
    await expect(open(site.url, cache)).rejects.toMatchObject(refusal)
    expect((await visit().open(site.url)).has("oak")).toBe(true)
  })

  it("remembers the serial across visits, by URL and by the library's id", async () => {
    const cache = folderOf()
    const site = await serve(build({ serial: 5, id: "ours" }).files)
    await open(site.url, cache)
    await open(site.url, cache)
    const rollback = failure("library.rollback", "is 4, older than the 5")
    site.files = build({ serial: 4 }).files
    await expect(open(`${site.url}catalog.json?v=2`, cache)).rejects.toMatchObject(rollback)
    await expect(open(folderOf(build({ serial: 4, id: "ours" }).files), cache)).rejects.toMatchObject(rollback)
    expect((await open(folderOf(build({ serial: 1, id: "theirs" }).files), cache)).catalog.serial).toBe(1)
  })

  it("refuses to open with a key that it cannot read", async () => {
    const opening = open(folderOf(build().files), undefined, { publicKeys: [studio.privateKey] })
    await expect(opening).rejects.toMatchObject(failure("library.signature", "is a private key"))
  })
})
