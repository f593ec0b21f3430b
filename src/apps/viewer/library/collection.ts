/** An asset library in the viewer. */
import { Mesh } from "@babylonjs/core/Meshes/mesh.js"
import { showSize } from "../../../domain/base/text/amounts.ts"
import type { Item, ItemType } from "../../../domain/deliveries/library/items.ts"
import { chooseTier, type Tier } from "../../../domain/deliveries/library/tiers.ts"
import { tierWeights } from "../../../domain/deliveries/library/usage.ts"
import { AssetLibrary } from "../../../entries/babylon.ts"
import type { AssetStore } from "../../runtime/types.ts"
import type { Collection, Exhibit, Fact, Selection, Switch } from "../collection.ts"
import { theStage } from "../studio/stage.ts"
import { characterExhibit, clipsExhibit, type LibraryExhibit } from "./characters.ts"
import { propExhibit } from "./props.ts"
import { materialExhibit, type Request, textureExhibit } from "./surfaces.ts"

const exhibitOf = (request: Request, item: Item): Promise<LibraryExhibit> => {
  switch (item.type) {
    case "character":
      return characterExhibit(request, item)
    case "clips":
      return clipsExhibit(request, item)
    case "prop":
      return propExhibit(request, item)
    case "material":
      return materialExhibit(request, item)
    case "texture":
      return textureExhibit(request, item)
  }
}

const exhibitIn = async (library: AssetLibrary, selection: Selection): Promise<Exhibit> => {
  const { id, variant, clip, tier: namedTier } = selection
  const tier = (namedTier ?? library.tier) as Tier
  const item = await library.item(id, { tier })
  const exhibit = await exhibitOf({ library, tier, namedTier, variant, clip }, item)
  const entry = library.entry(id)
  const { bytes = {}, package: name } = entry
  const chosen = chooseTier(tier, bytes) ?? tier
  const sets = [...new Set(exhibit.clipSets)].map((set) => library.entry(set))
  const weights = new Map(tierWeights(entry, sets))
  const options = [...weights].map(([value, weight]) => ({ value, note: showSize(weight) }))
  const tiers: Switch = { field: "tier", title: "Tier", options, chosen }
  const [own = 0, whole = 0] = [bytes[chosen], weights.get(chosen)]
  const shares: Fact[] =
    whole > own
      ? [
          ["Model file", showSize(own)],
          ["Clip files", showSize(whole - own)]
        ]
      : []
  return {
    ...exhibit,
    switches: [...(options.length > 0 ? [tiers] : []), ...(exhibit.switches ?? [])],
    facts: [...shares, ...exhibit.facts, ["Package", name]]
  }
}

export const openLibraryCollection = async (url: string | undefined, store: AssetStore): Promise<Collection> => {
  const library = await new AssetLibrary({ store }).open(url)
  let hasExtras = false
  return {
    noun: "library",
    get url() {
      return library.url ?? ""
    },
    list: ({ type, text } = {}) => library.list({ type: type as ItemType, text }),
    entry: (id) => library.entry(id),
    thumbnail: async (id, signal) => {
      const bytes = await library.preview(id, { signal })
      return bytes && new Blob([bytes], { type: "image/webp" })
    },
    exhibit: (selection) => exhibitIn(library, selection),
    command: async (name, args, place) => {
      if (name !== "lib.spawn" && name !== "lib.material") return library.command(name, args)
      const stage = theStage()
      hasExtras = true
      const answer = await library.command(name, args)
      stage.wake()
      if (!answer.ok || name !== "lib.spawn") return answer
      const meshes = stage.scene.meshes.filter(
        (mesh) => mesh instanceof Mesh && !mesh.name.startsWith("floor")
      ) as Mesh[]
      stage.present(place(), { meshes, onFloor: true, isMoving: () => true })
      return answer
    },
    clearScene: () => {
      if (hasExtras) library.dispose()
      hasExtras = false
    }
  }
}
