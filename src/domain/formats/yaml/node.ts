/** The one tree that all YAML is read into and written from. It knows no schema. */

/** Comments are without their `#`, one line each. */
export interface Remarks {
  readonly commentBefore?: string
  /** At the end of the line, or below a list or a map. */
  readonly comment?: string
  readonly blankLineBefore?: boolean
}

interface Base extends Remarks {
  /** Where it was read, in UTF-16 code units of the decoded text. */
  readonly offset?: number
  readonly length?: number
  /** `&name`. A later node with the same anchor and the same value is written as `*name`. */
  readonly anchor?: string
}

interface Scalar<Kind, Value> extends Base {
  readonly kind: Kind
  readonly value: Value
  /** As it was written, such as `0xFF` or `1.50`. It is written again for as long as it means `value`. */
  readonly token?: string
}

export interface StringNode extends Scalar<"string", string> {
  readonly style?: "single" | "double" | "literal" | "folded"
}

export type ScalarNode =
  Scalar<"null", null> | Scalar<"boolean", boolean> | Scalar<"integer", bigint> | Scalar<"float", number> | StringNode

interface Collection extends Base {
  /** Written in brackets. */
  readonly flow?: boolean
  /** With a space inside each bracket. */
  readonly padded?: boolean
}

export interface ListNode extends Collection {
  readonly kind: "list"
  readonly items: readonly YamlNode[]
}

export interface MapEntry {
  /** Always text: the key `1` is `"1"`. */
  readonly key: StringNode
  readonly value: YamlNode
}

export interface MapNode extends Collection {
  readonly kind: "map"
  readonly entries: readonly MapEntry[]
}

export type YamlNode = ScalarNode | ListNode | MapNode

/** A whole file: its root, and the comments above and below it. */
export interface YamlFile extends Omit<Remarks, "blankLineBefore"> {
  readonly root: YamlNode
  /** Whether it opens with `---`. */
  readonly marked?: boolean
  readonly crlf?: boolean
  /** Spaces for each level. 2 by default. */
  readonly indent?: number
  /** Whether a list's dashes stand right below their key. */
  readonly flushLists?: boolean
}

export type NodePath = readonly (string | number)[]

export type Plain = null | boolean | number | bigint | string | readonly Plain[] | { readonly [key: string]: Plain }

const SAFE = BigInt(Number.MAX_SAFE_INTEGER)

/** An integer becomes a number where that loses nothing, and stays a `bigint` otherwise. */
export const toPlain = (node: YamlNode): Plain => {
  if (node.kind === "list") return node.items.map(toPlain)
  if (node.kind === "map") return Object.fromEntries(node.entries.map(({ key, value }) => [key.value, toPlain(value)]))
  if (node.kind === "integer" && node.value <= SAFE && node.value >= -SAFE) return Number(node.value)
  // JSON has no -0, and a value must be the same from a sidecar as from its YAML.
  return node.value === 0 ? 0 : node.value
}

/** A whole number becomes an integer, and a list of numbers goes on one line. `undefined` members are left out. */
export const toNode = (value: unknown): YamlNode => {
  if (typeof value === "string") return { kind: "string", value }
  if (typeof value === "boolean") return { kind: "boolean", value }
  if (typeof value === "bigint") return { kind: "integer", value }
  if (typeof value === "number") {
    return Number.isSafeInteger(value) ? { kind: "integer", value: BigInt(value) } : { kind: "float", value }
  }
  if (Array.isArray(value)) {
    return { kind: "list", items: value.map(toNode), flow: value.every((item) => typeof item === "number") }
  }
  if (typeof value !== "object" || value === null) return { kind: "null", value: null }
  const members = Object.entries(value).filter(([, member]) => member !== undefined)
  return {
    kind: "map",
    entries: members.map(([key, member]) => ({ key: { kind: "string", value: key }, value: toNode(member) }))
  }
}

/** Looking up each key of a large map would otherwise take quadratic time. */
const INDEXED_FROM = 64
const indexes = /* @__PURE__ */ new WeakMap<readonly MapEntry[], ReadonlyMap<string, MapEntry>>()

export const entryOf = (node: YamlNode | undefined, key: string | number): MapEntry | undefined => {
  if (node?.kind !== "map") return undefined
  const { entries } = node
  if (entries.length < INDEXED_FROM) return entries.find((entry) => entry.key.value === String(key))
  if (!indexes.has(entries)) indexes.set(entries, new Map(entries.map((entry) => [entry.key.value, entry])))
  return indexes.get(entries)?.get(String(key))
}

/** Follows a path of keys and indices from `root`. It gives nothing where the path leads nowhere. */
export const nodeAt = (root: YamlNode, path: NodePath): YamlNode | undefined =>
  path.reduce<YamlNode | undefined>(
    (node, step) => (node?.kind === "list" ? node.items[Number(step)] : entryOf(node, step)?.value),
    root
  )
