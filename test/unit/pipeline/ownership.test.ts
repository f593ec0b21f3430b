/** A folder build shares its output folder with other people's files. */
import { describe, expect, it } from "vitest"
import { clean } from "../../../src/apps/pipeline/clean.ts"
import { FileSystem } from "../../../src/ports/file-system.ts"
import { pngOf } from "../../support/images.ts"
import { intercept, memoryProject, placesOf, sha256, workspaceFiles } from "../../support/projects.ts"

const STABLE = { hash: false }
const MINE = sha256("Mine.")
const LEDGER = "/out/.ashfox-owned.json"

const small = () => memoryProject({ "ui/coin.png": pngOf(2, 2), "Hero.png": pngOf(3, 3) })

describe("what is not ours", () => {
  it.each([
    ["assets.json", "assets.json"],
    ["assets.zip", "assets.zip"],
    ["ui/coin.png", "ui/coin.png"],
    ["ui", "ui"],
    ["Hero.png/inner", "Hero.png"]
  ])("at %s stops the build, and stays", async (path, blamed) => {
    const project = small()
    project.disk.write(`/out/${path}`, "Mine.")
    const { errors } = await project.buildFolder({ ...STABLE, archive: true })
    expect(placesOf(errors)).toEqual([`error output.unowned ${blamed}`])
    expect(project.snapshot("/out")).toEqual({ [`/out/${path}`]: MINE })
  })

  it("is not taken for ours because its name differs only in case", async () => {
    const project = small()
    await project.buildFolder(STABLE)
    project.disk.write("/out/hero.png", "Mine.")
    project.disk.rename("/project/Hero.png", "/project/hero.png")
    expect(placesOf((await project.buildFolder(STABLE)).errors)).toEqual(["error output.unowned hero.png"])
    expect(project.snapshot("/out")["/out/hero.png"]).toBe(MINE)
  })

  it("is neither written nor removed through a link", async () => {
    const project = small()
    await project.buildFolder(STABLE)
    project.disk.rename("/out/ui", "/elsewhere")
    project.disk.link("/out/ui", "../elsewhere")
    const before = project.snapshot("/elsewhere")
    project.disk.write("/project/ui/coin.png", pngOf(4, 4))
    expect(placesOf((await project.buildFolder(STABLE)).errors)).toEqual(["error output.unowned ui"])
    await project.run(clean("/out", { all: true }))
    expect(project.snapshot("/elsewhere")).toEqual(before)
  })

  it("stays where an old file of ours was, and where it happened to be right", async () => {
    const project = small()
    project.disk.write("/out/Hero.png", pngOf(3, 3))
    project.disk.write("/project/keep.png", pngOf(1, 1))
    await project.buildFolder(STABLE)
    project.disk.write("/out/ui/coin.png", "Mine.")
    for (let nth = 0; nth < 2; nth++) await project.buildFolder({ ...STABLE, exclude: ["ui", "Hero.png"] })
    await project.run(clean("/out", { all: true }))
    expect(project.snapshot("/out")).toEqual({ "/out/Hero.png": sha256(pngOf(3, 3)), "/out/ui/coin.png": MINE })
  })

  it("is out of reach of a ledger that names paths outside the folder", async () => {
    const project = small()
    await project.buildFolder()
    const files = { "../project/Hero.png": [], "/project/ui/coin.png": [] }
    project.disk.write(LEDGER, JSON.stringify({ format: "ashfox-owned", version: 1, files }))
    const before = project.snapshot("/project")
    expect((await project.buildFolder()).removed).toBe(0)
    expect(project.snapshot("/project")).toEqual(before)
  })
})

it.each([
  ["gone", (disk) => disk.remove(LEDGER)],
  ["damaged", (disk) => disk.write(LEDGER, "<<<<<<< HEAD")]
])("a ledger that is %s is made again from the manifest", async (_, harm) => {
  const [project, fresh] = [small(), small()]
  await project.buildFolder({ ...STABLE, archive: true })
  harm(project.disk)
  for (const each of [project, fresh]) {
    each.disk.write("/project/Hero.png", pngOf(5, 5))
    expect((await each.buildFolder({ ...STABLE, archive: true })).errors).toBeUndefined()
  }
  expect(project.snapshot("/out")).toEqual(fresh.snapshot("/out"))
})

it("on a disk that ignores case, a source whose name changes case keeps its file", async () => {
  const fold = (value) => {
    if (typeof value === "string") return value.startsWith("/project") ? value : value.toLowerCase()
    if (Array.isArray(value)) return value.map(fold)
    if (value.constructor !== Object) return value
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, fold(member)]))
  }
  const ignoringCase = intercept(FileSystem, (_, args, call) => call(...fold(args)))
  const project = small()
  await project.buildFolder(STABLE, ignoringCase)
  project.disk.remove("/project/Hero.png")
  project.disk.write("/project/HERO.png", pngOf(5, 5))
  for (let nth = 0; nth < 3; nth++) {
    expect(await project.buildFolder(STABLE, ignoringCase)).toMatchObject({ removed: 0 })
  }
  expect(project.disk.read("/out/hero.png")).toEqual(pngOf(5, 5))
})

it("a ZIP that is no longer asked for goes at once, since it would be out of date", async () => {
  const project = small()
  await project.buildFolder({ archive: true })
  expect(await project.buildFolder()).toMatchObject({ written: 0, removed: 1 })
  expect(project.disk.stat("/out/assets.zip")).toBeUndefined()
})

it("a workspace still builds after cleaning all around a stranger's file", async () => {
  const project = memoryProject(workspaceFiles())
  await project.buildWorkspace()
  project.disk.write("/project/dist/game/notes.txt", "Mine.")
  await project.run(clean("/project", { all: true }))
  expect((await project.buildWorkspace()).errors).toBeUndefined()
  expect(project.snapshot("/project/dist")["/project/dist/game/notes.txt"]).toBe(MINE)
})
