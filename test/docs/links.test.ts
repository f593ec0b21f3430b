import { existsSync, readdirSync } from "node:fs"
import { join, posix } from "node:path"
import { expect, it } from "vitest"
import { PROJECT } from "../support/cli.ts"
import { linksOf, PAGES, type Page, pageAt, parsePage, sectionsOf } from "./markdown.ts"
import { SOURCES } from "./sources.ts"

const targetsOf = (page: Page) =>
  linksOf(page)
    .filter((link) => !/^[a-z]+:/.test(link))
    .map((link) => {
      const [file, anchor] = decodeURI(link).split("#")
      return { link, anchor, path: file ? posix.join(posix.dirname(page.path), file) : page.path }
    })

const brokenLinks = (page: Page) =>
  targetsOf(page)
    .filter(({ path, anchor }) => !existsSync(join(PROJECT, path)) || (anchor && !sectionsOf(pageAt(path)).has(anchor)))
    .map(({ link }) => `${page.path}: ${link}`)

it("tells a broken link from a sound one and from code", () => {
  const text = "[a](gone.md) [b](cli.md#gone) [c](cli.md#exit-codes) `[d](code.md)`\n\n```js\ne[0](block.md)\n```\n"
  expect(brokenLinks(parsePage("docs/a.md", text))).toEqual(["docs/a.md: gone.md", "docs/a.md: cli.md#gone"])
})

it("has no link to a missing file or heading", () => {
  expect(PAGES.flatMap(brokenLinks)).toEqual([])
})

it("leads from the README to every page and picture under docs/", () => {
  const reached = new Set(["README.md"])
  for (const path of reached) {
    if (path.endsWith(".md")) for (const target of targetsOf(pageAt(path))) reached.add(target.path)
  }
  const all = readdirSync(join(PROJECT, "docs"), { recursive: true, encoding: "utf8" }).filter((name) =>
    name.includes(".")
  )
  expect(all.filter((name) => !reached.has(`docs/${name}`))).toEqual([])
})

it("has every page that the source names", () => {
  const named = [...SOURCES.values()].flatMap((text) => text.match(/\bdocs\/[\w-]+\.md/g) ?? [])
  expect(named).toContain("docs/limits.md")
  expect(named.filter((path) => !existsSync(join(PROJECT, path)))).toEqual([])
})
