/** A reader's project: a scratch folder with the built package installed, and programs started in it. */
import { spawn } from "node:child_process"
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs"
import { delimiter, join } from "node:path"
import { onTestFinished, vi } from "vitest"
import { CLI, DIST, folderOf, PROJECT, readTree, writeFiles } from "../support/cli.ts"

export type Files = Parameters<typeof writeFiles>[1]

const tools = folderOf()
const MODULES = join(tools, "node_modules")
for (const folder of ["ashfox", ".bin"]) mkdirSync(join(MODULES, folder), { recursive: true })
copyFileSync(join(PROJECT, "package.json"), join(MODULES, "ashfox/package.json"))
symlinkSync(DIST, join(MODULES, "ashfox/dist"))
symlinkSync(join(PROJECT, "schemas"), join(MODULES, "ashfox/schemas"))
symlinkSync(CLI, join(MODULES, ".bin/ashfox"))
symlinkSync(join(PROJECT, "node_modules/.bin/vite"), join(MODULES, ".bin/vite"))
for (const name of readdirSync(join(PROJECT, "node_modules")).filter((name) => !name.startsWith("."))) {
  symlinkSync(join(PROJECT, "node_modules", name), join(MODULES, name))
}

/** The pages name servers that are not ours, so each must have been swapped for one of the test's own. */
export const localized = (text: string, servers: Record<string, string>): string => {
  const swapped = Object.entries(servers).reduce((rest, [named, own]) => rest.replaceAll(named, own), text)
  for (const [url] of swapped.matchAll(/\b(?:https?|rediss?|s3):\/\/[^\s"'`]*/g)) {
    if (!Object.values(servers).some((own) => url.startsWith(own))) throw new Error(`No server stands in for ${url}.`)
  }
  return swapped
}

export const newProject = (files: Files) => {
  // One folder down, since some pages name "../common".
  const folder = writeFiles(join(folderOf(), "game"), { "package.json": { type: "module" }, ...files })
  symlinkSync(MODULES, join(folder, "node_modules"))
  const path = (relative: string) => join(folder, relative)
  const read = (relative: string) => readFileSync(path(relative))
  const env: Record<string, string | undefined> = {
    PATH: join(MODULES, ".bin") + delimiter + process.env.PATH,
    HOME: tools,
    ASHFOX_CACHE_DIR: join(tools, "cache"),
    // With fixtures this small, starting a thread costs more than its job.
    ASHFOX_THREADS: "0",
    NO_COLOR: "1",
    npm_config_offline: "true",
    npm_config_update_notifier: "false"
  }

  /** Our servers' URLs, by the URL that the page gives. */
  const servers: Record<string, string> = {}

  /** Starts a line in a real shell. It is stopped when the test ends, if not before. */
  const start = (line: string) => {
    const child = spawn("sh", ["-c", `exec ${localized(line, servers)}`], {
      cwd: folder,
      env,
      stdio: ["ignore", "pipe", "pipe"]
    })
    const printed = { stdout: "", all: "" }
    child.stdout.setEncoding("utf8").on("data", (text) => (printed.stdout += text))
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding("utf8").on("data", (text) => (printed.all += text))
    let isOver = false
    const ended = new Promise((resolve) => child.on("close", (status, signal) => resolve(status ?? signal))).then(
      (status) => {
        isOver = true
        return status
      }
    )
    onTestFinished(async () => {
      child.kill("SIGKILL")
      await ended
    })
    const failure = (what: string) => new Error(`"${line}" ${what}, and printed:\n${printed.all}`)
    /** Gives its standard output. A warning fails too: a page's example should give none. */
    const succeeded = async () => {
      const status = await ended
      if (status !== 0) throw failure(`ended with ${status}`)
      if (/^warning\b/m.test(printed.all)) throw failure("gave a warning")
      return printed.stdout
    }
    const says = async (pattern: RegExp) => {
      await vi.waitUntil(() => isOver || pattern.test(printed.all), { timeout: 100_000, interval: 20 }).catch(() => {})
      const match = pattern.exec(printed.all)
      if (!match) throw failure(`never said ${pattern}`)
      return match[0]
    }
    const stop = () => {
      child.kill("SIGINT")
      return succeeded()
    }
    return { succeeded, says, stop }
  }

  return {
    folder,
    env,
    servers,
    path,
    read,
    has: (relative: string) => existsSync(path(relative)),
    json: (relative: string) => JSON.parse(String(read(relative))),
    tree: (relative: string) => readTree(path(relative)),
    write: (more: Files) => void writeFiles(folder, more),
    start,
    run: (line: string) => start(line).succeeded()
  }
}

export type Project = ReturnType<typeof newProject>
