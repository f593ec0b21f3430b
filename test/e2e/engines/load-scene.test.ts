import { readFileSync } from "node:fs"
import { join } from "node:path"
import { beforeAll, expect, it } from "vitest"
import { folderOf, writeFiles } from "../../support/cli.ts"
import { devServer, saveAtomically } from "../../support/dev.ts"
import { panoramaOf } from "../../support/hdr.ts"
import { describeWith } from "../../support/needs.ts"
import { ball, inProject, movedBundle, yaml } from "./authored-sources.ts"
import { forEachEngine } from "./harness.ts"
import { figure, lamp, opaque, pngOfRows, recordOf, sword } from "./sources.ts"

const FIGURE = "@assets/cast/figure.prefab.yaml"
const HALF = [0.5, 0.5, 0.5]
const TURNED_LEFT = [0, Math.SQRT1_2, 0, Math.SQRT1_2]

const stageScene = ({ x = 0 } = {}) =>
  yaml({
    profile: "@assets/hard.profile.yaml",
    extras: { music: "calm" },
    nodes: [
      { name: "Hero", prefab: FIGURE, translation: [-2, 2, 0], scale: HALF },
      {
        name: "Rival",
        prefab: FIGURE,
        translation: [2, 2, 0],
        scale: HALF,
        overrides: [
          { node: "Arm Mesh", materials: ["@assets/paint.material.yaml"] },
          { node: "Shield", visible: false },
          { node: "handslot.r", children: [{ name: "Sword", model: "@assets/sword.glb" }] }
        ]
      },
      { name: "Extra", model: "@assets/whole.glb", translation: [0, -2, 0], scale: HALF },
      {
        name: "Eye",
        translation: [x, 2, 4],
        camera: { kind: "perspective", yfov: Math.PI / 2, znear: 0.1 }
      }
    ]
  })

const ballScene = (environment: string) =>
  yaml({
    environment: `@assets/sky/${environment}.environment.yaml`,
    nodes: [
      { mesh: { file: "@assets/ball.glb", materials: ["@assets/chalk.material.yaml"] }, translation: [-2, 0, 0] },
      { mesh: { file: "@assets/ball.glb", materials: ["@assets/chrome.material.yaml"] }, translation: [2, 0, 0] },
      ...Object.entries({ West: TURNED_LEFT, East: [0, -Math.SQRT1_2, 0, Math.SQRT1_2], North: [0, 0, 0, 1] }).map(
        ([name, rotation]) => ({
          name,
          rotation,
          translation: [0, 5, 0],
          camera: { kind: "perspective", yfov: 0.5, znear: 0.1, zfar: 50 }
        })
      )
    ]
  })

const SOURCES = {
  "figure.glb": figure(),
  "lamp.glb": lamp(),
  // Red from +X, green from above and blue from +Z.
  "axes.exr": panoramaOf(64, (direction) => direction.map((part) => (part > 0.7 ? 1 : 0))),
  "assets/whole.glb": figure(),
  "assets/sword.glb": sword(),
  "assets/ball.glb": ball(),
  "assets/cyan.png": pngOfRows([[opaque([0, 1, 1])]]),
  "assets/paint.material.yaml": yaml({ unlit: true, baseColorTexture: { image: "@assets/cyan.png" } }),
  "assets/chalk.material.yaml": yaml({ metallic: 0 }),
  "assets/chrome.material.yaml": yaml({ roughness: 0 }),
  "assets/easy.profile.yaml": yaml({ values: { player: { speed: 2, lives: 5 } } }),
  "assets/hard.profile.yaml": yaml({ base: "@assets/easy.profile.yaml", values: { player: { lives: 1 } } }),
  "assets/stage.scene.yaml": stageScene(),
  "assets/lit.scene.yaml": ballScene("axes"),
  "assets/turned.scene.yaml": ballScene("turned"),
  "assets/lamps.scene.yaml": `version: 1
nodes:
  - { name: Lamp, prefab: "@assets/cast/lamp.prefab.yaml", extras: { seed: 9007199254740993 } }`,
  "assets/gallery.scene.yaml": yaml({
    nodes: [-3, -1, 1, 3].flatMap((x) =>
      [-2, 2].flatMap((y) => [
        { mesh: { file: "@assets/ball.glb", materials: ["@assets/chalk.material.yaml"] }, translation: [x, y, 0] },
        { light: { kind: "spot", intensity: 20, outerConeAngle: 0.2 }, translation: [x, y, 3] }
      ])
    )
  })
}

