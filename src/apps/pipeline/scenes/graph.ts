/** The graph of sources as scenes see it: the documents in it, and each reference with its role. */

import * as Effect from "effect/Effect"
import { type Diagnostic, error, type Span } from "../../../domain/base/diagnostic/diagnostic.ts"
import type { LogicalPath } from "../../../domain/base/path/logical.ts"
import { extensionOf } from "../../../domain/base/path/path.ts"
import type { Digest } from "../../../domain/deliveries/pack/file-record.ts"
import type { Product } from "../../../domain/deliveries/pack/product.ts"
import type { AuthoredDocument, DocumentKind, Documents } from "../../../domain/deliveries/scene/formats.ts"
import { documentKindOf } from "../../../domain/deliveries/scene/formats.ts"
import { cycleFaults, type EdgesByFile } from "../../../domain/deliveries/scene/graph.ts"
import type { Edge } from "../../../domain/deliveries/scene/outline.ts"
import { decodeSidecar, ownerOfSidecar } from "../../../domain/deliveries/scene/sidecar.ts"
import type { Step } from "../../failure.ts"
import { type Selecting, selectGraph } from "../deliveries/reach.ts"
import type { Build } from "../engine/build.ts"
import { isFollowed, type Graph as Sources } from "../engine/graph.ts"
import type { LinkedReference } from "../engine/plugin.ts"
import { passingOver } from "../engine/sources/exclusion.ts"
import { candidatesFor } from "../engine/toolkit.ts"
import { type Assets, ignoredIn } from "./project.ts"

export interface ReadDocument {
  readonly kind: DocumentKind
  /** Made from the YAML as it is now. A sidecar on the disk is never consulted. */
  readonly sidecar: Digest
  readonly keys: readonly string[]
}

export interface Graph extends Sources {
  /** Those that are valid by themselves. */
  readonly documents: ReadonlyMap<LogicalPath, ReadDocument>
  readonly edges: EdgesByFile
  /** Why a model or a module may name more than `edges` says. Reading it reports these too. */
  readonly partErrors: readonly Diagnostic[]
}

const namesSidecar = ({ path, span }: Pick<Edge, "path"> & { span?: Span }): Diagnostic[] => {
  const owner = ownerOfSidecar(path)
  if (owner === undefined) return []
  const details = { ...span, hint: `Name "${owner}"; its sidecar ships with it.` }
  return [error("scene.invalid", `"${path}" is a sidecar.`, details)]
}

/** The kind of asset that a reference of each role must lead to. */
export const KIND_OF_ROLE: Partial<Record<Edge["role"], Product["kind"]>> = { model: "model", texture: "sprite" }

/** A glTF may hold these, so an imported material may name them, though no format reads them. */
export const OTHER_TEXTURES = ["avif", "ktx2"]

const wrongFormat = ({ toolkit }: Build, { path, role, span }: Edge): Diagnostic[] => {
  const kind = KIND_OF_ROLE[role]
  if (!kind || candidatesFor(toolkit, path).some(({ kinds }) => kinds?.includes(kind) ?? true)) return []
  if (role === "texture" && OTHER_TEXTURES.includes(extensionOf(path))) return []
  return [
    error("scene.invalid", `This must name ${role === "model" ? "a model" : "an image"}, but names "${path}".`, span)
  ]
}

export const readSceneGraph: (build: Assets & Selecting, starts: readonly LogicalPath[]) => Step<Graph> =
  Effect.fnUntraced(function* (build, starts) {
    const requests = starts.map((path) => ({ path }))
    const { nodes, diagnostics } = yield* selectGraph(
      passingOver(build, ignoredIn(build.roots)?.file),
      requests,
      build.settings
    )
    const documents = new Map<LogicalPath, ReadDocument>()
    const edges = new Map<LogicalPath, readonly Edge[]>()
    const found = [diagnostics, requests.flatMap(namesSidecar)]
    const partErrors: Diagnostic[] = []
    for (const { path, references, facts, outputs, diagnostics: own } of nodes.values()) {
      const kind = documentKindOf(path)
      if (kind && outputs) documents.set(path, { kind, sidecar: outputs[0], keys: facts as string[] })
      if (kind) found.push(own)
      else partErrors.push(...own, ...references.flatMap((one) => (one.path === "" ? one.faults : [])))
      const followed = references.filter(isFollowed) as (LinkedReference & Edge)[]
      if (followed.length > 0) edges.set(path, followed)
      for (const edge of followed.filter(({ role }) => role !== "part")) {
        const misnamed = wrongFormat(build, edge)
        found.push(misnamed.length > 0 ? misnamed : edge.faults, namesSidecar(edge))
      }
    }
    const errors = partErrors.filter(({ severity }) => severity === "error")
    return { nodes, documents, edges, partErrors: errors, diagnostics: [...found.flat(), ...cycleFaults(edges)] }
  })

export const digestIn = ({ nodes }: Sources, path: LogicalPath): Digest => nodes.get(path)?.digest as Digest

export const documentsOf: (build: Build, graph: Graph) => Step<Documents> = Effect.fnUntraced(function* (
  { contents },
  graph
) {
  const all = [...graph.documents]
  const sidecars = yield* contents.read(all.map(([, { sidecar }]) => sidecar))
  return new Map(
    all.map(([path, { kind }], at) => [
      path,
      decodeSidecar(sidecars[at], kind, digestIn(graph, path).sha256).value as AuthoredDocument
    ])
  )
})
