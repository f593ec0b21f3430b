import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { beforeAll, describe, expect, it } from "vitest"
import { ashfox, ashfoxJson, folderOf, readTree, writeFiles } from "../support/cli.ts"
import { pngOf } from "../support/images.ts"
import { GAME, placesOf, sha256, workspaceFiles } from "../support/projects.ts"

const jsonAt = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"))
const DIRECTORIES = {
  coin: "dist/exports/coin",
  hero: "dist/models",
  hit: "dist/exports/hit",
  game: "dist/game",
  scenery: "dist/scenery"
}

describe("a built workspace", () => {
  const root = folderOf({ ...workspaceFiles(), "wip/broken.png": "" })
  let reply
  let bundle: Record<string, Buffer>
  beforeAll(async () => {
    reply = await ashfoxJson(["build", ".ashfoxworkspace"], { cwd: root })
    bundle = readTree(reply.result.bundlePath)
  })

  it("answers with the bundle and every delivery, by absolute path", () => {
    const { bundleHash } = reply.result
    expect(reply).toEqual({
      ...{
        status: 0,
        stderr: "",
        format: "ashfox-cli-result",
        version: 1,
        command: "build",
        ok: true,
        diagnostics: []
      },
      result: {
        requestKey: JSON.parse(`${bundle["receipt.json"]}`).requestKey,
        bundleHash,
        bundlePath: join(root, "dist/build/bundles", bundleHash),
        catalogPath: join(root, "dist/build/bundles", bundleHash, "catalog.json"),
        exports: Object.entries(DIRECTORIES).map(([id, folder]) => ({
          id,
          directory: join(root, folder, "bundles", bundleHash)
        }))
      }
    })
  })

  it("is named by the hash of a receipt that lists every other file", () => {
    const { "receipt.json": receipt, ...files } = bundle
    const hash = sha256(Buffer.concat([Buffer.from("ashfox-bundle:1\n"), receipt]))
    expect(readFileSync(join(root, "dist/build/current.json"), "utf8")).toBe(
      `{"bundleHash":"${hash}","format":"ashfox-current","version":1}\n`
    )
    expect(reply.result.bundleHash).toBe(hash)
    expect(JSON.parse(`${receipt}`)).toMatchObject({
      sourceHash: expect.stringMatching(/^sha256:[0-9a-f]{64}$/),
      catalogHash: sha256(files["catalog.json"]),
      files: Object.entries(files).map(([path, bytes]) => ({ path, sha256: sha256(bytes), byteLength: bytes.length }))
    })
  })

  it("holds each export and both packs, with a copy in each one's directory", () => {
    expect(Object.keys(bundle)).toEqual([
      "assets/coin/coin.png",
      "assets/game/game-assets/assets.json",
      "assets/game/game-assets/audio/hit/hit.wav",
      "assets/game/game-assets/models/hero/hero.glb",
      "assets/game/game-assets/sprites/items/coin.png",
      "assets/game/game.zip",
      "assets/hero/hero.glb",
      "assets/hit/hit/hit.wav",
      "assets/scenery/game-assets/assets.json",
      "assets/scenery/game-assets/models/Big-Tree.glb",
      "assets/scenery/game-assets/sprites/coin.png",
      "catalog.json",
      "receipt.json"
    ])
    for (const { id, directory } of reply.result.exports) {
      const folder = join(root, DIRECTORIES[id])
      expect(readTree(directory)).toEqual(readTree(join(reply.result.bundlePath, "assets", id)))
      expect(readdirSync(folder).sort()).toEqual(["bundles", "current", "owner.json"])
      expect(readFileSync(join(folder, "owner.json"), "utf8")).toBe('{"format":"ashfox-output","version":1}\n')
      expect(realpathSync(join(folder, "current"))).toBe(directory)
    }
  })

  it("gives each pack its own ids and settings, and binds a glob's files by path", () => {
    const assetsOf = (pack: string) => JSON.parse(`${bundle[`assets/${pack}/game-assets/assets.json`]}`).assets
    expect(assetsOf("game")).toMatchObject([
      { id: "item.coin", image: "sprites/items/coin.png", pixelsPerUnit: 32, filter: "linear" },
      { id: "player.hero", model: "models/hero/hero.glb", unitsPerMeter: 100, coordinateSystem: "gltf2" },
      { id: "sfx.hit", codec: "wav", variants: [{ file: "audio/hit/hit.wav", durationSeconds: 0.05 }] }
    ])
    expect(assetsOf("scenery")).toMatchObject([
      { id: "coin", pixelsPerUnit: 16, filter: "nearest" },
      { id: "models/Big Tree.gltf", model: "models/Big-Tree.glb", unitsPerMeter: 1 }
    ])
  })

  it.concurrent("verifies", async () => {
    const { bundleHash, bundlePath } = reply.result
    const [receipt, catalog] = ["receipt.json", "catalog.json"].map((name) => jsonAt(bundlePath, name))
    expect(await ashfoxJson(["verify", "dist/build"], { cwd: root })).toMatchObject({
      status: 0,
      result: { bundleHash, bundlePath, receipt, catalog }
    })
  })

  it.concurrent("has the same hash elsewhere, in another zone and locale, with its settings saved another way", async () => {
    const settings = Buffer.from(`\ufeff// Notes.\r\n${JSON.stringify(GAME, null, "\t")}`, "utf16le")
    const other = writeFiles(join(folderOf(), "my 游戏"), { ...workspaceFiles(), ".ashfoxworkspace": settings })
    const env = { TZ: "Asia/Kathmandu", LC_ALL: "tr_TR.UTF-8", ASHFOX_CACHE_DIR: folderOf() }
    const { result } = await ashfoxJson(["build"], { cwd: join(other, "models"), env })
    expect(readTree(result.bundlePath)).toEqual(bundle)
  })

  it.concurrent("is checked with nothing written", async () => {
    const [fresh, cache] = [folderOf(workspaceFiles()), folderOf()]
    const { result } = await ashfoxJson(["check", join(fresh, ".ashfoxworkspace")], {
      env: { ASHFOX_CACHE_DIR: cache }
    })
    expect(result.sourceHash).toBe(JSON.parse(`${bundle["receipt.json"]}`).sourceHash)
    expect(result.products.map(({ kind, entry }) => `${kind} ${entry.file}`).sort()).toEqual([
      "model models/Big Tree.gltf",
      "model models/hero.glb",
      "sound sounds/hit.wav",
      "sprite sprites/coin.png"
    ])
    expect([existsSync(join(fresh, "dist")), readdirSync(cache)]).toEqual([false, []])
  })
})

