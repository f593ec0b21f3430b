/** A pack's models: on the stage, and as thumbnails. */

import type { Scene } from "@babylonjs/core/scene.js"
import { babylonEngine } from "../../../adapters/engines/babylon/engine.ts"
import { createInstance } from "../../../adapters/engines/model/instance.ts"
import { loadPackModel } from "../../../adapters/engines/model/pack-model.ts"
import { share } from "../../../adapters/engines/shared.ts"
import { quote } from "../../../domain/base/text/code.ts"
import type { Facing } from "../../../domain/deliveries/library/items.ts"
import type { Asset, ModelAsset } from "../../../domain/deliveries/pack/manifest.ts"
import { showDifference } from "../../../domain/operations/likeness/figures.ts"
import type { Model } from "../../../entries/babylon.ts"
import type { AnyPack, Exhibit, Fact, Selection } from "../collection.ts"
import { photograph } from "../studio/booth.ts"
import { type Beside, modelExhibit } from "../studio/model-exhibit.ts"
import { theStage } from "../studio/stage.ts"
import { stickFigure } from "../studio/stick-figure.ts"
import type { Source } from "./sources.ts"
import { stillPack } from "./still-pack.ts"

const FACINGS = new Map<unknown, Facing>([
  ["north", "-z"],
  ["east", "+x"],
  ["west", "-x"]
])

/** Ashfox's own models say which way they face. */
export const facingIn = (extras: unknown): Facing =>
  FACINGS.get((extras as { ashfoxForward?: unknown } | null | undefined)?.ashfoxForward) ?? "+z"

/** As a game gets it, but in the file's own metres whatever the game's unit is. `reads` gains the files that it took. */
const load = async (pack: AnyPack, asset: ModelAsset, scene: Scene, reads?: Set<string>): Promise<[Model, Facing]> => {
  const engine = babylonEngine(scene)
  const loaded = await loadPackModel(engine, stillPack(pack, reads), { ...asset, unitsPerMeter: 1 })
  return [createInstance(engine.graph, share(loaded)), facingIn(loaded.json.scenes?.[0]?.extras)]
}

/** A file of clips alone plays on a model that takes them, or else on its own bones. It frees `bones`. */
const clipsExhibit = async (pack: AnyPack, id: string, bones: Model, clip: string | undefined): Promise<Exhibit> => {
  const takenBy = ({ clips }: ModelAsset): string[] => clips.flatMap(({ name, from }) => (from === id ? name : []))
  const models = pack.assets.flatMap((other: Asset) => (other.kind === "model" ? other : []))
  const performer = models.find((other) => takenBy(other).length === bones.clips.length)
  if (!performer) return stickFigure(bones, clip)
  bones.dispose()
  const [model, facing] = await load(pack, performer, theStage().scene)
  return { ...modelExhibit(model, { facing, clip, clips: takenBy(performer) }), facts: [["Shown on", performer.id]] }
}

const BESIDE = "beside-source"
const VIEWS = [
  { value: "", label: "Alone" },
  { value: BESIDE, label: "Beside its source" }
]

const loadSource = async (id: string, find: () => Promise<Source>): Promise<Beside> => {
  const { name, pack } = await find()
  try {
    const [model] = await load(pack, pack.get(id) as ModelAsset, theStage().scene)
    model.root.setEnabled(false)
    return { model, labels: [name, "Simplified"] }
  } finally {
    pack.close()
  }
}

const factsOf = ({ requiredExtensions, simplified }: ModelAsset): Fact[] => {
  const facts: Fact[] = requiredExtensions.length > 0 ? [["Extensions", requiredExtensions.join(", ")]] : []
  if (!simplified) return facts
  const kept = `${Math.round((100 * simplified.triangles) / simplified.sourceTriangles)}% of its triangles`
  return [["Simplified to", kept], ["Pixels that differ", showDifference(simplified)], ...facts]
}

/** With `source`, a simplified model can be shown beside it. */
export const packModelExhibit = async (
  pack: AnyPack,
  asset: ModelAsset,
  { clip, variant }: Selection,
  source?: () => Promise<Source>
): Promise<Exhibit> => {
  const find = asset.simplified && source
  const beside = find && variant === BESIDE ? await loadSource(asset.id, find) : undefined
  const reads = new Set<string>()
  const [model, facing] = await load(pack, asset, theStage().scene, reads).catch((cause) => {
    beside?.model.dispose()
    throw cause
  })
  const isClipsAlone = model.clips.length > 0 && model.meshes().length === 0
  const exhibit = isClipsAlone
    ? await clipsExhibit(pack, asset.id, model, clip)
    : modelExhibit(model, { facing, clip, beside })
  return {
    ...exhibit,
    reads,
    facts: [...exhibit.facts, ...factsOf(asset)],
    switches: find && [{ field: "variant", title: "Show", options: VIEWS, chosen: beside ? BESIDE : "" }],
    code: `await assets.model(${quote(asset.id)})`
  }
}

export const modelThumbnail = (pack: AnyPack, asset: ModelAsset, signal: AbortSignal): Promise<Blob | undefined> =>
  photograph((scene) => load(pack, asset, scene), signal)
