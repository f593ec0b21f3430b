/** Where a diagnostic points. `file` is relative to the project root; lines and columns count from 1. */
export interface Span {
  readonly file?: string
  readonly line?: number
  readonly column?: number
  /** How many UTF-16 code units to underline. */
  readonly length?: number
}

export interface Note extends Span {
  readonly message: string
}

/** An author's mistake, or something they should know: where it is, what it is, and what to do next. */
export interface Diagnostic extends Span {
  readonly severity: "error" | "warning"
  /** Dotted and stable, such as `png.truncated`. */
  readonly code: string
  readonly message: string
  /** What to do about it. */
  readonly hint?: string
  /** Other places that bear on it, such as a name's first use. */
  readonly notes?: readonly Note[]
  /** The option at fault, and what follows its name in the message, so that the command can name its flag instead. */
  readonly option?: { readonly name: string; readonly rest: string }
}

/** What a reader or a check gives back. `value` is there exactly when no diagnostic is an error. */
export interface Outcome<A> {
  readonly value: A | undefined
  readonly diagnostics: readonly Diagnostic[]
}

export type Details = Omit<Diagnostic, "severity" | "code" | "message">

const withSeverity =
  (severity: Diagnostic["severity"]) =>
  (code: string, message: string, details?: Details): Diagnostic => ({ severity, code, message, ...details })

export const error = /* @__PURE__ */ withSeverity("error")
export const warning = /* @__PURE__ */ withSeverity("warning")

/** For an option that a use case cannot take. `rest` follows the option's name in a sentence. */
export const optionError = (name: string, rest: string, details?: Details): Diagnostic =>
  error("cli.arguments", `The option "${name}" ${rest}.`, { ...details, option: { name, rest } })

export const hasErrors = (diagnostics: readonly Diagnostic[]): boolean =>
  diagnostics.some(({ severity }) => severity === "error")

export const outcome = <A>(value: A | undefined, diagnostics: readonly Diagnostic[] = []): Outcome<A> => ({
  value: hasErrors(diagnostics) ? undefined : value,
  diagnostics
})

/** The outcome of a step that found one error. */
export const failure = (code: string, message: string, details?: Details): Outcome<never> =>
  outcome<never>(undefined, [error(code, message, details)])

/** Readers see bytes, not names, so their caller says which file was meant. */
export const inFile = (file: string, diagnostics: readonly Diagnostic[]): Diagnostic[] =>
  diagnostics.map((diagnostic) => (diagnostic.file === undefined ? { ...diagnostic, file } : diagnostic))
