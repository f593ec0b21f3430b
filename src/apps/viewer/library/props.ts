import type { PropItem } from "../../../domain/deliveries/library/items.ts"
import { loadingLine } from "../../../domain/deliveries/library/usage.ts"
import type { Exhibit } from "../collection.ts"
import { modelExhibit } from "../studio/model-exhibit.ts"
import { theStage } from "../studio/stage.ts"
import type { Request } from "./surfaces.ts"

export const propExhibit = async ({ library, tier, namedTier, clip }: Request, { id }: PropItem): Promise<Exhibit> => ({
  ...modelExhibit(await library.prop(id, { tier, scene: theStage().scene }), { clip }),
  code: loadingLine("prop", id, { tier: namedTier })
})
