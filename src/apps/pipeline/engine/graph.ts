/** The graph of sources: the files that some starts reach, the format of each, and what each refers to. */

import * as Effect from "effect/Effect"
import { type Diagnostic, error, outcome, type Span } from "../../../domain/base/diagnostic/diagnostic.ts"
import { reach } from "../../../domain/base/graph.ts"
import { aliasOf, looksLogical } from "../../../domain/base/path/logical.ts"
import { parentOf, resolveWithinRoot } from "../../../domain/base/path/path.ts"
import type { Settings } from "../../../domain/base/settings.ts"
import type { Digest } from "../../../domain/deliveries/pack/file-record.ts"
import type { Step } from "../../failure.ts"
import type { Build } from "./build.ts"
import { jobsOfFormat } from "./jobs/of-values.ts"
import type { AnyFormat, LinkedReference, Reference, SourceNode } from "./plugin.ts"
import type { SourceRequest } from "./sources/sources.ts"
import { candidatesFor, variantIn } from "./toolkit.ts"

export interface Graph {
  /** The files that could be opened, by path. */
  readonly nodes: ReadonlyMap<string, SourceNode>
  /** Why a start could not. */
  readonly diagnostics: readonly Diagnostic[]
}

interface Opened extends Pick<SourceNode, "path" | "digest"> {
  /** The format of a source that names it as a part with parts. */
  readonly partOf?: AnyFormat
}

/** Nothing for a file that no format takes. Only a file whose name leaves a doubt is looked into. */
export const detectFormats = Effect.fnUntraced(function* ({ toolkit, runner }: Build, sources: readonly Opened[]) {
  const candidates = sources.map(({ path }) => candidatesFor(toolkit, path))
  const formats = candidates.map((all): AnyFormat | undefined => all[0])
  const diagnostics: Diagnostic[] = []
  for (let due = [...formats.keys()].filter((at) => formats[at]?.detect), round = 1; due.length > 0; round++) {
    const answers = yield* runner.run(
      due.map((at) => {
        const { path, digest } = sources[at]
        return { type: jobsOfFormat(formats[at] as AnyFormat).detect, options: path, inputs: [digest], file: path }
      })
    )
    diagnostics.push(...answers.flatMap((answer) => answer.diagnostics))
    const refused = due.filter((_, index) => !answers[index].value?.value)
    for (const at of refused) formats[at] = candidates[at].at(round)
    due = refused.filter((at) => formats[at]?.detect)
  }
  return { formats, diagnostics }
})

/** As editors on any system write it. A logical path is absolute, and no other may be. */
const resolveBeside = ({ path: name, role: _, optional: __, spare: ___, ...span }: Reference & Span, from: string) => {
  const slashed = name.replaceAll("\\", "/").normalize("NFC")
  const folder = looksLogical(slashed) ? "" : parentOf(from)
  const path = /^(\/|[a-z][a-z\d+.-]*:)/i.test(slashed) ? undefined : resolveWithinRoot(folder, slashed)
  if (path && (looksLogical(slashed) || aliasOf(path) === aliasOf(from))) return outcome(path)
  const details = { ...span, hint: "Put the file among the sources, and name it by a relative path." }
  return outcome<string>(undefined, [error("source.path", `This refers to "${name}", outside the project.`, details)])
}

const NONE: readonly never[] = []

/** A file that is found is no longer optional: a fault in opening it is one that its author can mend. */
const withFoundFiles = Effect.fnUntraced(function* (build: Build, nodes: readonly SourceNode[]) {
  const seeks = ({ format, references }: SourceNode): boolean => references.length > 0 && format?.findsByName === true
  const sought = nodes
    .filter(seeks)
    .flatMap(({ path: from, references }) => references.map(({ name, endings }) => ({ written: name, from, endings })))
  if (sought.length === 0) return nodes
  const { findByName } = yield* Effect.promise(() => import("./sources/by-name.ts"))
  const found = (yield* findByName(build, sought)).values()
  const linked = (one: LinkedReference): LinkedReference => {
    const { value: path } = found.next()
    return path ? { ...one, path, optional: false } : one
  }
  return nodes.map((node) => (seeks(node) ? { ...node, references: node.references.map(linked) } : node))
})

