/** api/ records the exports and the command line, so that a change to either shows in a review. */

import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { MANUAL } from "../docs/markdown.ts"
import { PROJECT } from "../support/cli.ts"
import { allCommands, reportCommands } from "./commands.ts"
import { type EntryPoint, reportDeclarations } from "./declarations.ts"

const FOLDER = join(PROJECT, "api")
const HOW =
  "A program that follows the manual must keep working, unless users gain and CHANGELOG.md has the upgrade step. " +
  'All else may change. If this change is meant, write api/ anew with "npm run api".'

const expectRecorded = (name: string, text: string) => {
  const path = join(FOLDER, name)
  if (process.env.ASHFOX_FREEZE === "api") writeFileSync(path, text)
  expect(text, `api/${name} differs. ${HOW}`).toBe(existsSync(path) ? readFileSync(path, "utf8") : "")
}

type Target = string | { types?: string; node?: { types: string } }
const manifest = JSON.parse(readFileSync(join(PROJECT, "package.json"), "utf8"))
const entries = Object.entries<Target>(manifest.exports).flatMap(([subpath, target]): EntryPoint[] => {
  if (typeof target === "string" || !target.types) return []
  const name = `ashfox${subpath.slice(1)}`
  const onNode = target.node ? [{ name: `${name} (node)`, file: join(PROJECT, target.node.types) }] : []
  return [{ name, file: join(PROJECT, target.types) }, ...onNode]
})
const fileOf = ({ name }: EntryPoint) => `${name.replace(/\W+/g, "-").replace(/-$/, "")}.api.txt`

describe("the exports", () => {
  const reports = reportDeclarations(entries)

  it.each(entries)("of $name are as recorded", (entry) => expectRecorded(fileOf(entry), reports.get(entry)!.text))

  it("are each shown in the manual", () => {
    const manual = MANUAL.map(({ path }) => readFileSync(join(PROJECT, path), "utf8")).join("\n")
    const shown = new Set(manual.match(/```.*?```|`[^`\n]+`/gs)?.flatMap((code) => code.match(/\w+/g) ?? []))
    const exported = new Set([...reports.values()].flatMap((report) => report.exported))
    expect([...exported].filter((name) => name !== "default" && !shown.has(name))).toEqual([])
  })

  it("reach none of a build's or the runtime's machinery", () => {
    const reached = [...reports.values()].flatMap((report) => report.reached)
    const machinery = /^(Build|Runner|Memo|Contents|Listing|Sources|OpenedSource|Prepared|Host|\w*Engine|Rig)(_\d+)?$/
    expect(reached.filter((name) => machinery.test(name))).toEqual([])
  })
})

describe("the command line", async () => {
  const commands = await allCommands()

  it("is as recorded", () => expectRecorded("commands.api.txt", reportCommands(commands)))

  it("gives a flag one type and one short form in every command", () => {
    const forms = new Map<string, Set<string>>()
    for (const [name, { type, short }] of commands.flatMap(([, { flags }]) => Object.entries(flags))) {
      forms.set(name, (forms.get(name) ?? new Set()).add(JSON.stringify([type, short])))
    }
    // `view --copy <folder>` is older than the setting, and `diff` and `report` take the name of one of a pack's tiers.
    expect([...forms].flatMap(([name, seen]) => (seen.size > 1 ? name : []))).toEqual(["copy", "tier"])
  })
})

it("api/ records nothing that is gone", () => {
  expect(readdirSync(FOLDER).sort()).toEqual([...entries.map(fileOf), "commands.api.txt"].sort())
})
