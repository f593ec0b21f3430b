/** Reads the `name = value;` fields of a block by a table, and reports the unknown, repeated and missing ones. */

import type { Span } from "../../../../base/diagnostic/diagnostic.ts"
import { type Vec3, vec3At } from "../../../../base/math/matrix.ts"
import { inWords } from "../../../../base/text/lists.ts"
import { didYouMean, nearest } from "../../../../base/text/nearest.ts"
import type { Vec2 } from "../../../cuboid/cuboid-model.ts"
import { MAX_MAGNITUDE } from "../limits.ts"
import { listOf, suggest } from "../reporter.ts"
import type { Scope } from "../scope.ts"
import type { StatementKind } from "../syntax/grammar.ts"
import type { Expression, NumericType, Statement, Unit, Word } from "../syntax/tree.ts"
import { childrenOf, titleOf } from "../syntax/tree.ts"
import { evaluateAs } from "../values/evaluate.ts"
import { isWhole, toNumber } from "../values/rational.ts"
import { SUFFIX } from "../values/value.ts"

/** Gives nothing for a value that is wrong, and for one that depends on a parameter that is not set yet. */
export type Reader<A> = (scope: Scope, expression: Expression, subject: string) => A | undefined

type Table = Readonly<Record<string, Reader<unknown>>>

export interface Fields<Readers extends Table> {
  readonly values: { readonly [Name in keyof Readers]?: ReturnType<Readers[Name]> }
  /** Where each field's value stands, if the field is written at all. */
  readonly spans: { readonly [Name in keyof Readers]?: Span }
}

export const reportMissing = ({ reporter }: Scope, owner: Statement, what: string, hint?: string): undefined =>
  reporter.fault("model.missing", owner.name.span, `${titleOf(owner)} needs ${what}.`, { hint })

export const readFields = <Readers extends Table>(
  scope: Scope,
  statement: Statement,
  readers: Readers,
  required: readonly (keyof Readers & string)[] = []
): Fields<Readers> => {
  const values: Record<string, unknown> = {}
  const spans: Record<string, Span> = {}
  const meant = new Set<string | undefined>()
  for (const [text, { name, value }] of scope.reporter.index(statement.fields, "field")) {
    if (Object.hasOwn(readers, text)) {
      spans[text] = value.span
      values[text] = readers[text](scope, value, `"${text}"`)
    } else {
      const hint = suggest(text, Object.keys(readers))
      meant.add(nearest(text, Object.keys(readers)))
      scope.reporter.fault("model.unknown-field", name.span, `${titleOf(statement)} has no field "${text}".`, { hint })
    }
  }
  for (const name of required) {
    // A misspelt field is one mistake, not two.
    if (!spans[name] && !meant.has(name)) reportMissing(scope, statement, `the field "${name}"`)
  }
  return { values, spans } as Fields<Readers>
}

/** The child of this kind, of which there may be only one. */
export const optionalChild = ({ reporter }: Scope, owner: Statement, kind: StatementKind): Statement | undefined => {
  const [first, ...others] = childrenOf(owner, kind)
  for (const { name } of others) reporter.repeated(name.span, first.name.span, `${titleOf(owner)} takes one "${kind}".`)
  return first
}

export const requiredChild = (scope: Scope, owner: Statement, kind: StatementKind): Statement | undefined =>
  optionalChild(scope, owner, kind) ?? reportMissing(scope, owner, `"${kind}"`)

export interface Range {
  readonly whole?: boolean
  readonly least?: number
  readonly most?: number
  /** Above zero, with zero itself left out. */
  readonly positive?: boolean
  readonly among?: readonly number[]
}

const describeRange = ({ whole, least, most, positive, among }: Range, suffix: string): string => {
  if (among) return inWords(among.map(String), "or")
  const high = `${most ?? MAX_MAGNITUDE}${suffix}`
  if (positive) return `above 0${suffix} and at most ${high}`
  return `${whole ? "whole, " : ""}from ${least ?? -MAX_MAGNITUDE}${suffix} to ${high}`
}

