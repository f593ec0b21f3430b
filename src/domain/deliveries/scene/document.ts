/** Authored files from and to YAML. */
import { type Diagnostic, error, type Outcome, outcome, type Span } from "../../base/diagnostic/diagnostic.ts"
import { type JsonPath, type Problem, type SchemaProblem, schemaProblems } from "../../base/json/schema-problems.ts"
import { spansOf } from "../../base/text/position.ts"
import { entryOf, nodeAt, toNode, toPlain, type YamlNode } from "../../formats/yaml/node.ts"
import { parseYaml } from "../../formats/yaml/parse.ts"
import { printYaml } from "../../formats/yaml/print.ts"
import { type AuthoredDocument, type DocumentKind, FORMAT_VERSION, isDataMap } from "./formats.ts"
import { ruleProblems } from "./rules.ts"
import { SCHEMAS } from "./schema.ts"

export interface ParsedDocument {
  readonly document: AuthoredDocument
  /** Where the value at `path` is written or, if it was left out, the nearest value that holds it. */
  readonly spanAt: (path: JsonPath, inKey?: boolean) => Span
}

/** One mistake that was copied to every node should not bury the rest of a report. */
const MAX_PROBLEMS = 100

/** Other YAML readers take these for booleans, so people write them. */
const BOOLEAN_WORDS: readonly [RegExp, string][] = [
  [/^(true|yes|y|on|1)$/i, "true"],
  [/^(false|no|n|off|0)$/i, "false"]
]

const scalarHint = (kind: string | undefined, node: YamlNode | undefined): string | undefined => {
  if (!node || node.kind === "list" || node.kind === "map") return undefined
  const text = node.token ?? String(node.value)
  if (kind === "Boolean") {
    const word = BOOLEAN_WORDS.find(([pattern]) => pattern.test(text))?.[1]
    return word && `Write ${word}, in lower case and without quotes.`
  }
  if (kind === "String" && node.kind !== "null") return `Put it in quotes: "${text}".`
  const quotedNumber = node.kind === "string" && node.style && /^[-+]?\d+(\.\d+)?$/.test(text)
  return quotedNumber && kind === "Number" ? "Remove the quotes." : undefined
}

/**
 * Reads and checks a scene, prefab, material, environment or profile from its YAML. It follows no reference.
 *
 * @example
 * ```ts
 * import { readFileSync } from "node:fs"
 * import { parseDocument } from "ashfox"
 *
 * const { value, diagnostics } = parseDocument(readFileSync("assets/yard.scene.yaml"), "scene")
 * console.log(value?.document.kind) // => "scene"
 * ```
 */
export const parseDocument = (bytes: Uint8Array, kind: DocumentKind): Outcome<ParsedDocument> => {
  const { value: parsed, diagnostics } = parseYaml(bytes)
  if (!parsed) return { value: undefined, diagnostics }
  const { root, text } = parsed
  const span = spansOf(text)
  const spanAt: ParsedDocument["spanAt"] = (path, inKey) => {
    const found = inKey ? entryOf(nodeAt(root, path.slice(0, -1)), path[path.length - 1])?.key : nodeAt(root, path)
    if (!found) return spanAt(path.slice(0, -1))
    return span(found.offset ?? 0, found.kind === "list" || found.kind === "map" ? 1 : found.length || 1)
  }
  const diagnose = (problem: Problem & Partial<SchemaProblem>): Diagnostic => {
    const hint = scalarHint(problem.expects?.[0], nodeAt(root, problem.path)) ?? problem.hint
    return error("scene.invalid", problem.message, { ...spanAt(problem.path, problem.inKey), hint })
  }
  const refused = (faults: readonly Diagnostic[]) => outcome<ParsedDocument>(undefined, faults)

  const value = toPlain(root)
  const version = isDataMap(value) ? value.version : undefined
  if (typeof version === "number" && version > FORMAT_VERSION) {
    const message = `This ${kind} is of version ${version}, and this Ashfox reads version ${FORMAT_VERSION}.`
    return refused([error("scene.version", message, { ...spanAt(["version"]), hint: "Update Ashfox." })])
  }
  if (value === null) {
    const hint = `A ${kind} starts with "version: ${FORMAT_VERSION}".`
    return refused([error("scene.invalid", "The file is empty.", { ...span(0), hint })])
  }
  const document = { kind, value } as unknown as AuthoredDocument
  const misshapen = schemaProblems(SCHEMAS[kind], value, "error")
  const problems = misshapen.length > 0 ? misshapen : ruleProblems(document)
  return outcome({ document, spanAt }, [...diagnostics, ...problems.slice(0, MAX_PROBLEMS).map(diagnose)])
}

/**
 * Writes a scene document as a new YAML file, with the value's keys in their order. To change a file and keep its
 * comments, use `setNode`.
 *
 * @example
 * ```ts
 * import { printDocument } from "ashfox"
 *
 * const yaml = printDocument({ kind: "material", value: { version: 1, roughness: 0.5 } })
 * console.log(new TextDecoder().decode(yaml)) // => "version: 1\nroughness: 0.5\n"
 * ```
 */
export const printDocument = ({ value }: AuthoredDocument, comment?: string): Uint8Array =>
  printYaml({ root: toNode(value), commentBefore: comment?.replace(/^/gm, " ") })
