import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { beforeAll, describe, expect, it } from "vitest"
import { ashfox, ashfoxJson, folderOf, readTree, writeFiles } from "../support/cli.ts"
import { floats, triangle } from "../support/gltf-sources.ts"
import { pngOf } from "../support/images.ts"
import { ART, placesOf, texturedGltf } from "../support/projects.ts"

const LFS = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 12345\n`
const half = (bytes: Uint8Array) => bytes.subarray(0, bytes.length >> 1)

const withNan = () => {
  const { json, accessor, glb } = triangle()
  const POSITION = accessor(floats(0, 0, 0, Number.NaN, 0, 0, 0, 1, 0), "VEC3", { min: [0, 0, 0], max: [1, 1, 0] })
  json.meshes.push({ name: "Cape", primitives: [{ attributes: { POSITION } }] })
  return glb()
}

/** The files to add, of which the last is to blame; then the code and the cause. */
const CASES: [string, Record<string, Uint8Array | string>, string, RegExp][] = [
  ["a truncated PNG", { "cut.png": half(pngOf(8, 8)) }, "png.truncated", /ends|cut/],
  ["a truncated GLB", { "cut.glb": half(ART["models/hero.glb"]) }, "gltf.truncated", /bytes/],
  ["a truncated WAV", { "cut.wav": half(ART["sounds/hit.wav"]) }, "wav.truncated", /bytes/],
  ["an empty file", { "empty.png": "" }, "image.empty", /empty/],
  ["a NaN in one mesh", { "nan.glb": withNan() }, "gltf.non-finite", /"Cape".*NaN|NaN.*"Cape"/],
  [
    "a URI that leaves the root",
    { "models/out.gltf": texturedGltf("../../../outside.png") },
    "gltf.uri-outside",
    /outside\.png/
  ],
  [
    "a missing texture",
    { "models/lost.gltf": texturedGltf("textures/brak.png") },
    "source.missing",
    /brak\.png", which does not exist/
  ],
  [
    "a folder in the wrong case",
    { "models/case.gltf": texturedGltf("Textures/bark.png") },
    "source.case",
    /Textures\/bark\.png.*case.*models\/textures"/
  ],
  ["an LFS pointer", { "big.glb": LFS }, "source.lfs-pointer", /Git LFS pointer/],
  [
    "an LFS pointer for a texture",
    { "skin.png": LFS, "skin.gltf": texturedGltf("skin.png") },
    "source.lfs-pointer",
    /skin\.png", which is a Git LFS pointer/
  ]
]

if (!existsSync(join(folderOf({ a: "" }), "A"))) {
  const twins = { "Hero.png": pngOf(1, 1), "hero.png": pngOf(2, 2) }
  CASES.push([
    "names that differ only in case",
    twins,
    "pack.collision",
    /Hero\.png" and ".*hero\.png" differ only in letter case/
  ])
}

const FOLDER_BUILD = ["build", "art", "--out", "dist/pack", "--archive"]
const good = folderOf({ ".ashfoxworkspace": { packs: [{ name: "game", assets: [{ glob: "art/**" }] }] } })

beforeAll(async () => {
  writeFiles(join(good, "art"), ART)
  for (const args of [FOLDER_BUILD, ["build"]]) expect((await ashfox(args, { cwd: good })).status).toBe(0)
})

/** A copy of the built project with these files, and with one sound edit that must not be published either. */
const spoiled = (files: object) => {
  const cwd = join(folderOf({ "outside.png": pngOf(1, 1) }), "project")
  cpSync(good, cwd, { recursive: true, verbatimSymlinks: true })
  writeFiles(join(cwd, "art"), { "sprites/coin.png": pngOf(7, 7), ...files })
  return cwd
}

const outputOf = (root: string) => [
  readdirSync(join(root, "dist"), { recursive: true }).sort(),
  readTree(join(root, "dist"))
]

describe.concurrent("bad input leaves the last good output as it was", () => {
  it.each(CASES)("%s", async (_, files, code, cause) => {
    const cwd = spoiled(files)
    expect(await ashfoxJson(FOLDER_BUILD, { cwd })).toMatchObject({
      status: 1,
      ok: false,
      result: null,
      diagnostics: [{ severity: "error", code, file: Object.keys(files).at(-1), message: expect.stringMatching(cause) }]
    })
    expect(outputOf(cwd)).toEqual(outputOf(good))
  })

  it.each(["build", "check"])("a workspace's %s reports all of them in one run", async (command) => {
    const cwd = spoiled(Object.assign({}, ...CASES.map(([, files]) => files)))
    const { status, diagnostics } = await ashfoxJson([command, ".ashfoxworkspace"], { cwd })
    const expected = CASES.map(([, files, code]) => `error ${code} art/${Object.keys(files).at(-1)}`)
    expect([status, placesOf(diagnostics).sort()]).toEqual([1, expected.sort()])
    expect(outputOf(cwd)).toEqual(outputOf(good))
  })

  it.skipIf(process.platform === "win32")("links among the sources", async () => {
    const cwd = spoiled({})
    symlinkSync("../../outside.png", join(cwd, "art/link.png"))
    symlinkSync(".", join(cwd, "art/loop"))
    const { status, diagnostics } = await ashfoxJson(FOLDER_BUILD, { cwd })
    expect([status, placesOf(diagnostics)]).toEqual([1, ["error source.symlink link.png", "error source.symlink loop"]])
    expect(outputOf(cwd)).toEqual(outputOf(good))
  })

  it.runIf(process.platform === "linux")("names that are not UTF-8", async () => {
    const cwd = spoiled({ "real \ufffd/\ufffd.png": pngOf(1, 1) })
    const inLatin1 = (name: string) => Buffer.concat([Buffer.from(`${cwd}/art/`), Buffer.from(name, "latin1")])
    mkdirSync(inLatin1("décor"))
    writeFileSync(inLatin1("épée.png"), pngOf(1, 1))
    const { status, diagnostics } = await ashfoxJson(FOLDER_BUILD, { cwd })
    expect([status, ...diagnostics.map(({ file, message }) => `${file}: ${message}`)]).toEqual([
      1,
      "d\ufffdcor: The folder has a name that is not UTF-8.",
      "\ufffdp\ufffde.png: The file has a name that is not UTF-8."
    ])
    expect(outputOf(cwd)).toEqual(outputOf(good))
  })

  it("a person is told on stderr, and a first build leaves no folder behind", async () => {
    const cwd = folderOf({ "art/big.glb": LFS })
    const { status, stdout, stderr } = await ashfox(["build", "art", "--out", "pack"], { cwd })
    expect([status, stdout, readdirSync(cwd)]).toEqual([1, "", ["art"]])
    expect(stderr).toMatch(/art.big\.glb.*Git LFS pointer.*git lfs pull/s)
  })
})
