/** JSON that Ashfox wrote and now reads back. */

import type * as Schema from "effect/Schema"
import { error, type Outcome, outcome } from "../diagnostic/diagnostic.ts"
import { decodeText } from "../text/encoding.ts"
import { schemaProblems } from "./schema-problems.ts"
import { newerOutput } from "./version.ts"

const MAX_PROBLEMS = 20

/** Far more than any of our formats needs, and little enough that whatever walks the value may recurse. */
const MAX_DEPTH = 64

const nestsWithin = (value: object, depth: number): boolean => {
  if (depth === 0) return false
  const members: unknown[] = Array.isArray(value) ? value : Object.values(value)
  for (let at = 0; at < members.length; at++) {
    const member = members[at]
    if (typeof member === "object" && member !== null && !nestsWithin(member, depth - 1)) return false
  }
  return true
}

/** Nothing if the bytes are not JSON, or nest too deep. */
export const parseJson = (bytes: Uint8Array): unknown => {
  try {
    const value: unknown = JSON.parse(decodeText(bytes).value ?? "")
    return nestsWithin([value], MAX_DEPTH + 1) ? value : undefined
  } catch {
    return undefined
  }
}

/** Keys that the schema does not know are kept, so that a later version may add some. */
export const parseStoredFile = <A>(schema: Schema.Codec<A>, bytes: Uint8Array, file: string): Outcome<A> => {
  const value = parseJson(bytes)
  const newer = newerOutput(value, file)
  if (newer.length > 0) return outcome<A>(undefined, newer)
  const messages =
    value === undefined
      ? ["The file is not valid JSON."]
      : schemaProblems(schema, value, "ignore").map(({ message }) => message)
  return outcome(
    value as A,
    messages.slice(0, MAX_PROBLEMS).map((message) => error("output.integrity", message, { file }))
  )
}
