/** Type-checks an example against the built declarations. Libraries are parsed once for all examples. */
import { existsSync } from "node:fs"
import { join } from "node:path"
import ts from "typescript"
import { DIST } from "../support/cli.ts"

/** A build into ASHFOX_DIST has none. */
export const HAS_DECLARATIONS = process.env.ASHFOX_DIST === undefined || existsSync(join(DIST, "runtime.d.ts"))

const OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.Preserve,
  strict: true,
  noEmit: true,
  skipLibCheck: true,
  types: []
}

const parsed = new Map<string, ts.SourceFile | undefined>()
const disk = ts.createCompilerHost(OPTIONS)
const host: ts.CompilerHost = {
  ...disk,
  jsDocParsingMode: ts.JSDocParsingMode.ParseNone,
  getSourceFile: (path, ...rest) => {
    if (!parsed.has(path)) parsed.set(path, disk.getSourceFile(path, ...rest))
    return parsed.get(path)
  }
}

/** The first file's errors, each with the text of its line. */
export const typeErrors = (paths: readonly string[]) => {
  for (const path of paths) parsed.delete(path)
  const program = ts.createProgram(paths, OPTIONS, host)
  const file = program.getSourceFile(paths[0])!
  return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map((found) => ({
    line: file.text.split("\n")[file.getLineAndCharacterOfPosition(found.start!).line],
    message: ts.flattenDiagnosticMessageText(found.messageText, "\n")
  }))
}
