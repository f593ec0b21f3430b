/** From what artists call things to words, ids and titles. */
import { crc32 } from "../../bytes/crc32.ts"
import { nameOf, withoutExtension } from "../../path/path.ts"
import { encodeUtf8 } from "../../text/encoding.ts"

const MAX_SLUG_LENGTH = 60

/** Split at punctuation and at the humps of `camelCase`, with their case kept. */
export const splitWords = (text: string): string[] =>
  text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").match(/[\p{L}\p{M}\p{N}]+/gu) ?? []

export const wordsOf = (text: string): string[] => splitWords(text).map((word) => word.toLowerCase())

/** A name in another script keeps an id of its own, by a checksum in place of the letters that an id cannot hold. */
export const slugOf = (text: string): string => {
  const plain = wordsOf(text).join("-").normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("ß", "ss")
  const kept = plain.slice(0, MAX_SLUG_LENGTH).match(/[a-z0-9]+/g) ?? []
  const isWhole = kept.length > 0 && /^[a-z0-9-]+$/.test(plain)
  return [...kept, ...(isWhole ? [] : [crc32(encodeUtf8(text)).toString(16).padStart(8, "0")])].join("-")
}

export const titleOf = (text: string): string =>
  splitWords(text)
    .map(([first, ...rest]) => first.toUpperCase() + rest.join(""))
    .join(" ") || "Unnamed"

export const stemOf = (path: string): string => withoutExtension(nameOf(path))

/** Innermost first. */
export const foldersOf = (path: string): string[] => path.split("/").slice(0, -1).reverse()

/** The items that all the lists start with. */
export const commonStart = (lists: readonly (readonly string[])[]): string[] => {
  const [first = []] = lists
  const end = first.findIndex((item, at) => lists.some((list) => list[at] !== item))
  return first.slice(0, end < 0 ? undefined : end)
}

/** Four digits are all that a measured length is good for. */
export const rounded = (value: number): number => Number(value.toPrecision(4))

export const groupBy = <A>(items: Iterable<A>, key: (item: A) => string): A[][] => {
  const groups = new Map<string, A[]>()
  for (const item of items) {
    const name = key(item)
    if (!groups.has(name)) groups.set(name, [])
    groups.get(name)?.push(item)
  }
  return [...groups.values()]
}
