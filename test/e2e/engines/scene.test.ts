import { beforeAll, beforeEach, expect, it } from "vitest"
import { describeWith } from "../../support/needs.ts"
import { buildPack, forEachEngine } from "./harness.ts"
import { BLUE, figure, GREEN, lamp, opaque, packedSquare, packOf, pngOfRows, RED, sword, YELLOW } from "./sources.ts"

const DIAGONAL = expect.closeTo(Math.SQRT2, 2)
const CLEAR = [0, 0, 0, 0]
const BROWN = [150, 90, 40, 255]
const flag = pngOfRows([
  [opaque(RED), opaque(GREEN), CLEAR, CLEAR],
  [opaque(BLUE), BROWN, CLEAR, [255, 255, 255, 128]]
])
const tiles = pngOfRows([
  [opaque(RED), opaque(GREEN)],
  [opaque(BLUE), opaque(YELLOW)]
])

describeWith("chromium", "models and sprites in an engine", () => {
  let first, second
  beforeAll(async () => {
    const sources = { "figure.glb": figure(), "sword.glb": sword(), "lamp.glb": lamp(), "flag.png": flag }
    const edits = { "figure.glb": figure({ color: GREEN, extra: true }), "flag.png": tiles }
    ;[first, second] = await Promise.all([
      buildPack(sources, "--pixels-per-unit", "1", "--sprite-filter", "nearest"),
      buildPack(
        { ...sources, ...edits },
        "--pixels-per-unit",
        "0.5",
        "--sprite-filter",
        "linear",
        "--units-per-meter",
        "0.5"
      )
    ])
  })

  forEachEngine(({ run, publish, site, module, title }) => {
    beforeEach(async () => {
      publish(first)
      await run((stage) => stage.open("pack/").then(() => {}))
    })

    it("shows a model at rest, the right way round, and plays nothing by itself", async () => {
      const seen = await run(async ({ model, assets, colorsAt, at }) => {
        const figure = await model("figure.glb")
        assets.update(0.5)
        return {
          colors: await colorsAt([1, 0], [-1, 0], [-0.25, -2], [0.25, -2], [1, -3], [-1, -3], [-3, -2]),
          slot: at(figure.node("handslot.r")),
          clip: figure.clip,
          clips: figure.clips.map(({ name, loop }) => `${name} ${loop}`)
        }
      })
      expect(seen).toEqual({
        colors: ["red", "black", "green", "blue", "yellow", "yellow", "green"],
        slot: [2, 0, 0],
        clip: undefined,
        clips: ["Raise loop", "Strike once", "Salute hold_on_last_frame", "Hover loop", "animation_4 loop"]
      })
    })

    it("moves the bones, skin and morphs of one instance and not of another", async () => {
      const seen = await run(async ({ model, assets, colorsAt, at, place }) => {
        const [moving, still] = await Promise.all([model("figure.glb"), model("figure.glb")])
        place(still, 0, 3)
        moving.play("Raise", { speed: 2 })
        assets.update(0.75)
        const slots = [at(moving.node("handslot.r")), at(still.node("handslot.r"))]
        const skin = await colorsAt([0.8, 0.8], [0.6, 0], [1, 3])
        moving.play("animation_4", { loop: false })
        assets.update(5)
        return { slots, skin, morph: await colorsAt([-3, -2], [-2, -2], [-3, 1], [-2, 1], [0.6, 0]) }
      })
      expect(seen).toEqual({
        slots: [
          [DIAGONAL, DIAGONAL, 0],
          [2, 3, 0]
        ],
        skin: ["red", "black", "red"],
        morph: ["black", "green", "green", "black", "red"]
      })
    })

    it("cross-fades, scrubs, mixes and stops", async () => {
      const seen = await run(async ({ model, assets, at }) => {
        const figure = await model("figure.glb")
        const after = (step) => {
          step()
          return at(figure.node("handslot.r"))
        }
        figure.play("Salute", { time: 1 })
        figure.play("Hover", { fadeSeconds: 1 })
        const fading = after(() => assets.update(0.5))
        figure.play("Raise")
        figure.pause()
        figure.seek(1)
        const paused = after(() => assets.update(0.3))
        const mixed = after(() => figure.pose([{ clip: "Hover", time: 0, weight: 0.25 }]))
        return { fading, paused, mixed, stopped: after(() => figure.stop()) }
      })
      expect(seen).toEqual({ fading: [DIAGONAL, 1.914, 0], paused: [0, 2, 0], mixed: [2, 0.25, 0], stopped: [2, 0, 0] })
    })

    it("finds, hides and shows nodes by their source names", async () => {
      const seen = await run(async ({ model, colorsAt, at, failure }) => {
        const figure = await model("figure.glb")
        const look = () => colorsAt([1, 0], [-0.25, -2], [0.25, -2], [1, -3], [-1, -3])
        figure.hide("Shield", "Right/Hand", "Skin")
        const hidden = await look()
        figure.show("Arm Mesh")
        const belowHidden = figure.isVisible("Arm Mesh")
        figure.show("Shield", "Skin")
        figure.hide("Hand")
        const slot = figure.node("handslot.r")
        return {
          hidden,
          belowHidden,
          shown: await look(),
          hands: figure.nodes("Hand").map(at),
          meshes: [figure.meshes("Shield"), figure.meshes("Skin"), figure.meshes()].map(({ length }) => length),
          slot: [slot.name, slot.userData?.holds ?? slot.metadata.gltf.extras.holds],
          failures: [await failure(() => figure.hide("handslotr")), await failure(() => figure.play("Rise"))]
        }
      })
      expect(seen).toEqual({
        hidden: ["black", "black", "black", "yellow", "black"],
        belowHidden: false,
        shown: ["red", "green", "blue", "black", "black"],
        hands: [
          [1, -3, 0],
          [-1, -3, 0]
        ],
        meshes: [2, 1, 6],
        slot: ["handslot.r", "sword"],
        failures: [
          'asset.unknown: The model "figure.glb" has no node "handslotr". Did you mean "handslot.r"?',
          'asset.unknown: The model "figure.glb" has no clip "Rise". Did you mean "Raise"?'
        ]
      })
    })

    it("applies unitsPerMeter once, below a scaled root and to an attached model", async () => {
      publish(second)
      const seen = await run(async ({ reload, model, colorsAt, at, place }) => {
        await reload()
        const [figure, sword] = [await model("figure.glb"), await model("sword.glb")]
        const alone = at(sword.node("Tip"))
        figure.attach("handslot.r", sword)
        place(figure, 0, 0, 2)
        figure.play("Salute", { time: 1 })
        const held = { tip: at(sword.node("Tip")), colors: await colorsAt([0, 1], [0, 2.5]) }
        figure.dispose()
        return { alone, held, dropped: at(sword.node("Tip")) }
      })
      expect(seen).toEqual({
        alone: [0.5, 0, 0],
        held: { tip: [0, 3, 0], colors: ["green", "blue"] },
        dropped: [0.5, 0, 0]
      })
    })

    it("keeps a model's lights, GPU instances and hidden nodes in each instance", async () => {
      const seen = await run(async ({ assets, add, colorsAt, place, setDaylight }) => {
        const template = await assets.template("lamp.glb")
        const [gone, kept, lower] = [1, 2, 3].map(() => add(template.instantiate()))
        gone.dispose()
        place(lower, 0, -3)
        lower.show("Spare")
        setDaylight(false)
        const colors = await colorsAt([-2, 0], [2, 0], [0, 0], [2, -3], [0, -3])
        kept.hide("Sun")
        lower.hide("Sun")
        const dark = await colorsAt([2, 0])
        setDaylight(true)
        return [...colors, ...dark]
      })
      expect(seen).toEqual(["red", "red", "black", "red", "green", "black"])
    })

    it("draws a sprite upright, at its size, in its own colours and with hard edges", async () => {
      const seen = await run(async ({ sprite, rgbAt, colorsAt, frame }, isLeftHanded) => {
        const flag = await sprite("flag.png")
        const points = [
          [-1.05, 0.05],
          [-0.95, 0.05],
          [-1.95, -0.95],
          [-0.5, -0.5],
          [0.5, 0.5],
          [-2.05, 0.5],
          [-1.5, 1.05]
        ]
        const front = await rgbAt(...points)
        const [[half]] = await rgbAt([1.5, -0.5])
        frame(8, [1, 0, 0])
        const side = await rgbAt(...points)
        flag.dispose()
        await sprite("flag.png", { billboard: false, anchor: [0, 0] })
        const edgeOn = await colorsAt([0.5, 1.5])
        frame(8, [0, 0, isLeftHanded ? -1 : 1])
        return {
          size: [flag.width, flag.height],
          front,
          half,
          side,
          edgeOn,
          flat: await colorsAt([0.5, 1.5], [0.5, 0.5])
        }
      }, title.includes("left"))
      const black = [0, 0, 0]
      const front = [[255, 0, 0], [0, 255, 0], [0, 0, 255], BROWN.slice(0, 3), black, black, black]
      expect(seen).toEqual({ size: [4, 2], front, half: 128, side: front, edgeOn: ["black"], flat: ["red", "blue"] })
    })

    it("shares GPU resources between instances, and frees them with the last", async () => {
      const seen = await run(async ({ model, sprite, gpu, objectCount, colorsAt, assets, failure }) => {
        const ids = ["figure.glb", "sword.glb", "lamp.glb"]
        const spawn = () => Promise.all([...ids.map(model), sprite("flag.png")])
        const count = async () => ({ ...(await gpu()), objects: objectCount() })
        // An engine makes a few things of its own on first use.
        const warmUp = await spawn()
        await count()
        for (const instance of warmUp) instance.dispose()
        const empty = await count()
        const [figure, ...others] = await spawn()
        const one = await count()
        const [twin, flag] = [await model("figure.glb"), await sprite("flag.png")]
        const [mine, theirs] = [figure.meshes("Skin")[0], twin.meshes("Skin")[0]]
        const shares = mine !== theirs && mine.geometry === theirs.geometry && mine.material === theirs.material
        twin.dispose()
        const moreTextures = (await count()).textures - one.textures
        const survivor = await model("figure.glb")
        for (const instance of [figure, figure, ...others, flag]) instance.dispose()
        const colors = await colorsAt([1, 0])
        assets.dispose()
        const failures = [await failure(() => survivor.play("Raise")), await failure(() => model("figure.glb"))]
        return { empty, one, shares, moreTextures, colors, failures, end: await count() }
      })
      expect(seen).toMatchObject({ shares: true, moreTextures: 0, colors: ["red"], end: seen.empty })
      expect(seen.one.buffers).toBeGreaterThan(seen.empty.buffers)
      expect(seen.failures).toEqual([
        'asset.disposed: The model "figure.glb" was disposed.',
        "asset.disposed: The binding was disposed."
      ])
    })

    it("loads meshopt, quantized positions and shared textures with no set-up", async () => {
      const glb = await packedSquare("../textures/old%20tiles.png")
      publish(packOf({ "models/a.glb": glb, "models/b.glb": glb }, { "textures/old tiles.png": tiles }))
      const seen = await run(async ({ reload, model, colorsAt, place, gpu }) => {
        await reload()
        const a = await model("models/a.glb")
        const before = await gpu()
        place(await model("models/b.glb"), 2, 2)
        const moreTextures = (await gpu()).textures - before.textures
        const colors = await colorsAt([-0.5, 0.5], [0.5, 0.5], [-0.5, -0.5], [0.9, -0.9], [1.1, 0])
        a.dispose()
        return { colors, moreTextures, other: await colorsAt([1.5, 2.5]) }
      })
      expect(seen).toEqual({ colors: ["red", "green", "blue", "yellow", "black"], moreTextures: 0, other: ["red"] })
    })

    it("makes instances from bytes alone, and says what is wrong with bad ones", async () => {
      const draco = { extensionsUsed: ["KHR_draco_mesh_compression"] }
      const glbs = {
        good: await packedSquare("tiles.png"),
        remote: await packedSquare(`${site().url}tiles.png`),
        draco: await packedSquare("tiles.png", draco),
        cycle: await packedSquare("tiles.png", { nodes: [{ children: [0] }] }),
        cut: sword().subarray(0, 16),
        tiles
      }
      const seen = await run(
        async ({ loadModel, add, colorsAt, failure }, arrays) => {
          const bytes = (name) => Uint8Array.from(arrays[name])
          const readFile = async () => bytes("tiles")
          const template = await loadModel(bytes("good").buffer, { readFile, unitsPerMeter: 2 })
          const square = add(template.instantiate())
          template.dispose()
          const colors = await colorsAt([-1.5, 1.5])
          square.dispose()
          const failures = [await failure(() => loadModel(bytes("good")))]
          for (const name of ["remote", "draco", "cycle", "cut", "tiles"]) {
            failures.push(await failure(() => loadModel(bytes(name), { name, readFile })))
          }
          const badImage = await failure(() => loadModel(bytes("good"), { readFile: async () => bytes("cut") }))
          return { colors, failures, badImage }
        },
        Object.fromEntries(Object.entries(glbs).map(([name, bytes]) => [name, [...bytes]]))
      )
      expect(seen.colors).toEqual(["red"])
      expect(seen.badImage).toMatch(/^asset.unreadable: The model "model" cannot be loaded\./)
      expect(seen.failures.map((text) => text.replace("asset.unreadable: The model ", ""))).toEqual([
        '"model" needs the file "tiles.png". Give a readFile option.',
        `"remote" cannot be loaded. The URI "${site().url}tiles.png" is remote, and nothing is downloaded.`,
        '"draco" cannot be loaded. It needs the extension KHR_draco_mesh_compression, which this binding does not load.',
        '"cycle" cannot be loaded. Its nodes do not form a tree.',
        `"cut" cannot be loaded. The GLB is cut short: its content needs ${sword().length} bytes, but the file has 16.`,
        '"tiles" cannot be loaded. It is not a GLB file.'
      ])
    })

    it("refuses an unknown id and another kind", async () => {
      const seen = await run(({ assets, failure }) =>
        Promise.all([failure(() => assets.model("figur.glb")), failure(() => assets.model("flag.png"))])
      )
      expect(seen[0]).toMatch(/^asset.unknown: .*"figure.glb"/)
      expect(seen[1]).toBe('asset.kind: The asset "flag.png" is a sprite, not a model.')
    })

    it("swaps changed assets into living instances, and keeps what the game did to them", async () => {
      await run(async (stage) => {
        const [figure, sword] = [await stage.model("figure.glb"), await stage.model("sword.glb")]
        const flag = await stage.sprite("flag.png")
        stage.place(figure, 2, 0, 2)
        stage.place(flag, -2, 2)
        figure.play("Raise", { time: 0.25, speed: 0.5 })
        figure.hide("Shield")
        figure.attach("handslot.r", sword)
        // three.js uploads only what is in view.
        stage.frame(20)
        stage.kept = { figure, sword, flag, gpu: await stage.gpu(), objects: stage.objectCount() }
        stage.frame(8)
      })
      publish(second)
      const seen = await run(async ({ reload, kept: { figure, sword, flag }, assets, colorsAt, rgbAt, at }) => {
        await reload()
        const state = [figure.clip, figure.time, figure.nodeNames.at(-1), flag.width]
        assets.update(1)
        figure.seek(figure.time + 0.25)
        const [[red, green]] = await rgbAt([-2, 3.5])
        return {
          state,
          tip: at(sword.node("Tip")),
          colors: await colorsAt([2, 1], [2, 2.5], [1.75, -2], [-3.5, 3.5], [-0.5, 0.5]),
          isSmooth: red > 60 && green > 60
        }
      })
      expect(seen).toEqual({
        state: ["Raise", 0.25, "Hat", 4],
        tip: [2, 3, 0],
        colors: ["green", "blue", "black", "red", "yellow"],
        isSmooth: true
      })
      publish(first)
      const back = await run(async ({ reload, kept, gpu, objectCount, frame }) => {
        frame(20)
        await reload()
        return [kept.gpu, kept.objects, await gpu(), objectCount()]
      })
      expect(back.slice(2)).toEqual(back.slice(0, 2))
    })

    it("outlives a broken reload, and one that takes an attachment's node away for a while", async () => {
      const step = (glb) => {
        publish(packOf({ "figure.glb": glb, "sword.glb": sword() }))
        return run(async ({ reload, kept, at, errors }) => {
          await reload()
          return [at(kept.node("Tip")), errors.splice(0)]
        })
      }
      await run(async (stage) => {
        stage.kept = await stage.model("sword.glb")
        ;(await stage.model("figure.glb")).attach("handslot.r", stage.kept)
      })
      expect(await step(figure().subarray(0, 99))).toEqual([[3, 0, 0], ["asset.unreadable"]])
      expect(await step(figure({ slot: "renamed" }))).toEqual([[1, 0, 0], []])
      expect(await step(figure())).toEqual([[3, 0, 0], []])
    })

    if (module !== "babylon") return

    it("follows the scene's frames, and ends with its root or its scene", async () => {
      const seen = await run(async ({ bindPack, pack, scene, newScene, objectCount, failure, model }) => {
        const before = objectCount()
        const assets = bindPack(pack, scene)
        const figure = await assets.model("figure.glb")
        figure.play("Raise")
        scene.useConstantAnimationDeltaTime = true
        for (let frame = 0; frame < 5; frame++) scene.render()
        const { time } = figure
        const sword = await model("sword.glb")
        figure.attach("handslot.r", sword)
        figure.root.dispose()
        const left = objectCount() - before
        assets.dispose()
        const other = newScene()
        const orphan = await bindPack(pack, other).model("sword.glb")
        other.dispose()
        return { time, left, orphan: await failure(() => orphan.node("Tip")) }
      })
      expect(seen).toEqual({
        time: expect.closeTo(0.08, 6),
        left: 0,
        orphan: 'asset.disposed: The model "sword.glb" was disposed.'
      })
    })
  })
})