const outline = Effect.fnUntraced(function* (build: Build, sources: readonly Opened[], settings: Settings) {
  const { formats: detected, diagnostics } = yield* detectFormats(build, sources)
  const formats = detected.map((format, at) => format ?? sources[at].partOf)
  const nodes = sources.map(({ path, digest }, at): SourceNode => {
    const node = { path, digest, format: formats[at], references: NONE, diagnostics: NONE }
    const variant = variantIn(build.toolkit, path)
    if (!variant) return node
    const { source } = variant
    return {
      ...node,
      variant,
      references: [{ name: source, path: source, role: "part", span: { file: path }, faults: NONE }]
    }
  })
  const referrers = [...nodes.keys()].filter((at) => formats[at]?.references && !nodes[at].variant)
  const results = yield* build.runner.run(
    referrers.map((at) => {
      const { path, digest } = nodes[at]
      const type = jobsOfFormat(formats[at] as AnyFormat).references
      return { type, options: { ...digest, path }, inputs: [digest], file: path }
    })
  )
  for (const [index, { value: made, diagnostics }] of results.entries()) {
    const node = nodes[referrers[index]]
    const references = (made?.value.references ?? []).map((given): LinkedReference => {
      const reference = typeof given === "string" ? { path: given } : given
      const { path: name, role = "asset", line, column, length, ...rest } = reference
      const span = { file: node.path, ...(line !== undefined && { line, column, length }) }
      if (node.format?.findsByName) return { ...rest, name, role, span, path: "", optional: true, faults: NONE }
      const resolved = (node.format?.resolve ?? resolveBeside)({ path: name, ...span }, node.path, settings)
      return { ...rest, name, role, span, path: resolved.value ?? "", faults: resolved.diagnostics }
    })
    nodes[referrers[index]] = { ...node, references, facts: made?.value.facts, outputs: made?.outputs, diagnostics }
  }
  return { nodes: yield* withFoundFiles(build, nodes), diagnostics }
})

export const readGraph: (build: Build, starts: readonly SourceRequest[], settings: Settings) => Step<Graph> =
  Effect.fnUntraced(function* (build, starts, settings) {
    const nodes = new Map<string, SourceNode>()
    const diagnostics: Diagnostic[] = []
    const fresh = new Map<string, Opened>()
    const meet = (path: string, digest: Digest | undefined, partOf?: AnyFormat): void => {
      if (digest && !nodes.has(path)) fresh.set(path, { path, digest, partOf: partOf ?? fresh.get(path)?.partOf })
    }
    for (const [at, opened] of (yield* build.sources.open(starts)).entries()) {
      diagnostics.push(...opened.diagnostics)
      meet(starts[at].path, opened.value)
    }
    while (fresh.size > 0) {
      const wave = yield* outline(build, [...fresh.values()], settings)
      fresh.clear()
      diagnostics.push(...wave.diagnostics)
      const edges = wave.nodes.flatMap(({ references }) => references.filter(({ path }) => path !== ""))
      const opened = yield* build.sources.open(edges.map(({ path, span }) => ({ path, from: span })))
      const faults = new Map(edges.map((edge, at) => [edge, opened[at].diagnostics]))
      const withFaults = (one: LinkedReference) => ({ ...one, faults: faults.get(one) ?? one.faults })
      for (const node of wave.nodes) {
        nodes.set(
          node.path,
          node.references.length > 0 ? { ...node, references: node.references.map(withFaults) } : node
        )
      }
      for (const [at, { path, namesParts, span }] of edges.entries()) {
        meet(path, opened[at].value, namesParts ? nodes.get(span.file as string)?.format : undefined)
      }
    }
    return { nodes, diagnostics }
  })

/** The source, then the files that are built into it. A part in the source's own format brings its parts along. */
export const withParts = (source: SourceNode, nodes: Graph["nodes"]): SourceNode[] => {
  if (source.references.length === 0) return [source]
  const partsOf = (path: string): string[] => {
    const { format, references } = nodes.get(path) as SourceNode
    const own = format === source.format ? references : []
    return own.filter((edge) => edge.role === "part" && nodes.has(edge.path)).map((edge) => edge.path)
  }
  return [...reach([source.path], partsOf).keys()].map((path) => nodes.get(path) as SourceNode)
}

/** What is wrong with a source's outline, or with where its references lead. */
export const faultsOf = ({ diagnostics, references }: SourceNode): readonly Diagnostic[] =>
  references.length === 0
    ? diagnostics
    : [...diagnostics, ...references.flatMap(({ optional, faults }) => (optional ? [] : faults))]

/** Whether a reference leads to a file that its source is built with. An optional one does where the file exists. */
export const isFollowed = ({ path, optional, spare, faults }: LinkedReference): boolean =>
  path !== "" && !spare && !(optional && faults.length > 0)