describe.concurrent("a workspace", () => {
  const withSettings = (settings: object) => folderOf(workspaceFiles(settings))
  const coin = { name: "coin", file: "sprites/coin.png" }

  it("publishes several packs whole or not at all", async () => {
    const web = { name: "web", audio: "ogg", assets: [{ glob: "**", path: "all", include: ["*.txt"] }] }
    const cwd = withSettings({ ...GAME, packs: [...GAME.packs, web] })
    const { result } = await ashfoxJson(["build"], { cwd })
    expect(
      Object.keys(readTree(result.exports.at(-1).directory)).map((path) => path.replace("game-assets/", ""))
    ).toEqual([
      ..."models/Big-Tree.glb models/hero.glb notes.txt sounds/hit.ogg sounds/wind.ogg sprites/coin.png"
        .split(" ")
        .map((path) => `all/${path}`),
      "assets.json"
    ])
    expect(jsonAt(result.bundlePath, "receipt.json").toolchain).toMatch(/^ashfox \S+; wasm-media-encoders \S+$/)
    expect((await ashfox(["verify"], { cwd })).status).toBe(0)

    const before = readTree(join(cwd, "dist"))
    const broken = { ...GAME, packs: [...GAME.packs, { ...web, oggEncoder: "ffmpeg" }] }
    writeFiles(cwd, { ".ashfoxworkspace": broken, "sprites/coin.png": pngOf(1, 1) })
    const failed = await ashfoxJson(["build"], { cwd, env: { ASHFOX_FFMPEG_PATH: join(cwd, "no-ffmpeg") } })
    expect([failed.status, failed.diagnostics[0].code, readTree(join(cwd, "dist"))]).toEqual([
      3,
      "audio.encoder",
      before
    ])
  })

  it("keeps old bundles until it is cleaned, and never writes into one", async () => {
    const cwd = withSettings({ exports: [coin] })
    const first = (await ashfoxJson(["build"], { cwd })).result
    writeFiles(cwd, { "sprites/coin.png": pngOf(1, 1) })
    const second = (await ashfoxJson(["build"], { cwd })).result
    expect((await ashfoxJson(["clean"], { cwd })).result.removed).toEqual([
      first.bundlePath,
      first.exports[0].directory
    ])
    expect(readdirSync(join(cwd, "dist/build/bundles"))).toEqual([second.bundleHash])

    writeFiles(second.exports[0].directory, { "coin.png": "Edited." })
    const { status, diagnostics } = await ashfoxJson(["build"], { cwd })
    expect([status, placesOf(diagnostics)]).toEqual([
      3,
      [`error output.integrity dist/exports/coin/bundles/${second.bundleHash}/coin.png`]
    ])
    expect((await ashfox(["clean", "--all"], { cwd })).status).toBe(0)
    expect(readTree(join(cwd, "dist"))).toEqual({})
  })

  const twice = [{ source: "coin" }, { source: "coin", id: "again" }]

  it.each([
    ["two assets at one path", { exports: [coin], packs: [{ name: "p", assets: twice }] }, 1, "pack.collision"],
    ["a file that is not there", { exports: [{ ...coin, file: "coin.png" }] }, 1, "source.missing"],
    ["a glob that matches nothing", { packs: [{ name: "p", assets: [{ glob: "*.png" }] }] }, 1, "source.empty"],
    ["a sprite exported as a model", { exports: [{ ...coin, format: "glb" }] }, 1, "export.kind"],
    ["a file that is no asset", { exports: [{ ...coin, file: "notes.txt" }] }, 2, "source.file"],
    ["an unknown key", { export: [] }, 2, "workspace.config"]
  ])("refuses %s, and points into its settings", async (_, settings, status, code) => {
    const cwd = withSettings(settings)
    expect(await ashfoxJson(["build"], { cwd })).toMatchObject({
      status,
      diagnostics: [{ code, file: ".ashfoxworkspace", line: 1 }]
    })
    expect(existsSync(join(cwd, "dist/build/current.json"))).toBe(false)
  })

  it("takes no directory that holds a stranger's files, nor cleans one", async () => {
    const cwd = writeFiles(withSettings({ exports: [coin] }), { "dist/exports/coin/mine.txt": "Mine." })
    const { status, diagnostics } = await ashfoxJson(["build"], { cwd })
    expect([status, placesOf(diagnostics)]).toEqual([3, ["error output.unowned dist/exports/coin"]])
    await ashfox(["clean", "--all"], { cwd })
    expect(Object.keys(readTree(join(cwd, "dist")))).toEqual(["exports/coin/mine.txt"])
  })

  it("writes through no link", async () => {
    const [cwd, elsewhere] = [withSettings({ exports: [coin] }), folderOf()]
    mkdirSync(join(cwd, "dist"))
    symlinkSync(elsewhere, join(cwd, "dist/exports"), "junction")
    const { status, diagnostics } = await ashfoxJson(["build"], { cwd })
    expect([status, placesOf(diagnostics), readdirSync(elsewhere)]).toEqual([
      3,
      ["error output.unowned dist/exports"],
      []
    ])
  })
})
