import type { ModelAsset } from "../../../domain/deliveries/pack/manifest.ts"
import { playedClips, readClipFiles } from "./shared-clips.ts"
import { type LoadedModel, loadSource, type ModelEngine, readModel } from "./template.ts"

/** A pack's model, with the textures and the clips that lie in other files. */
export const loadPackModel = async <Node, Mesh>(
  engine: ModelEngine<Node, Mesh>,
  pack: Parameters<typeof readClipFiles>[0],
  asset: ModelAsset
): Promise<LoadedModel<Node, Mesh>> => {
  const { id: name, model: path, unitsPerMeter } = asset
  const [bytes, clipFiles] = await Promise.all([pack.file(path), readClipFiles(pack, asset)])
  const options = { name, unitsPerMeter, path, readFile: (at: string) => pack.file(at) }
  const model = await loadSource(engine, await readModel(engine, bytes, options), options, (own) =>
    playedClips(asset, own, clipFiles)
  )
  return { ...model, locators: asset.locators }
}
