/** The node tree to YAML text, in UTF-8. */
import { Alias, Document, type Node, Pair, Scalar, type ScalarTag, YAMLMap, YAMLSeq } from "yaml"
import { encodeUtf8 } from "../../base/text/encoding.ts"
import type { StringNode, YamlFile, YamlNode } from "./node.ts"
import { classify, tokenOf } from "./scalars.ts"

/** A number, boolean or null, spelled by us: the package would write `1.0` as `1`. */
class Token {
  constructor(readonly text: string) {}
}

const TOKEN_TAG: ScalarTag = {
  tag: "!token",
  default: true,
  identify: (value) => value instanceof Token,
  resolve: (text) => text,
  stringify: ({ value }) => (value as Token).text
}

const TYPES = {
  single: "QUOTE_SINGLE",
  double: "QUOTE_DOUBLE",
  literal: "BLOCK_LITERAL",
  folded: "BLOCK_FOLDED"
} as const

/** Text to us, but something else to a YAML 1.1 reader. */
const LOOKALIKE = /^(?:y|n|yes|no|on|off|true|false|null|<<|=|[-+]?\.?\d[\w.:+-]*)$/i

const stringScalar = ({ value, token, style }: StringNode, isKey: boolean): Scalar => {
  const scalar = new Scalar(value)
  const isText = classify(value).kind === "string"
  const staysPlain = token === value && value !== "" && (isKey || isText)
  // The package loses some white space in block scalars and in multi-line plain or single-quoted text.
  const fragile = /^\s|[ \t]$|[ \t]\n|\n[ \t]*\n$|[\r\u0085\u2028\u2029\ufeff]/.test(value)
  const isBlock = style === "literal" || style === "folded"
  if (fragile || (value.includes("\n") && !isBlock) || value === "") scalar.type = "QUOTE_DOUBLE"
  else if (style) scalar.type = TYPES[style]
  else if (!staysPlain && (!isText || LOOKALIKE.test(value))) scalar.type = "QUOTE_DOUBLE"
  return scalar
}

/** The package pads all brackets or none, and people write `[1, 2]` beside `{ a: 1 }`. */
const withPadding = <Collection extends YAMLMap | YAMLSeq>(collection: Collection, padded: boolean): Collection => {
  const print = collection.toString.bind(collection)
  collection.toString = (context, ...rest) =>
    print(context && { ...context, flowCollectionPadding: padded ? " " : "" }, ...rest)
  return collection
}

const contentOf = (node: YamlNode): unknown =>
  node.kind === "list" ? node.items : node.kind === "map" ? node.entries : node.value

/** Writes a tree as UTF-8, with the comments, key order, quotes, indentation and line endings that it was read with. */
export const printYaml = (file: YamlFile): Uint8Array => {
  const anchors = new Map<string, YamlNode>()
  const fresh = (node: YamlNode, isKey: boolean): Exclude<Node, Alias> => {
    if (node.kind === "string") return stringScalar(node, isKey)
    if (node.kind !== "list" && node.kind !== "map") return new Scalar(new Token(tokenOf(node)))
    const collection = node.kind === "list" ? new YAMLSeq() : new YAMLMap()
    // An empty token is null after a key, but nothing at all between brackets.
    const item = (inner: YamlNode) =>
      convert(inner.kind === "null" && !inner.token ? { ...inner, token: undefined } : inner)
    collection.items =
      node.kind === "list"
        ? node.items.map(item)
        : node.entries.map(({ key, value }) => new Pair(convert(key, true), convert(value)))
    collection.flow = node.flow
    return withPadding(collection, node.padded ?? node.kind === "map")
  }
  const convert = (node: YamlNode, isKey = false): Node => {
    const { anchor } = node
    const earlier = anchor === undefined ? undefined : anchors.get(anchor)
    const repeats = earlier?.kind === node.kind && Object.is(contentOf(earlier), contentOf(node))
    if (anchor !== undefined) anchors.set(anchor, node)
    const made = repeats ? new Alias(anchor as string) : Object.assign(fresh(node, isKey), { anchor })
    return Object.assign(made, {
      commentBefore: node.commentBefore,
      comment: node.comment,
      spaceBefore: node.blankLineBefore
    })
  }
  const document = new Document(undefined, { schema: "failsafe", customTags: [TOKEN_TAG] })
  document.contents = convert(file.root)
  document.commentBefore = file.commentBefore ?? null
  document.comment = file.comment ?? null
  const text = document.toString({
    lineWidth: 0,
    doubleQuotedMinMultiLineLength: Infinity,
    indent: file.indent ?? 2,
    indentSeq: !file.flushLists,
    directives: file.marked || null
  })
  return encodeUtf8(file.crlf ? text.replaceAll("\n", "\r\n") : text)
}
