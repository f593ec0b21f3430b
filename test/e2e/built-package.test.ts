import { readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import { gzipSync } from "node:zlib"
import { PNG } from "pngjs"
import { expect, it } from "vitest"
import { bundleForBrowser } from "../support/browser.ts"
import { ashfox, DIST, folderOf, PROJECT } from "../support/cli.ts"
import { cmykJpeg, pngOf } from "../support/images.ts"

it("names every bundled package in its notices, and no other", () => {
  const bundled = readFileSync(join(DIST, "LICENSES.txt"), "utf8").match(/(?<=^>>> )\S+/gm)
  const rows = readFileSync(join(PROJECT, "THIRD_PARTY_NOTICES.md"), "utf8").match(/^\|[^|]*/gm)!
  const named = [...rows.join().matchAll(/`([^`]+)`/g)].map(([, name]) => name)
  expect(named.sort()).toEqual(bundled!.sort())
})

// Using the `Schema` namespace as a value, for one, keeps all of it, and adds 350 kB.
it("loads little code for its version, and for a build that changes nothing", async () => {
  const hooks = `
    import { appendFileSync } from "node:fs"
    import { fileURLToPath } from "node:url"
    export const load = (url, context, next) => {
      if (url.startsWith("file:")) appendFileSync(process.env.LOADED, fileURLToPath(url) + "\\n")
      return next(url, context)
    }`
  const register = 'import { register } from "node:module"\nregister("./hooks.mjs", import.meta.url)'
  const cwd = folderOf({ "art/a.png": pngOf(2, 2), "hooks.mjs": hooks, "register.mjs": register })
  const bytesLoadedBy = async (...args: string[]) => {
    const env = { NODE_OPTIONS: "--import ./register.mjs", LOADED: join(folderOf(), "loaded") }
    expect((await ashfox(args, { cwd, env })).status).toBe(0)
    const paths = new Set(readFileSync(env.LOADED, "utf8").trim().split("\n"))
    return [...paths].reduce((sum, path) => sum + statSync(path).size, 0)
  }
  const build = ["build", "art", "--out", "pack"]
  await ashfox(build, { cwd })
  expect(await bytesLoadedBy("--version")).toBeLessThan(40_000)
  expect(await bytesLoadedBy(...build)).toBeLessThan(750_000)
})

it("costs a page that takes one function of the core only that function", async () => {
  const files = await bundleForBrowser('export { decodePng } from "ashfox"', { minify: true, splitting: false })
  expect(gzipSync(files["main.js"]).length).toBeLessThan(10_000)
})

it("converts a CMYK JPEG with the decoder that it bundles", async () => {
  const cwd = folderOf({ "a.jpg": cmykJpeg() })
  expect((await ashfox(["export", "a.jpg", "--output", "a.png"], { cwd })).stderr).not.toMatch(/error|warning/)
  const { width, data } = PNG.sync.read(readFileSync(join(cwd, "a.png")))
  // Half of each ink is a dark grey.
  expect([width, ...data.subarray(0, 3)]).toEqual([
    8,
    ...Array(3).fill(expect.toSatisfy((part) => part > 30 && part < 110))
  ])
})
