/** Where every phase of the sprite and sound compilers reports to. */
import { type Diagnostic, error, type Note, type Outcome, type Span } from "../../../base/diagnostic/diagnostic.ts"
import { inSourceOrder } from "../../../base/diagnostic/order.ts"
import { attempt, refuse } from "../../../base/diagnostic/refusal.ts"
import { inWords } from "../../../base/text/lists.ts"
import { didYouMean } from "../../../base/text/nearest.ts"

type Language = "sprite" | "sound"

export interface Faults {
  /** The first part of the codes that field readers give. */
  readonly language: Language
  /** Gives `undefined`, so that a reader can report and fail in one statement. */
  readonly add: (code: string, span: Span, message: string, hint?: string, note?: Note) => undefined
  readonly pass: (diagnostics: readonly Diagnostic[]) => void
  readonly any: () => boolean
}

/** This also bounds the search for near names, which only a fault starts. */
const MAX_FAULTS = 100
const MAX_CANDIDATES = 64
const MAX_LISTED = 16
const MAX_QUOTED = 64

/** Runs a compiler, which gives up by returning nothing after it has reported why. */
export const collectFaults = <A>(language: Language, work: (faults: Faults) => A | undefined): Outcome<A> => {
  const { value, diagnostics } = attempt((report) => {
    let reported = 0
    const one = (diagnostic: Diagnostic): undefined => {
      if (++reported <= MAX_FAULTS) return void report(diagnostic)
      const { file, line, column, length } = diagnostic
      refuse(`${language}.limit`, `Ashfox stopped here, after ${MAX_FAULTS} errors.`, { file, line, column, length })
    }
    return work({
      language,
      add: (code, span, message, hint, note) =>
        one(error(code, message, { ...span, ...(hint && { hint }), ...(note && { notes: [note] }) })),
      pass: (found) => found.forEach(one),
      any: () => reported > 0
    })
  })
  return { value, diagnostics: inSourceOrder(diagnostics) }
}

export const quote = (text: string): string =>
  `"${text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}...` : text}"`

export const quoteAll = (names: readonly string[], conjunction: "and" | "or"): string =>
  inWords(names.map(quote), conjunction)

/** The nearest of `known`, or else all of them if they are few. */
export const suggest = (name: string, known: Iterable<string>): string | undefined => {
  const names = [...known].slice(0, MAX_CANDIDATES)
  const listed = names.length > 0 && names.length <= MAX_LISTED ? `Use ${quoteAll(names, "or")}.` : undefined
  return didYouMean(name, names) ?? listed
}

/** The first item of each name. Later ones are reported, as in `The layer "a" is given twice.` */
export const firstOfEach = <A>(
  items: Iterable<A>,
  nameOf: (item: A) => { readonly text: string; readonly span: Span },
  noun: string,
  faults: Faults
): Map<string, A> => {
  const byName = new Map<string, A>()
  for (const item of items) {
    const { text, span } = nameOf(item)
    const first = byName.get(text)
    if (first === undefined) byName.set(text, item)
    else {
      const note = { ...nameOf(first).span, message: "It is first given here." }
      const message = `The ${noun} ${quote(text)} is given twice.`
      faults.add(`${faults.language}.duplicate`, span, message, "Rename or remove one.", note)
    }
  }
  return byName
}
