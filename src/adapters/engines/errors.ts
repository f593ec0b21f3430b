import { didYouMean } from "../../domain/text/nearest.ts"

export type BindingErrorCode =
  /** No such clip, node or variant. */
  | "asset.unknown"
  /** The asset is of another kind than the call needs. */
  | "asset.kind"
  /** The engine or the browser cannot make sense of the bytes. */
  | "asset.unreadable"
  | "asset.disposed"

/** A failure of an engine binding. Failures to fetch are the pack's own. */
export class BindingError extends Error {
  override readonly name = "BindingError"
  readonly code: BindingErrorCode

  constructor(code: BindingErrorCode, message: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }
}

const LISTED_NAMES = 8

/** `owner` starts the sentence, as in `The model "knight"`. */
export const unknownName = (owner: string, noun: string, name: string, known: readonly string[]): BindingError => {
  const listed = known.slice(0, LISTED_NAMES).map((other) => `"${other}"`)
  const rest = known.length > LISTED_NAMES ? ` and ${known.length - LISTED_NAMES} more` : ""
  const hint = didYouMean(String(name), known) ?? `It has ${listed.join(", ") || "none"}${rest}.`
  return new BindingError("asset.unknown", `${owner} has no ${noun} "${name}". ${hint}`)
}

export const unreadable = (owner: string, cause: unknown): BindingError =>
  new BindingError("asset.unreadable", `${owner} cannot be loaded. ${cause instanceof Error ? cause.message : cause}`, {
    cause
  })

export const disposed = (owner: string): BindingError => new BindingError("asset.disposed", `${owner} was disposed.`)
