/** Numbers and text that readers tend to get wrong. */
import type { Random } from "../random.ts"

const NUMBERS = `0 -0 1 -1 2 3 4 7 16 45 90 180 255 256 360 512 1000 1024 4096 16384 32767 65535 65536 1000000 16777217
  2147483647 2147483648 4294967295 4294967296 9007199254740991 9007199254740993 99999999999999999999999999 -2147483649
  0.5 -0.5 0.001 0.0000001 0.9999999 1.0000001 1e-30 1e-46 5e-324 1e20 3.4e38 -3.4e38 1e39 1e155 1.7e308 -1.7e308 1e999`.split(
  /\s+/
)

const INHERITED = ["__proto__", "constructor", "toString", "valueOf", "hasOwnProperty", "length", "prototype"]
const AWKWARD = [
  ...[
    "",
    " ",
    ".",
    "..",
    "../x",
    "/",
    "a//b",
    "a/",
    "C:\\x",
    "con",
    "*",
    "**",
    "%",
    "%zz",
    "%00",
    "#",
    "$&",
    "0",
    "-1"
  ],
  ...["\0", "\0i", "\n", "a\nb", "\r", "\t", '"', "'", "\\", "\ud800", "\u2028", "\ufeff", "e\u0301", "İ", "😀", "null"]
]

export const oddNumber = (old: number, random: Random): string =>
  random.choose(
    [3, () => random.pick(NUMBERS)],
    [2, () => String(old + random.pick([-1, 1, 2]))],
    [1, () => String(old * random.pick([-1, 0.5, 2, 10, 1000, 0.001]))]
  )

export const inheritedName = (random: Random): string => random.pick(INHERITED)

export const oddText = (old: string, random: Random): string => {
  const at = random.below(old.length + 1)
  const insert = (text: string) => old.slice(0, at) + text + old.slice(at)
  const piece = old.slice(at, at + random.pick([1, 2, 4])) || "a"
  return random.choose(
    [3, () => inheritedName(random)],
    [3, () => random.pick(AWKWARD)],
    [3, () => insert(random.pick(AWKWARD))],
    [2, () => old.replace(/\d+(\.\d+)?/g, (digits) => (random.oneIn(2) ? oddNumber(Number(digits), random) : digits))],
    [1, () => old.toUpperCase()],
    [1, () => old.slice(0, at)],
    [1, () => insert(random.pick([piece, piece, " ", "(", "-", "/", "."]).repeat(random.times(piece.length)))]
  )
}
