/** A pack's scenes and prefabs, put together as a game would have them. One without an environment is in the studio's light. */
import type { Scene } from "@babylonjs/core/scene.js"
import type { Facing } from "../../../domain/deliveries/library/items.ts"
import { type LoadedScene, loadScene } from "../../../entries/babylon.ts"
import type { AnyPack, Exhibit, Selection } from "../collection.ts"
import { photograph } from "../studio/booth.ts"
import { modelExhibit } from "../studio/model-exhibit.ts"
import { theStage } from "../studio/stage.ts"
import { facingIn } from "./models.ts"
import { stillPack } from "./still-pack.ts"

const load = async (pack: AnyPack, id: string, scene: Scene, reads?: Set<string>): Promise<[LoadedScene, Facing]> => {
  const loaded = await loadScene(id, { pack: stillPack(pack, reads), scene })
  return [loaded, facingIn(loaded.data().extras)]
}

export const sceneExhibit = async (pack: AnyPack, { id, clip }: Selection): Promise<Exhibit> => {
  const reads = new Set<string>()
  const [loaded, facing] = await load(pack, id, theStage().scene, reads)
  return { ...modelExhibit(loaded, { facing, clip, onFloor: !loaded.environment?.background }), reads }
}

export const sceneThumbnail = (pack: AnyPack, id: string, signal: AbortSignal): Promise<Blob | undefined> =>
  photograph((scene) => load(pack, id, scene), signal)
