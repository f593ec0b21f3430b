import * as fs from "node:fs"
import { join } from "node:path"
import { build, createLogger, createServer, preview } from "vite"
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest"
import { errorsOf, launchBrowser } from "../support/browser.ts"
import { ashfox as cli, DIST, folderOf, PROJECT, readTree, writeFiles } from "../support/cli.ts"
import { ask, gameOf, saveAtomically, shows, until, WIDTHS_PAGE } from "../support/dev.ts"
import { pngOf } from "../support/images.ts"
import { describeWith } from "../support/needs.ts"
import { workspaceFiles } from "../support/projects.ts"

const { ashfox, default: byDefault } = await import(join(DIST, "vite.js"))
const cache = folderOf()
vi.stubEnv("ASHFOX_CACHE_DIR", cache)

const PAGE = '<link rel="icon" href="data:,"><output></output><script type="module" src="/main.js"></script>'
const siteOf = (files = {}) =>
  gameOf({
    "index.html": PAGE,
    "main.js": `import { openPack } from "ashfox/runtime"\nimport { manifestUrl } from "virtual:ashfox"\n${WIDTHS_PAGE}`,
    "art/a.png": pngOf(2, 2),
    ...files
  })

const configOf = (root: string, options: object, extra = {}) => {
  const logged: string[] = []
  const keep = (text) => void logged.push(text)
  const customLogger = { ...createLogger("silent"), error: keep, warn: keep }
  const where = { host: "127.0.0.1", port: 0 }
  const plugins = [options].flat().map((one) => ashfox(one))
  return {
    root,
    configFile: false as const,
    logLevel: "silent" as const,
    customLogger,
    logged,
    plugins,
    preview: where,
    server: { ...where, fs: { allow: [root, PROJECT] } },
    ...extra
  }
}

const serve = async (config) => {
  const server = await (await createServer(config)).listen()
  onTestFinished(() => server.close())
  return { server, url: server.resolvedUrls!.local[0] }
}

const SMALL = { "main.js": 'import url from "virtual:ashfox"; console.log(url)' }

describe("ashfox/vite", () => {
  it("is the default export too, and refuses bad options", async () => {
    expect(byDefault).toBe(ashfox)
    expect(() => ashfox()).toThrow("needs a source")
    expect(() => ashfox({ source: "art", base: "../up" })).toThrow('cannot be "../up"')
    const root = siteOf({ ...SMALL, ...workspaceFiles() })
    await expect(createServer(configOf(root, { source: "nowhere" }))).rejects.toThrow("does not exist")
    await expect(build(configOf(root, { source: "art", audoi: "ogg" }))).rejects.toThrow("audio")
    await expect(build(configOf(root, { source: ".", audio: "ogg" }))).rejects.toThrow("is for plain folders")
    await expect(build(configOf(root, { source: ".", pack: "gmae" }))).rejects.toThrow('Did you mean "game"?')
  })

  it("emits the same pack as the command, and fails on a broken source", async () => {
    const root = siteOf(SMALL)
    await build(configOf(root, { source: "art", pixelsPerUnit: 8, archive: true, types: "src/assets.d.ts" }))
    await cli(["build", "art", "--out", "plain", "--pixels-per-unit", "8", "--archive"], { cwd: root })
    const { ".ashfox-owned.json": _, ...plain } = readTree(join(root, "plain"))
    expect(readTree(join(root, "dist/game-assets"))).toEqual(plain)
    expect(fs.readdirSync(join(root, "src"))).toEqual(["ashfox-vite.d.ts", "assets.d.ts"])
    writeFiles(root, { "art/a.png": "broken" })
    await expect(build(configOf(root, { source: "art" }))).rejects.toThrow(/art.a\.png: error/)
  })

  it("does not take its last output for sources", async () => {
    const root = siteOf(SMALL)
    for (const _ of [1, 2]) await build(configOf(root, { source: "." }))
    expect(Object.keys(readTree(join(root, "dist/game-assets")))).toHaveLength(2)
  })

  it("emits and serves two packs of one workspace", async () => {
    const root = siteOf({ ...workspaceFiles(), "main.js": 'import url from "virtual:ashfox/far"; console.log(url)' })
    const config = configOf(root, [{ source: "." }, { source: ".", pack: "scenery", base: "/far/" }])
    await build(config)
    for (const pack of ["game-assets", "far"]) expect((await cli(["verify", join(root, "dist", pack)])).status).toBe(0)
    expect(Object.values(readTree(join(root, "dist/assets"))).join()).toContain("far/assets.json")
    const { url } = await serve(config)
    const firstId = async (pack) => (await (await fetch(`${url}${pack}/assets.json`)).json()).assets[0].id
    expect([await firstId("game-assets"), await firstId("far")]).toEqual(["item.coin", "coin"])
    expect(config.logged).toEqual([])
  })

  it("leaves a workspace's ZIP out of the site", async () => {
    const root = siteOf({ ...workspaceFiles(), ...SMALL })
    await build(configOf(root, { source: "." }, { build: { outDir: "site" } }))
    expect(fs.existsSync(join(root, "dist/game/current/game.zip"))).toBe(true)
    expect(readTree(join(root, "site/game-assets"))).toEqual(readTree(join(root, "dist/game/current/game-assets")))
  })

  it.each([
    ["a workspace", workspaceFiles(), "item.coin"],
    ["a plain folder", {}, "art/a.png"]
  ])("emits the scenes of %s as it serves them", async (_, files, ordinaryId) => {
    const root = siteOf({
      ...files,
      ...SMALL,
      "assets/a.scene.yaml": 'version: 1\nprofile: "@assets/a.profile.yaml"\nnodes: []\n',
      "assets/a.profile.yaml": "version: 1\nvalues: {}\n"
    })
    const config = configOf(root, { source: "." }, { build: { outDir: "site" } })
    await build(config)
    expect((await cli(["verify", join(root, "site/game-assets")])).status).toBe(0)
    const idsIn = (manifest) => JSON.parse(String(manifest)).assets.map(({ id }) => id)
    const emitted = idsIn(fs.readFileSync(join(root, "site/game-assets/assets.json")))
    expect(emitted).toEqual(expect.arrayContaining(["@assets/a.scene.yaml", "@assets/a.profile.yaml", ordinaryId]))
    expect(idsIn((await ask((await serve(config)).url, "/game-assets/assets.json")).body)).toEqual(emitted)
    fs.rmSync(join(root, "assets/a.profile.yaml"))
    await expect(build(config)).rejects.toThrow("a.scene.yaml:2:10")
  })

  it("lies behind Vite's guards, outlives a restart, and ends with the server", async () => {
    const root = siteOf(SMALL)
    const { server, url } = await serve(configOf(root, { source: "art" }))
    const path = "/game-assets/assets.json"
    expect((await ask(url, path, { host: "example.test" })).status).toBe(403)
    const { headers } = await ask(url, path, { origin: "http://localhost:1" })
    expect(headers).toMatchObject({ "access-control-allow-origin": "http://localhost:1", "ashfox-live": "@live" })
    await server.restart()
    writeFiles(root, { "art/b.png": pngOf(1, 1) })
    await until(async () => String((await ask(server.resolvedUrls!.local[0], path)).body).includes("b.png"))
    await server.close()
    expect(fs.readdirSync(join(cache, "ashfox-dev-1"))).toEqual([])
  })

  it("builds again in vite build --watch", async () => {
    const root = siteOf(SMALL)
    const watcher = await build(configOf(root, { source: "art" }, { build: { watch: {} } }))
    onTestFinished(() => watcher.close())
    const manifest = join(root, "dist/game-assets/assets.json")
    await until(() => fs.existsSync(manifest))
    // Rollup does not say when it has begun to watch, so the change is made until it is seen.
    const seen = () =>
      writeFiles(root, { "art/b.png": pngOf(1, 1) }) && fs.existsSync(manifest) && fs.readFileSync(manifest, "utf8")
    await expect.poll(seen, { interval: 500, timeout: 60_000 }).toContain("b.png")
  })
})

