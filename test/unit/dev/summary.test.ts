import { expect, it } from "vitest"
import { describeKinds } from "../../../src/apps/cli/summary.ts"
import { count } from "../../../src/domain/base/text/amounts.ts"
import { pngOf } from "../../support/images.ts"
import { liveProject } from "../../support/live.ts"
import { toneWav } from "../../support/sounds.ts"

it("makes plurals by the rules of English", () => {
  const nouns = ["atlas", "mesh", "box", "sky", "key", "file"]
  expect(nouns.map((noun) => count(5, noun)).join()).toBe("5 atlases,5 meshes,5 boxes,5 skies,5 keys,5 files")
  expect(describeKinds(["atlas", "atlas", "entity", "entity"].map((kind) => ({ kind })))).toBe("2 atlases, 2 entities")
})

it("counts an asset once where scenes give it a second id", async () => {
  const files = {
    "assets/a.scene.yaml": "version: 1\nnodes: []\n",
    "assets/a.png": pngOf(2, 2),
    "assets/same.png": pngOf(2, 2),
    "assets/hit.wav": toneWav({ frames: 100 })
  }
  const assets = Object.values(await (await liveProject(files, { options: { atlas: ["**/*.png"] } })).served())
  expect(assets.filter(({ kind }) => kind === "sprite")).toHaveLength(4)
  expect(describeKinds(assets)).toBe("2 sprites, 1 sound, 1 atlas, 2 files")
})
