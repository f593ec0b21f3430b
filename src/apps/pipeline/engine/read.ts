/** From sources to products: each source is one job of its format, over the source and its parts. */

import * as Effect from "effect/Effect"
import { cached } from "../../../domain/base/collections.ts"
import { type Diagnostic, error, hasErrors, inFile, outcome } from "../../../domain/base/diagnostic/diagnostic.ts"
import { take } from "../../../domain/base/diagnostic/refusal.ts"
import { ships } from "../../../domain/base/graph.ts"
import { resolveSettings, type Settings } from "../../../domain/base/settings.ts"
import type { Parts } from "../../../domain/deliveries/folder/grace.ts"
import { mapHolders, type Product, productFile } from "../../../domain/deliveries/pack/product.ts"
import { settingsFor } from "../../../domain/deliveries/pack/settings/rules.ts"
import type { Step } from "../../failure.ts"
import type { Build } from "./build.ts"
import { faultsOf, type Graph, isFollowed, withParts } from "./graph.ts"
import type { Job } from "./jobs/job.ts"
import { jobsOfFormat, type PartsList, type ReadOptions } from "./jobs/of-values.ts"
import type { AnyFormat, LinkedReference, Plan, SourceNode, Tools } from "./plugin.ts"

export interface Read extends Graph {
  /** By source path, with all that those sources need. A source that failed, or is no asset, has none. */
  readonly products: ReadonlyMap<string, Product>
  /** For each source that was to be read, the files that are built into it, or would be if it were whole. */
  readonly parts: Parts
}

const jobFor = (format: AnyFormat, files: readonly SourceNode[], plan: Plan<unknown>, variant?: string) => {
  const places = files.length > 1 ? new Map(files.map(({ path }, at) => [path, at])) : undefined
  const listOf = ({ path, references, format: own }: SourceNode): PartsList => {
    const parts =
      own === files[0].format ? references.filter((one) => one.role === "part" && places?.has(one.path)) : []
    return [path, parts.map((one) => [one.name, places?.get(one.path) as number])]
  }
  const options: ReadOptions = format.ignoresPath
    ? { options: plan.options }
    : { options: plan.options, files: files.map(listOf) }
  const inputs = files.map(({ digest }) => digest)
  const { slow, milliseconds, memory = format.memory, staysHere, codecs } = plan
  return {
    type: jobsOfFormat(format).read,
    options: variant === undefined ? options : { ...options, variant },
    inputs,
    file: files[0].path,
    slow,
    milliseconds,
    memory,
    staysHere,
    codecs
  }
}

const neededBy = (files: readonly SourceNode[]): LinkedReference[] =>
  files.flatMap(({ format, references }) =>
    format === files[0].format ? references.filter((one) => ships(one) && one.faults.length === 0) : []
  )

/** `link` knows a reference only by its name, which a source and a part in another folder may share. */
const ambiguousNames = (needed: readonly LinkedReference[]): Diagnostic[] => {
  const firsts = new Map(needed.toReversed().map((one) => [one.name, one]))
  return needed.flatMap(({ name, path, span }) => {
    const first = firsts.get(name) as LinkedReference
    if (first.path === path) return []
    const message = `"${name}" means "${path}" here, but "${first.path}" in "${first.span.file}", which is built with it.`
    return error("source.path", message, { ...span, hint: "Rename one of the two files." })
  })
}

/** What a product holds of its place in the graph. */
const connectionsOf = ({ name, link }: AnyFormat, files: readonly SourceNode[], { options, inputs }: Job) => {
  const needed = neededBy(files)
  const ids = Object.fromEntries(needed.map((one) => [one.name, one.path]))
  return {
    recipe: { format: name, options, inputs },
    ...(needed.length > 0 && { needs: [...new Set(needed.map(({ path }) => path))].sort() }),
    ...(needed.length > 0 && link && { links: { format: name, ids } })
  }
}

/** Reads these sources of a graph, and those that they need. A file in no format is read by the fallback. */
export const readFromGraph: (build: Build, graph: Graph, paths: readonly string[], settings: Settings) => Step<Read> =
  Effect.fnUntraced(function* ({ toolkit, runner }, { nodes, diagnostics: earlier }, paths, ofAll) {
    const products = new Map<string, Product>()
    const parts = new Map<string, readonly string[]>()
    const diagnostics = [...earlier]
    const note = (path: string, found: readonly Diagnostic[]): void => {
      if (found.length > 0) for (const one of inFile(path, found)) diagnostics.push(one)
    }
    const defaults = new Map<Settings, Map<AnyFormat, Plan<unknown>>>()
    const due: { path: string; format: AnyFormat; files: SourceNode[]; job: ReturnType<typeof jobFor> }[] = []
    const wanted = new Set(paths)
    for (const path of wanted) {
      const variant = nodes.get(path)?.variant
      const source = nodes.get(variant?.source ?? path)
      if (!source) {
        if (variant) note(path, faultsOf(nodes.get(path) as SourceNode))
        continue
      }
      const format = source.format ?? toolkit.fallback
      const files = withParts(source, nodes)
      const own = files.length > 1 ? files.filter((file) => file.format === source.format) : files
      const edges = source.references.length > 0 ? own.flatMap(({ references }) => references) : []
      if (edges.length > 0) for (const edge of neededBy(files)) wanted.add(edge.path)
      const builtIn = [...(variant ? (nodes.get(path) as SourceNode).references : []), ...edges].filter(
        (one) => one.role === "part" && isFollowed(one) && one.path !== path
      )
      const settings = settingsFor(ofAll, path)
      const usual = () => ({ options: resolveSettings(format.settings ?? {}, settings) })
      // A format with a plan of its own tells of its faults itself.
      const { value: plan, diagnostics: found } = format.plan
        ? yield* toolkit.call(format, (tools) => format.plan?.(source, { settings, graph: nodes }, tools))
        : outcome(
            cached(
              cached(defaults, settings, () => new Map()),
              format,
              usual
            ),
            own.flatMap(faultsOf)
          )
      note(source.path, found)
      // What only a source that is no asset refers to, such as an unused module, is unused too.
      if (builtIn.length > 0 && (plan || hasErrors(found)))
        parts.set(path, [...new Set(builtIn.map((edge) => edge.path))])
      if (plan && "product" in plan) products.set(path, plan.product)
      else if (plan) due.push({ path, format, files, job: jobFor(format, files, plan, variant?.name) })
    }
    for (const [at, { value: made, diagnostics: found }] of (yield* runner.run(due.map(({ job }) => job))).entries()) {
      const { path, format, files, job } = due[at]
      note(job.file, found)
      if (!made?.value) continue
      if (format.link) note(job.file, ambiguousNames(neededBy(files)))
      const product = mapHolders(made.value, (holder, nth) => ({
        ...holder,
        file: productFile(holder.file.extension, made.outputs[nth])
      }))
      products.set(path, format.references ? { ...product, ...connectionsOf(format, files, job) } : product)
    }
    return { nodes, products, parts, diagnostics }
  })

/** For a format's `plan`: reports what is wrong with the source's references, and ends the plan at an error. */
export const requireReferences = (source: SourceNode, { report }: Tools): void =>
  void take(outcome(true, faultsOf(source)), report)
