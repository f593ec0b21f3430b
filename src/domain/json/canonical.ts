import { encodeUtf8 } from "../text/encoding.ts"

/** Written out, because `JSON.stringify` puts keys such as `"10"` and `"9"` in numeric order. */
export const canonicalText = (value: unknown): string => {
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null"
  if (Array.isArray(value)) return `[${value.map(canonicalText).join(",")}]`
  let text = ""
  for (const key of Object.keys(value).sort()) {
    const member = (value as Record<string, unknown>)[key]
    if (member !== undefined) text += `${text === "" ? "" : ","}${JSON.stringify(key)}:${canonicalText(member)}`
  }
  return `{${text}}`
}

/** The form of every JSON file that Ashfox emits: sorted keys, no white space, one final newline. */
export const canonicalJson = (value: unknown): Uint8Array => encodeUtf8(`${canonicalText(value)}\n`)
