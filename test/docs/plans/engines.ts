import { renameSync, rmSync } from "node:fs"
import { join } from "node:path"
import { transform } from "esbuild"
import { expect } from "vitest"
import { SOURCES as FLAT_SOURCES } from "../../e2e/engines/flat-sources.ts"
import { sword } from "../../e2e/engines/sources.ts"
import { writeFiles } from "../../support/cli.ts"
import { fontOf } from "../../support/fonts.ts"
import { pngOf } from "../../support/images.ts"
import { texturedGltf } from "../../support/projects.ts"
import { assetsOf, beep, character, studioLibrary, under } from "../fixtures.ts"
import { blockOf } from "../markdown.ts"
import type { Plan } from "../plan.ts"
import { runInChromium } from "../scripts.ts"

export const THREE_SCENE = `
  import * as THREE from "three"
  const scene = new THREE.Scene()
  const secondsSinceLastFrame = 0.25`

const THREE_ASSETS = `${THREE_SCENE}
  import { openPack } from "ashfox/runtime"
  import { bindPack } from "ashfox/three"
  const assets = bindPack(await openPack("assets/"))`

const gameSources = async () => ({ "Knight.glb": await character(["Running_A", "Idle"]), "tree.glb": sword() })

const BABYLON_SCENE = `
  import { Engine } from "@babylonjs/core/Engines/engine.js"
  import { Vector3 } from "@babylonjs/core/Maths/math.vector.js"
  import { CreatePlane } from "@babylonjs/core/Meshes/Builders/planeBuilder.js"
  import { Scene } from "@babylonjs/core/scene.js"
  const scene = new Scene(new Engine(document.querySelector("canvas")))
  const wall = CreatePlane("wall", {}, scene)`