const ENTRIES = ["stage", "lit", "turned", "lamps", "gallery"].map((name) => `@assets/${name}.scene.yaml`)

describeWith("chromium", "loadScene", () => {
  let project, bundle
  beforeAll(async () => {
    project = folderOf(SOURCES)
    for (const source of ["figure.glb", "lamp.glb"]) await inProject(project, "import", source, "--to", "@assets/cast")
    await inProject(project, "import", "axes.exr", "--to", "@assets/sky")
    const turned = readFileSync(join(project, "assets/sky/axes.environment.yaml"), "utf8")
      .replace("rotation: 0", `rotation: ${Math.PI / 2}`)
      .replace("intensity: 1", "intensity: 0.5")
      .replace("background: false", "background: true")
    writeFiles(project, { "assets/sky/turned.environment.yaml": turned })
    bundle = await movedBundle(project, ...ENTRIES)
  })

  forEachEngine(({ run, publish, site, allow }) => {
    const asked = (pattern: RegExp) => site().requests.filter(({ path }) => pattern.test(path)).length

    it("builds nested prefabs with their overrides, and plays each one's clips apart", async () => {
      publish(bundle)
      const seen = await run(async ({ level, colorsAt, at, failure }) => {
        const stage = await level("@assets/stage.scene.yaml")
        const resting = await colorsAt([-1.5, 2], [2.5, 2], [3.25, 2], [-2.1, 1], [1.9, 1], [0.5, -2], [-3.5, 1])
        stage.instance("Rival").play("Salute")
        stage.instance("Extra").play("Salute")
        stage.instance("Hero").play("animation_4", { loop: false })
        stage.update(1)
        return {
          resting,
          moved: await colorsAt([-1.5, 2], [2, 2.5], [2, 3.25], [0, -1.5], [-3.5, 1], [-3, 1]),
          tip: at(stage.node("Rival/Tip")),
          profile: stage.profile,
          data: [stage.data().extras, stage.data("Hero/handslot.r").extras, stage.data("Extra/handslot.r").extras],
          failures: [
            await failure(() => stage.instance("Rival").play("Salut")),
            await failure(() => stage.instance("Eye")),
            await failure(() => stage.camera("Hero")),
            await failure(() => level("@assets/stag.scene.yaml")),
            await failure(() => level("@assets/hard.profile.yaml"))
          ]
        }
      })
      expect(seen).toEqual({
        resting: ["red", "cyan", "blue", "green", "black", "red", "green"],
        moved: ["red", "cyan", "blue", "red", "black", "green"],
        tip: [2, 3.5, 0],
        profile: { player: { speed: 2, lives: 1 } },
        data: [{ music: "calm" }, { holds: "sword" }, { holds: "sword" }],
        failures: [
          'asset.unknown: The node "Rival" has no clip "Salut". Did you mean "Salute"?',
          'asset.kind: The node "Eye" of "@assets/stage.scene.yaml" holds no prefab and no model.',
          'asset.unknown: "@assets/stage.scene.yaml" has no camera at "Hero".',
          expect.stringMatching(/^asset.unknown: .*Did you mean "@assets\/stage.scene.yaml"/),
          'asset.kind: The asset "@assets/hard.profile.yaml" is not a *.scene.yaml or a *.prefab.yaml.'
        ]
      })
      expect([asked(/\.yaml$/), asked(/^document-/)]).toEqual([0, 0])
    })

    it("looks through the scene's camera, and shines its lights", async () => {
      publish(bundle)
      const seen = await run(async ({ level, colorsAt, useCamera, setDaylight, reset }) => {
        useCamera((await level("@assets/stage.scene.yaml")).camera())
        const viewed = await colorsAt([-1.5, 0], [2.5, 0], [-2.1, -1])
        reset()
        setDaylight(false)
        const lamps = await level("@assets/lamps.scene.yaml")
        const walls = await colorsAt([-2, 0], [2, 0], [0, 0])
        const seed = lamps.data("Lamp").extras.seed === 2n ** 53n + 1n
        lamps.dispose()
        await level("@assets/gallery.scene.yaml")
        const spots = await colorsAt(...[-3, -1, 1, 3].flatMap((x) => [-2, 2].map((y) => [x, y])))
        return { viewed, walls, seed, spots }
      })
      expect(seen).toEqual({
        viewed: ["red", "cyan", "green"],
        walls: ["red", "red", "black"],
        seed: true,
        spots: Array(8).fill("white")
      })
    })

    it("lights a matt and a polished ball from the side that the panorama says", async () => {
      publish(bundle)
      const seen = await run(async ({ level, rgbAt, colorsAt, useCamera, setDaylight, gpu }) => {
        setDaylight(false)
        const look = async () => ({
          matt: await rgbAt([-1.1, 0], [-2.9, 0], [-2, 0.9], [-2, -0.9], [-2, 0]),
          mirror: await colorsAt([2.7, 0], [1.3, 0], [2, 0.7], [2, -0.7], [2, 0])
        })
        const first = await level("@assets/lit.scene.yaml")
        const plain = await look()
        const second = await level("@assets/turned.scene.yaml")
        first.dispose()
        const turned = await look()
        const behind = []
        for (const name of ["East", "West", "North"]) {
          useCamera(second.camera(name))
          behind.push(...(await rgbAt([0, 0])))
        }
        useCamera()
        const held = await gpu()
        second.dispose()
        const freed = held.textures - (await gpu()).textures
        await level("@assets/lit.scene.yaml", { environment: false })
        return { plain, turned, behind, freed, dark: await rgbAt([-2, 0], [2, 0], [0, 3]) }
      })
      const [right, left, top, bottom, front] = seen.plain.matt
      // A cone of 0.7 gives 0.51 of white at its axis, which is 189 in sRGB.
      for (const level of [right[0], top[1], front[2]]) expect(level).toBeCloseTo(185, -1.6)
      for (const level of [left[0], bottom[1]]) expect(level).toBeLessThan(50)
      expect(seen.plain.mirror).toEqual(["red", "black", "green", "black", "blue"])
      // A quarter turn takes +Z to +X, and +X to -Z.
      expect(seen.turned.mirror).toEqual(["blue", "black", "green", "black", "black"])
      expect(seen.turned.matt[0][2]).toBeCloseTo(135, -1.6)
      expect(seen.turned.matt[1][2]).toBeLessThan(40)
      const half = expect.closeTo(187, -1)
      expect(seen.behind).toEqual([
        [0, 0, half],
        [0, 0, 0],
        [half, 0, 0]
      ])
      expect(seen.freed).toBeGreaterThanOrEqual(2)
      expect(Math.max(...seen.dark.flat())).toBe(0)
    })

    it("shares the GPU's copy between instances, and frees it with the last", async () => {
      publish(bundle)
      const seen = await run(async ({ level, gpu, objectCount, failure }) => {
        const count = async () => ({ ...(await gpu()), objects: objectCount() })
        const cycle = async () => {
          const stage = await level("@assets/stage.scene.yaml")
          const rival = stage.instance("Rival")
          stage.camera()
          const one = await count()
          const again = await level("@assets/stage.scene.yaml")
          const two = await count()
          const [first, second] = [stage, again].map((each) => each.meshes("Rival/Arm Mesh")[0])
          const shared = [first.geometry === second.geometry, first.material === second.material]
          for (const each of [stage, again]) each.dispose()
          return { one, two, shared, none: await count(), late: await failure(() => rival.play("Raise")) }
        }
        // The engines keep a few things of their own from the first round.
        return [await cycle(), await cycle()]
      })
      const [{ none: before }, { one, two, none, late, shared }] = seen
      // Only the buffers that hold an engine's uniforms for each mesh may be new.
      expect(two.buffers - one.buffers).toBeLessThan((one.buffers - none.buffers) / 2)
      expect(shared).toEqual([true, true])
      expect([one.buffers > none.buffers, one.textures > none.textures]).toEqual([true, true])
      expect(none).toEqual(before)
      expect(late).toBe('asset.disposed: "@assets/stage.scene.yaml" was disposed.')
    })

    it("reads the YAML where a sidecar is stale, cut short, fails its hash or is missing", async () => {
      const manifest = JSON.parse(bundle["assets.json"])
      const files = { ...bundle }
      const entry = (name) => manifest.assets.find(({ id }) => id === `@assets/${name}`)
      const replace = (name, bytes) => {
        const record = recordOf(`changed/${name}`, bytes)
        Object.assign(entry(name), { file: record.path, files: [record] })
        files[record.path] = bytes
      }
      replace("easy.profile.yaml", Buffer.from(yaml({ values: { player: { speed: 7 } } })))
      replace("stage.scene.bin", files[entry("stage.scene.bin").file].subarray(0, 100))
      replace("paint.material.bin", Buffer.from("Not what the manifest promises."))
      files["changed/paint.material.bin"] = Buffer.from("Not what the manifest promised!")
      manifest.assets = manifest.assets.filter(({ id }) => id !== "@assets/cast/figure.prefab.bin")
      replace("lamps.scene.yaml", Buffer.from("version: 1\nnodes: 3"))
      publish({ ...files, "assets.json": JSON.stringify(manifest) })
      const seen = await run(async ({ level, colorsAt, failure }) => ({
        profile: (await level("@assets/stage.scene.yaml")).profile,
        colors: await colorsAt([-1.5, 2], [2.5, 2]),
        broken: await failure(() => level("@assets/lamps.scene.yaml"))
      }))
      expect(seen).toEqual({
        profile: { player: { speed: 7, lives: 1 } },
        colors: ["red", "cyan"],
        broken: expect.stringMatching(/^asset.unreadable: "@assets\/lamps.scene.yaml" cannot be loaded. Line 2: /)
      })
      expect(asked(/\.yaml$/)).toBe(5)
    })

    it("follows ashfox dev, and keeps the game's camera, clips and hidden nodes", async () => {
      const edits = {
        "assets/stage.scene.yaml": stageScene({ x: 1 }),
        "assets/cyan.png": pngOfRows([[opaque([1, 0, 1])]]),
        "assets/hard.profile.yaml": yaml({ values: { lives: 9 } })
      }
      const { url } = await devServer([], { cwd: project })
      allow(url)
      await run(async (stage, pack) => {
        const level = await stage.level("@assets/stage.scene.yaml", { pack, onReload: () => stage.onReload?.() })
        level.instance("Rival").play("Salute")
        level.update(1)
        level.hide("Hero")
        stage.kept = { level, camera: level.camera(), rival: level.instance("Rival") }
      }, url)
      try {
        for (const [path, content] of Object.entries(edits)) saveAtomically(join(project, path), content)
        const seen = await run(async (stage) => {
          const { level, camera, rival } = stage.kept
          // The profile was saved last.
          while (!level.profile.lives) await new Promise((resolve) => Object.assign(stage, { onReload: resolve }))
          const colors = await stage.colorsAt([-1.5, 2], [2, 2.5])
          stage.useCamera(camera)
          const kept = [level.camera() === camera, level.instance("Rival") === rival, rival.clip]
          return { colors, kept, viewed: await stage.colorsAt([1, 0.5]) }
        })
        expect(seen).toEqual({ colors: ["black", "magenta"], kept: [true, true, "Salute"], viewed: ["magenta"] })
      } finally {
        await run((stage) => stage.reset())
        writeFiles(project, Object.fromEntries(Object.keys(edits).map((path) => [path, SOURCES[path]])))
      }
    })
  })
})
