/** The ports' suites, inside real Deno and real Chromium. */
import { join } from "node:path"
import { build } from "esbuild"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { browserPlugins } from "../../scripts/browser-bundle.ts"
import { bundleForBrowser, launchBrowser } from "../support/browser.ts"
import { folderOf, PROJECT } from "../support/cli.ts"
import { projectWithAshfox, runDeno } from "../support/hosts.ts"
import { describeWith } from "../support/needs.ts"
import { serve } from "../support/server.ts"
import { serveHttpSuite } from "./http-routes.ts"

const base = await serveHttpSuite()

const expectAllOk = (results) => {
  expect(Object.keys(results).length).toBeGreaterThan(3)
  expect(Object.entries(results).filter(([, result]) => result !== "ok")).toEqual([])
}

describe("in Deno", () => {
  const project = projectWithAshfox()
  const scratch = folderOf()
  // Beside the built entries, where the executor finds its threads' script.
  const script = join(project, "node_modules/ashfox/dist/suites.js")
  const entryPoints = [join(PROJECT, "test/contract/hosts/in-deno.ts")]
  beforeAll(() =>
    build({ entryPoints, outfile: script, bundle: true, format: "esm", platform: "node", packages: "external" })
  )

  it.each([
    ["files", "-A"],
    ["files", "-R -W=<folder>"],
    ["links", "-RW"],
    ["cache", "-R -W=<folder>"],
    ["hasher", ""],
    ["executor", "-R"],
    ["http", "-N=127.0.0.1"]
  ])("%s, with permissions '%s'", async (suite, permissions) => {
    const flags = (permissions.match(/\S+/g) ?? []).map((flag) => flag.replace("<folder>", scratch))
    expectAllOk(await runDeno(project, [...flags, script, scratch, base, suite]))
  })
})

describeWith("chromium", "in Chromium", () => {
  let browser, page
  beforeAll(async () => {
    // From the sources, as the suites are, and with the plugins that the package's own build uses.
    const options = { ignoreAnnotations: true, plugins: browserPlugins }
    const files = await bundleForBrowser('import "./test/contract/hosts/in-browser.ts"', options)
    const site = await serve({ ...files, "index.html": '<script type="module" src="main.js"></script>' })
    browser = await launchBrowser()
    page = await browser.newPage()
    await page.goto(site.url)
  })
  afterAll(() => browser?.close())

  const run = (suite) => page.evaluate(([name, url]) => globalThis.runSuite(name, url), [suite, base])

  it.each([
    "files",
    "links",
    "cache",
    "runtime cache",
    "hasher",
    "executor",
    "executor whose workers do not start",
    "http"
  ])("%s", async (suite) => expectAllOk(await run(suite)))

  it("hasher, without Web Crypto", async () => {
    await page.evaluate(() => Object.defineProperty(crypto, "subtle", { value: undefined }))
    expectAllOk(await run("hasher"))
  })
})
