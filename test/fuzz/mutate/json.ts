/** Changes to JSON values that leave the syntax whole. */
import type { Mutator, Random } from "../random.ts"
import { inheritedName, oddNumber, oddText } from "./values.ts"

type Holder = Record<string, unknown>
interface Slot {
  holder: Holder
  key: string
  /** The nearest key that is no index, which says what kind of value belongs here. */
  role: string
  parent?: Slot
}

/** Text that goes in as it is: a number that JavaScript cannot hold, or a value too deep for `JSON.stringify`. */
class Raw {
  constructor(readonly text: string) {}
}

const isHolder = (value: unknown): value is Holder =>
  typeof value === "object" && value !== null && !(value instanceof Raw)

const print = (value: unknown): string => {
  if (value instanceof Raw) return value.text
  if (Array.isArray(value)) return `[${value.map(print).join(",")}]`
  if (!isHolder(value)) return JSON.stringify(value) ?? "null"
  return `{${Object.entries(value).map(([key, member]) => `${JSON.stringify(key)}:${print(member)}`)}}`
}

const slotsOf = (holder: Holder, parent?: Slot): Slot[] =>
  Object.keys(holder).flatMap((key) => {
    const slot = { holder, key, role: Array.isArray(holder) ? `${parent?.role}[]` : key, parent }
    const value = holder[key]
    return isHolder(value) ? [slot, ...slotsOf(value, slot)] : [slot]
  })

const valueIn = ({ holder, key }: Slot) => holder[key]
const copyOf = (slot: Slot) => new Raw(print(valueIn(slot)))
const put = (holder: Holder, key: string, value: unknown) =>
  Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true })
const parse = (bytes: Uint8Array): Holder => ({ root: JSON.parse(Buffer.from(bytes).toString()) })

const known = new WeakMap<Uint8Array, Slot[]>()
const slotsIn = (bytes: Uint8Array): Slot[] => {
  if (!known.has(bytes)) known.set(bytes, slotsOf(parse(bytes)))
  return known.get(bytes)!
}

/** Copies that differ as a real file's would: in their names, or in the indices that chain each to the next. */
const varied = (text: string, random: Random): ((nth: number) => string) =>
  random.pick([
    () => text,
    (nth) => text.replace(/("(?:name|id|uuid|path|directory)":"[^"\\]*)"/g, `$1${nth}"`),
    (nth) => text.replace(/("(?:name|id|uuid|path|directory)":"[^"\\]*)"/g, `$1${nth}"`),
    (nth) => text.replace(/(?<=[:[,]|^)\d+(?=[,\]}]|$)/g, (digits) => String(Number(digits) + nth))
  ])

const multiply = ({ holder, key }: Slot, random: Random) => {
  const text = print(holder[key])
  const copy = varied(text, random)
  const copies = Array.from({ length: random.times(text.length + key.length) }, (_, nth) => copy(nth))
  const members = Array.isArray(holder) ? copies : copies.map((one, nth) => `${JSON.stringify(key + nth)}:${one}`)
  put(holder, key, new Raw([text, ...members].join(",")))
}

/** Puts a value that holds `slot` in the place of `slot`, again and again. */
const nest = (slot: Slot, random: Random) => {
  const above: Slot[] = []
  for (let next = slot.parent; next; next = next.parent) above.push(next)
  const outer = above.find(({ role }) => role === slot.role) ?? above[0]
  if (!outer) return
  const inner = print(valueIn(slot))
  put(slot.holder, slot.key, new Raw("\0"))
  const [before, after] = print(valueIn(outer)).split("\0")
  const times = random.times(before.length + after.length)
  const copy = varied(before, random)
  const opening = Array.from({ length: times }, (_, nth) => copy(nth)).join("")
  put(outer.holder, outer.key, new Raw(opening + inner + after.repeat(times)))
}

const change = (root: Holder, donors: readonly Slot[], random: Random) => {
  const slots = slotsOf(root)
  // By role first, or the long lists of numbers would get nearly every change.
  const role = random.pick([...new Set(slots.map((slot) => slot.role))])
  const slot = random.pick(slots.filter((each) => each.role === role))
  const { holder, key, parent } = slot
  const old = holder[key]
  const set = (value: unknown) => put(holder, key, value)
  const remove = () => (Array.isArray(holder) ? holder.splice(Number(key), 1) : delete holder[key])
  const alike = [...slots, ...donors].filter((each) => each.role === role)
  const strangers = donors.filter((each) => each.parent?.role === role && !Array.isArray(each.holder))
  const isMember = parent !== undefined && !Array.isArray(holder)
  const isNumbers = Array.isArray(old) && old.every((each) => typeof each === "number")
  const adopt = (donor: Slot) => put(old as Holder, donor.key, copyOf(donor))
  const rename = (text: string, to: string) => {
    for (const each of slots) if (valueIn(each) === text) put(each.holder, each.key, to)
  }
  random.choose<unknown>(
    [typeof old === "number" ? 40 : 0, () => set(new Raw(oddNumber(old as number, random)))],
    [typeof old === "string" ? 16 : 0, () => set(oddText(old as string, random))],
    [typeof old === "string" ? 6 : 0, () => rename(old as string, oddText(old as string, random))],
    [typeof old === "boolean" ? 30 : 0, () => set(!old)],
    [isNumbers ? 12 : 0, () => set(Array((old as []).length).fill(new Raw(oddNumber(0, random))))],
    [isHolder(old) && !Array.isArray(old) && strangers.length > 0 ? 16 : 0, () => adopt(random.pick(strangers))],
    [isHolder(old) ? 3 : 0, () => set(Array.isArray(old) ? [] : {})],
    [8, () => set(copyOf(random.pick(alike)))],
    [2, () => set(copyOf(random.pick(slots)))],
    [4, () => set(random.pick([null, null, true, 0, -1, "", "x", [], {}, [null], [[]], { toString: 0 }]))],
    [parent ? 8 : 0, remove],
    [isMember ? 2 : 0, () => remove() && put(holder, inheritedName(random), old)],
    [isMember ? 1 : 0, () => remove() && put(holder, oddText(key, random), old)],
    [parent ? (isMember ? 1 : 5) : 0, () => multiply(slot, random)],
    [1, () => nest(slot, random)]
  )
}

export const mutateJson: Mutator = (bytes, random, others) => {
  const root = parse(bytes)
  const donors = slotsIn(random.pick([bytes, ...others]))
  for (let left = random.changes(); left > 0; left--) change(root, donors, random)
  return Buffer.from(print(root.root))
}