const numbers =
  (type: NumericType, range: Range): Reader<number[]> =>
  (scope, expression, subject) => {
    const value = evaluateAs(scope, expression, type, subject)
    if (value?.kind !== "numeric" || !value.parts) return undefined
    const { whole, least = -MAX_MAGNITUDE, most = MAX_MAGNITUDE, positive, among } = range
    const amounts = value.parts.map(toNumber)
    const fits = (amount: number): boolean =>
      amount >= least && amount <= most && (!positive || amount > 0) && (!among || among.includes(amount))
    if (amounts.every(fits) && (!(whole || among) || value.parts.every(isWhole))) return amounts
    const start = type.length === undefined ? subject : `Each part of ${subject.replace(/^A /, "a ")}`
    const allowed = describeRange(range, type.unit === "ratio" ? "" : SUFFIX[type.unit])
    return scope.reporter.fault("model.range", expression.span, `${start} must be ${allowed}.`)
  }

const mapReader =
  <A, B>(reader: Reader<A>, change: (value: A) => B): Reader<B> =>
  (scope, expression, subject) => {
    const value = reader(scope, expression, subject)
    return value === undefined ? undefined : change(value)
  }

export const scalar = (unit: Unit, range: Range = {}): Reader<number> =>
  mapReader(numbers({ unit }, range), ([amount]) => amount)

export const vec2 = (unit: Unit, range: Range = {}): Reader<Vec2> =>
  mapReader(numbers({ unit, length: 2 }, range), ([x, y]) => [x, y])

export const vec3 = (unit: Unit, range: Range = {}): Reader<Vec3> =>
  mapReader(numbers({ unit, length: 3 }, range), vec3At)

export const seed: Reader<number> = scalar("plain", { whole: true, least: 0, most: 0xffffffff })

export const bool: Reader<boolean> = (scope, expression, subject) => {
  const value = evaluateAs(scope, expression, "bool", subject)
  return value?.kind === "bool" ? value.truth : undefined
}

export const bareName = (expression: Expression): string | undefined =>
  expression.kind === "path" && expression.names.length === 1 ? expression.names[0].text : undefined

/** A bare name, which is not looked up as a value. A role may have hyphens, which parse as subtractions. */
export const word: Reader<Word> = ({ reporter }, expression, subject) => {
  const { span } = expression
  const isHyphenated = expression.kind === "chain" && expression.rest.every(({ operator }) => operator.text === "-")
  const parts = isHyphenated ? [expression.first, ...expression.rest.map(({ operand }) => operand)] : [expression]
  const names = parts.map(bareName)
  if (names.includes(undefined)) return reporter.fault("model.type", span, `${subject} must be a name.`)
  return { text: names.join("-"), span }
}

export const oneOf =
  <Choice extends string>(choices: readonly Choice[]): Reader<Choice> =>
  ({ reporter }, expression, subject) => {
    const text = bareName(expression) ?? ""
    const choice = choices.find((candidate) => candidate === text)
    if (choice) return choice
    return reporter.fault("model.choice", expression.span, `${subject} must be ${listOf(choices)}.`, {
      hint: text === "" ? undefined : didYouMean(text, choices)
    })
  }

/** One of the three axes, in either direction. */
export const direction =
  (unit: Unit): Reader<Vec3> =>
  (scope, expression, subject) => {
    const axis = vec3(unit, { among: [-1, 0, 1] })(scope, expression, subject)
    if (!axis || axis.filter((part) => part !== 0).length === 1) return axis
    const message = `${subject} must lie along one axis, as (0, 1, 0) does.`
    return scope.reporter.fault("model.range", expression.span, message)
  }

/** `given`, the statements in `block`, must name each of `wanted` and nothing else. */
export const checkEach = (
  scope: Scope,
  block: Statement,
  given: ReadonlyMap<string, Statement>,
  wanted: ReadonlyMap<string, unknown>,
  { noun, owner, verb }: { readonly noun: string; readonly owner: string; readonly verb: string }
): void => {
  const unknown = [...given.values()].filter(({ name }) => !wanted.has(name.text))
  for (const { name } of unknown) scope.reporter.unknown(name, noun, owner, wanted.keys())
  // The unknown name is most likely the missing one, misspelt.
  if (unknown.length > 0) return
  for (const name of wanted.keys())
    if (!given.has(name)) reportMissing(scope, block, `to ${verb} the ${noun} "${name}"`)
}
