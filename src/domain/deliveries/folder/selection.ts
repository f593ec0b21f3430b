/** Which of a folder's files become assets. */
import { type Diagnostic, warning } from "../../base/diagnostic/diagnostic.ts"
import { coversFolder, matchAny, type PathTest } from "../../base/path/glob.ts"
import { extensionOf, foldersAbove, nameOf } from "../../base/path/path.ts"
import { count } from "../../base/text/amounts.ts"
import { compareText } from "../../base/text/order.ts"

/** `.git`, `.godot`, macOS's `._hero.png`, `AGENTS.md` and the like: tools' files, never an artist's. */
export const isHidden = (path: string): boolean => /^(\.|(node_modules|__MACOSX|AGENTS\.md)$)/.test(nameOf(path))

export const isInHiding = (path: string): boolean => [...foldersAbove(path), path].some(isHidden)

/** A glob as typed in a shell: `./wip/` and `wip` both mean that folder with all in it. */
export const globsFromFlag = (typed: string): string[] => {
  const glob = typed.replace(/^(\.\/)+/, "").replace(/(.)\/$/, "$1")
  return /[*?]/.test(nameOf(glob)) && !typed.endsWith("/") ? [glob] : [glob, `${glob}/**`]
}

/** Tests paths against globs as people write them, in which a folder's name means all that it holds. */
export const matchTyped = (typed: readonly string[]): PathTest => matchAny(typed.flatMap(globsFromFlag))

export interface Exclusion {
  readonly file: PathTest
  /** Whether all that a folder holds is excluded, so that a scan need not enter it. */
  readonly folder: PathTest
}

/** Of the globs of `--exclude`. Nothing where there are none. */
export const exclusionOf = (typed: readonly string[] = []): Exclusion | undefined => {
  const globs = typed.flatMap(globsFromFlag)
  return globs.length > 0 ? { file: matchAny(globs), folder: coversFolder(globs) } : undefined
}

export const unmatchedGlob = (option: string, glob: string): Diagnostic =>
  warning("source.glob", `The ${option} glob "${glob}" matches no file.`, {
    hint: glob.includes("/")
      ? undefined
      : `Globs start at the source folder. To match at any depth, write "**/${glob}".`
  })

/** "3 files (.md 2, .psd 1)". */
export const describeFiles = (paths: readonly string[]): string => {
  const tally = new Map<string, number>()
  for (const path of paths) {
    const label = extensionOf(path) === "" ? nameOf(path) : `.${extensionOf(path)}`
    tally.set(label, (tally.get(label) ?? 0) + 1)
  }
  const kinds = [...tally].sort((a, b) => b[1] - a[1] || compareText(a[0], b[0])).map((entry) => entry.join(" ×"))
  return `${count(paths.length, "other file")} (${[...kinds.slice(0, 6), ...(kinds.length > 6 ? ["..."] : [])].join(", ")})`
}
