/** A small project of scenes and prefabs, with its shared assets in a folder beside it. */
import { triangle } from "./gltf-sources.ts"
import { pngOf } from "./images.ts"
import { toneWav } from "./sounds.ts"

export const AUTHORED = {
  "game/.ashfoxworkspace": JSON.stringify({ assets: "assets", shared: "../shared" }),
  "game/assets/town.scene.yaml": `version: 1
profile: "@assets/hard.profile.yaml"
nodes:
  - name: Lamp
    prefab: "@shared/lamp.prefab.yaml"
    translation: [2, 0, 0]
    overrides:
      - node: Post
        materials: ["@assets/red.material.yaml"]
  - name: Statue
    model: "@assets/statue.glb"
`,
  "game/assets/red.material.yaml": 'version: 1\nbase: "@shared/iron.material.yaml"\nbaseColor: [1, 0, 0, 1]\n',
  "game/assets/hard.profile.yaml": 'version: 1\nvalues:\n  seed: 18446744073709551615\n  horn: "@assets/horn.wav"\n',
  "game/assets/statue.glb": triangle().glb(),
  "game/assets/horn.wav": toneWav({ frames: 480 }),
  "shared/lamp.prefab.yaml": `version: 1
nodes:
  - name: Post
    mesh: { file: "@shared/lamp.glb", materials: ["@shared/iron.material.yaml"] }
    children:
      - name: Bulb
        translation: [0, 3, 0]
        light: { kind: point }
`,
  "shared/iron.material.yaml": 'version: 1\nroughness: 0.5\nbaseColorTexture: { image: "@shared/iron.png" }\n',
  "shared/iron.png": pngOf(4, 4, 1),
  "shared/lamp.glb": triangle().glb(),
  "shared/bench.prefab.yaml": "version: 1\nnodes: []\n"
}

export const TOWN = "@assets/town.scene.yaml"

/** `code file:line:column` for each diagnostic. */
export const spotsOf = (diagnostics) =>
  diagnostics.map(({ code, file, line, column }) => `${code} ${[file, line, column].filter(Boolean).join(":")}`)
