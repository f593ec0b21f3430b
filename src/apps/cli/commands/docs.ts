import { existsSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import * as Effect from "effect/Effect"
import { didYouMean } from "../../../domain/base/text/nearest.ts"
import { fail } from "../../failure.ts"
import { usageError } from "../arguments.ts"
import { defineCommand } from "../command.ts"
import { table } from "../table.ts"

/** The package's own, however it was installed, and however deep in it the bundler has put this code. */
const findManual = (): string | undefined =>
  [1, 2, 3, 4]
    .map((steps) => fileURLToPath(new URL(`${"../".repeat(steps)}docs`, import.meta.url)))
    .find((folder) => existsSync(join(folder, "tutorial.md")))

/** No two pages have one name, so a page may be asked for by its name, its path, or a link to it. */
const nameIn = (link: string): string => link.toLowerCase().replace(/^.*[\\/]|(\.md)?(#.*)?$/g, "")

export const command = defineCommand({
  usage: [
    ["", "Says where the installed manual lies, and lists its pages."],
    ["<page>", "Prints a page, such as tutorial or language-models."]
  ],
  arity: [0, 1],
  flags: {},
  run: Effect.fnUntraced(function* ([wanted]) {
    const directory = findManual()
    if (!directory) return yield* fail(".", usageError("This copy of Ashfox has no manual.", "Install it again."))
    const files = readdirSync(directory, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".md"))
    const pages = files
      .map((file) => file.slice(0, -".md".length).replaceAll("\\", "/"))
      .sort((one, other) => Number(one.includes("/")) - Number(other.includes("/")) || (one < other ? -1 : 1))
    const textOf = (page: string): string => readFileSync(join(directory, `${page}.md`), "utf8").trimEnd()
    if (wanted === undefined) {
      const rows = pages.map((page) => [page, /^# (.*)/.exec(textOf(page))?.[1] ?? ""])
      const text = `The manual is in ${directory}\n"ashfox docs <page>" prints a page:\n${table(rows)}`
      return { result: { directory, pages }, text }
    }
    const page = pages.find((one) => nameIn(one) === nameIn(wanted))
    if (!page) {
      const hint = didYouMean(nameIn(wanted), pages.map(nameIn)) ?? '"ashfox docs" lists them.'
      return yield* fail(".", usageError(`The manual has no page "${wanted}".`, hint))
    }
    const text = textOf(page)
    return { result: { directory, page, text }, text }
  })
})
