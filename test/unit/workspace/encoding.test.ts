import { readFileSync } from "node:fs"
import { expect, it } from "vitest"
import { exportAsset } from "../../../src/apps/pipeline/single/export.ts"
import { jsonOf } from "../../support/gltf-compare.ts"
import { ART, memoryProject, sha256 } from "../../support/projects.ts"

const GRIFFIN = readFileSync(new URL("../../../examples/game-assets/creatures/griffin.ashfox", import.meta.url))

const projectOf = (settings: object) =>
  memoryProject({ ...ART, "griffin.ashfox": GRIFFIN, ".ashfoxworkspace": JSON.stringify(settings) })

it("an optimized export is what its pack ships, and what the export command writes", async () => {
  const project = projectOf({
    exports: [
      { name: "plain", file: "griffin.ashfox" },
      { name: "small", file: "griffin.ashfox", encoding: "optimized" }
    ],
    packs: [{ name: "game", assets: [{ source: "plain" }, { source: "small" }] }]
  })
  const { bundlePath } = await project.buildWorkspace()
  const { catalog } = await project.verify("/project/dist/build")
  const { bytes } = await project.run(exportAsset("/project/griffin.ashfox", { encoding: "optimized" }))
  const manifest = Buffer.from(project.disk.read(`${bundlePath}/assets/game/game-assets/assets.json`)).toString()
  const [plain, small] = JSON.parse(manifest).assets

  expect(plain.requiredExtensions).toEqual([])
  expect(small.requiredExtensions).toEqual(jsonOf(bytes).extensionsRequired)
  expect(small.requiredExtensions).toContain("EXT_meshopt_compression")
  expect(small.files).toMatchObject([{ sha256: sha256(bytes) }])
  expect(catalog.assets[1]).toMatchObject({ files: [{ sha256: sha256(bytes) }], metadata: { clips: small.clips } })
})

it("only a model can be optimized", async () => {
  const project = projectOf({ exports: [{ name: "coin", file: "sprites/coin.png", encoding: "optimized" }] })
  expect((await project.buildWorkspace()).errors).toMatchObject([
    { code: "export.kind", hint: 'Leave "encoding" out, or name another source.' }
  ])
})
