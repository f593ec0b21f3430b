/** `ashfox`: the pure core. Synchronous functions over bytes and values, which run in any JavaScript engine. */

import workspaceSchema from "../../schemas/workspace.schema.json"
import type { Model } from "../domain/formats/gltf/model.ts"
import { writeGlb as writeWithCompression } from "../domain/formats/gltf/write.ts"

export {
  defineFormat,
  definePackTransform,
  defineTransform,
  type Plugin,
  type PluginSettings
} from "../apps/pipeline/engine/plugin.ts"
export type { Diagnostic, Outcome } from "../domain/base/diagnostic/diagnostic.ts"
export { renderDiagnostic } from "../domain/base/diagnostic/render.ts"
export { validateCatalog } from "../domain/deliveries/library/catalog-check.ts"
export { FerretPackage } from "../domain/deliveries/library/package-read.ts"
export type { Asset, Manifest } from "../domain/deliveries/pack/manifest.ts"
export { parseManifest } from "../domain/deliveries/pack/manifest-read.ts"
export { parseDocument, printDocument } from "../domain/deliveries/scene/document.ts"
export { extractScene } from "../domain/deliveries/scene/extract.ts"
export type { Scene } from "../domain/deliveries/scene/formats.ts"
export { documentJsonSchema } from "../domain/deliveries/scene/schema.ts"
export type { Sound } from "../domain/formats/audio/sound.ts"
export { decodeWav } from "../domain/formats/audio/wav-decode.ts"
export { encodeWav } from "../domain/formats/audio/wav-encode.ts"
export { listDependencies } from "../domain/formats/gltf/dependencies.ts"
export { loadModel, meshCodecsOf } from "../domain/formats/gltf/load.ts"
export { parseGltf } from "../domain/formats/gltf/parse.ts"
export type { Bitmap } from "../domain/formats/image/bitmap.ts"
export { decodePng } from "../domain/formats/image/png-decode.ts"
export { encodePng } from "../domain/formats/image/png-encode.ts"
export { removeNode, setNode } from "../domain/formats/yaml/edit.ts"
export { nodeAt, toNode, toPlain, type YamlNode } from "../domain/formats/yaml/node.ts"
export { parseYaml } from "../domain/formats/yaml/parse.ts"
export { printYaml } from "../domain/formats/yaml/print.ts"
export { readZip } from "../domain/formats/zip/read.ts"
export { writeZip } from "../domain/formats/zip/write.ts"
export type { Model }

/** Writes a model from `loadModel` as one GLB that names no other file. */
export const writeGlb = (model: Model): Uint8Array => writeWithCompression(model)

/**
 * The JSON Schema of a `.ashfoxworkspace`, for editors. It knows each key and value, but not the rules on paths or
 * between parts.
 */
export const workspaceJsonSchema = (): object => JSON.parse(JSON.stringify(workspaceSchema))
