/** What a development server holds back while a build fails: excluded files in any old form, and unreadable ones. */
import { generateKeyPairSync } from "node:crypto"
import { existsSync, mkdirSync, renameSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { manifestFiles } from "../../../src/domain/deliveries/pack/manifest.ts"
import { FileSystem, FileSystemError } from "../../../src/ports/file-system.ts"
import { folderOf, writeFiles } from "../../support/cli.ts"
import { ask, devServer, until } from "../../support/dev.ts"
import { pngOf } from "../../support/images.ts"
import { liveProject } from "../../support/live.ts"
import { intercept, placesOf, texturedGltf } from "../../support/projects.ts"

const { keys } = Object
const TILESET = `<tileset name="ground" tilewidth="8" tileheight="8" tilecount="4" columns="2">
 <image source="secret.png" width="16" height="16"/></tileset>`
const PICTURES = { "secret.png": pngOf(16, 16), "a.png": pngOf(2, 2), "b.png": pngOf(3, 3) }

type Live = Awaited<ReturnType<typeof liveProject>>

/** Notes each file that is served now. The result gives those of them that still are, without their hashes. */
const remember = async (live: Live, base = "", more: string[] = []) => {
  const manifest = JSON.parse(String(await live.bytesAt(`${base}assets.json`)))
  const paths = [...manifestFiles(manifest).map(({ path }) => path), ...more]
  const stillServed = async () => {
    const answers = await Promise.all(paths.map((path) => fetch(live.url + base + path, { method: "HEAD" })))
    return paths.filter((_, at) => answers[at].ok).map((path) => path.replace(/\.[\da-f]{12}/, ""))
  }
  expect(await stillServed()).toHaveLength(paths.length)
  return stillServed
}

describe("a file that becomes excluded", () => {
  it("goes with the last good version of all that holds it or needs it, also from the sources' pack", async () => {
    const live = await liveProject(
      { ...PICTURES, "tree.gltf": texturedGltf("secret.png"), "ground.tsx": TILESET },
      { options: { archive: true, name: "all" } }
    )
    const [ofPack, ofSources] = [await remember(live, "", ["all.zip"]), await remember(live, "@source/")]
    await live.save("ashfox.json", { exclude: ["secret.png"] })
    expect(keys(live.broken())).toEqual(["ground.tsx", "tree.gltf"])
    expect([await ofPack(), await ofSources()]).toEqual(Array(2).fill(["a.png", "b.png"]))
    expect(keys(await live.served())).toEqual(["a.png", "b.png"])

    await live.save("a.png", "no picture")
    expect(await live.served()).toMatchObject({ "a.png": { width: 2 } })
  })

  it("goes with the old atlas page of a broken sprite, when it is moved to an excluded folder", async () => {
    const live = await liveProject(PICTURES, { options: { atlas: ["*.png"], exclude: ["private"] } })
    const stillServed = await remember(live)
    mkdirSync(join(live.root, "private"))
    await live.save("a.png", "no picture")
    expect(await stillServed()).toContain("atlases/sprites-0.png")
    const before = live.last().withdrawals
    renameSync(join(live.root, "secret.png"), join(live.root, "private/secret.png"))
    await until(() => live.last().withdrawals !== before)
    expect(await stillServed()).toEqual([])
    expect(keys(await live.served()).filter((id) => !id.startsWith("atlas:"))).toEqual(["b.png"])
  })

  it("goes from the old versions of a model that builds without it", async () => {
    const live = await liveProject({
      ...PICTURES,
      "box.obj": "mtllib box.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n",
      "box.mtl": "newmtl m\nmap_Kd secret.png\n"
    })
    const stillServed = await remember(live)
    await live.save("ashfox.json", { exclude: ["secret.png"] })
    expect([live.last().built !== undefined, await stillServed()]).toEqual([true, ["a.png", "b.png"]])
  })

  it.each([
    ["beside a mistake in the settings", "ashfox.json", { exclude: ["ui/secret.png"], atlass: [] }],
    ["in settings that the build does not read", "ui/ashfox.json", { exclude: ["secret.png"] }]
  ])("goes with the whole pack if it is named %s", async (_, file, settings) => {
    const live = await liveProject({ "ui/secret.png": pngOf(4, 4), "a.png": pngOf(2, 2) })
    const stillServed = await remember(live)
    await live.save("ashfox.json", "{")
    expect(await stillServed()).toHaveLength(2)
    if (file !== "ashfox.json") await live.save("ashfox.json", {})
    await live.save(file, settings)
    expect([(await fetch(`${live.url}assets.json`)).status, await stillServed()]).toEqual([503, []])
  })

  it("goes from a workspace's pack", async () => {
    const workspaceOf = (exclude: string[]) => ({ packs: [{ name: "game", assets: [{ glob: "art/**", exclude }] }] })
    const live = await liveProject({
      "art/secret.png": pngOf(4, 4),
      "art/tree.gltf": texturedGltf("secret.png"),
      "art/ui/a.png": pngOf(2, 2),
      ".ashfoxworkspace": workspaceOf([])
    })
    const stillServed = await remember(live, "packs/game/")
    await live.save("art/tree.gltf", "{")
    expect(keys(await live.served())).toContain("art/tree.gltf")
    await live.save(".ashfoxworkspace", workspaceOf(["art/secret.png"]))
    expect([keys(await live.served()), await stillServed()]).toEqual([["art/ui/a.png"], ["art/ui/a.png"]])
  })
})

describe("a private key", () => {
  it("is not served while another file is broken, even if it is included", async () => {
    const key = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }) as string
    const files = { "a.txt": key, "b.txt": "Notes.", "c.txt": "More notes.", "bad.png": "bad" }
    const live = await liveProject(files, { options: { include: ["*.txt"] } })
    expect(keys(await live.served())).toEqual(["b.txt", "c.txt"])
    await live.save("b.txt", key)
    expect([keys(await live.served()), keys(await live.served("@source/"))]).toEqual([["c.txt"], ["c.txt"]])
  })
})

