/** Pieces of JavaScript for a user to paste. */

/** A string literal that is also safe to paste into a `script` element. */
export const quote = (text: string): string => JSON.stringify(text).replaceAll("<", "\\u003c")

/** The arguments of a loading call: the id, and those options that have a value. */
export const callArguments = (id: string, options: Readonly<Record<string, string | undefined>> = {}): string => {
  const fields = Object.entries(options).flatMap(([name, value]) => (value ? `${name}: ${quote(value)}` : []))
  return fields.length > 0 ? `${quote(id)}, { ${fields.join(", ")} }` : quote(id)
}
