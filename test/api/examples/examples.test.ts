/**
 * The `@example` in each export's doc comment, taken from the built declarations, compiles and runs. A line such as
 * `console.log(a) // => 2` states a result, which is checked. An example without one needs an entry in probes.ts.
 */
import { build, transform } from "esbuild"
import ts from "typescript"
import { describe, expect, it } from "vitest"
import { HAS_DECLARATIONS } from "../../docs/compiler.ts"
import { under } from "../../docs/fixtures.ts"
import { type Files, localized, newProject, type Project } from "../../docs/project.ts"
import { openPage } from "../../docs/scripts.ts"
import { PROJECT } from "../../support/cli.ts"
import { describeWith } from "../../support/needs.ts"
import { serve } from "../../support/server.ts"
import { documentedExports } from "./doc-comments.ts"
import { gameFiles } from "./files.ts"
import { PROBES } from "./probes.ts"

/** Every other export must have an example of its own. */
const WITHOUT_EXAMPLE = [
  // Steps that another export's example shows.
  ...["listDependencies", "writeGlb", "nodeAt", "toNode", "toPlain", "printYaml"],
  // Ports and their errors, for those who write a layer.
  ...["Cache", "Encoder", "Executor", "FileSystem", "Hasher", "Http", "memoryHttpLayer"],
  ...["CacheError", "EncoderError", "FileSystemError", "HttpError", "SetupError"],
  // One call, which the summary says in full.
  ...["documentJsonSchema", "workspaceJsonSchema", "meshCodecsOf", "removeNode", "runMain"]
]

const IN_NODE = ["ashfox", "ashfox/node", "ashfox/runtime (node)", "ashfox/vite", "ashfox/conformance"]
const hostOf = (entry: string) => (IN_NODE.includes(entry) ? "node" : entry === "ashfox/deno" ? "deno" : "chromium")

const FENCED = /^```(tsx?)\n(.*)\n```$/s
const STATED = /^( *)console\.log\((.*)\) \/\/ => (.*)$/gm

const exported = HAS_DECLARATIONS ? documentedExports() : []
const examples = exported
  .flatMap(({ examples, ...about }) => examples.map((text) => ({ ...about, text })))
  .map(({ text, ...about }, at) => {
    const [, language = "ts", code = ""] = FENCED.exec(text) ?? []
    return { ...about, language, code, host: hostOf(about.entry), folder: `examples/${at}` }
  })
type Example = (typeof examples)[number]
const examplesIn = (host: string) => examples.filter((example) => example.host === host)

/** A module whose `outcome` has each stated result beside the real one, and what the probe gave. */
const moduleOf = async ({ title, code }: Example, { servers }: Project) => {
  const source = `${PROBES[title]?.before ?? ""}
    const stated = []
    ${code.replace(STATED, "$1stated.push({ is: $2, says: $3 })").replace(/^export default/m, "const exported =")}
    export const outcome = { stated, probed: await (async () => { ${PROBES[title]?.after ?? ""} })() }`
  return (await transform(localized(source, servers), { loader: "tsx", jsx: "automatic" })).code
}

const expectOutcome = ({ title, code }: Example, { failure, stated, probed }) => {
  expect(failure).toBeUndefined()
  expect(stated, "every line that states a result has run").toHaveLength(code.match(STATED)?.length ?? 0)
  expect(stated.map(({ is }) => is)).toEqual(stated.map(({ says }) => says))
  expect(probed).toEqual(PROBES[title]?.gives)
}

/** One process runs them all, each with a folder and a cache of its own. */
const RUNNER = `
  import { writeFileSync } from "node:fs"
  import process from "node:process"
  const [home, outcomes] = [process.cwd(), {}]
  for (const folder of process.argv.slice(2)) {
    process.chdir(home + "/" + folder)
    process.env.ASHFOX_CACHE_DIR = process.cwd() + "-cache"
    outcomes[folder] = await import("./" + folder + "/example.mjs").then(
      ({ outcome }) => outcome,
      (error) => ({ failure: String(error?.stack ?? error) })
    )
  }
  writeFileSync(home + "/outcomes.json", JSON.stringify(outcomes))`

