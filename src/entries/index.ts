/** `ashfox`: the pure core. Synchronous functions over bytes and values, which run in any JavaScript engine. */
import type { Model } from "../domain/gltf/model.ts"
import { writeGlb as writeWithCompression } from "../domain/gltf/write.ts"

export type { Loop, Sound } from "../domain/audio/sound.ts"
export { decodeWav } from "../domain/audio/wav-decode.ts"
export { encodeWav } from "../domain/audio/wav-encode.ts"
export type { BundleCatalog, Receipt } from "../domain/bundle/catalog.ts"
export type { Diagnostic, Outcome } from "../domain/diagnostic/diagnostic.ts"
export { type RenderOptions, renderDiagnostic } from "../domain/diagnostic/render.ts"
export { type Dependency, type DependencyOptions, listDependencies } from "../domain/gltf/dependencies.ts"
export { loadModel, meshCodecsOf } from "../domain/gltf/load.ts"
export type { MeshCodec, MeshDecoders } from "../domain/gltf/mesh-decoders.ts"
export { type GltfFile, parseGltf } from "../domain/gltf/parse.ts"
export type { Bitmap } from "../domain/image/bitmap.ts"
export { decodePng } from "../domain/image/png-decode.ts"
export { encodePng } from "../domain/image/png-encode.ts"
export type { SliceKey } from "../domain/image/sprite-sheet.ts"
export type { LibraryCatalog, PackageIndex } from "../domain/library/catalog.ts"
export { validateCatalog } from "../domain/library/catalog-check.ts"
export type { CharacterItem, ClipsItem, Item, ItemType, MaterialItem, TextureItem } from "../domain/library/items.ts"
export { FerretPackage } from "../domain/library/package-read.ts"
export type { LibraryProblem } from "../domain/library/problem.ts"
export type { Tier } from "../domain/library/tiers.ts"
export type { FileRecord } from "../domain/pack/file-record.ts"
export type {
  Asset,
  AtlasAsset,
  FileAsset,
  Manifest,
  ModelAsset,
  SoundAsset,
  SpriteAsset
} from "../domain/pack/manifest.ts"
export { parseManifest } from "../domain/pack/manifest-read.ts"
export type { LogicalPath } from "../domain/path/logical.ts"
export { type ParsedDocument, parseDocument, printDocument } from "../domain/scene/document.ts"
export { type ExtractedScene, extractScene } from "../domain/scene/extract.ts"
export type {
  AuthoredDocument,
  DocumentKind,
  Documents,
  Environment,
  Material,
  Prefab,
  Profile,
  Scene
} from "../domain/scene/formats.ts"
export { documentJsonSchema } from "../domain/scene/schema.ts"
export { workspaceJsonSchema } from "../domain/workspace/json-schema.ts"
export { removeNode, setNode } from "../domain/yaml/edit.ts"
export {
  type NodePath,
  nodeAt,
  type Plain,
  toNode,
  toPlain,
  type YamlFile,
  type YamlNode
} from "../domain/yaml/node.ts"
export { type ParsedYaml, parseYaml } from "../domain/yaml/parse.ts"
export { printYaml } from "../domain/yaml/print.ts"
export type { ZipFile } from "../domain/zip/format.ts"
export { readZip } from "../domain/zip/read.ts"
export { writeZip } from "../domain/zip/write.ts"
export type { Model }

/** One self-contained GLB. */
export const writeGlb = (model: Model): Uint8Array => writeWithCompression(model)
