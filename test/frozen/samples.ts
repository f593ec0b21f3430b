/** The samples in `0.1/` are what the first release wrote, with the sources that it wrote them from. */
import { cpSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { expect } from "vitest"
import { ashfoxJson, folderOf } from "../support/cli.ts"

export const SAMPLES = fileURLToPath(new URL("0.1", import.meta.url))
export const SAMPLES_0_2 = fileURLToPath(new URL("0.2", import.meta.url))
export const BUNDLE_HASH = "bce22695c7568831799bb2ec27fa760e6fe399beb1d954892490e39c7f978db7"
/** The Ed25519 seed that signed the library. It guards nothing. */
export const SIGN_KEY = "07".repeat(32)

/** A copy of one sample, to run commands in and to edit. */
export const checkOut = (sample: string) => {
  const cwd = folderOf({ ".git/HEAD": "" })
  cpSync(join(SAMPLES, sample), cwd, { recursive: true })
  const at = (path: string) => join(cwd, path)
  const text = (path: string) => readFileSync(at(path), "utf8")
  const attempt = (line: string) => ashfoxJson(line.split(" "), { cwd, env: { ASHFOX_SIGN_KEY: SIGN_KEY } })
  return {
    cwd,
    at,
    text,
    attempt,
    /** Gives the result of a command that must succeed with no warning. */
    run: async (line: string) => {
      const { status, diagnostics, result } = await attempt(line)
      expect({ status, diagnostics }, line).toEqual({ status: 0, diagnostics: [] })
      return result
    },
    edit: (path: string, from: string | RegExp, to: string) => {
      const edited = text(path).replace(from, to)
      expect(edited).not.toBe(text(path))
      writeFileSync(at(path), edited)
    }
  }
}
