/**
 * How a game finds authored files. `ashfox bundle` and `ashfox dev` both give an ordinary pack whose ids are logical
 * paths, so `pack.bytes("@assets/…")` reads any file that a document names:
 *
 * - each document, and its sidecar under `sidecarPathOf`, has the kind `file`;
 * - so have meshes, skins, clips, textures, cubemaps and irradiance, which ship byte for byte;
 * - a node's `model`, and a path in free-form data, has the kind that a folder build would give it.
 */
import { inFile } from "../../../domain/diagnostic/diagnostic.ts"
import { renderDiagnostic } from "../../../domain/diagnostic/render.ts"
import type { LogicalPath } from "../../../domain/path/logical.ts"
import { type AuthoredDocument, type Documents, documentKindOf } from "../../../domain/scene/formats.ts"
import { isNested, referencesOf } from "../../../domain/scene/references.ts"
import { decodeSidecar, sidecarPathOf } from "../../../domain/scene/sidecar.ts"
import { AssetError } from "../../../ports/asset-error.ts"
import type { AnyAssets, Pack, ReadOptions } from "../types.ts"

type Source = Pick<Pack<AnyAssets>, "has" | "get" | "bytes">
type Options = Pick<ReadOptions, "signal">

/** From the sidecar where that is sound and made from this very YAML. Only otherwise is the parser loaded. */
export const readDocument = async (pack: Source, path: LogicalPath, options?: Options): Promise<AuthoredDocument> => {
  const [{ sha256 }] = pack.get(path).files
  const kind = documentKindOf(path)
  if (!kind) throw new AssetError("asset.kind", `"${path}" is no scene, prefab, material, environment or profile.`)
  const sidecar = sidecarPathOf(path)
  const bytes = pack.has(sidecar) ? await pack.bytes(sidecar, options).catch(() => undefined) : undefined
  const quick = bytes && decodeSidecar(bytes, kind, sha256).value
  if (quick) return quick
  const [text, { parseDocument }] = await Promise.all([
    pack.bytes(path, options),
    import("../../../domain/scene/document.ts")
  ])
  const { value, diagnostics } = parseDocument(text, kind)
  if (value) return value.document
  throw new AssetError("asset.unreadable", renderDiagnostic(inFile(path, diagnostics)[0]))
}

/** `entry`, and every prefab, material, environment and profile that it reaches: what `extractScene` takes. */
export const readDocuments = async (pack: Source, entry: LogicalPath, options?: Options): Promise<Documents> => {
  const documents = new Map<LogicalPath, AuthoredDocument>()
  const asked = new Set<LogicalPath>()
  const visit = async (path: LogicalPath): Promise<void> => {
    if (asked.has(path)) return
    asked.add(path)
    const document = await readDocument(pack, path, options)
    documents.set(path, document)
    const nested = referencesOf(document).filter(({ role }) => isNested(role))
    await Promise.all([...new Set(nested.map((reference) => reference.path))].map(visit))
  }
  await visit(entry)
  return documents
}
