/** Diagnostics as a person reads them. */
import type { Diagnostic, Span } from "./diagnostic.ts"

export interface RenderOptions {
  /** The text of a file, for code frames. */
  readonly textOf?: (file: string) => string | undefined
  /** How to show a file's path, such as relative to the current folder. */
  readonly showFile?: (file: string) => string
  /** Adds a terminal's colour codes. Off by default. */
  readonly color?: boolean
}

const FRAME_WIDTH = 100

/** Names come from users' files, and must not be able to steer a terminal. */
export const printable = (text: string): string => text.replace(/(?!\n)\p{Cc}/gu, (c) => (c === "\t" ? " " : "\ufffd"))

/** The line that `span` points at, cut to a window around it, and a row of carets. */
const frame = (span: Span, text: string | undefined, paint: (text: string) => string): string[] => {
  const line = span.line === undefined ? undefined : text?.split("\n", span.line)[span.line - 1]
  if (line === undefined) return []
  const column = (span.column ?? 1) - 1
  const from = line.length <= FRAME_WIDTH ? 0 : Math.max(0, column - FRAME_WIDTH / 2)
  const lead = from > 0 ? "..." : ""
  const shown = lead + line.slice(from, from + FRAME_WIDTH) + (from + FRAME_WIDTH < line.length ? "..." : "")
  const carets = Math.max(1, Math.min(span.length ?? 1, line.length - column, from + FRAME_WIDTH - column))
  const gutter = String(span.line)
  return [
    `  ${gutter} | ${printable(shown)}`,
    `  ${" ".repeat(gutter.length)} | ${" ".repeat(lead.length + column - from)}${paint("^".repeat(carets))}`
  ]
}

/**
 * Gives a diagnostic as the text that the command prints: its place, its message and its hint.
 *
 * @example
 * ```ts
 * import { renderDiagnostic } from "ashfox"
 *
 * const text = renderDiagnostic({ severity: "error", code: "level.empty", message: "It is empty.", file: "a.json" })
 * console.log(text.includes("It is empty.")) // => true
 * ```
 */
export const renderDiagnostic = (diagnostic: Diagnostic, options: RenderOptions = {}): string => {
  const { textOf, showFile = (file) => file, color } = options
  const style = (code: number) => (text: string) => (color ? `\x1b[${code}m${text}\x1b[0m` : text)
  const alert = style(diagnostic.severity === "error" ? 31 : 33)
  const block = (span: Span, label: string, message: string): string[] => {
    if (span.file === undefined) return [`${label}: ${printable(message)}`]
    const place = [printable(showFile(span.file)), span.line, span.column].filter((part) => part !== undefined)
    const text = span.line === undefined ? undefined : textOf?.(span.file)
    return [`${style(1)(place.join(":"))}: ${label}: ${printable(message)}`, ...frame(span, text, alert)]
  }
  return [
    ...block(diagnostic, `${alert(diagnostic.severity)}[${diagnostic.code}]`, diagnostic.message),
    ...(diagnostic.notes ?? []).flatMap((note) => block(note, "note", note.message)).map((line) => `  ${line}`),
    ...(diagnostic.hint ? [`  ${style(36)("hint")}: ${printable(diagnostic.hint)}`] : [])
  ].join("\n")
}
