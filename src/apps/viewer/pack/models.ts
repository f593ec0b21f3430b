/** A pack's models: on the stage, and as thumbnails from a small studio of their own. */

import type { Scene } from "@babylonjs/core/scene.js"
import { viewOf } from "../../../domain/bytes/bytes.ts"
import type { Facing } from "../../../domain/library/items.ts"
import type { ModelAsset } from "../../../domain/pack/manifest.ts"
import { loadModel, type Model } from "../../../entries/babylon.ts"
import type { AnyAssets, Pack } from "../../runtime/types.ts"
import type { Exhibit, Selection } from "../collection.ts"
import { blobOf, trimmed } from "../page/canvas.ts"
import { boundsOf } from "../studio/bounds.ts"
import { modelExhibit, restingClip } from "../studio/model-exhibit.ts"
import { theStage } from "../studio/stage.ts"
import { createStudio, frame, type Studio } from "../studio/studio.ts"
import { quote } from "../text.ts"

type StoredModel = Pick<ModelAsset, "id" | "model" | "requiredExtensions">

const THUMBNAIL_SIDE = 256
/** A model whose shaders never compile must not hold up the others. */
const LONGEST_WAIT_MS = 20_000

const FACINGS = new Map<unknown, Facing>([
  ["north", "-z"],
  ["east", "+x"],
  ["west", "-x"]
])

/** Only for a GLB that has loaded. Ashfox's own models say which way they face. */
const facingOf = (glb: Uint8Array): Facing => {
  const json = JSON.parse(new TextDecoder().decode(glb.subarray(20, 20 + viewOf(glb).getUint32(12, true))))
  return FACINGS.get(json.scenes?.[json.scene ?? 0]?.extras?.ashfoxForward) ?? "+z"
}

/** In the file's own metres, whatever the game's unit is. */
const load = async (pack: Pack<AnyAssets>, asset: StoredModel, scene: Scene): Promise<[Model, Facing]> => {
  const glb = await pack.file(asset.model)
  const template = await loadModel(glb, scene, { name: asset.id, path: asset.model, readFile: (at) => pack.file(at) })
  const model = template.instantiate()
  template.dispose()
  return [model, facingOf(glb)]
}

export const packModelExhibit = async (
  pack: Pack<AnyAssets>,
  asset: StoredModel,
  { clip }: Selection
): Promise<Exhibit> => {
  const [model, facing] = await load(pack, asset, theStage().scene)
  const exhibit = modelExhibit(model, { facing, clip })
  const extensions = asset.requiredExtensions.join(", ")
  return {
    ...exhibit,
    facts: extensions ? [...exhibit.facts, ["Needs", extensions]] : exhibit.facts,
    code: `await assets.model(${quote(asset.id)})`,
    dispose: () => {
      exhibit.dispose()
      model.dispose()
    }
  }
}

let booth: Studio | undefined
let last: Promise<unknown> = Promise.resolve()

const shoot = async (pack: Pack<AnyAssets>, asset: StoredModel): Promise<Blob | undefined> => {
  booth ??= createStudio()
  const { engine, scene, canvas } = booth
  engine.setSize(1.5 * THUMBNAIL_SIDE, 1.5 * THUMBNAIL_SIDE)
  const [model, facing] = await load(pack, asset, scene)
  try {
    // A file of clips alone would give a blank tile, where the icon says more.
    if (model.meshes().length === 0) return undefined
    const clip = restingClip(model.clips.map(({ name }) => name))
    if (clip !== undefined) model.pose([{ clip, time: 0 }])
    frame(booth, boundsOf(model.meshes()), facing, 1.05)
    await Promise.race([scene.whenReadyAsync(true), new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_MS))])
    scene.render()
    return await blobOf(trimmed(canvas, THUMBNAIL_SIDE))
  } finally {
    model.dispose()
  }
}

export const modelThumbnail = (
  pack: Pack<AnyAssets>,
  asset: StoredModel,
  signal: AbortSignal
): Promise<Blob | undefined> => {
  const picture = last.then(() => (signal.aborted ? undefined : shoot(pack, asset)))
  last = picture.catch(() => {})
  return picture
}
