import { error, type Outcome } from "../../base/diagnostic/diagnostic.ts"
import { attempt, type Report, refuse } from "../../base/diagnostic/refusal.ts"
import { count } from "../../base/text/amounts.ts"
import { isGlb, refuseVersion, splitGlb } from "./glb.ts"
import { type Draft, isObject } from "./json.ts"
import { checkLinks } from "./parsing/links.ts"
import { gltfRule } from "./parsing/schema.ts"
import { parseJsonText } from "./parsing/text.ts"
import type { GltfFile, StoredGltf } from "./stored.ts"

export type { GltfFile }

/** One broken exporter makes the same mistake in each of thousands of accessors. */
const MAX_FAULTS = 50

const checkVersion = (json: Record<string, unknown>): void => {
  const { asset } = json
  // In glTF 1.0 `asset` was optional, and collections were objects keyed by id.
  if (!isObject(asset)) {
    if (isObject(json.meshes) || isObject(json.nodes)) refuseVersion("1.0")
    refuse("gltf.format", 'The file is JSON, but not glTF: it has no "asset".', {
      hint: "Export the model as glTF 2.0."
    })
  }
  if (asset.version === 2 || asset.version === "2") asset.version = "2.0"
  if (typeof asset.version !== "string" && typeof asset.version !== "number") return
  const version = /^2\.\d+/.exec(String(asset.version))?.[0]
  if (version === undefined) refuseVersion(String(asset.version).slice(0, 20))
  if (typeof asset.minVersion === "string" && Number(asset.minVersion) > 2) refuseVersion(asset.minVersion)
  asset.version = version
}

const checkStructure = (root: Record<string, unknown>, report: Report): StoredGltf => {
  let faults = 0
  const capped: Report = (diagnostic) => {
    if (++faults <= MAX_FAULTS) report(diagnostic)
  }
  const extensions = new Set<string>()
  const json = gltfRule(root, { root, path: [], extensions, report: capped }) as Draft<StoredGltf>
  if (faults === 0) {
    checkLinks(json, capped)
    const used = new Set([...(json.extensionsUsed ?? []), ...(json.extensionsRequired ?? []), ...extensions])
    if (used.size > 0) json.extensionsUsed = [...used]
  }
  if (faults > MAX_FAULTS) report(error("gltf.schema", `The model has ${count(faults - MAX_FAULTS, "more fault")}.`))
  return json
}

/**
 * Reads a GLB or glTF JSON, told apart by content. In the result every type, index and accessor range can be trusted,
 * the nodes form a forest, and `extensionsUsed` is complete. The binary chunk is neither copied nor looked at, so this
 * is also the cheap way to a GLB's JSON.
 *
 * @example
 * ```ts
 * import { readFileSync } from "node:fs"
 * import { parseGltf } from "ashfox"
 *
 * const { value: file, diagnostics } = parseGltf(readFileSync("art/hero.glb"))
 * console.log(file?.json.animations?.map(({ name }) => name)) // => ["Idle", "Walk"]
 * ```
 */
export const parseGltf = (bytes: Uint8Array): Outcome<GltfFile> =>
  attempt((report) => {
    const { text, binary } = isGlb(bytes) ? splitGlb(bytes) : { text: bytes, binary: undefined }
    const root = parseJsonText(text, text === bytes, report)
    checkVersion(root)
    return { json: checkStructure(root, report), ...(binary && { binary }) }
  })
