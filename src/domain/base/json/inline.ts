/** JSON on one line, with the spaces that people write. */
export const inlineJson = (value: unknown): string => {
  if (Array.isArray(value)) return `[${value.map(inlineJson).join(", ")}]`
  return typeof value === "object" && value !== null ? `{ ${inlineFields(value)} }` : JSON.stringify(value)
}

/** An object without its braces. */
export const inlineFields = (value: object): string =>
  Object.entries(value)
    .map(([key, field]) => `${inlineJson(key)}: ${inlineJson(field)}`)
    .join(", ")