describeWith("chromium", "ashfox/vite in a browser", () => {
  let browser
  beforeAll(async () => {
    browser = await launchBrowser()
  })
  afterAll(() => browser.close())

  it("swaps assets and shows errors without a reload", async () => {
    const root = siteOf()
    const config = configOf(root, { source: "art", types: "assets.d.ts" }, { base: "/play/" })
    const page = await browser.newPage()
    const errors = errorsOf(page)
    const { url } = await serve(config)
    await page.goto(url)
    await shows(page, "a.png 2")
    saveAtomically(join(root, "art/a.png"), pngOf(5, 2))
    await shows(page, "a.png 5")
    expect(errors).toEqual([])

    saveAtomically(join(root, "art/a.png"), pngOf(6, 2).subarray(0, 40))
    const overlayOf = (open) => open.locator("vite-error-overlay .message-body")
    expect(await overlayOf(page).textContent()).toContain("error[png.truncated]")
    expect(config.logged.join()).toContain("error[png.truncated]")
    const late = await browser.newPage()
    await late.goto(url)
    await overlayOf(late).waitFor()
    await shows(late, "a.png 5")

    writeFiles(root, { "art/a.png": pngOf(7, 2), "art/b.png": pngOf(8, 2) })
    await shows(page, "a.png 7, b.png 8")
    await overlayOf(page).waitFor({ state: "detached" })
    expect(await page.evaluate(() => sessionStorage.loads)).toBe("1")
  })

  it("serves the good assets and their edits while a file is broken", async () => {
    const root = siteOf({ "art/b.png": "broken" })
    const page = await browser.newPage()
    await page.goto((await serve(configOf(root, { source: "art" }))).url)
    await page.locator("vite-error-overlay .message-body").waitFor()
    await shows(page, "a.png 2")
    await page.keyboard.press("Escape")
    saveAtomically(join(root, "art/a.png"), pngOf(4, 2))
    await shows(page, "a.png 4")
    expect(await page.locator("vite-error-overlay").count()).toBe(0)
    saveAtomically(join(root, "art/b.png"), pngOf(3, 2))
    await shows(page, "a.png 4, b.png 3")
  })

  it("starts the page once a first broken build is mended", async () => {
    const root = siteOf({ "art/a.png": "broken" })
    const page = await browser.newPage()
    await page.goto((await serve(configOf(root, { source: "art" }, { base: "./" }))).url)
    await page.locator("vite-error-overlay .message-body").waitFor()
    saveAtomically(join(root, "art/a.png"), pngOf(3, 2))
    await shows(page, "a.png 3")
    expect(await page.locator("vite-error-overlay").count()).toBe(0)
  })

  it.each([
    ["/play/", "/play/"],
    ["./", "/moved/here/"]
  ])("runs in vite preview when built for the base %s", async (base, servedAt) => {
    const root = siteOf({ "levels/one.html": PAGE })
    const rollupOptions = { input: join(root, "levels/one.html") }
    await build(configOf(root, { source: "art" }, { base, build: { rollupOptions } }))
    const server = await preview(configOf(root, { source: "art" }, { base: servedAt }))
    onTestFinished(() => server.close())
    const page = await browser.newPage()
    const errors = errorsOf(page)
    await page.goto(`${server.resolvedUrls!.local[0]}levels/one.html`)
    await shows(page, "a.png 2")
    expect(errors).toEqual([])
  })
})
