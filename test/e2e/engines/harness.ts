/** A page for each engine, on a server of its own. Every test also checks that the page asked no other for anything. */
import { join } from "node:path"
import { afterAll, afterEach, beforeAll, describe, expect } from "vitest"
import { bundleForBrowser, errorsOf, launchBrowser } from "../../support/browser.ts"
import { ashfoxJson, folderOf, readTree } from "../../support/cli.ts"
import { serve } from "../../support/server.ts"

export const buildPack = async (sources: string | Parameters<typeof folderOf>[0], ...flags: string[]) => {
  const out = join(folderOf(), "pack")
  const folder = typeof sources === "string" ? sources : folderOf(sources)
  expect(await ashfoxJson(["build", folder, "--out", out, ...flags])).toMatchObject({ ok: true })
  return readTree(out)
}

export const ENGINES = [
  { title: "three.js", module: "three", query: "" },
  { title: "Babylon, left-handed", module: "babylon", query: "" },
  { title: "Babylon, right-handed", module: "babylon", query: "?right" }
]

const bundles = {}

const stageOf = ({ title, module, query }: (typeof ENGINES)[number], browserOf) => {
  let site, page, errors
  const strays: string[] = []
  const origins = new Set<string>()
  beforeAll(async () => {
    const main = `import { stage } from "./test/e2e/engines/stage-${module}.ts"; globalThis.stage = stage`
    bundles[module] ??= await bundleForBrowser(main, { logLevel: "error" })
    site = await serve({ ...bundles[module], "index.html": '<body><script type="module" src="main.js"></script>' })
    origins.add(new URL(site.url).origin)
    page = await browserOf().newPage()
    errors = errorsOf(page)
    await page.route(
      (url) => !origins.has(url.origin),
      (route) => {
        strays.push(route.request().url())
        return route.abort()
      }
    )
    await page.goto(site.url + query)
  })
  afterEach(async () => {
    await page.evaluate("stage.reset()")
    expect({ strays: strays.splice(0), errors: errors.splice(0) }).toEqual({ strays: [], errors: [] })
  })
  afterAll(() => page.close())
  return {
    title,
    module,
    page: () => page,
    site: () => site,
    /** Lets the page reach another of the test's servers. */
    allow: (url: string) => origins.add(new URL(url).origin),
    /** Puts a pack at `/pack/`, in place of the one before. */
    publish: (pack: Record<string, Uint8Array | string>) => {
      for (const path of Object.keys(site.files)) if (path.startsWith("pack/")) delete site.files[path]
      for (const [path, bytes] of Object.entries(pack)) site.files[`pack/${path}`] = bytes
    },
    /** `work` runs in the page, so it can use nothing but its arguments. */
    run: (work: (stage, given) => unknown, given?: unknown) =>
      page.evaluate(`(${work})(stage, ${JSON.stringify(given)})`)
  }
}

export const forEachEngine = (
  body: (stage: ReturnType<typeof stageOf>) => void,
  { engines = ENGINES, flags = [] as string[] } = {}
) => {
  let browser
  beforeAll(async () => {
    browser = await launchBrowser(...flags)
  })
  afterAll(() => browser?.close())
  for (const engine of engines) describe(engine.title, () => body(stageOf(engine, () => browser)))
}

/** The share of the drawn pixels that only one of two silhouettes covers. */
export const mismatch = (a: string, b: string) =>
  [...a].filter((mark, at) => mark !== b[at]).length / [...a].filter((mark) => mark === "1").length

/** The mean difference in levels of two RGBA pictures, over the channels that either has drawn. */
export const colorError = (a: number[], b: number[]) => {
  const drawn = [...a.keys()].filter((at) => at % 4 < 3 && a[at] + b[at] > 0)
  return drawn.reduce((sum, at) => sum + Math.abs(a[at] - b[at]), 0) / drawn.length
}
