import { crc32 } from "node:zlib"
import { expect } from "vitest"
import { triangle } from "../../support/gltf-sources.ts"
import { panoramaOf } from "../../support/hdr.ts"
import { pngOf } from "../../support/images.ts"
import { sha256 } from "../../support/projects.ts"
import { serve } from "../../support/server.ts"
import { assetsOf, character, under } from "../fixtures.ts"
import type { Plan } from "../plan.ts"
import { BLANK_PAGE, bundleInto, outcomeAt } from "../scripts.ts"
import { THREE_SCENE } from "./engines.ts"

const EMPTY = "version: 1\nnodes: []\n"
const YARD = "@assets/yard.scene.yaml"

const LAMP = "@assets/lamp.prefab.yaml"
const FOX = "@assets/starter/fox.ashfox"

const SHARED = {
  "lamp.prefab.yaml": "version: 1\nnodes:\n  - name: Bulb\n    light: { kind: point }\n",
  "logo.png": pngOf(2, 2)
}

const GUARD = `version: 1
nodes:
  - name: Helmet
  - name: Blade
    mesh: { file: "@assets/blade.glb", materials: ["@assets/steel.material.yaml"] }
  - name: Body
    prefab: "@assets/body.prefab.yaml"
`

const PATROL = `version: 1
profile: "@assets/easy.profile.yaml"
nodes:
  - name: Guard
    model: "@assets/guard.glb"
  - name: Eye
    translation: [0, 1, 4]
    camera: { kind: perspective, yfov: 1, znear: 0.1 }
`

/** After one frame of a quarter second, at the profile's speed. */
const WALKING = { clip: "Walk", time: 0.5, triangles: 2 }

