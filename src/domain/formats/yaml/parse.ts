/** YAML text to the node tree. The `yaml` package reads the syntax; scalars, keys and aliases are judged here. */
import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isMap,
  isSeq,
  Lexer,
  type ParsedNode,
  Parser,
  type YAMLError
} from "yaml"
import { error, type Outcome, type Span } from "../../base/diagnostic/diagnostic.ts"
import { attempt, type Report, refuse, take } from "../../base/diagnostic/refusal.ts"
import { MAX_YAML_BYTES } from "../../base/limits.ts"
import { count, showSize } from "../../base/text/amounts.ts"
import { decodeText } from "../../base/text/encoding.ts"
import { spansOf } from "../../base/text/position.ts"
import type { MapEntry, Remarks, ScalarNode, StringNode, YamlFile, YamlNode } from "./node.ts"
import { classify } from "./scalars.ts"

export const MAX_YAML_DEPTH = 400

/** What all of a file's aliases may add to it: values, and characters of text. */
const MAX_ALIASED_VALUES = 250_000
const MAX_ALIASED_TEXT = MAX_YAML_BYTES

export interface ParsedYaml extends YamlFile {
  /** What the nodes' offsets count in. */
  readonly text: string
}

type SpanOf = (offset: number, length?: number) => Span

const STYLES = {
  QUOTE_SINGLE: "single",
  QUOTE_DOUBLE: "double",
  BLOCK_LITERAL: "literal",
  BLOCK_FOLDED: "folded"
} as const

function tooDeep(at: Span): never {
  refuse("yaml.depth", `Values nest more than ${MAX_YAML_DEPTH} deep.`, at)
}

/** Depth is checked token by token, since the composer recurses and a deep file is slow long before it overflows. */
function* tokensOf(text: string, span: SpanOf): Generator<CST.Token> {
  const parser = new Parser()
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme)
    // Besides the collections, the stack holds the document and a scalar.
    if (parser.stack.length > MAX_YAML_DEPTH + 2) tooDeep(span(Math.max(0, parser.offset - 1)))
  }
  yield* parser.end()
}

function syntaxFault({ code, message, pos: [start, end] }: YAMLError, text: string, span: SpanOf): never {
  const at = span(start, Math.max(1, end - start))
  if (code === "BAD_SCALAR_START" && text[start] === "@") {
    const hint = `Write "${/^[^\n,\]}#"]*/.exec(text.slice(start, start + 300))?.[0].trim()}".`
    refuse("yaml.syntax", "In YAML, text that starts with @ needs quotes.", { ...at, hint })
  }
  if (code === "TAB_AS_INDENT") refuse("yaml.syntax", "YAML is indented with spaces, and this is a tab.", at)
  const noBreak = /^ *\u00a0|:\u00a0/m.exec(text)
  if (noBreak) {
    const hint = "Text that is copied from a web page often has them. Type a plain space."
    const place = span(noBreak.index + noBreak[0].length - 1, 1)
    refuse("yaml.syntax", "This is a no-break space, where YAML needs a plain one.", { ...place, hint })
  }
  const conflict = /^(<{7}|={7}|>{7})( |$)/m.exec(text)
  if (conflict) refuse("yaml.syntax", "The file holds an unresolved merge conflict.", span(conflict.index, 7))
  refuse("yaml.syntax", `${message}.`, at)
}

const composeOne = (text: string, span: SpanOf): Document.Parsed => {
  // The package's own search for repeated keys is quadratic.
  const composer = new Composer({ schema: "failsafe", uniqueKeys: false, merge: false })
  const [document, second] = composer.compose(tokensOf(text, span), true, text.length)
  // Only the first: the rest mostly follow from it.
  if (document.errors.length > 0) syntaxFault(document.errors[0], text, span)
  if (second) refuse("yaml.syntax", "A second document starts here, and a file holds one.", span(second.range[0], 3))
  return document
}

const remarksOf = ({ commentBefore, comment, spaceBefore }: ParsedNode): Remarks => ({
  commentBefore: commentBefore ?? undefined,
  comment: comment ?? undefined,
  blankLineBefore: spaceBefore
})

interface Anchored {
  readonly node: YamlNode
  readonly values: number
  readonly characters: number
  readonly height: number
}

