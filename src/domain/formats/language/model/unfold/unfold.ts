/** Writes out every `repeat` and `mirror`, so that the checks see only plain statements. It counts before it copies. */
import { cached, sumOf } from "../../../../base/collections.ts"
import { scalar } from "../checks/fields.ts"
import type { Scope } from "../scope.ts"
import { isDeclaration, NODE_KINDS } from "../syntax/grammar.ts"
import type { Expression, Statement, Word } from "../syntax/tree.ts"
import { Copy } from "./copy.ts"
import { twinOf } from "./mirror.ts"

/** A copied word or number is held in memory, so it counts for more than one step of arithmetic. */
const STEPS_PER_PART = 8

const BOUND = scalar("plain", { whole: true })

const partsOfWord = ({ indices = [] }: Word): number => 1 + sumOf(indices, partsOf)

const partsOf = (expression: Expression): number => {
  if (expression.kind === "path") return sumOf(expression.names, partsOfWord)
  if (expression.kind === "member") return partsOf(expression.target) + sumOf(expression.names, partsOfWord)
  if (expression.kind === "sign") return 1 + partsOf(expression.operand)
  if (expression.kind === "chain")
    return partsOf(expression.first) + sumOf(expression.rest, (op) => 1 + partsOf(op.operand))
  if (expression.kind === "number") return 1 + (expression.digits.length >> 6)
  if (expression.kind === "string") return 1 + (expression.text.length >> 6)
  return "items" in expression ? 1 + sumOf(expression.items, partsOf) : 1
}

const partsOfHead = ({ name, references, values, fields }: Statement): number =>
  partsOfWord(name) +
  sumOf(references, (reference) => partsOfWord(reference.name) + partsOfWord(reference.qualifier ?? name)) +
  sumOf(values, partsOf) +
  sumOf(fields, ({ value }) => 1 + partsOf(value))

/** The first index, and how many there are. */
const rangeOf = (copy: Copy, { name, values, fields }: Statement): [first: number, count: number] => {
  const { reporter } = copy.scope
  if (fields.length > 0) {
    reporter.fault("model.placement", fields[0].name.span, "A repeat holds statements, and no fields of its own.")
  }
  if (copy.indices.has(name.text) || name.indices) {
    reporter.fault("model.duplicate", name.span, `This index needs a plain name of its own, not "${name.text}".`)
  }
  const [first, last] = values.map((value) => BOUND(copy.scope, copy.expression(value), "A repeat's bound"))
  if (first === undefined || last === undefined) return [0, 0]
  if (last >= first - 1) return [first, last - first + 1]
  const hint = "Write the lower bound first."
  reporter.fault("model.range", copy.span(values[1].span), `A repeat counts up, not from ${first} to ${last}.`, {
    hint
  })
  return [0, 0]
}

const holdsRepeat = ({ children }: Statement): boolean =>
  children.some((child) => child.kind === "repeat" || holdsRepeat(child))

/** Counts what `times` copies of the statement will make. A limit points at `cause`, the innermost repeat or mirror. */
const foresee = (copy: Copy, statement: Statement, times: number, cause: Word): void => {
  const { reporter } = copy.scope
  const { kind, name, children, mirrored } = statement
  const copies = mirrored ? 2 * times : times
  const span = copy.span(cause.span)
  if (NODE_KINDS.some((node) => node === kind) || kind === "joint") reporter.foresee("nodes", copies, span)
  if (kind === "key" || kind === "pose key" || kind === "cue") reporter.foresee("keys", copies, span)
  if (kind === "instance") reporter.foresee("instances", copies, span)
  reporter.spend("steps", copies * STEPS_PER_PART * partsOfHead(statement), span)
  if (kind !== "repeat") {
    for (const child of children) foresee(copy, child, copies, cause)
    return
  }
  const [first, count] = rangeOf(copy, statement)
  // An inner repeat's bounds may differ from copy to copy. Without one, all copies are as large as the first.
  const isEven = !holdsRepeat(statement)
  if (isEven && count > 0) for (const child of children) foresee(copy, child, copies * count, name)
  reporter.spend("steps", copies * count * STEPS_PER_PART * (1 + copy.indices.size), copy.span(name.span))
  for (let index = first; !isEven && index < first + count; index++) {
    const inner = copy.inner(name, index)
    for (const child of children) foresee(inner, child, copies, name)
  }
}

const isFolded = (statement: Statement): boolean => statement.kind === "repeat" || statement.mirrored === true

const foreseeAll = (copy: Copy, { children }: Statement): void => {
  for (const child of children) {
    if (isFolded(child)) foresee(copy, child, 1, child.name)
    else foreseeAll(copy, child)
  }
}

const unfold = (copy: Copy, statement: Statement): Statement[] => {
  const inside = (own: Copy): Statement[] => statement.children.flatMap((child) => unfold(own, child))
  if (statement.kind === "repeat") {
    const [first, count] = rangeOf(copy, statement)
    return Array.from({ length: count }, (_, nth) => inside(copy.inner(statement.name, first + nth))).flat()
  }
  // Designs are known by their statements, and hold nothing to unfold.
  if (statement.kind === "design") return [statement]
  const own = { ...copy.head(statement), children: inside(copy) }
  return own.mirrored ? [own, twinOf(copy.scope.reporter, own)] : [own]
}

const holdsFolded = ({ children }: Statement): boolean =>
  children.some((child) => isFolded(child) || holdsFolded(child))

/** Of two with one name, the second was reported when the file was opened. */
const declarationsOf = ({ children }: Statement): Map<string, Statement> => {
  const byName = new Map<string, Statement>()
  for (const child of children) if (isDeclaration(child.kind)) cached(byName, child.name.text, () => child)
  return byName
}

/** Gives whether it could. Bounds and indices may use designs, so those are evaluated before. */
export const unfoldFiles = (scopes: readonly Scope[]): boolean => {
  const { reporter } = scopes[0]
  const before = reporter.faults
  const folded = scopes.filter(({ file }) => holdsFolded(file))
  for (const scope of folded) foreseeAll(new Copy(scope), scope.file)
  for (const scope of reporter.faults === before ? folded : []) {
    const [file] = unfold(new Copy(scope), scope.file)
    scope.file = file
    scope.declarations = declarationsOf(file)
  }
  return reporter.faults === before
}
