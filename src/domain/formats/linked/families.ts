/** What a build knows of the files that name files before it loads their readers. */

import { extensionOf, parentOf } from "../../base/path/path.ts"

export type LinkedFamily = "tiled" | "ldtk" | "sheet" | "spine" | "bitmap-font"

export const LINKED_EXTENSIONS: Readonly<Record<LinkedFamily, readonly string[]>> = {
  tiled: ["tmx", "tsx", "tx", "tmj", "tsj", "tj", "world", "json", "xml"],
  ldtk: ["ldtk", "ldtkl", "json"],
  sheet: ["json"],
  spine: ["atlas", "skel", "json"],
  "bitmap-font": ["fnt", "xml"]
}

/** A path in the folder that the names in a file start from. An LDtk level's start from its project's. */
export const baseOf = (path: string): string => (extensionOf(path) === "ldtkl" ? parentOf(path) : path)
