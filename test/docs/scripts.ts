/** Runs a JavaScript or TypeScript block, in Node or in Chromium. */
import { transform } from "esbuild"
import type { Browser } from "playwright-core"
import { afterAll, expect, onTestFinished } from "vitest"
import { bundleForBrowser, errorsOf, launchBrowser } from "../support/browser.ts"
import { serve } from "../support/server.ts"
import { HAS_DECLARATIONS, typeErrors } from "./compiler.ts"
import type { Block } from "./markdown.ts"
import { localized, type Project } from "./project.ts"

export interface ScriptOptions {
  /** Defines what the page takes for granted, such as `scene`. It is type-checked with the block. */
  readonly before?: string
  /** The body of an async function that sees the block's names, and returns JSON. */
  readonly after?: string
  /** The project's own declaration files. */
  readonly declarations?: readonly string[]
}

const MISTAKE = /\/\/ error$/

/** In a TypeScript block, the lines that end in `// error` must fail to compile, and no others. */
export const checkTypes = (block: Block, project: Project, { before = "", declarations = [] }: ScriptOptions) => {
  if (block.language !== "ts" || !HAS_DECLARATIONS) return
  const file = `src/line-${block.line}.ts`
  project.write({ [file]: `${before}\n;${block.text}\nexport {}` })
  expect(typeErrors([file, ...declarations].map(project.path))).toMatchObject(
    block.text.split("\n").flatMap((line) => (MISTAKE.test(line) ? [{ line }] : []))
  )
}

const moduleOf = (block: Block, project: Project, options: ScriptOptions) => {
  checkTypes(block, project, options)
  const sound = block.text.split("\n").filter((line) => !MISTAKE.test(line))
  const ending = `;export const outcome = await (async () => { ${options.after ?? ""} })()`
  return localized([options.before, ";", ...sound, ending].join("\n"), project.servers)
}

/** Gives the lines that it printed, and what `after` returned. */
export const runInNode = async (block: Block, project: Project, options: ScriptOptions) => {
  const source = `${moduleOf(block, project, options)}\nconsole.log(JSON.stringify(outcome ?? null))`
  project.write({ "example.mjs": (await transform(source, { loader: "ts" })).code })
  const printed = (await project.run("node example.mjs")).trimEnd().split("\n")
  return { result: JSON.parse(printed.pop()!), printed }
}

let browser: Promise<Browser> | undefined
afterAll(async () => (await browser)?.close())

/** A page that may ask only this server and the project's, and must log no error. */
export const openPage = async (url: string, project: Project) => {
  browser ??= launchBrowser()
  const page = await (await browser).newPage({ viewport: { width: 320, height: 240 }, reducedMotion: "reduce" })
  const errors = errorsOf(page)
  await page.route(
    ({ href }) => ![url, ...Object.values(project.servers)].some((own) => href.startsWith(new URL(own).origin)),
    (route) => route.abort()
  )
  onTestFinished(async () => {
    await page.close()
    expect(errors).toEqual([])
  })
  await page.goto(url)
  return page
}

export const BLANK_PAGE = '<!doctype html><link rel="icon" href="data:,"><canvas width="64" height="64"></canvas>'

/** Writes the block into the project's `site` folder as `main.js`, beside an empty page. */
export const bundleInto = async (block: Block, project: Project, options: ScriptOptions) => {
  const files = { "index.html": BLANK_PAGE, ...(await bundleForBrowser(moduleOf(block, project, options))) }
  project.write(Object.fromEntries(Object.entries(files).map(([name, content]) => [`site/${name}`, content])))
}

/** What `after` returns, on a server that has the `site` folder. */
export const outcomeAt = async (url: string, project: Project) => {
  const page = await openPage(url, project)
  // Closed at once: it would log errors if its server stopped first.
  return page.evaluate('import("./main.js").then(({ outcome }) => outcome)').finally(() => page.close())
}

export const runInChromium = async (block: Block, project: Project, options: ScriptOptions) => {
  await bundleInto(block, project, options)
  return outcomeAt((await serve(project.path("site"))).url, project)
}
