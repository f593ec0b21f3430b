/** Sources in which «these marks» surround the text that each error should underline. */
import { expect } from "vitest"
import { programOf } from "./program.ts"

const unmarked = (text: string) => text.replace(/[«»]/g, "")

const marksIn = (file: string, text: string) =>
  [...text.matchAll(/«([^»]*)»/g)].map((match) => {
    const lines = unmarked(text.slice(0, match.index)).split("\n")
    return { file, line: lines.length, column: lines.at(-1)!.length + 1, length: match[1].length }
  })

/** Expects exactly the marked errors, with these codes, in order of file name and position. */
export const expectMarked = (compile, texts: Record<string, string>, ...codes: string[]) => {
  const clean = Object.fromEntries(Object.entries(texts).map(([file, text]) => [file, unmarked(text)]))
  const { value, diagnostics } = compile(programOf(clean))
  const marks = Object.keys(texts)
    .sort()
    .flatMap((file) => marksIn(file, texts[file]))
  expect(diagnostics).toMatchObject(marks.map((mark, nth) => ({ ...mark, severity: "error", code: codes[nth] })))
  expect(value).toBeUndefined()
  return diagnostics
}
