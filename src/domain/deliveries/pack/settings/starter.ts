import { inlineJson } from "../../../base/json/inline.ts"
import type { TagSettings } from "../../folder/assetpack-tags.ts"

/** A key whose list or object has an item to a line. */
const block = (key: string, [open, close]: string, items: readonly string[]): string =>
  `"${key}": ${open}\n${items.map((item) => `    ${item}`).join(",\n")}\n  ${close},`

const ofTags = ({ atlas, include }: TagSettings): string =>
  [
    `// Pixi smooths textures by default. Pixel art wants "nearest".\n  "spriteFilter": "linear",`,
    atlas.length > 0 &&
      `// From AssetPack's tag {tps}.\n  ${block("atlas", "[]", atlas.map(inlineJson))}\n  "trim": true,`,
    include.length > 0 && `// From AssetPack's tag {copy}.\n  "include": ${inlineJson(include)},`
  ]
    .flatMap((part) => (part ? `  ${part}\n\n` : []))
    .join("")

const groupsOf = (groups: TagSettings["groups"] = {}): string => {
  const items = Object.entries(groups).map(([name, globs]) => `${inlineJson(name)}: ${inlineJson(globs)}`)
  return items.length > 0
    ? `// What a game loads together, from AssetPack's tag {m}. In Pixi, each is a bundle.\n  ${block("groups", "{}", items)}`
    : `// What a game loads together, with pack.preload(pack.group("boot")).\n  // "groups": { "boot": ["ui"] },`
}

/** The `ashfox.json` that `ashfox init` writes. `schema` is the path from it to its JSON Schema. */
export const starterSettings = (schema: string, tagged?: TagSettings): string => `{
  // Lets an editor complete and check these keys.
  "$schema": ${JSON.stringify(schema)},

  // Files and folders that never ship, such as "promo" or "**/*-old.png".
  "exclude": ${inlineJson(tagged?.exclude ?? [])},

  // Compresses meshes and clips. The three.js and Babylon bindings read the result.
  "encoding": "optimized",

  // Images become WebP where that is smaller. Sprites stay exact until you give them a "quality".
  "textures": "webp",

  // An image or a clip that several models hold is downloaded once.
  "shareTextures": true,
  "shareClips": true,

  // A player gets the first that the browser plays. Safari plays Ogg only from 18.4.
  "audio": ["ogg", "mp3"],

${tagged ? ofTags(tagged) : ""}  // Settings for some assets. Later rules win, and "ashfox inspect <file>" shows the outcome.
  "rules": [
${tagged?.rules.map((rule) => `    ${inlineJson(rule)},\n`).join("") ?? ""}    // Painted art is much smaller with a little loss:
    // { "match": "backgrounds", "quality": 80, "spriteFilter": "linear" },
    // Music stays out of preloads, and is decoded as it plays:
    // { "match": "music", "bitrate": 96, "stream": true }
  ],

  // Versions for weaker devices, chosen with openPack(url, { tier: "low" }). The first is the default.
  // "tiers": { "desktop": {}, "low": { "tier": "low", "bitrate": 64 } },

  ${groupsOf(tagged?.groups)}

  // A build that grows past this fails, and names the largest assets.
  // "budget": { "total": "20 MB" }
}
`
