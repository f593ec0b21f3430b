/** The files that the examples take for granted. */

import { beep, character, HERON_GRAPH, under } from "../../docs/fixtures.ts"
import { type Files, newProject } from "../../docs/project.ts"
import { BLANK_PAGE } from "../../docs/scripts.ts"
import { sword } from "../../e2e/engines/sources.ts"
import { pngOf } from "../../support/images.ts"
import { texturedGltf } from "../../support/projects.ts"
import { sunnySky } from "../../support/skies.ts"

export const COIN = pngOf(16, 16)

const YARD = `version: 1
profile: "@assets/easy.profile.yaml"
nodes:
  - name: Guard
    model: "@assets/guard.glb"
  - name: Eye
    camera: { kind: perspective, yfov: 1, znear: 0.1 }
`

/** A game's folder. Its `public` is also the site that the browser's examples run on. */
export const gameFiles = async (): Promise<Files> => {
  const hero = await character(["Idle", "Walk"])
  const art = { "coin.png": COIN, "hero.glb": hero }
  const sources = {
    ...under("art", art),
    ...under("assets", {
      "yard.scene.yaml": YARD,
      "easy.profile.yaml": "version: 1\nvalues: { guardSpeed: 2 }\n",
      "guard.glb": hero,
      "old.png": COIN
    }),
    ...under("studio", {
      ".ashfoxworkspace": {
        exports: [{ name: "logo", file: "logo.png" }],
        packs: [{ name: "web", assets: [{ id: "ui.logo", source: "logo" }] }]
      },
      "logo.png": COIN
    }),
    "exports/heron.glb": await character(["Idle", "Wade", "TakeOff"]),
    "exports/oak_albedo.png": pngOf(8, 8, 2),
    "ids.json": { characters: { heron: { sources: ["exports/heron.glb"], graph: HERON_GRAPH } } },
    "broken/coin.png": COIN.subarray(0, 60),
    "fox/fox.gltf": texturedGltf("fur.png"),
    "fox/fur.png": pngOf(4, 4),
    "hit.wav": beep(),
    "lamp.prefab.yaml": "version: 1\nnodes:\n  - name: Bulb\n    light: { kind: point }\n",
    "settings.yaml": "volume: 8\n"
  }
  const project = newProject({
    ...sources,
    ...under("shipped", {
      ...art,
      "ashfox.json": { groups: { hud: ["coin.png"] }, include: ["items.json"], archive: true },
      "hit.wav": beep(),
      "items.json": { sword: 12 },
      "noon.exr": sunnySky(32),
      "tree.glb": sword()
    })
  })
  await project.run("ashfox bundle @assets/yard.scene.yaml --out public")
  await project.run("ashfox build shipped --out public/game-assets")
  await project.run("ashfox library make --from exports --out public/library")

  const manifest = project.json("public/game-assets/assets.json")
  return {
    ...sources,
    ...under("public", { ...project.tree("public"), ...art, "index.html": BLANK_PAGE }),
    "releases/1.0/assets.json": { ...manifest, assets: manifest.assets.filter(({ id }) => id !== "tree.glb") },
    "oak.ferret": Object.values(project.tree("public/library/c"))[0]
  }
}
