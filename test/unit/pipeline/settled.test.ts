/** The short cut for a build that changes nothing must see every change that the long way would. */
import { describe, expect, it } from "vitest"
import { FileSystem } from "../../../src/ports/file-system.ts"
import { pngOf } from "../../support/images.ts"
import { ART, intercept, memoryProject } from "../../support/projects.ts"

const built = async (options = {}) => {
  const project = memoryProject({ ...ART, "icon.png": pngOf(4, 4), "notes.txt": "hello" })
  const first = await project.buildFolder(options)
  return { ...project, first }
}

describe.each([{}, { hash: false, archive: true }])("with %j", (options) => {
  it("gives the same result, and reads only the manifest", async () => {
    const project = await built(options)
    const read: string[] = []
    const spy = intercept(FileSystem, (method, args, call) => {
      if (method === "readMany") read.push(...args[0])
      return call(...args)
    })
    const { run, cached } = project.first.jobs
    expect(await project.buildFolder(options, spy)).toEqual({
      ...project.first,
      written: 0,
      jobs: { run: 0, cached: run + cached }
    })
    expect(read).toEqual(["/out/assets.json"])
  })

  it.each([
    ["an edited source", (disk) => disk.write("/project/icon.png", pngOf(4, 4, 9))],
    ["a new source", (disk) => disk.write("/project/new/b.png", pngOf(2, 2))],
    ["a deleted source", (disk) => disk.remove("/project/icon.png")],
    ["a damaged manifest", (disk) => disk.write("/out/assets.json", "{}")],
    ["a deleted ledger", (disk) => disk.remove("/out/.ashfox-owned.json")],
    ["a damaged output", (disk, { manifest }) => disk.write(`/out/${manifest.assets[0].files[0].path}`, "x")]
  ])("sees %s, and ends as a build without a cache would", async (_, change) => {
    const [warm, cold] = [await built(options), await built(options)]
    cold.cache.clear()
    for (const project of [warm, cold]) change(project.disk, project.first)
    for (let round = 0; round < 3; round++) {
      const [a, b] = [await warm.buildFolder(options), await cold.buildFolder(options)]
      expect({ ...a, jobs: 0 }).toEqual({ ...b, jobs: 0 })
      expect(warm.snapshot("/out")).toEqual(cold.snapshot("/out"))
      cold.cache.clear()
    }
  })
})

it("sees another option", async () => {
  const { manifest } = await (await built()).buildFolder({ include: ["*.txt"] })
  expect(manifest.assets.map(({ id }) => id)).toContain("notes.txt")
})