/** An alias shares its anchor's nodes, so a bomb costs nothing here; it is weighed for those who walk the tree. */
const treeOf = (top: ParsedNode | null, text: string, span: SpanOf, report: Report): YamlNode => {
  const anchors = new Map<string, Anchored | "open">()
  const total = { values: 0, characters: 0, deepest: 0 }
  const aliased = { values: 0, characters: 0 }

  const follow = (name: string, at: Span, depth: number): YamlNode => {
    const target = anchors.get(name)
    if (!target) refuse("yaml.alias", `No anchor &${name} comes before this alias.`, at)
    if (target === "open") refuse("yaml.alias", `The alias *${name} lies inside its own anchor.`, at)
    for (const sum of [total, aliased]) {
      sum.values += target.values
      sum.characters += target.characters
    }
    if (aliased.values > MAX_ALIASED_VALUES || aliased.characters > MAX_ALIASED_TEXT) {
      const limit = `${count(MAX_ALIASED_VALUES, "value")} or ${showSize(MAX_ALIASED_TEXT)} of text`
      refuse("yaml.alias", `The aliases would add more than ${limit} to this file.`, at)
    }
    total.deepest = Math.max(total.deepest, depth + target.height)
    if (total.deepest > MAX_YAML_DEPTH) tooDeep(at)
    return target.node
  }

  const entriesOf = (pairs: readonly { key: ParsedNode; value: ParsedNode | null }[], depth: number): MapEntry[] => {
    const seen = new Map<string, StringNode>()
    return pairs.map((pair) => {
      const written = read(pair.key, depth)
      const at = (node: YamlNode): Span => span(node.offset ?? 0, node.length || 1)
      if (written.kind === "list" || written.kind === "map") {
        refuse("yaml.key", "A key must be text, not a list or a map.", at(written))
      }
      const key: StringNode =
        written.kind === "string" ? written : { ...written, kind: "string", value: written.token ?? "" }
      const first = seen.get(key.value)
      if (first) {
        const notes = [{ ...at(first), message: "It is first written here." }]
        report(error("yaml.duplicate-key", `The key "${key.value}" is written twice.`, { ...at(key), notes }))
      } else seen.set(key.value, key)
      return { key, value: pair.value ? read(pair.value, depth) : { ...classify(""), offset: key.offset } }
    })
  }

  const contentOf = (source: Exclude<ParsedNode, { source: string; resolve: unknown }>, depth: number): YamlNode => {
    if (isMap(source) || isSeq(source)) {
      const form = { flow: source.flow, padded: source.flow && text[source.range[0] + 1] === " " }
      if (isMap(source)) return { kind: "map", entries: entriesOf(source.items, depth + 1), ...form }
      return { kind: "list", items: source.items.map((item) => read(item, depth + 1)), ...form }
    }
    const value = String(source.value ?? "")
    total.characters += value.length
    const style = STYLES[source.type as keyof typeof STYLES]
    return style || source.tag ? ({ kind: "string", value, style } satisfies ScalarNode) : classify(value)
  }

  const read = (source: ParsedNode, depth: number): YamlNode => {
    const [offset, end] = source.range
    const own = Object.assign(remarksOf(source), { offset, length: end - offset })
    if (isAlias(source)) return { ...follow(source.source, span(offset, end - offset), depth), ...own }
    if (source.tag && (source.tag !== "tag:yaml.org,2002:str" || isMap(source) || isSeq(source))) {
      const details = { ...span(offset), hint: "Remove it. Quotes make any value text." }
      refuse("yaml.tag", `The tag ${source.tag.replace("tag:yaml.org,2002:", "!!")} means nothing here.`, details)
    }
    if (depth > MAX_YAML_DEPTH) tooDeep(span(offset))
    const { anchor } = source
    const { values, characters, deepest } = total
    if (anchor) anchors.set(anchor, "open")
    total.values++
    total.deepest = depth
    const node: YamlNode = Object.assign(contentOf(source, depth), own, anchor ? { anchor } : undefined)
    if (anchor) {
      const added = { values: total.values - values, characters: total.characters - characters }
      anchors.set(anchor, { node, ...added, height: total.deepest - depth })
    }
    total.deepest = Math.max(deepest, total.deepest)
    return node
  }
  return top ? read(top, 0) : classify("")
}

/** From the first key that opens a block of each sort, so that a rewrite leaves the other lines as they were. */
const indentationOf = (text: string): Pick<YamlFile, "indent" | "flushLists"> => {
  const opening = text.slice(0, 65_536)
  const indent = /^\w+:\n( {2,8})\S/m.exec(opening)?.[1].length
  return { indent, flushLists: /^\w+:\n- /m.test(opening) }
}

/**
 * Reads YAML as a tree that keeps its comments and layout. It takes UTF-8, or UTF-16 with a byte-order mark, and any
 * line ending.
 *
 * @example
 * ```ts
 * import { nodeAt, parseYaml, toPlain } from "ashfox"
 *
 * const { value: file, diagnostics } = parseYaml(new TextEncoder().encode("sound:\n  volume: 8\n"))
 * const volume = file && nodeAt(file.root, ["sound", "volume"])
 * console.log(volume && toPlain(volume)) // => 8
 * ```
 */
export const parseYaml = (bytes: Uint8Array): Outcome<ParsedYaml> =>
  attempt((report) => {
    if (bytes.length > MAX_YAML_BYTES) {
      const message = `The file is ${showSize(bytes.length)}, and the limit for YAML is ${showSize(MAX_YAML_BYTES)}.`
      refuse("yaml.budget", message)
    }
    const text = take(decodeText(bytes), report)
    const span = spansOf(text)
    const document = composeOne(text, span)
    return {
      text,
      root: treeOf(document.contents, text, span, report),
      commentBefore: document.commentBefore ?? undefined,
      comment: document.comment ?? undefined,
      marked: document.directives.docStart === true,
      crlf: bytes.some((byte, at) => byte === 13 && (bytes[at + 1] === 10 || bytes[at + 2] === 10)),
      ...indentationOf(text)
    }
  })
