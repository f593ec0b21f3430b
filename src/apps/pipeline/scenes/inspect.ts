/** A selected asset's details, for an editor's panel or an agent. */

import * as Effect from "effect/Effect"
import type { Diagnostic } from "../../../domain/base/diagnostic/diagnostic.ts"
import { neededBy, usersOf } from "../../../domain/base/graph.ts"
import { aliasOf, type LogicalPath } from "../../../domain/base/path/logical.ts"
import { joinPath } from "../../../domain/base/path/path.ts"
import { type Settings, settingsAmong } from "../../../domain/base/settings.ts"
import type { Digest } from "../../../domain/deliveries/pack/file-record.ts"
import { extractScene } from "../../../domain/deliveries/scene/extract.ts"
import { type DocumentKind, documentKindOf } from "../../../domain/deliveries/scene/formats.ts"
import { resolveMaterial, resolveProfile } from "../../../domain/deliveries/scene/inherit.ts"
import { usesBinary } from "../../../domain/deliveries/scene/outline.ts"
import type { Prefab } from "../../../domain/deliveries/scene/schema.ts"
import { decodeSidecar, sidecarPathOf } from "../../../domain/deliveries/scene/sidecar.ts"
import { fail, type Reported, type Step, stopOnErrors, valueOrFail } from "../../failure.ts"
import { candidatesFor, formatByName, settingsOf } from "../engine/toolkit.ts"
import { type InspectOptions, inspectAsset } from "../single/inspect.ts"
import { settingsForSource } from "../single/open.ts"
import { asWarnings, fileKindOf, wholeGraph } from "./browse.ts"
import { documentsOf, readSceneGraph } from "./graph.ts"
import { SCENE_JOBS } from "./jobs.ts"
import { type Assets, toLogical, withAssets } from "./project.ts"
import type { RootOptions } from "./roots.ts"

export interface AuthoredInspectOptions extends RootOptions, Omit<InspectOptions, "root"> {}

export interface AuthoredInspectResult extends Reported {
  /** A 64-bit integer in it is a `bigint`. */
  readonly report: { readonly path: LogicalPath; readonly kind: string; readonly [fact: string]: unknown }
}

const sidecarState = Effect.fnUntraced(function* (
  assets: Assets,
  path: LogicalPath,
  kind: DocumentKind,
  source: Digest
) {
  const [{ value: digest }] = yield* assets.sources.open([{ path: sidecarPathOf(path) }])
  if (!digest) return "missing"
  const [bytes] = yield* assets.contents.read([digest])
  return decodeSidecar(bytes, kind, source.sha256).diagnostics.at(0)?.code.replace("sidecar.", "") ?? "fresh"
})

const documentFacts = Effect.fnUntraced(function* (
  assets: Assets,
  path: LogicalPath,
  kind: DocumentKind,
  digest: Digest
) {
  const graph = yield* readSceneGraph(assets, [path])
  if (!graph.documents.has(path)) yield* stopOnErrors(assets.root, graph.diagnostics)
  const documents = yield* documentsOf(assets, graph)
  const value = documents.get(path)?.value
  const sidecar = yield* sidecarState(assets, path, kind, digest)
  if (kind === "material")
    return { facts: { sidecar, material: resolveMaterial(documents, path) }, warnings: graph.diagnostics }
  if (kind === "profile")
    return { facts: { sidecar, values: resolveProfile(documents, path) }, warnings: graph.diagnostics }
  if (kind === "environment") return { facts: { sidecar, environment: value }, warnings: graph.diagnostics }
  const { value: scene, diagnostics } = extractScene(documents, path)
  const counts = scene && {
    nodes: scene.nodes.length,
    prefabInstances: scene.instances.length - 1,
    draws: scene.draws.length,
    models: scene.models.length,
    lights: scene.lights.length,
    cameras: scene.cameras.length
  }
  const { nodes, clips = [] } = value as Prefab
  const facts = {
    sidecar,
    counts,
    roots: nodes.map(({ name }) => name ?? null),
    clips: clips.map(({ name }) => name),
    materials: [...(scene?.materials.keys() ?? [])].sort()
  }
  return { facts, warnings: graph.diagnostics.length > 0 ? graph.diagnostics : diagnostics }
})

/** The plain inspection, with the alias as its root. */
const mediaFacts = (root: string, path: LogicalPath, options: InspectOptions, settings: Settings) => {
  const alias = aliasOf(path) as string
  const aliased = (found: readonly Diagnostic[]): Diagnostic[] =>
    found.map((one) => (one.file === undefined ? one : { ...one, file: joinPath(alias, one.file) }))
  return inspectAsset(path, {
    node: options.node,
    clip: options.clip,
    time: options.time,
    variant: options.variant,
    ...settings,
    root: alias
  }).pipe(
    Effect.map(({ report, warnings }) => ({ facts: report, warnings: aliased(warnings) })),
    Effect.catchTag("DiagnosticError", ({ diagnostics }) => fail(root, ...aliased(diagnostics)))
  )
}

/**
 * Gives the details of a file under `@assets` or `@shared`, for an editor's panel or an agent.
 *
 * @example
 * ```ts
 * import { inspectAuthored, nodeLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const { report } = await Effect.runPromise(Effect.provide(inspectAuthored("@assets/yard.scene.yaml"), nodeLayer()))
 * console.log(report.kind) // => "scene"
 * ```
 */
export const inspectAuthored = (file: string, options: AuthoredInspectOptions = {}): Step<AuthoredInspectResult> =>
  withAssets(
    options,
    { purpose: "graph", cache: "write" },
    Effect.fnUntraced(function* (assets) {
      const path = yield* toLogical(assets, file)
      const digest = yield* valueOrFail(assets.root, (yield* assets.sources.open([{ path }]))[0])
      const { edges } = yield* wholeGraph(assets)
      const kind = documentKindOf(path)
      const isBinary =
        [options.node, options.clip, options.time].every((asked) => asked === undefined) &&
        [...edges.values()].flat().some((edge) => edge.path === path && usesBinary(edge))
      let details: { facts: object; warnings: readonly Diagnostic[] } = { facts: {}, warnings: [] }
      if (kind) details = yield* documentFacts(assets, path, kind, digest)
      else if (isBinary) {
        const [result] = yield* assets.runner.run([
          { type: SCENE_JOBS.binary, options: null, inputs: [digest], file: path }
        ])
        const { mesh, skin, clip } = (yield* valueOrFail(assets.root, result)).value
        const facts = {
          meshes: mesh.map((primitives) => ({ primitives })),
          skins: skin.map((joints) => ({ joints })),
          animations: clip.map((targets) => ({ targets }))
        }
        details = { facts, warnings: [] }
      } else if (formatByName(assets.toolkit, path)?.kinds?.includes("file") === false) {
        const own = settingsAmong(settingsOf(candidatesFor(assets.toolkit, path)), assets.settings)
        details = yield* mediaFacts(assets.root, path, options, {
          ...own,
          ...(yield* settingsForSource(path, options)).given
        })
      }
      const report = {
        path,
        kind: fileKindOf(assets, path),
        byteLength: digest.byteLength,
        sha256: digest.sha256,
        dependencies: [...new Set(neededBy(edges)(path))].sort(),
        usedBy: usersOf(edges)(path),
        ...details.facts
      }
      return { report, warnings: asWarnings(details.warnings) }
    })
  )
