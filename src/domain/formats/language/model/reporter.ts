/**
 * Collects the diagnostics of one compilation. Throughout the compiler, `undefined` means "already reported": whoever
 * receives it goes on in silence, so that one mistake gives one message.
 */
import { cached } from "../../../base/collections.ts"
import { type Details, error, type Note, type Span, warning } from "../../../base/diagnostic/diagnostic.ts"
import { type Report, refuse } from "../../../base/diagnostic/refusal.ts"
import { count } from "../../../base/text/amounts.ts"
import { inWords } from "../../../base/text/lists.ts"
import { didYouMean } from "../../../base/text/nearest.ts"
import { LIMITS, type Limit } from "./limits.ts"
import type { CopySpan, Word } from "./syntax/tree.ts"

/** The search for the nearest name stays short however many names a source has, and however long they are. */
const MAX_CANDIDATES = 1000
const MAX_SUGGESTED_LENGTH = 48
const MAX_LISTED = 12

/** `"a", "b" or "c"`. */
export const listOf = (words: readonly string[]): string =>
  inWords(
    words.map((word) => `"${word}"`),
    "or"
  )

/** The nearest of `candidates`, or else all of them if they are few. */
export const suggest = (name: string, candidates: Iterable<string>): string | undefined => {
  const known: string[] = []
  for (const candidate of candidates) if (known.push(candidate) === MAX_CANDIDATES) break
  const near = name.length <= MAX_SUGGESTED_LENGTH ? didYouMean(name, known) : undefined
  return near ?? (known.length > 0 && known.length <= MAX_LISTED ? `Write ${listOf(known)}.` : undefined)
}

/** Ends the compilation if `amount` is past the limit. */
export const checkLimit = (limit: Limit, amount: number, span: Span): void => {
  if (amount > LIMITS[limit].most) exceed(limit, span)
}

export const exceed = (limit: Limit, span: Span, hint?: string): never => {
  const { most, noun } = LIMITS[limit]
  return refuse("model.limit", `The model has more than ${count(most, noun, noun)}, which is the limit.`, {
    ...span,
    ...(hint && { hint })
  })
}

export class Reporter {
  private readonly seen = new Set<string>()
  /** By place and code, the copy in which that fault was first found. */
  private readonly firstCopies = new Map<string, string>()
  private readonly spent = new Map<Limit, number>()
  private readonly foreseen = new Map<Limit, number>()
  /** How often `fault` was called, repeats included. */
  faults = 0
  /** Each variant is one more model to compile, so all work counts once more for each. */
  variants = 0

  constructor(private readonly report: Report) {}

  /** A component's geometry is read once for each instance, and a repeat for each copy. Only the first is reported. */
  private isNew({ file, line, column }: Span, message: string): boolean {
    const size = this.seen.size
    return this.seen.add([file, line, column, message].join("\0")).size > size
  }

  /** One mistake may read differently in each copy, as when the message quotes a name with an index. */
  private isFirstCopy(code: string, { file, line, column, notes = [] }: CopySpan): boolean {
    const copy = notes.map(({ message }) => message).join()
    return cached(this.firstCopies, [file, line, column, code].join("\0"), () => copy) === copy
  }

  fault(code: string, span: CopySpan, message: string, details?: Pick<Details, "hint" | "notes">): undefined {
    this.faults++
    if (!this.isFirstCopy(code, span) || !this.isNew(span, message)) return undefined
    this.spend("diagnostics", 1, span)
    const others = details?.notes?.map(({ notes: _, ...note }: Note & CopySpan) => note) ?? []
    const notes = [...(span.notes ?? []), ...others]
    this.report(error(code, message, { ...span, ...details, ...(notes.length > 0 && { notes }) }))
    return undefined
  }

  warn(code: string, span: Span, message: string, hint: string): void {
    if (this.seen.size < LIMITS.diagnostics.most && this.isNew(span, message)) {
      this.report(warning(code, message, { ...span, hint }))
    }
  }

  /** Adds to a running total, and ends the compilation once that is past its limit. */
  spend(limit: Limit, amount: number, span: Span): void {
    const total = (this.spent.get(limit) ?? 0) + amount
    this.spent.set(limit, total)
    this.checkTotal(limit, total, span)
  }

  /** Like `spend`, for what is about to be unfolded, and will be spent when it is read. */
  foresee(limit: Limit, amount: number, span: Span): void {
    const total = (this.foreseen.get(limit) ?? 0) + amount
    this.foreseen.set(limit, total)
    this.checkTotal(limit, total, span)
  }

  private checkTotal(limit: Limit, total: number, span: Span): void {
    checkLimit(limit, total, span)
    if (limit === "diagnostics" || total * (1 + this.variants) <= LIMITS[limit].most) return
    exceed(limit, span, `It counts once more for each variant, and it has ${count(this.variants, "variant")}.`)
  }

  /** `owner` is the start of a sentence, such as `The rig "Biped"`. */
  unknown(name: Word, noun: string, owner: string, candidates: Iterable<string>): undefined {
    const hint = suggest(name.text, candidates)
    return this.fault("model.unknown-name", name.span, `${owner} has no ${noun} "${name.text}".`, { hint })
  }

  find<A>(items: ReadonlyMap<string, A>, name: Word, noun: string, owner: string): A | undefined {
    return items.has(name.text) ? items.get(name.text) : this.unknown(name, noun, owner, items.keys())
  }

  repeated(again: CopySpan, first: Span, message: string): undefined {
    if (again.notes && again.file === first.file && again.line === first.line && again.column === first.column) {
      const hint =
        'Each copy needs a name of its own: put every index in it, as in "leg[i]", and a side if it is mirrored.'
      return this.fault("model.duplicate", again, message, { hint })
    }
    return this.fault("model.duplicate", again, message, { notes: [{ ...first, message: "First declared here." }] })
  }

  /** The items by name. Of several with one name, the first counts. */
  index<A extends { readonly name: Word }>(items: Iterable<A>, noun: string): Map<string, A> {
    const byName = new Map<string, A>()
    for (const item of items) {
      const { text, span } = item.name
      const first = byName.get(text)
      if (first) this.repeated(span, first.name.span, `The ${noun} "${text}" appears twice.`)
      else byName.set(text, item)
    }
    return byName
  }
}

export const mapValues = <A, B>(items: ReadonlyMap<string, A>, change: (item: A, name: string) => B): Map<string, B> =>
  new Map([...items].map(([name, item]) => [name, change(item, name)]))
