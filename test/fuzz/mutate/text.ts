/** Changes to text, token by token and statement by statement. */
import type { Mutator, Random } from "../random.ts"
import { inheritedName, oddNumber, oddText } from "./values.ts"

interface Piece {
  start: number
  end: number
  text: string
}

const textOf = (bytes: Uint8Array) => Buffer.from(bytes).toString()
const find = (text: string, pattern: RegExp): Piece[] =>
  [...text.matchAll(pattern)].map(({ 0: found, index }) => ({ start: index, end: index + found.length, text: found }))

const NUMBER = /(?<![\w#.])\d+(\.\d+)?/g
const WORD = /(?<![\w#])[A-Za-z_]\w*/g
const TOKEN = /"[^"\n]*"|[\w#.]+|\S/g

/** Replaces one of `pieces`. */
const editor = (text: string, random: Random) => (pieces: Piece[], to: (old: string) => string) => {
  const piece = random.pick(pieces)
  return piece ? text.slice(0, piece.start) + to(piece.text) + text.slice(piece.end) : text
}

/** Each `…;` and each `… { … }`, at every depth. */
const statementsOf = (text: string): Piece[] => {
  const pieces: Piece[] = []
  const starts = [0]
  for (const { start, end } of find(text, /[{};]/g)) {
    if (text[start] === "{") starts.push(end)
    else if (text[start] === ";" || starts.length > 1) {
      if (text[start] === "}") starts.pop()
      const from = starts.pop()!
      pieces.push({ start: from, end, text: text.slice(from, end) })
      starts.push(end)
    }
  }
  return pieces
}

const headOf = (statement: string) => /\w+/.exec(statement.slice(0, 200))?.[0]
const renamed = (statement: string, nth: number) =>
  statement.replace(/(\w+ +\w+)(?= *\{)|^(\s*\w+)(?= *=)|(?<=id = ")(\w+)/g, `$&_${nth}`)

const changeSource = (text: string, other: string, random: Random): string => {
  const edit = editor(text, random)
  const statements = statementsOf(text)
  const donors = statementsOf(other)
  const anyOf = (pattern: RegExp) => random.pick(find(random.oneIn(3) ? other : text, pattern))?.text ?? "x"
  const copies = (old: string, copy: (nth: number) => string) =>
    Array.from({ length: random.times(old.length) }, (_, nth) => copy(nth)).join("")
  const alike = (old: string) => random.pick(donors.filter((each) => headOf(each.text) === headOf(old)))?.text ?? old
  const neighbour = (old: string) => {
    const match = random.pick(donors.filter((each) => headOf(each.text) === headOf(old)))
    return old + (donors.find(({ start }) => start === match?.end)?.text ?? "")
  }
  const deepen = (old: string) => {
    const opening = /^[^{]*\{/.exec(old)?.[0] ?? ""
    const times = random.times(opening.length)
    return Array.from({ length: times }, (_, nth) => renamed(opening, nth)).join("") + old + "}".repeat(times)
  }
  const calculate = (old: string) => {
    const [before, after] = random.pick([
      ["(", ")"],
      ["-", ""],
      ["", ` ${random.pick([..."+-*/%"])} ${oddNumber(3, random)}`],
      ["", ` ${random.pick([..."+-"])} ${old}`],
      [`${random.pick(["min", "max", "abs", "floor", "clamp", anyOf(WORD)])}(`, random.pick([")", `, ${old})`])]
    ])
    const times = random.oneIn(4) ? random.times(before.length + after.length) : 1
    return before.repeat(times) + old + after.repeat(times)
  }
  const nearby = (old: string) => String(Number((Number(old) * random.pick([0.5, 0.99, 1.5, 2, 4])).toFixed(6)))
  const renameAll = (to: string) => text.replace(new RegExp(`\\b${anyOf(WORD).slice(0, 99)}\\b`, "g"), to)
  const listed = find(text, /\{[^{}]*\},|"[^"\n]*",|[\w.]+,/g)
  return random.choose(
    [20, () => edit(find(text, NUMBER), (old) => oddNumber(Number(old), random))],
    // The language bounds nearly every number, so the later phases see only those that stay near their own range.
    [40, () => edit(find(text, NUMBER), (old) => random.pick([nearby(old), anyOf(NUMBER), "0", "1"]))],
    [4, () => edit(find(text, /\([^()]*\)/g), (old) => old.replace(NUMBER, oddNumber(0, random)))],
    [6, () => edit(find(text, /(?<![\w#.])\d[\w.]*/g), calculate)],
    [8, () => edit(find(text, WORD), () => (random.oneIn(3) ? inheritedName(random) : anyOf(WORD)))],
    [5, () => renameAll(random.oneIn(8) ? "x".repeat(random.times(100)) : inheritedName(random))],
    [4, () => edit(find(text, /(?<=")[^"\n]*(?="[^\w])/g), (old) => oddText(old, random))],
    [4, () => edit(find(text, /(?<==)[^;{}]+(?=;)/g), () => anyOf(/(?<==)[^;{}]+(?=;)/g))],
    [3, () => edit(find(text, TOKEN), (old) => random.pick(["", old + old, anyOf(TOKEN)]))],
    [10, () => edit(statements, () => "")],
    [10, () => edit(statements, alike)],
    [6, () => edit(statements, neighbour)],
    [2, () => edit(statements, (old) => old + (random.pick(donors)?.text ?? ""))],
    [5, () => edit(statements, (old) => old + copies(old, (nth) => (nth % 9 === 8 ? old : renamed(old, nth))))],
    [5, () => edit(statements, (old) => old + copies(old, (nth) => renamed(old, nth)))],
    [2, () => edit(listed, (old) => copies(old, (nth) => renamed(old, nth)))],
    [1, () => edit(statements, deepen)]
  )
}

const withoutComments = (bytes: Uint8Array) => textOf(bytes).replace(/\/\/.*/g, "")

/** For `.ashfox`. A source that has grown large is left alone, since finding its statements would outlast the case. */
export const mutateSource: Mutator = (bytes, random, others) =>
  bytes.length > 50_000
    ? bytes
    : Buffer.from(changeSource(withoutComments(bytes), withoutComments(random.pick([bytes, ...others])), random))

/** For text of lines, where `marks` are the pieces of its syntax. */
export const mutateLines =
  (marks: readonly string[]): Mutator =>
  (bytes, random, others) => {
    if (bytes.length > 50_000) return bytes
    const text = textOf(bytes)
    const edit = editor(text, random)
    const lines = find(text, /.*\n|.+$/g)
    const tokens = find(text, /\w+|[^\w]/g)
    const mark = () => random.pick(marks)
    const otherLine = () => random.pick(find(textOf(random.pick([bytes, ...others])), /.*\n|.+$/g))?.text ?? ""
    const numbered = (old: string) =>
      Array.from({ length: random.times(old.length) }, (_, nth) => old.replace(/\w+/, `$&${nth}`)).join("")
    return Buffer.from(
      random.choose(
        [6, () => edit(tokens, (old) => random.pick([mark(), mark() + old, old + mark()]))],
        [6, () => edit(find(text, /(?<=[:-] )[^\n]+/g), (old) => random.pick([mark(), `${mark()} ${old}`]))],
        [4, () => edit(find(text, NUMBER), (old) => oddNumber(Number(old), random))],
        [4, () => edit(find(text, WORD), (old) => oddText(old, random))],
        [2, () => edit(tokens, () => "")],
        [1, () => edit(tokens, (old) => old + mark().repeat(random.times(4)))],
        [4, () => edit(lines, (old) => random.pick(["", old + old, `  ${old}`, old.trimStart(), old + otherLine()]))],
        [1, () => edit(lines, numbered)]
      )
    )
  }

/** The same text as an editor on Windows might save it. */
export const resaved =
  (mutate: Mutator): Mutator =>
  (source, random, others) => {
    const bytes = mutate(source, random, others)
    if (!random.oneIn(20)) return bytes
    const text = `\ufeff${textOf(bytes).replaceAll("\n", random.pick(["\r\n", "\r"]))}`
    return random.pick([Buffer.from(text), Buffer.from(text, "utf16le"), Buffer.from(text, "utf16le").swap16()])
  }
