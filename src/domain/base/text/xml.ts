import { quietly } from "../thrown.ts"

const CHARACTERS: Readonly<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" }

/** With a character for each numeric reference and each of XML's five entities. Any other stays as it is written. */
export const unescapeXml = (written: string): string =>
  written.replace(/&(?:#(\d+|x[\da-f]+)|(amp|lt|gt|quot|apos));/gi, (whole, code?: string, name = "") =>
    code ? (quietly(() => String.fromCodePoint(Number(`0${code}`))) ?? whole) : (CHARACTERS[name] ?? whole)
  )
