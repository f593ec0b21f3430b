/** The project's Markdown pages, taken apart. */
import { readdirSync, readFileSync } from "node:fs"
import { join, posix } from "node:path"
import { PROJECT } from "../support/cli.ts"

export interface Block {
  readonly line: number
  readonly language: string
  /** The word after the language, which names the file that the block is. */
  readonly file?: string
  readonly text: string
}

export interface Page {
  /** From the project's root. */
  readonly path: string
  readonly blocks: readonly Block[]
  /** The page without its blocks. */
  readonly prose: string
}

const FENCE = /^( *)(`{3,}|~{3,})(.*)\n([\s\S]*?)^\1\2$/gm
const CODE_SPAN = /(`+)((?:[^\n]|\n(?!\n))+?)\1(?!`)/g

export const parsePage = (path: string, markdown: string): Page => {
  const text = markdown.replaceAll("\r\n", "\n")
  const blocks = [...text.matchAll(FENCE)].map(({ index, 3: info, 4: body }) => {
    const [language, file] = info.trim().split(" ")
    return { line: text.slice(0, index).split("\n").length, language, file, text: body }
  })
  return { path, blocks, prose: text.replace(FENCE, "") }
}

const pagesIn = (folder: string, recursive = false) =>
  readdirSync(join(PROJECT, folder), { recursive, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => posix.join(folder, name.replaceAll("\\", "/")))

/** The manual, the pages beside the code, and those of the root and the examples. */
export const PAGES: readonly Page[] = [
  ...pagesIn(""),
  ...pagesIn("docs", true),
  ...pagesIn("src", true),
  ...readdirSync(join(PROJECT, "examples")).flatMap((name) => pagesIn(`examples/${name}`))
].map((path) => parsePage(path, readFileSync(join(PROJECT, path), "utf8")))

/** What a user reads. */
export const MANUAL = PAGES.filter(({ path }) => path === "README.md" || path.startsWith("docs/"))

export const pageAt = (path: string): Page => {
  const page = PAGES.find((one) => one.path === path)
  if (!page) throw new Error(`There is no page ${path}.`)
  return page
}

/** The one block of a page that has this text in it. */
export const blockOf = (path: string, part: string): Block => {
  const blocks = pageAt(path).blocks.filter(({ text }) => text.includes(part))
  if (blocks.length !== 1) throw new Error(`${blocks.length} blocks of ${path} have "${part}" in them.`)
  return blocks[0]
}

export const codeSpansOf = ({ prose }: Page): string[] =>
  [...prose.matchAll(CODE_SPAN)].map((span) => span[2].replaceAll("\n", " ").trim())

/** The targets of links and pictures. */
export const linksOf = ({ prose }: Page): string[] =>
  [...prose.replace(CODE_SPAN, "code").matchAll(/\]\(([^)\s]+)\)/g)].map((link) => link[1])

/** Each section's text by its anchor, as GitHub makes those. */
export const sectionsOf = ({ prose }: Page): Map<string, string> => {
  const sections = new Map<string, string>()
  for (const section of prose.split(/^#+ /m).slice(1)) {
    const [heading] = section.split("\n", 1)
    const slug = heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-")
    let anchor = slug
    for (let repeat = 1; sections.has(anchor); repeat++) anchor = `${slug}-${repeat}`
    sections.set(anchor, section.slice(heading.length))
  }
  return sections
}
