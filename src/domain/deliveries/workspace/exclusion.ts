import { type Diagnostic, warning } from "../../base/diagnostic/diagnostic.ts"
import type { PathTest } from "../../base/path/glob.ts"
import { coveringVariants } from "../../base/path/variant.ts"
import { exclusionOf, matchTyped } from "../folder/selection.ts"
import type { GamePack, GlobBinding, Workspace } from "./workspace.ts"

/**
 * The files that a binding's `exclude` matches, and that no other binding of the pack ships.
 * Nothing where the pack excludes none.
 */
export const excludedFrom = ({ assets }: GamePack, { exports }: Pick<Workspace, "exports">): PathTest | undefined => {
  const globs = assets.filter((binding) => "glob" in binding)
  if (globs.every(({ exclude }) => exclude.length === 0)) return undefined
  const tests = globs.map(({ glob, exclude }) => ({
    matches: coveringVariants(matchTyped([glob])),
    excludes: coveringVariants(matchTyped(exclude))
  }))
  const bound = new Set(assets.map((binding) => "source" in binding && binding.source))
  const exported = new Set(exports.map(({ name, source }) => bound.has(name) && "file" in source && source.file))
  return (path) =>
    tests.some(({ excludes }) => excludes(path)) &&
    !tests.some(({ matches, excludes }) => matches(path) && !excludes(path)) &&
    !exported.has(path)
}

/**
 * A warning for each of a binding's `exclude` and `include` globs that matches none of `paths`, nor any of the files
 * and folders that the scan has `passed` over. A misspelt `exclude` would otherwise ship its files without a word.
 */
export const unmatchedIn = (binding: GlobBinding, paths: readonly string[], passed: readonly string[]): Diagnostic[] =>
  (["exclude", "include"] as const).flatMap((key) =>
    binding[key].flatMap((glob) => {
      const test = exclusionOf([glob])
      if (!test || paths.some(test.file) || passed.some((path) => test.file(path) || test.folder(path))) return []
      const deeper = `Globs start at the workspace's folder. To match at any depth, write "**/${glob}".`
      const hint = paths.some(matchTyped([`**/${glob}`])) ? deeper : undefined
      return warning("source.glob", `The ${key} glob "${glob}" matches no file.`, { ...binding.span, hint })
    })
  )
