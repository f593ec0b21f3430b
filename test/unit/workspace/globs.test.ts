/** A workspace's globs mean what a folder build's do. */
import { describe, expect, it } from "vitest"
import { crab } from "../../support/crabs.ts"
import { pngOf } from "../../support/images.ts"
import { memoryProject } from "../../support/projects.ts"

const FILES = {
  "art/coin.png": pngOf(2, 2),
  "art/crab.ashfox": crab("variant big { scale = 2; }"),
  "art/data/stats.json": "{}",
  "art/wip/boss.png": pngOf(3, 3)
}
const PUBLIC = ["art/coin.png", "art/crab.ashfox", "art/crab.ashfox#big"]

const build = async (binding: object, top = {}) => {
  const workspace = { ...top, packs: [{ name: "web", assets: [{ glob: "art/**", ...binding }] }] }
  const { buildWorkspace, disk } = memoryProject({ ...FILES, ".ashfoxworkspace": JSON.stringify(workspace) })
  const { errors, exports, warnings } = await buildWorkspace()
  expect(errors).toBeUndefined()
  const { assets } = JSON.parse(Buffer.from(disk.read(`${exports[0].directory}/game-assets/assets.json`)).toString())
  return { ids: assets.map(({ id }) => id), warnings: warnings.map(({ message, hint }) => [message, hint]) }
}

describe("a folder's name", () => {
  it.each(["art/wip", "art/wip/", "./art/wip", "**/wip", "art/w*/"])(
    "excludes and ignores all in it: %s",
    async (glob) => {
      expect(await build({ exclude: [glob] })).toEqual({ ids: PUBLIC, warnings: [] })
      expect(await build({}, { ignore: [glob] })).toEqual({ ids: PUBLIC, warnings: [] })
    }
  )

  it("binds and includes all in it", async () => {
    expect((await build({ glob: "art/wip" })).ids).toEqual(["art/wip/boss.png"])
    expect((await build({ include: ["art/data"] })).ids).toContain("art/data/stats.json")
  })
})

describe("a glob that matches no file", () => {
  it("gives a warning", async () => {
    expect((await build({ exclude: ["wip"], include: ["*.csv"] })).warnings).toEqual([
      [
        'The exclude glob "wip" matches no file.',
        `Globs start at the workspace's folder. To match at any depth, write "**/wip".`
      ],
      ['The include glob "*.csv" matches no file.', undefined]
    ])
  })

  it("gives none if it matches a variant, or what is ignored", async () => {
    expect(await build({ exclude: ["**/*#big", "art/wip/**"] }, { ignore: ["art/wip"] })).toEqual({
      ids: PUBLIC.slice(0, 2),
      warnings: []
    })
  })
})
