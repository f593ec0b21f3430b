/** Compares two releases' declarations by what a program can reach from each export, whatever the types are called. */
import ts from "typescript"

export interface Declarations {
  /** By the name that a user imports. */
  readonly files: Readonly<Record<string, string>>
  /** Holds the declarations that are ours. Other packages' members are not followed. */
  readonly folder: string
}

/** Generic types can unfold for ever. */
const MOST_STEPS = 10

const { TypeFlags, SymbolFlags, SignatureKind } = ts

const readerOf = ({ files, folder }: Declarations) => {
  const paths = Object.fromEntries(Object.entries(files).map(([entry, file]) => [entry, [file]]))
  const options = { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.Preserve, strict: true, types: [], paths }
  const program = ts.createProgram(Object.values(files), options)
  const checker = program.getTypeChecker()
  const isOurs = (node?: ts.Node) => node?.getSourceFile().fileName.startsWith(folder.replaceAll("\\", "/"))

  const choicesOf = (type: ts.Type): ts.Type[] => {
    const bound = (type.flags & TypeFlags.Instantiable && checker.getBaseConstraintOfType(type)) || type
    return bound.isUnion() ? bound.types : [bound]
  }

  /** Each type that is one step away, with that step as text. A fixed word is a step that leads nowhere. */
  const stepsFrom = (type: ts.Type): [string, ts.Type[]][] => {
    if (type.isStringLiteral()) return [[` = ${type.value}`, []]]
    const members = type.getProperties().filter(({ declarations }) => isOurs(declarations?.[0]) ?? true)
    const calls = [SignatureKind.Call, SignatureKind.Construct]
      .flatMap((kind) => checker.getSignaturesOfType(type, kind))
      .filter(({ declaration }) => isOurs(declaration))
    const isForeign = type.flags & TypeFlags.Object && !isOurs(type.symbol?.declarations?.[0])
    const held = isForeign && "target" in type ? checker.getTypeArguments(type as ts.TypeReference) : []
    const indexed = type.getStringIndexType()
    return [
      ...members.map((member) => [`.${member.name}`, [checker.getTypeOfSymbol(member)]]),
      ...calls.flatMap((call) => [
        ...call.parameters.map((parameter, at) => [`(${at})`, [checker.getTypeOfSymbol(parameter)]]),
        ["()", [call.getReturnType()]]
      ]),
      ...held.map((one, at) => [`<${at}>`, [one]]),
      ...(indexed ? [["[]", [indexed]]] : [])
    ] as [string, ts.Type[]][]
  }

  return {
    exportsOf: (entry: string) => {
      const file = files[entry] ? program.getSourceFile(files[entry]) : undefined
      const module = file && checker.getSymbolAtLocation(file)
      const typesOf = (symbol: ts.Symbol) => [
        ...(symbol.flags & SymbolFlags.Value ? [checker.getTypeOfSymbol(symbol)] : []),
        ...(symbol.flags & SymbolFlags.Type ? [checker.getDeclaredTypeOfSymbol(symbol)] : [])
      ]
      const resolved = (symbol: ts.Symbol) =>
        symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol
      return new Map(
        (module ? checker.getExportsOfModule(module) : []).map((one) => [one.name, typesOf(resolved(one))])
      )
    },
    /** The steps from any of `types`. */
    stepsOf: (types: readonly ts.Type[]) => {
      const choices = types.flatMap(choicesOf)
      const steps = new Map<string, ts.Type[]>()
      for (const [step, next] of choices.flatMap(stepsFrom)) steps.set(step, [...(steps.get(step) ?? []), ...next])
      return { steps, takesAnyText: choices.some(({ flags }) => flags & TypeFlags.String) }
    }
  }
}

const keyOf = (types: readonly ts.Type[]) => [...new Set(types.map((type) => Reflect.get(type, "id")))].join()

/**
 * The exports, members and fixed words of `before` that `after` lacks, each by the shortest way to it. Only those count
 * whose names `isShown` accepts. `reached` has all that were compared.
 */
export const lostMembers = (before: Declarations, after: Declarations, isShown: (name: string) => boolean) => {
  const [old, current] = [readerOf(before), readerOf(after)]
  const [lost, reached]: string[][] = [[], []]
  const due: { path: string; from: ts.Type[]; to: ts.Type[]; depth: number }[] = []
  for (const entry of Object.keys(before.files)) {
    const kept = current.exportsOf(entry)
    for (const [name, from] of old.exportsOf(entry)) {
      if (name !== "default" && !isShown(name)) continue
      const [path, to] = [`${entry}: ${name}`, kept.get(name)]
      reached.push(path)
      if (to) due.push({ path, from, to, depth: 0 })
      else lost.push(path)
    }
  }
  const seen = new Set<string>()
  for (const { path, from, to, depth } of due) {
    const key = `${keyOf(from)} ${keyOf(to)}`
    if (depth > MOST_STEPS || seen.has(key)) continue
    seen.add(key)
    const kept = current.stepsOf(to)
    for (const [step, next] of old.stepsOf(from).steps) {
      const [, sign, name] = /^(\.| = )(.*)/s.exec(step) ?? []
      if (sign && (!isShown(name) || (sign !== "." && kept.takesAnyText))) continue
      const found = kept.steps.get(step)
      if (sign) reached.push(path + step)
      if (sign && !found) lost.push(path + step)
      else due.push({ path: path + step, from: next, to: found ?? [], depth: depth + 1 })
    }
  }
  return { lost, reached }
}