export const SCENES: Plan[] = [
  {
    page: "docs/guides/scenes.md",
    // The first scene comes first, and gets nothing but what the page gives.
    steps: {
      "# assets/lamp.prefab.yaml": async ({ text, write, run }) => {
        write({ "assets/lamp.prefab.yaml": text })
        expect(await run("ashfox check")).toContain("1 prefab")
      },
      "Gate lamp": ({ text, write }) => {
        expect(text).toMatch(/^# assets\/yard\.scene\.yaml\n/)
        write({ "assets/yard.scene.yaml": text })
      },
      "ashfox init": ({ shell }) =>
        shell({
          meanwhile: async ({ url }) => {
            const { assets } = await (await fetch(`${url}assets.json`)).json()
            expect(assets.map(({ id }) => id)).toEqual(expect.arrayContaining([YARD, LAMP, FOX]))
          }
        }),
      "// .ashfoxworkspace": async ({ text, write, run, read }) => {
        write({
          ".ashfoxworkspace": text,
          "art/menu.scene.yaml": EMPTY,
          "site/index.html": BLANK_PAGE,
          ...under("../shared", SHARED),
          ...under("../common", SHARED)
        })
        await run("ashfox build")
        expect(read("dist/exports/logo/current/logo.png")).toEqual(read("../shared/logo.png"))
      },
      "ashfox check": async ({ shell }) => {
        expect(await shell()).toEqual(
          ["2 prefabs, 1 scene", "1 scene, 1 prefab", "1 prefab, 1 scene"].map((part) => expect.stringContaining(part))
        )
      },
      "ashfox dev --assets": ({ shell }) =>
        shell({
          meanwhile: async ({ url }) => {
            const { assets } = await (await fetch(`${url}assets.json`)).json()
            expect(assets.map(({ id }) => id)).toEqual(
              expect.arrayContaining([
                expect.stringMatching(/^@assets\/(yard|menu)\.scene\.yaml$/),
                "@shared/lamp.prefab.yaml"
              ])
            )
          }
        }),
      "--archive": async ({ shell, project, has, read }) => {
        await shell()
        const assets = assetsOf(project, "dist/game")
        expect(Object.keys(assets)).toEqual(["@assets/lamp.prefab.bin", LAMP, FOX, "@assets/yard.scene.bin", YARD])
        expect(has("dist/game/assets.zip")).toBe(true)

        // As docs/formats/scene-files.md has it.
        const sidecar = read(`dist/game/${assets["@assets/lamp.prefab.bin"].file}`)
        const body = sidecar.subarray(48)
        expect([sidecar.toString("latin1", 0, 4), sidecar.readUInt16LE(4), sidecar.readUInt16LE(6)]).toEqual([
          "ASHS",
          1,
          1
        ])
        expect([sidecar.readUInt32LE(8), sidecar.readUInt32LE(12)]).toEqual([body.length, crc32(body)])
        expect(sidecar.toString("hex", 16, 48)).toBe(sha256(read("assets/lamp.prefab.yaml")))
        expect(JSON.parse(String(body)).nodes).toMatchObject([{ name: "Bulb" }])
      }
    }
  },
  {
    page: "docs/formats/scene-files.md",
    needs: "chromium",
    files: () => ({
      "assets/guard.prefab.yaml": GUARD,
      "assets/body.prefab.yaml": "version: 1\nnodes:\n  - name: hand.r\n",
      "assets/blade.glb": triangle().glb(),
      "assets/steel.material.yaml": "version: 1\nroughness: 0.75\n",
      "assets/gold.material.yaml": "version: 1\nroughness: 0.25\n",
      "shared/torch.prefab.yaml": "version: 1\nnodes:\n  - name: Flame\n"
    }),
    steps: {
      replaceMaterials: async ({ text, write, run, project, path }) => {
        write({ "assets/gate.scene.yaml": text })
        await run("ashfox bundle @assets/gate.scene.yaml --shared shared --out site")
        const loader =
          'import { loadScene } from "ashfox/three"\nconst gate = await loadScene("@assets/gate.scene.yaml")'
        const after =
          'return [gate.isVisible("Helmet"), gate.meshes("Blade")[0].material.roughness, gate.nodes("hand.r/Flame").length]'
        await bundleInto({ line: 0, language: "js", text: loader }, project, { after })
        expect(await outcomeAt((await serve(path("site"))).url, project)).toEqual([false, 0.25, 1])
      }
    }
  },
  {
    page: "docs/guides/embedding.md",
    files: () => ({ "assets/hard.profile.yaml": "version: 1\nvalues:\n  speed: 1.0 # metres a second\n" }),
    steps: {
      writeNodeFile: async ({ node, read }) => {
        await node()
        expect(String(read("assets/hard.profile.yaml"))).toBe("version: 1\nvalues:\n  speed: 2.0 # metres a second\n")
      }
    }
  },
  {
    page: "docs/guides/importing.md",
    files: async () => ({
      "art/Knight.glb": await character(["Walk"]),
      "art/sky.exr": panoramaOf(32, () => [1, 1, 1]),
      ...under("../common", SHARED)
    }),
    steps: {
      "ashfox import": async ({ shell, tree, json, read }) => {
        await shell()
        expect(Object.keys(tree("assets/knight"))).toEqual([
          ".Knight.prefab.import.json",
          "Knight.prefab.bin",
          "Knight.prefab.yaml",
          "Knight/animations.glb",
          "Knight/materials/skin.material.yaml",
          "Knight/meshes.glb",
          "Knight/skeleton.glb"
        ])
        expect(Object.keys(tree("../common/sky"))).toEqual([
          ".sky.environment.import.json",
          "sky.cubemap.ktx2",
          "sky.environment.yaml",
          "sky.exr",
          "sky.irradiance.json"
        ])
        expect(json("assets/knight/.Knight.prefab.import.json")).toMatchObject({
          format: "ashfox-import",
          version: 1,
          files: { "Knight/meshes.glb": sha256(read("assets/knight/Knight/meshes.glb")) }
        })
      }
    }
  },
  {
    page: "docs/guides/scenes.md",
    needs: "chromium",
    files: async () => ({
      "assets/yard.scene.yaml": PATROL,
      "assets/easy.profile.yaml": "version: 1\nvalues: { guardSpeed: 2 }\n",
      "assets/guard.glb": await character(["Walk"])
    }),
    steps: {
      "await loadScene": async ({ run, start, chromium, project }) => {
        await run(`ashfox bundle ${YARD} --out site`)
        const outcome = await chromium({
          before: `${THREE_SCENE}\nconst renderer = new THREE.WebGLRenderer()`,
          after:
            'const { clip, time } = yard.instance("Guard"); return { clip, time, triangles: renderer.info.render.triangles }'
        })
        expect(outcome).toEqual(WALKING)
        await run("ashfox clean site --all")
        const url = await start("ashfox dev --public site --port 0").says(/http:\S+\//)
        expect(await outcomeAt(url, project)).toEqual(WALKING)
      }
    }
  }
]
