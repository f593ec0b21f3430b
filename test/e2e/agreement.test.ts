/** One fault gets one code, one exit status and one wording, whichever command meets it. */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { ashfox, folderOf } from "../support/cli.ts"
import { pngOf } from "../support/images.ts"

const cwd = folderOf({ ".git/HEAD": "", "assets/coin.png": pngOf(2, 2) })
await ashfox(["init", "art"], { cwd })

const failure = async (line: string) => {
  const { status, stdout, stderr } = await ashfox([...line.split(" "), "--json"], { cwd })
  const { command, diagnostics } = JSON.parse(stdout || stderr)
  return { status, command, ...diagnostics[0] }
}

describe.concurrent("commands agree", () => {
  it.each([
    ["bundle @assets/coin.png", "bundle", "--out <folder>"],
    ["import", "import", "<model> and --to <path>"],
    ["library make --from art", "library make", "--out <folder>"],
    ["library inventory", "library inventory", "--from <folder>"],
    ["library item", "library item", "<id>"]
  ])("on what is missing: %s", async (line, command, needs) => {
    const message = `"ashfox ${command}" needs ${needs}.`
    expect(await failure(line)).toMatchObject({ status: 2, command, code: "cli.arguments", message })
  })

  it.each([
    ["build art --out out --units-per-meter 0", "--units-per-meter must be above 0 and at most 65536, but is 0."],
    ["export art/fox.ashfox --model-path a", "--model-path does not apply to this model as glb."],
    ["capture art/gem.ashfox --uv", "--uv does not apply to this sprite."],
    ["capture art/gem.ashfox --no-shadow", "--no-shadow does not apply to this sprite."],
    ["export art/fox.ashfox --voxel-size 1", "--voxel-size applies only to a .vox source."],
    ["import art/fox.ashfox --to @assets/fox --voxel-size 1", "--voxel-size applies only to a .vox source."],
    ["library previews a --stage b", '"a" is one argument too many, since --stage is given.']
  ])("in naming the flag as it was typed: %s", async (line, message) => {
    expect(await failure(line)).toMatchObject({ status: 2, code: "cli.arguments", message })
  })

  it.each(["inspect no.png", "inspect @assets/no.png", "bundle @assets/no.png -o out", "ls @assets/no"])(
    "that naming no file is a mistake in the call: %s",
    async (line) => expect(await failure(line)).toMatchObject({ status: 2, code: "source.file" })
  )

  it.each([
    "capture art/fox.ashfox --clip no",
    "inspect art/fox.ashfox --node no",
    "export art/chime.ashfox --variant no"
  ])("that naming no part is one too: %s", async (line) =>
    expect(await failure(line)).toMatchObject({ status: 2, message: expect.stringContaining('"no"') })
  )

  it.each(["verify nowhere", "library list nowhere"])("on a delivery that is not there: %s", async (line) =>
    expect(await failure(line)).toMatchObject({ status: 3, code: "output.integrity" })
  )

  it("bundle writes typed ids, as build does", async () => {
    const { status } = await ashfox(["bundle", "@assets/coin.png", "-o", "game", "--types", "ids.d.ts"], { cwd })
    expect(status).toBe(0)
    expect(readFileSync(join(cwd, "ids.d.ts"), "utf8")).toMatch(/"@assets\/coin\.png": \{ kind: "sprite"/)
  })
})