describe("an output folder inside --public", () => {
  it("is not served while it holds an excluded file, though the user's own files in it are", async () => {
    const cwd = folderOf({
      "art/tree.gltf": texturedGltf("secret.png"),
      "art/secret.png": pngOf(4, 4),
      "site/pack/notes.txt": "Mine."
    })
    const { url, after } = await devServer(["art", "--public", "site", "--out", "site/pack", "--no-hash"], { cwd })
    const statuses = () =>
      Promise.all(["tree.glb", "notes.txt"].map(async (name) => (await ask(url, `/pack/${name}`)).status))
    const exclude = (...exclude: string[]) => writeFiles(cwd, { "art/ashfox.json": { exclude } })
    await after(
      () => exclude("secret.png"),
      (line) => !line.ok
    )
    expect(await statuses()).toEqual([404, 200])
    await after(() => exclude())
    expect(await statuses()).toEqual([200, 200])
  })
})

describe("a file or a folder that the system refuses to read", () => {
  const refusing = (names: Set<string>) =>
    intercept(FileSystem, (method, args, call) => {
      const paths = ["readMany", "readRange", "listMany"].includes(method) ? [args[0]].flat() : []
      const held = paths.find((path) => [...names].some((name) => path.endsWith(`/${name}`)))
      return held ? Effect.fail(FileSystemError.about("denied", held, () => "In use.")) : call(...args)
    })
  const FILES = { ...PICTURES, "tree.gltf": texturedGltf("secret.png"), "ui/c.png": pngOf(5, 5) }

  it.each([
    ["a folder", {}],
    ["a workspace", { ".ashfoxworkspace": { packs: [{ name: "game", assets: [{ glob: "**" }] }] } }]
  ])("in %s holds back only what needs it, until it can be read", async (_, more) => {
    const held = new Set(["a.png", "secret.png", "ui"])
    const live = await liveProject({ ...FILES, ...more }, { layer: refusing(held) })
    expect(keys(await live.served())).toEqual(["b.png"])
    expect(keys(live.broken())).toEqual(["a.png", "secret.png", "tree.gltf", "ui"])
    expect(placesOf(live.last().diagnostics)).toContain("error build.failure ui")
    expect([existsSync(live.out), existsSync(join(live.root, "dist"))]).toEqual([false, false])
    held.clear()
    await until(() => live.last().built !== undefined)
    expect(keys(await live.served())).toEqual(expect.arrayContaining(["a.png", "b.png", "tree.gltf", "ui/c.png"]))
  })

  it("holds back the whole pack where it may say what is excluded", async () => {
    const files = { ...FILES, "ui/ashfox.json": { exclude: ["c.png"] } }
    const live = await liveProject(files, { layer: refusing(new Set(["ui/ashfox.json"])) })
    expect((await fetch(`${live.url}assets.json`)).status).toBe(503)
  })
})
