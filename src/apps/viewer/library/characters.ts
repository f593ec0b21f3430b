/** A character with its clips, and a clip set on a character that plays it. */
import type { CharacterItem, ClipsItem } from "../../../domain/deliveries/library/items.ts"
import { candidatesToPlay, loadingLine, plays } from "../../../domain/deliveries/library/usage.ts"
import { loadModel, type Model } from "../../../entries/babylon.ts"
import type { Exhibit, Fact } from "../collection.ts"
import { modelExhibit } from "../studio/model-exhibit.ts"
import { theStage } from "../studio/stage.ts"
import { stickFigure } from "../studio/stick-figure.ts"
import type { Request } from "./surfaces.ts"

export interface LibraryExhibit extends Exhibit {
  /** The ids of those that were fetched with it. An assembly has its first part's. */
  readonly clipSets?: readonly string[]
}

const listed = (name: string, values: readonly (string | undefined)[] = []): Fact[] =>
  values.some(Boolean) ? [[name, values.join(", ")]] : []

const showCharacter = async (
  { library, tier, clip }: Request,
  id: string,
  clips?: string[]
): Promise<LibraryExhibit> => {
  const character = library.character(id, { tier, scene: theStage().scene, placeholder: false })
  character.root.setEnabled(false)
  try {
    await library.bindClips(character)
    character.root.setEnabled(true)
    const { model, item, dispose } = character
    return { ...modelExhibit(model as Model, { facing: item?.facing, clip, clips, dispose }), clipSets: item?.clips }
  } catch (cause) {
    character.dispose()
    throw cause
  }
}

export const characterExhibit = async (request: Request, item: CharacterItem): Promise<LibraryExhibit> => {
  const exhibit = await showCharacter(request, item.id)
  const parts = item.parts?.map(({ id }) => id)
  return {
    ...exhibit,
    facts: [
      ["Kind", item.kind],
      ...exhibit.facts,
      ...listed("Skeleton", [item.skeleton]),
      ...listed("Clip sets", exhibit.clipSets),
      ...listed("Parts", parts),
      ...listed("Graph states", Object.keys(item.graph?.states ?? {}))
    ],
    code: loadingLine("character", item.id, { tier: request.namedTier })
  }
}

const findPerformer = async ({ library }: Request, set: ClipsItem): Promise<string | undefined> => {
  const characters = library.list({ type: "character" }).map(({ id }) => id)
  for (const id of candidatesToPlay(set, characters)) {
    if (plays(await library.item(id).catch(() => undefined), set.id)) return id
  }
  return undefined
}

const showBones = async ({ library, clip }: Request, { id }: ClipsItem): Promise<Exhibit> => {
  const template = await loadModel(await library.bytes(id), theStage().scene, { name: id })
  const model = template.instantiate()
  template.dispose()
  return stickFigure(model, clip)
}

export const clipsExhibit = async (request: Request, item: ClipsItem): Promise<LibraryExhibit> => {
  const performer = await findPerformer(request, item)
  const names = item.clips.map(({ name }) => name)
  return {
    ...(await (performer ? showCharacter(request, performer, names) : showBones(request, item))),
    facts: [["Skeleton", item.skeleton], ...listed("Also fits", item.compatible), ...listed("Shown on", [performer])],
    clipSets: [],
    code: loadingLine("clips", item.id, { performer })
  }
}
