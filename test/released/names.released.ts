/** What the last release's pages show of the exports and the command line is still there. */
import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, inject, it } from "vitest"
import { allCommands, reportCommands } from "../api/commands.ts"
import { DIST, folderOf, writeFiles } from "../support/cli.ts"
import { BREAKS } from "./breaks.ts"
import { lostMembers } from "./lost-members.ts"
import { PROJECT } from "./release.ts"

const release: string = inject("release")
const read = (...parts: string[]) => readFileSync(join(...parts), "utf8")

const GONE = BREAKS.flatMap(({ gone = [] }) => gone)
const unexpected = (lost: string[]) => lost.filter((name) => !GONE.includes(name))

const pages = readdirSync(join(release, "docs")).filter((name) => name.endsWith(".md") && name !== "architecture.md")
const manual = [read(release, "README.md"), ...pages.map((name) => read(release, "docs", name))].join("\n")
const code = manual.match(/```.*?```|`[^`\n]+`/gs)!.join(" ")
const SHOWN = new Set([...code.match(/\w+/g)!, ...code.match(/\w[\w.+-]*\w/g)!])

it.each(BREAKS)("CHANGELOG.md has $changelog", ({ changelog }) => {
  expect(changelog.test(read(PROJECT, "CHANGELOG.md"))).toBe(true)
})

it("each export that the pages show is there, with its options, members and fixed words", () => {
  // The release's record of its exports is valid as declarations, and starts with its entry's name.
  const records = readdirSync(join(release, "api"))
    .filter((name) => name.startsWith("ashfox"))
    .map((name) => ({ file: name.replace(".api.txt", ".d.ts"), text: read(release, "api", name) }))
  const folder = writeFiles(
    join(release, "declarations"),
    Object.fromEntries(records.map(({ file, text }) => [file, `${text}\nexport {}`]))
  )
  const before = Object.fromEntries(records.map(({ file, text }) => [/ashfox.*/.exec(text)![0], join(folder, file)]))
  const { exports } = JSON.parse(read(PROJECT, "package.json"))
  const after = Object.keys(before).map((entry) => {
    const [name, condition] = entry.split(" ")
    const target = exports[name.replace("ashfox", ".")]
    return [entry, join(DIST, (condition ? target?.node : target)?.types.replace("./dist/", "") ?? "")]
  })
  const { lost, reached } = lostMembers(
    { files: before, folder },
    { files: Object.fromEntries(after), folder: DIST },
    (name) => SHOWN.has(name)
  )
  expect(reached).toEqual(
    expect.arrayContaining(["ashfox/three: loadScene(1).onError", "ashfox/browser: buildFolder()<0>.sourceBytes"])
  )
  expect(unexpected(lost)).toEqual([])
})

it("tells a lost export, option, result and word from a type with a new name", () => {
  const declared = (text: string) => {
    const folder = folderOf({ "main.d.ts": `${text}\nexport {}` })
    return { files: { main: join(folder, "main.d.ts") }, folder }
  }
  const before = declared(`
    interface Options { tier?: "low" | "high"; retries?: number; hidden?: number }
    export const open: (options?: Options) => Promise<{ id: string; size: number }[]>
    export const close: () => void`)
  const after = declared(`
    interface Settings { tier?: "low" }
    export const open: (options?: Settings) => Promise<{ id: string }[]>`)
  expect(lostMembers(before, after, (name) => name !== "hidden").lost).toEqual([
    "main: close",
    "main: open(0).retries",
    "main: open(0).tier = high",
    "main: open()<0><0>.size"
  ])
})

/** From the record of a command line: each command, flag, short form, choice and number of arguments. */
const formsIn = (record: string) =>
  record.split("\n\n").flatMap((section) => {
    const [command, ...lines] = section.trim().split("\n")
    const forms = lines.flatMap((line) => {
      const [, least, most = least] = /arguments: (\d+)(?: to (\d+))?/.exec(line.replace("or more", "to 9")) ?? []
      if (least) return Array.from({ length: +most - +least + 1 }, (_, more) => `with ${+least + more}`)
      const [flag, value = ""] = line.trim().split(" ")
      const choices = value.includes("|") ? value.split("|").map((choice) => `${flag} ${choice}`) : []
      const traits = line.match(/also -\w|may repeat/g) ?? []
      const optional = line.includes("required") ? [] : [`${flag}, optional`]
      return [flag, ...choices, ...optional, ...traits.map((trait) => `${flag}, ${trait}`)]
    })
    return [command, ...forms.map((form) => `${command} ${form}`)]
  })

it("each command and flag is there, with its choices", async () => {
  const before = formsIn(read(release, "api/commands.api.txt"))
  const after = new Set(formsIn(reportCommands(await allCommands())))
  expect(before).toEqual(expect.arrayContaining(["ashfox build --audio ogg", "ashfox build with 0"]))
  expect(unexpected(before.filter((form) => !after.has(form)))).toEqual([])
})
