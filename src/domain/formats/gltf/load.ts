/**
 * From a parsed file and its dependencies to a portable `Model`. The steps are in loading/.
 * They walk accessors with `forEach`: a long `for` loop makes V8 compile the whole step again in mid-run.
 */
import { type Diagnostic, hasErrors, type Outcome, outcome } from "../../base/diagnostic/diagnostic.ts"
import type { Report } from "../../base/diagnostic/refusal.ts"
import { accessorUses } from "./accessor-uses.ts"
import { replaceShaders } from "./archived/shaders.ts"
import { convertSpecularGlossiness } from "./archived/specular-glossiness.ts"
import {
  hasUnknownExtension,
  PACKING_EXTENSIONS,
  removeExtension,
  SPECULAR_GLOSSINESS,
  undeclareExtension
} from "./extensions.ts"
import { type BufferView, copyJson, type Draft, type Gltf, isObject } from "./json.ts"
import { fetchFrom, readViews } from "./loading/buffers.ts"
import { checkConsistency } from "./loading/consistency.ts"
import { decodeDraco } from "./loading/draco.ts"
import { embedForeignFiles } from "./loading/embed-foreign.ts"
import { checkFiniteData, checkFiniteJson } from "./loading/finite.ts"
import { embedImages } from "./loading/images.ts"
import { mendClips } from "./loading/mend-clips.ts"
import { mendKeyOrder } from "./loading/mend-key-order.ts"
import { dropIdleFields, mendBounds, mendLayout, separateRoles } from "./loading/mend-layout.ts"
import { mendMeshes } from "./loading/mend-meshes.ts"
import { mendScene } from "./loading/mend-scene.ts"
import { checkJoints, mendSkinning } from "./loading/mend-skinning.ts"
import { mendValues } from "./loading/mend-values.ts"
import type { MeshCodec, MeshDecoders } from "./mesh-decoders.ts"
import type { Model, ModelDraft } from "./model.ts"
import { cutPrivateNames } from "./private-names.ts"
import { type GltfFile, MESHOPT_EXTENSIONS, meshoptOf, type StoredGltf, type StoredView } from "./stored.ts"
import { dropViews, usedViews } from "./view-references.ts"

const dracoViews = ({ meshes = [] }: StoredGltf): number[] =>
  meshes.flatMap(({ primitives }) =>
    primitives.flatMap(({ extensions }) => extensions?.KHR_draco_mesh_compression?.bufferView ?? [])
  )

/** Only an image's content tells its format, so a glossiness map may need either decoder. */
const glossinessCodecs = ({ materials = [], extensionsUsed = [] }: StoredGltf): MeshCodec[] => {
  const hasMap = materials.some(({ extensions }) => {
    const fields = extensions?.[SPECULAR_GLOSSINESS]
    return isObject(fields) && fields.specularGlossinessTexture !== undefined
  })
  return !hasMap ? [] : extensionsUsed.includes("KHR_texture_basisu") ? ["webp", "ktx2"] : ["webp"]
}

/** The decoders that `loadModel` needs for this file: those it really uses, whatever it declares. */
export const meshCodecsOf = ({ json }: GltfFile): MeshCodec[] => [
  ...(dracoViews(json).length > 0 ? (["draco"] as const) : []),
  ...(json.bufferViews?.some(meshoptOf) ? (["meshopt"] as const) : []),
  ...glossinessCodecs(json)
]

/** A rest pattern would be shorter, and takes several times as long. */
const withoutRange = (stored: StoredView): Draft<BufferView> => {
  const view: Record<string, unknown> = {}
  for (const key in stored) {
    if (key !== "buffer" && key !== "byteOffset" && key !== "byteLength" && key !== "__proto__")
      view[key] = copyJson(stored[key as keyof StoredView])
  }
  return view
}

/** A copy without what belongs to the file's layout and packing. Images come back once they are embedded. */
const unstore = (stored: StoredGltf, copy: typeof copyJson): Draft<Gltf> => {
  const { buffers = [], bufferViews = [], images: _images, ...rest } = stored
  const json: Draft<Gltf> = {
    ...copy(rest),
    bufferViews: bufferViews.map(withoutRange),
    buffers: buffers.slice(0, 1).map(({ uri: _uri, byteLength: _length, ...buffer }) => copyJson(buffer))
  }
  for (const holder of [...(json.bufferViews ?? []), ...(json.buffers ?? [])].filter(({ extensions }) => extensions)) {
    for (const name of MESHOPT_EXTENSIONS) removeExtension(holder, name)
  }
  for (const name of PACKING_EXTENSIONS) undeclareExtension(json, name)
  // This archived extension holds only metadata, but an engine refuses a file that requires what it does not know.
  undeclareExtension(json, "KHR_xmp", ["extensionsRequired"])
  for (const { extensions } of json.materials ?? []) {
    // Infinity is this one's default, and the way to write it is to leave it out.
    const volume = extensions?.KHR_materials_volume
    if (volume?.attenuationDistance === Infinity) delete volume.attenuationDistance
  }
  return json
}

