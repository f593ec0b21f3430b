/** The last release, taken from Git, with today's built package in the place of its own. */
import { execFileSync } from "node:child_process"
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"

export const RELEASE = { version: "0.1.0", commit: "0bf138c" }

export const PROJECT = fileURLToPath(new URL("../..", import.meta.url))

/** A change to a file of the release. `from` must be in it, and is replaced everywhere. */
export type Edit = readonly [path: string, from: string, to: string]

/** Gives a folder that lasts as long as this process. Its `src` is the release's, with which its tests make their inputs. */
export const checkOutRelease = (edits: readonly Edit[]): string => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "ashfox-released-")))
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }))
  const archive = execFileSync("git", ["archive", RELEASE.commit], { cwd: PROJECT, maxBuffer: 2 ** 28 })
  execFileSync("tar", ["x"], { cwd: folder, input: archive })
  // Copies, since `npm pack` leaves links out.
  for (const name of ["package.json", "schemas", process.env.ASHFOX_DIST ?? "dist"]) {
    rmSync(join(folder, name), { recursive: true, force: true })
    cpSync(join(PROJECT, name), join(folder, name), { recursive: true })
  }
  symlinkSync(join(PROJECT, "node_modules"), join(folder, "node_modules"), "junction")
  for (const [path, from, to] of edits) {
    const text = readFileSync(join(folder, path), "utf8")
    if (!text.includes(from)) throw new Error(`${path} of release ${RELEASE.version} does not have the text: ${from}`)
    writeFileSync(join(folder, path), text.split(from).join(to))
  }
  return folder
}
