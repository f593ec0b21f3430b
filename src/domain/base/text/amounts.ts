/** By the regular rules of English: "files", "atlases", "skies". */
export const pluralOf = (noun: string): string =>
  /(s|x|z|ch|sh)$/.test(noun) ? `${noun}es` : `${noun.replace(/(?<=[^aeiou])y$/, "ie")}s`

/** "1 file", "12,000 files". */
export const count = (amount: number, noun: string, plural = pluralOf(noun)): string =>
  `${String(amount).replace(/\B(?=(\d{3})+$)/g, ",")} ${amount === 1 ? noun : plural}`

/** "512 B", "1.5 MiB". */
export const showSize = (byteLength: number): string => {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"]
  let amount = byteLength
  let unit = 0
  for (; amount >= 1024 && unit < units.length - 1; unit++) amount /= 1024
  return `${Number.isInteger(amount) ? amount : amount.toFixed(1)} ${units[unit]}`
}

/** The bytes of "20 MB", "500kB" or "1.5 MiB". As on a disk, a kB has 1,000 and a KiB 1,024. */
export const parseSize = (text: string): number | undefined => {
  const [, amount, prefix = "", binary] = /^\s*(\d{1,15}(?:\.\d+)?)\s*(?:([kmg])(i)?)?b\s*$/i.exec(text) ?? []
  const steps = prefix === "" ? 0 : "kmg".indexOf(prefix.toLowerCase()) + 1
  const unit = Array.from({ length: steps }).reduce<number>((bytes) => bytes * (binary ? 1024 : 1000), 1)
  return amount === undefined ? undefined : Math.round(Number(amount) * unit)
}