type Load = (
  file: GltfFile,
  path: string,
  resources: ReadonlyMap<string, Uint8Array>,
  decoders: MeshDecoders
) => Outcome<Model>

const loadWith = (copy: typeof copyJson, ...[file, path, resources, decoders]: Parameters<Load>): Outcome<Model> => {
  // Keyed, because primitives and channels that share a fault would each report it in the same words.
  const found = new Map<string, Diagnostic>()
  const report: Report = (diagnostic) => void found.set(`${diagnostic.file} ${diagnostic.message}`, diagnostic)
  const result = (model?: Model): Outcome<Model> => outcome(model, [...found.values()])

  const json = unstore(file.json, copy)
  checkFiniteJson(json, report)
  const fetch = fetchFrom(resources, path, report)
  const views = readViews(file, fetch, decoders.meshopt, report)
  if (!views) return result()
  const draft: ModelDraft = { json, views }
  const imageViews = file.json.images?.flatMap(({ bufferView }) => bufferView ?? []) ?? []
  const readBefore = usedViews(draft)
  for (const view of [...dracoViews(file.json), ...imageViews]) readBefore[view] = 1
  const stored = views.length

  dropIdleFields(draft)
  embedImages(draft, file.json.images ?? [], fetch, report)
  cutPrivateNames(json)
  embedForeignFiles(draft, fetch, report)
  replaceShaders(draft, report)
  // Where an image could not be embedded, the model has none to convert from.
  if (!hasErrors([...found.values()])) convertSpecularGlossiness(draft, decoders, report)
  decodeDraco(draft, decoders.draco, report)
  mendMeshes(draft, report)
  mendClips(draft)
  const everyUse = accessorUses(json)
  checkFiniteData(draft, everyUse, report)
  checkConsistency(draft, everyUse, report)
  checkJoints(draft, report)
  if (hasErrors([...found.values()])) return result()

  mendScene(draft)
  const uses = separateRoles(draft, mendKeyOrder(draft, report) ? accessorUses(json) : everyUse)
  const packed = PACKING_EXTENSIONS.some((name) => file.json.extensionsUsed?.includes(name))
  mendValues(draft, uses, packed, report)
  mendSkinning(draft, report)
  mendLayout(draft, uses)
  mendBounds(draft, uses)
  if (!hasUnknownExtension(json)) {
    const used = usedViews(draft)
    const dead = [...used.keys()].filter((view) => !used[view] && (view >= stored || readBefore[view]))
    dropViews(draft, new Set(dead))
  }
  return result(draft)
}

/**
 * Decodes and checks a parsed glTF. `resources` holds the bytes of each path that `listDependencies` gave for this
 * `path`. The model has no compression or quantization, only finite values, and indices that are all in range. It may
 * share memory with the inputs.
 *
 * Nothing is renumbered, with one exception: views that decoding or mending left unread are dropped, unless an unknown
 * extension might point at a view.
 *
 * @example
 * ```ts
 * import { readFileSync, writeFileSync } from "node:fs"
 * import { listDependencies, loadModel, parseGltf, writeGlb } from "ashfox"
 *
 * const file = parseGltf(readFileSync("fox/fox.gltf")).value!
 * const needed = listDependencies(file, "fox/fox.gltf").value!
 * const resources = new Map(needed.map(({ path }) => [path, readFileSync(path)]))
 * const model = loadModel(file, "fox/fox.gltf", resources, {}).value!
 * writeFileSync("fox.glb", writeGlb(model))
 * ```
 */
export const loadModel: Load = (...given) => loadWith(copyJson, ...given)

/** As `loadModel`, but mends the file's JSON in place, so the file is of no use afterwards. Most of a rig is JSON. */
export const takeModel: Load = (...given) => loadWith(<A>(json: A) => json as Draft<A>, ...given)
