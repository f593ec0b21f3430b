import * as Effect from "effect/Effect"
import { error } from "../../../domain/base/diagnostic/diagnostic.ts"
import { nameOf } from "../../../domain/base/path/path.ts"
import { encodeSidecar, sidecarPathOf } from "../../../domain/deliveries/scene/sidecar.ts"
import { isDataUri } from "../../../domain/formats/gltf/data-uri.ts"
import { listDependencies } from "../../../domain/formats/gltf/dependencies.ts"
import { loadModel, meshCodecsOf } from "../../../domain/formats/gltf/load.ts"
import { parseGltf } from "../../../domain/formats/gltf/parse.ts"
import { resolveUri } from "../../../domain/formats/gltf/uri.ts"
import type { Destination } from "../../../domain/operations/import/layout.ts"
import { importPrefab } from "../../../domain/operations/import/prefab.ts"
import { Encoder, type EncoderError } from "../../../ports/encoder.ts"
import { Hasher } from "../../../ports/hasher.ts"
import { fail } from "../../failure.ts"
import { readOne } from "../deliveries/lone-source.ts"
import { candidatesFor, formatByName } from "../engine/toolkit.ts"
import { gltfFormat } from "../formats/gltf.ts"
import { languageFormat } from "../formats/language.ts"
import { modelOf } from "../media/decode.ts"
import { mendTextures } from "../media/mend-textures.ts"
import type { SourceSettings } from "../toolkit/settings.ts"
import { findWorkspaceRoot, readWorkspace } from "../workspace/open.ts"
import { type Reading, readSources } from "./source.ts"

/** A format's settings are by default the workspace's. */
export interface ModelOptions extends SourceSettings {
  /** By default the one that the model shows. */
  readonly scene?: number
  /** Whether a backslash, an encoded separator or a stray `%` in a URI is repaired. By default it is refused. */
  readonly repairUris?: boolean
}

/** Every URI is judged before any file that one names is opened. */
const openGltf = Effect.fnUntraced(function* ({ build, source: { file }, take }: Reading, repairUris = false) {
  const [bytes] = yield* readSources(build, [{ path: file }])
  const gltf = yield* take(parseGltf(bytes))
  const needs = yield* take(listDependencies(gltf, file, { repairUris }))
  const requests = needs.map(({ path }) => ({ path, from: { file } }))
  const contents = yield* readSources(build, requests)
  const failed = ({ message, hint }: EncoderError) => fail(build.root, error("build.failure", message, { file, hint }))
  const decoders = yield* Effect.catch((yield* Encoder).meshDecoders(meshCodecsOf(gltf)), failed)
  const resources = new Map(needs.map(({ path }, at) => [path, contents[at]]))
  const imageOrigins = gltf.json.images?.map(({ uri }) => {
    const target = uri === undefined || isDataUri(uri) ? undefined : resolveUri(uri, file).target
    return typeof target === "string" ? nameOf(target) : undefined
  })
  const loaded = yield* Effect.catch(mendTextures(loadModel(gltf, file, resources, decoders)), failed)
  return { model: yield* take(loaded), imageOrigins }
})

/** Any other format goes by way of the GLB that a build makes of it. */
const openOther = Effect.fnUntraced(function* ({ build, source, take }: Reading, options: ModelOptions) {
  const { file } = source
  const isOtherWorkspace =
    !source.packages &&
    formatByName(build.toolkit, file) === languageFormat &&
    (yield* findWorkspaceRoot(build.root)) === build.root
  const { packages } = isOtherWorkspace ? yield* readWorkspace(build) : source
  const { product, warnings } = yield* readOne(build, file, { ...options, packages })
  if (product.kind !== "model") {
    const hint = "Only models and EXR or HDR panoramas need importing. Copy it under @assets as it is."
    return yield* fail(build.root, error("source.file", `This is a ${product.kind}, not a model.`, { file, hint }))
  }
  const glb = yield* take({ value: (yield* build.contents.read([product.file]))[0], diagnostics: warnings })
  return { model: yield* take(yield* modelOf(glb)), imageOrigins: undefined }
})

export const prepareModel = Effect.fnUntraced(function* (reading: Reading, to: Destination, options: ModelOptions) {
  const { build, source, take } = reading
  const isGltf = candidatesFor(build.toolkit, source.file)[0] === gltfFormat
  const { model, imageOrigins } = yield* isGltf ? openGltf(reading, options.repairUris) : openOther(reading, options)
  const { prefab, parts } = yield* take(importPrefab(model, to, { scene: options.scene, imageOrigins }))
  const [sha256] = yield* (yield* Hasher).sha256Many([prefab.bytes])
  const sidecar = {
    path: sidecarPathOf(prefab.path),
    bytes: encodeSidecar(prefab.document, sha256),
    owner: prefab.path
  }
  const inputs = build.sources.opened().map(({ path }) => source.show(path))
  return { kind: "prefab" as const, files: [prefab, sidecar, ...parts], inputs }
})
