/** Where today's package departs from the last release's manual on purpose. Any other departure fails the check. */
import type { Edit } from "./release.ts"

export interface Break {
  /** Words of the row in CHANGELOG.md that tells users of it. */
  readonly changelog: RegExp
  /** The least change to the release's pages or tests after which they pass. The rest of each example is still run. */
  readonly edits?: readonly Edit[]
  /** Exports, members and flags that the pages show and that are gone, as `names.released.ts` prints them. */
  readonly gone?: readonly string[]
}

const [BUILDING, SHIPPING] = ["test/docs/plans/building.ts", "test/docs/plans/shipping.ts"]
const IMAGES = 'from "../../support/images.ts"\n'
const WITH_PHOTOS = `${IMAGES}import { photo, pngBytes } from "../../support/textures.ts"\n`

export const BREAKS: readonly Break[] = [
  {
    // The examples' textures were 32×32 pixels of noise, which now counts as a palette.
    changelog: /Palettes.* of many colours stay exact/,
    edits: [
      [BUILDING, IMAGES, WITH_PHOTOS],
      [BUILDING, "pngOf(32, 32)", "pngBytes(photo(40))"],
      [SHIPPING, IMAGES, WITH_PHOTOS],
      [SHIPPING, "pngOf(32, 32, 71)", "pngBytes(photo(40, 40, 71))"],
      [SHIPPING, "pngOf(32, 32, seed)", "pngBytes(photo(40, 40, seed))"]
    ]
  },
  {
    changelog: /contact sheet lands on the keys/,
    edits: [
      [
        BUILDING,
        'expectPicture(project, "sheet.png")',
        'expect(pictureOf(project.read("sheet.png"))).toMatchObject({ width: 640, height: 360 })'
      ]
    ]
  },
  {
    // The record gains the key `source`. Every file that it lists keeps its bytes.
    changelog: /commit `\.import\.json`/,
    edits: [
      [
        "test/docs/plans/examples.ts",
        "trees.flatMap(Object.entries)",
        'trees.flatMap(Object.entries).filter(([path]) => !path.endsWith(".import.json"))'
      ]
    ]
  },
  {
    changelog: /`jpeg\.cmyk`/,
    edits: [
      ["docs/images.md", "`jpeg.cmyk`", ""],
      ["docs/models.md", "`jpeg.cmyk`", ""]
    ]
  },
  { changelog: /`exr\.primaries`/, edits: [["docs/importing.md", "`exr.primaries`", ""]] },
  {
    changelog: /install .*\d MiB/,
    edits: [["test/e2e/install/tarball.test.ts", "toBeLessThan(50)", "toBeLessThan(60)"]]
  }
]
