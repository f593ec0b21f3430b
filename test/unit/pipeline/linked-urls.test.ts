import { expect, it } from "vitest"
import { spellUrl } from "../../../src/domain/formats/linked/linked.ts"

it.each([
  ["../tiles.png", "ldtkl", "maps/world", "tiles.png"],
  ["../../art/tiles.png", "ldtkl", "maps/world", "../art/tiles.png"],
  ["sky.png", "ldtkl", "maps/world", "world/sky.png"],
  ["art/sky.png", "ldtkl", "", "art/sky.png"],
  ["8bit.png", "fnt", "ui", "./8bit.png"],
  ["8bit.png", "xml", "ui", "8bit.png"]
])("%s, in a .%s file in %j, is spelled %s", (url, extension, folder, spelled) => {
  expect(spellUrl(url, extension, folder)).toBe(spelled)
})