export const ENGINES: Plan[] = [
  {
    page: "docs/guides/three-and-babylon.md",
    needs: "chromium",
    files: async () => ({
      "art/characters/Knight.glb": await character(["Running_A"], { hand: "2H_Sword", leg: "Spike_Shield" }),
      "art/sounds/hit.wav": beep(48_000)
    }),
    steps: {
      "knight.hide": async ({ run, chromium }) => {
        await run("ashfox build art --out site/assets")
        const after = `
          const [play, voices] = [hit.play, []]
          hit.play = (options) => voices.push(play.call(hit, options))
          dispatchEvent(new Event("click"))
          return {
            inScene: knight.root.parent === scene,
            visible: ["2H_Sword", "Spike_Shield", "head"].map((name) => knight.node(name).visible),
            clip: [knight.clip, knight.time],
            turned: knight.node("arm").quaternion.z > 0,
            volumes: voices.map(({ volume }) => volume)
          }`
        expect(await chromium({ before: THREE_SCENE, after })).toEqual({
          inScene: true,
          visible: [false, false, true],
          clip: ["Running_A", 0.25],
          turned: true,
          volumes: [expect.closeTo(0.8)]
        })
      }
    }
  },
  {
    page: "docs/guides/pixi.md",
    needs: "chromium",
    files: () => under("art", FLAT_SOURCES),
    steps: {
      loadBundle: async ({ run, chromium }) => {
        await run("ashfox build art --out site/assets")
        const after = "return [walker.totalFrames, walker.playing, assets.get('ui/coin.png').width]"
        expect(await chromium({ after })).toEqual([4, true, 16])
      }
    }
  },
  {
    page: "docs/guides/from-assetpack.md",
    needs: "chromium",
    files: () =>
      under("raw-assets", {
        "game/tiles/gem.png": pngOf(40, 40),
        "game/hit.wav": beep(),
        "preload/title.ttf": fontOf()
      }),
    steps: {
      "ashfox init": async ({ shell, project }) => {
        // The page's own file is that of the next step.
        const [art, renamed] = [join(project.folder, "raw-assets"), join(project.folder, "renamed")]
        renameSync(art, renamed)
        writeFiles(art, { "game{m}/tiles{tps}/gem.png": pngOf(40, 40) })
        await shell()
        const written = String(project.read("raw-assets/ashfox.json"))
        rmSync(art, { recursive: true })
        renameSync(renamed, art)
        expect(written).toMatch(/"atlas": \[\s*"game\{m\}\/tiles\{tps\}"\s*\].*"game": \["game\{m\}"\]/s)
      },
      spriteFilter: async ({ run, project }) => {
        await run("ashfox build raw-assets --out first")
        expect(project.json("first/assets.json").assets.map(({ id }) => id)).toContain("atlas:game-tiles-0")
      },
      "ashfox build": async ({ shell, project }) => {
        await shell()
        expect(Object.keys(project.json("public/assets/assets.json").groups)).toEqual(["game", "preload"])
      },
      loadBundle: async ({ run, chromium }) => {
        await run("ashfox build raw-assets --out site/assets")
        expect(await chromium({ after: "return [gem.width, gem.texture.source.pixelWidth < 40]" })).toEqual([40, true])
      }
    }
  },
  {
    page: "docs/guides/phaser.md",
    needs: "chromium",
    files: () => under("art", FLAT_SOURCES),
    steps: {
      createLayer: async ({ run, chromium }) => {
        await run("ashfox build art --out site/assets")
        const after = `
          const shown = () => game.scene.scenes[0]?.children?.list ?? []
          while (shown().length < 3) await new Promise(requestAnimationFrame)
          return shown().map(({ width }) => width)`
        expect(await chromium({ after })).toEqual([24, 16, 8])
      }
    }
  },
  {
    page: "docs/guides/three-and-babylon.md",
    needs: "chromium",
    files: async () => ({
      "art/a.gltf": texturedGltf("fur.png"),
      "art/b.gltf": texturedGltf("fur.png"),
      "art/fur.png": pngOf(4, 4),
      ...under("game", await gameSources())
    }),
    steps: {
      AnimationMixer: async ({ run, chromium }) => {
        await run("ashfox build game --out site/assets")
        expect(await chromium({ before: THREE_ASSETS, after: 'return knight.node("arm").quaternion.z > 0' })).toBe(true)
      },
      "tree.copies": async ({ run, chromium }) => {
        await run("ashfox build game --out site/assets")
        const after = "return [forest.count, forest.all.indexOf(sapling), forest.meshes()[0].count]"
        expect(await chromium({ before: THREE_ASSETS, after })).toEqual([2, 1, 2])
      },
      "await loadModel": async ({ run, chromium, project, write, read }) => {
        // A shared texture stays outside the GLB, so that readFile has something to read.
        await run("ashfox build art --out site/models --share-textures")
        write({ "site/models/fox.glb": read(`site/models/${assetsOf(project, "site/models")["a.gltf"].model}`) })
        const before = `
          const readFile = async (path: string) => new Uint8Array(await (await fetch(path)).arrayBuffer())
          const [bytes, seconds] = [await readFile("models/fox.glb"), 0.25]`
        expect(await chromium({ before, after: "return fox.meshes()[0].material.map.image.width" })).toBe(4)
      }
    }
  },
  {
    page: "docs/guides/react.md",
    needs: "chromium",
    files: async () => under("art", await gameSources()),
    steps: {
      AssetsProvider: async ({ run, block, project }) => {
        await run("ashfox build art --out site/assets")
        const { code: text } = await transform(block.text, { loader: "tsx", jsx: "automatic" })
        const before = `
          import { _roots } from "@react-three/fiber"
          import { createElement } from "react"
          import { createRoot } from "react-dom/client"`
        const after = `
          const holder = document.body.appendChild(document.createElement("div"))
          holder.style.height = "64px"
          createRoot(holder).render(createElement(Game))
          const find = (name) => [..._roots.values()][0]?.store.getState().scene?.getObjectByName(name)
          while (!(find("arm")?.quaternion.z > 0)) await new Promise(requestAnimationFrame)
          return [find("Knight.glb").position.z, find("tree.glb").getObjectByProperty("isInstancedMesh", true).count]`
        expect(await runInChromium({ ...block, text }, project, { before, after })).toEqual([1, 2])
      }
    }
  },
  {
    page: "docs/guides/load-from-a-library.md",
    needs: "chromium",
    files: async () => under("site/lib/ferret-assets", (await studioLibrary()).files),
    steps: {
      bindClips: async ({ chromium }) => {
        const after = 'return [wall.material.roughness, heron.root.position.asArray(), group("Wade").isPlaying]'
        expect(await chromium({ before: BABYLON_SCENE, after })).toEqual([0.25, [2, 0, 0], true])
      },
      "lib.locomotion": async ({ chromium }) => {
        const before = `${BABYLON_SCENE}
          ${blockOf("docs/guides/load-from-a-library.md", "bindClips").text}
          group("Wade").stop()
          let splashes = 0
          const [velocity, splash] = [new Vector3(0, 0, 1), { play: () => splashes++ }]`
        const after = `
          const states = [player.state]
          for (let frame = 0; frame < 20; frame++) lib.update(0.1)
          return { states: [...states, player.state], splashes }`
        expect(await chromium({ before, after })).toEqual({ states: ["takeOff", "move"], splashes: 1 })
      }
    }
  }
]
