import { existsSync, readdirSync } from "node:fs"
import { join, posix } from "node:path"
import { expect, it } from "vitest"
import { PROJECT } from "../support/cli.ts"
import { linksOf, MANUAL, PAGES, type Page, pageAt, parsePage, sectionsOf } from "./markdown.ts"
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
  const path = "docs/reference/a.md"
  expect(brokenLinks(parsePage(path, text))).toEqual([`${path}: gone.md`, `${path}: cli.md#gone`])
})

it("has no link to a missing file or heading", () => {
  expect(PAGES.flatMap(brokenLinks)).toEqual([])
})

it("leads from the README to every page, and every picture under docs/", () => {
  const reached = new Set(["README.md"])
  for (const path of reached) {
    if (path.endsWith(".md")) for (const target of targetsOf(pageAt(path))) reached.add(target.path)
  }
  const all = readdirSync(join(PROJECT, "docs"), { recursive: true, encoding: "utf8" }).filter((name) =>
    name.includes(".")
  )
  expect(all.filter((name) => !reached.has(`docs/${name}`))).toEqual([])
  expect(PAGES.map(({ path }) => path).filter((path) => path.startsWith("src/") && !reached.has(path))).toEqual([])
})

it("lists every page of the manual in its index", () => {
  const listed = ["README.md", "docs/README.md", ...targetsOf(pageAt("docs/README.md")).map(({ path }) => path)]
  expect(MANUAL.map(({ path }) => path).filter((path) => !listed.includes(path))).toEqual([])
})

it("gives no two pages of the manual one name, so that `ashfox docs` needs no folder", () => {
  const names = PAGES.filter(({ path }) => path.startsWith("docs/")).map(({ path }) => posix.basename(path))
  expect(names).toEqual([...new Set(names)])
})

it("has every page that the source names", () => {
  const named = [...SOURCES.values()].flatMap((text) => text.match(/\bdocs\/[\w/-]+\.md/g) ?? [])
  expect(named).toContain("docs/reference/limits.md")
  expect(named.filter((path) => !existsSync(join(PROJECT, path)))).toEqual([])
})
