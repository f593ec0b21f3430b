import type { Target } from "./target.ts"
import { authored, settings, yaml } from "./targets/documents.ts"
import { aseprite, hdr, images } from "./targets/images.ts"
import { modelSources, soundSources, spriteSources } from "./targets/language.ts"
import { bbmodel, gltf, vox } from "./targets/models.ts"
import { sounds } from "./targets/sounds.ts"
import { archives, stored } from "./targets/stored.ts"

export const TARGETS: Readonly<Record<string, Target>> = {
  "ashfox-model": modelSources,
  "ashfox-sprite": spriteSources,
  "ashfox-sound": soundSources,
  gltf,
  vox,
  bbmodel,
  images,
  aseprite,
  hdr,
  sounds,
  yaml: [...yaml, ...authored],
  settings,
  stored,
  archives
}
