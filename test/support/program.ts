import { posix } from "node:path"

/** A program of these texts, with relative imports resolved. The first file is the entry. */
export const programOf = (texts: Record<string, string>) => ({
  entry: Object.keys(texts)[0],
  files: new Map(
    Object.entries(texts).map(([path, text]) => {
      const specifiers = [...text.matchAll(/import\s+"([^"]*)"/g)].map((match) => match[1])
      const imports = new Map(specifiers.map((specifier) => [specifier, posix.join(posix.dirname(path), specifier)]))
      return [path, { text, imports }]
    })
  )
})