describe.skipIf(!HAS_DECLARATIONS)("the exports' doc comments", () => {
  let files: Files
  let project: Project
  let site: string

  it("each say what the export is for", () => {
    expect(exported.length).toBeGreaterThan(WITHOUT_EXAMPLE.length)
    expect(exported.filter(({ summary }) => summary === "").map(({ title }) => title)).toEqual([])
  })

  it("each have an example", () => {
    const lacking = exported.filter(({ examples }) => examples.length === 0).map(({ name }) => name)
    expect(lacking.sort()).toEqual([...WITHOUT_EXAMPLE].sort())
  })

  it("have examples in a fence, which import their export and have a result to check", () => {
    const faulty = examples.filter(({ title, entry, name, code }) => {
      const imports = new RegExp(`^import .*\\b${name}\\b.* from "${entry.split(" ")[0]}"$`, "m")
      return !imports.test(code) || !(code.match(STATED) || PROBES[title])
    })
    expect(faulty.map(({ title }) => title)).toEqual([])
    expect(examples.map(({ title }) => title)).toEqual(expect.arrayContaining(Object.keys(PROBES)))
  })

  it("have examples that compile", () => {
    const nameOf = ({ title, language }: Example, at: number) => `${title.replace(/\W+/g, "-")}-${at}.${language}`
    const sources = Object.fromEntries(examples.map((example, at) => [nameOf(example, at), example.code]))
    const { folder, path } = newProject(sources)
    const options: ts.CompilerOptions = {
      target: ts.ScriptTarget.ES2022,
      module: ts.ModuleKind.Preserve,
      jsx: ts.JsxEmit.ReactJSX,
      strict: true,
      noEmit: true,
      skipLibCheck: true,
      types: ["node"]
    }
    const host = {
      ...ts.createCompilerHost(options),
      getCurrentDirectory: () => folder,
      jsDocParsingMode: ts.JSDocParsingMode.ParseNone
    }
    const paths = Object.keys(sources).map(path)
    const program = ts.createProgram(paths, options, host)
    const errors = paths
      .map((one) => program.getSourceFile(one))
      .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)])
    expect(ts.formatDiagnostics(errors, host)).toBe("")
  })

  /** In a test and not a hook, since a project's programs end with the test that started them. */
  const prepare = async () => {
    files ??= await gameFiles()
    project ??= newProject({ ...files, "run.mjs": RUNNER })
    site ??= (await serve(project.path("public"))).url
    project.servers["https://cdn.example.com/"] = site
    // Only a comment names this one.
    project.servers["s3://bucket/prefix"] = site
  }

  for (const [host, command] of [
    ["node", "node"],
    ["deno", `"${PROJECT}/node_modules/.bin/deno" run --allow-all`]
  ]) {
    describe(`run in ${host}:`, () => {
      const runAll = async () => {
        await prepare()
        project.env.DENO_NO_UPDATE_CHECK = "1"
        const own = examplesIn(host)
        for (const example of own) {
          project.write(under(example.folder, { ...files, "example.mjs": await moduleOf(example, project) }))
        }
        await project.run(`${command} run.mjs ${own.map(({ folder }) => folder).join(" ")}`)
        return project.json("outcomes.json")
      }
      let outcomes: ReturnType<typeof runAll> | undefined
      it.each(examplesIn(host).map((example) => [example.title, example] as const))("%s", async (_, example) => {
        outcomes ??= runAll()
        expectOutcome(example, (await outcomes)[example.folder])
      })
    })
  }

  describeWith("chromium", "run in Chromium:", () => {
    const own = examplesIn("chromium")
    /** Together, so that each engine is bundled once. */
    const bundleAll = async () => {
      await prepare()
      for (const example of own) project.write({ [`${example.folder}.js`]: await moduleOf(example, project) })
      await build({
        entryPoints: own.map(({ folder }) => project.path(`${folder}.js`)),
        outdir: project.path("public/examples"),
        bundle: true,
        splitting: true,
        format: "esm",
        logLevel: "error"
      })
    }
    let bundled: Promise<void> | undefined
    /** The examples of one entry point share a page, so that its engine loads once. */
    const runAll = async (entry: string) => {
      bundled ??= bundleAll()
      await bundled
      const page = await openPage(site, project)
      const outcomes = {}
      for (const { folder } of own.filter((example) => example.entry === entry)) {
        const running = page.evaluate(`import("./${folder}.js").then(({ outcome }) => outcome)`)
        outcomes[folder] = await running.catch((error) => ({ failure: String(error) }))
      }
      return outcomes
    }
    const byEntry: Record<string, ReturnType<typeof runAll>> = {}
    it.each(own.map((example) => [example.title, example] as const))("%s", async (_, example) => {
      byEntry[example.entry] ??= runAll(example.entry)
      expectOutcome(example, (await byEntry[example.entry])[example.folder])
    })
  })
})
