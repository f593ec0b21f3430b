/** What a selection's sources may bring into a pack with them. A file that nobody has asked to ship stays private. */

import * as Effect from "effect/Effect"
import { error } from "../../../domain/base/diagnostic/diagnostic.ts"
import type { PathTest } from "../../../domain/base/path/glob.ts"
import type { Settings } from "../../../domain/base/settings.ts"
import { isInHiding } from "../../../domain/deliveries/folder/selection.ts"
import type { Step } from "../../failure.ts"
import type { Build } from "../engine/build.ts"
import { type Graph, readGraph } from "../engine/graph.ts"
import type { LinkedReference } from "../engine/plugin.ts"
import { type Read, readFromGraph } from "../engine/read.ts"
import type { SourceRequest } from "../engine/sources/sources.ts"

export interface Selecting extends Build {
  /** The files that ship though no format reads them. By default there are none. */
  readonly isIncluded?: PathTest
}

const keepingPrivate = ({ isIncluded }: Selecting, graph: Graph): Graph => {
  const guarded = (one: LinkedReference): LinkedReference => {
    const { path, span, optional, ifPublic, faults } = one
    if (!ifPublic || faults.length > 0 || isIncluded?.(path)) return one
    const isHidden = isInHiding(path)
    if (graph.nodes.get(path)?.format && !(isHidden && optional)) return one
    const message = `This refers to "${path}", which is ${isHidden ? "hidden" : "no asset"}, and so stays private.`
    const hint = `To ship it, ${isHidden ? "give it a path that is not hidden" : 'name it in "include"'}.`
    return { ...one, faults: [error("source.private", message, { ...span, hint })] }
  }
  const doubtful = [...graph.nodes.values()].filter(({ references }) => references.some(({ ifPublic }) => ifPublic))
  if (doubtful.length === 0) return graph
  const nodes = new Map(graph.nodes)
  for (const node of doubtful) nodes.set(node.path, { ...node, references: node.references.map(guarded) })
  return { ...graph, nodes }
}

/** The graph of these sources, with a fault on each reference that would publish a private file. */
export const selectGraph = (build: Selecting, starts: readonly SourceRequest[], settings: Settings): Step<Graph> =>
  Effect.map(readGraph(build, starts, settings), (graph) => keepingPrivate(build, graph))

export const readSources = (build: Selecting, requests: readonly SourceRequest[], settings: Settings): Step<Read> => {
  const paths = requests.map(({ path }) => path)
  return Effect.flatMap(selectGraph(build, requests, settings), (graph) => readFromGraph(build, graph, paths, settings))
}
