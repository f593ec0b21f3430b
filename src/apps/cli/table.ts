/** Rows of text, with each column as wide as its longest cell. */
export const columns = (rows: readonly (readonly string[])[]): string[] => {
  const widths = rows[0]?.map((_, at) => rows.reduce((most, row) => Math.max(most, row[at].length), 0))
  return rows.map((row) =>
    row
      .map((cell, at) => cell.padEnd(widths[at]))
      .join("  ")
      .trimEnd()
  )
}

/** Indented, to stand under a heading. */
export const table = (rows: readonly (readonly string[])[]): string =>
  columns(rows)
    .map((line) => `  ${line}`)
    .join("\n")
