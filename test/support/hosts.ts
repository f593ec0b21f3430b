/** The built package as a user installs it, and Deno to run it. */
import { spawn } from "node:child_process"
import { cpSync, symlinkSync } from "node:fs"
import { createRequire } from "node:module"
import { join } from "node:path"
import { DIST, folderOf, PROJECT } from "./cli.ts"

/** A new project with these files, and Ashfox and Effect in its `node_modules`. */
export const projectWithAshfox = (files = {}) => {
  const project = folderOf({ "package.json": { type: "module", dependencies: { ashfox: "*", effect: "*" } }, ...files })
  const installed = join(project, "node_modules/ashfox")
  cpSync(DIST, join(installed, "dist"), { recursive: true })
  cpSync(join(PROJECT, "package.json"), join(installed, "package.json"))
  symlinkSync(join(PROJECT, "node_modules"), join(installed, "node_modules"), "junction")
  symlinkSync(join(PROJECT, "node_modules/effect"), join(project, "node_modules/effect"), "junction")
  return project
}

/** The program itself and not its launcher, so that a signal reaches it. */
export const DENO: string = createRequire(import.meta.url)("deno/install_api.cjs").runInstall()

export const DENO_ENV = { DENO_DIR: folderOf(), DENO_NO_UPDATE_CHECK: "1", NO_COLOR: "1" }

/** `ended` gives the last line of output as JSON, or fails with all that was printed. */
export const startIn = (cwd: string, program: string, args: string[], env = {}) => {
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, ...DENO_ENV, ASHFOX_CACHE_DIR: join(cwd, "cache"), ...env }
  })
  let [stdout, stderr] = ["", ""]
  child.stdout.on("data", (text) => (stdout += text))
  child.stderr.on("data", (text) => (stderr += text))
  const ended = new Promise((resolve) => child.on("close", resolve)).then((status) => {
    if (status !== 0) throw new Error(`Exit ${status}.\n${stdout}${stderr}`)
    return JSON.parse(stdout.trim().split("\n").at(-1)!)
  })
  return { child, ended }
}

export const runDeno = (cwd: string, args: string[], env = {}) =>
  startIn(cwd, DENO, ["run", "--no-prompt", ...args], env).ended
