/** What an editor shows for each function, class and constant that the built package exports. */
import { readFileSync } from "node:fs"
import { join, relative } from "node:path"
import ts from "typescript"
import { DIST, PROJECT } from "../../support/cli.ts"

export interface Documented {
  /** The first entry point that has it, and its name there: `ashfox/three bindPack`. */
  readonly title: string
  readonly entry: string
  readonly name: string
  readonly summary: string
  /** The text of each `@example`, with its fence. */
  readonly examples: readonly string[]
}

const { exports } = JSON.parse(readFileSync(join(PROJECT, "package.json"), "utf8"))

/** Node's come first, so that what several hosts share runs in the cheapest of them. */
const ENTRIES = Object.entries<{ types?: string; node?: { types: string } }>(exports)
  .flatMap(([subpath, { types, node }]) => {
    const name = `ashfox${subpath.slice(1)}`
    return [...(node ? [[`${name} (node)`, node.types]] : []), ...(types ? [[name, types]] : [])]
  })
  .map(([entry, file]) => ({ entry, file: join(DIST, relative("dist", file)) }))

export const documentedExports = (): Documented[] => {
  const program = ts.createProgram(
    ENTRIES.map(({ file }) => file),
    { noLib: true, types: [], module: ts.ModuleKind.Preserve },
    {
      ...ts.createCompilerHost({}, true),
      // Other packages are never opened, which saves nearly all the time.
      resolveModuleNameLiterals: (names, from, _, options) =>
        names.map(({ text }) =>
          text.startsWith(".") ? ts.resolveModuleName(text, from, options, ts.sys) : { resolvedModule: undefined }
        )
    }
  )
  const checker = program.getTypeChecker()
  const found = new Map<ts.Symbol, Documented>()
  for (const { entry, file } of ENTRIES) {
    const module = checker.getSymbolAtLocation(program.getSourceFile(file)!)
    for (const exported of module ? checker.getExportsOfModule(module) : []) {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported
      if (!(symbol.flags & ts.SymbolFlags.Value) || found.has(symbol)) continue
      const tags = symbol.getJsDocTags(checker).filter(({ name }) => name === "example")
      found.set(symbol, {
        title: `${entry} ${symbol.name.replace(/\$\d+$/, "")}`,
        entry,
        name: exported.name === "default" ? symbol.name : exported.name,
        summary: ts.displayPartsToString(symbol.getDocumentationComment(checker)),
        examples: tags.map(({ text }) => ts.displayPartsToString(text))
      })
    }
  }
  return [...found.values()]
}
