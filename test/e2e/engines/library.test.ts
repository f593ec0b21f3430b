import { beforeAll, expect, it } from "vitest"
import { loadingLine } from "../../../src/domain/deliveries/library/usage.ts"
import { describeWith } from "../../support/needs.ts"
import { forEachEngine } from "./harness.ts"
import { smallLibrary } from "./library-sources.ts"

const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 2))
const handAt = (degrees: number, size = 1, hips = size) =>
  near(size * Math.cos((degrees * Math.PI) / 180), hips + size * Math.sin((degrees * Math.PI) / 180), 0)

describeWith("chromium", "a library's items in an engine", () => {
  const files = smallLibrary()

  forEachEngine(({ run, publish, module }) => {
    beforeAll(() => publish(files))

    it("shows a placeholder at once, and then the model in its place", async () => {
      const seen = await run(async ({ library, rgbAt, colorsAt, failure }) => {
        const lib = await library("pack/")
        const short = lib.character("short", { position: [0, -2, 0] })
        const before = short.model === undefined && short.root.position.y
        await short.ready
        const ghost = lib.character("shrot")
        const refusal = await failure(() => ghost.ready)
        const [ghostly, vacated] = await rgbAt([0, 0.8], [0, -1.7])
        const gone = lib.character("tall")
        gone.dispose()
        return {
          before,
          shown: [ghostly[0] > 30, vacated[0] > 30, ...(await colorsAt([0.3, -1]))],
          refusals: [
            refusal,
            await failure(() => lib.bindClips(gone)),
            await failure(() => lib.character("ridge").ready)
          ]
        }
      })
      expect(seen).toEqual({
        before: -2,
        shown: [true, false, "red"],
        refusals: [
          expect.stringMatching(/^asset.unknown: .*"short"/),
          'asset.disposed: The character "tall" was disposed.',
          expect.stringMatching(/^asset.kind: /)
        ]
      })
    })

    it("runs each line that the viewer and the gallery show", async () => {
      const lines = [
        [loadingLine("character", "short", { tier: "low" }), "ready"],
        [loadingLine("clips", "moves", { performer: "short" }), "group"],
        [loadingLine("clips", "moves"), "byteLength"],
        [loadingLine("prop", "lamp"), "root"],
        [loadingLine("material", "tiles-flat", { variant: "grey", tier: "low" }), "name"],
        [loadingLine("texture", "tiles"), "maps"]
      ]
      const seen = await run(async ({ library }, lines) => {
        const lib = await library("pack/")
        const has: boolean[] = []
        for (const [line, member] of lines) {
          const [made] = await new Function("library", `return (async () => [${line}])()`)(lib)
          await made.ready
          has.push(member in made)
        }
        lib.dispose()
        return has
      }, lines)
      expect(seen).toEqual(lines.map(() => true))
    })

    it("loads copies of a prop by id, and takes them away again", async () => {
      const seen = await run(async ({ library, colorsAt, failure }) => {
        const lib = await library("pack/")
        const [first] = await Promise.all([lib.prop("lamp"), lib.prop("lamp", { position: [0, 1, 0] })])
        const spawned = await lib.command("lib.spawn", { id: "lamp", position: [0, -1, 0] })
        const lit = async () => (await colorsAt([1, 0], [1, 1], [1, -1])).map((color) => color === "yellow")
        const all = await lit()
        first.dispose()
        const others = await lit()
        const late = failure(() => lib.prop("lamp"))
        lib.dispose()
        return {
          spawned,
          refusals: [await late, await failure(() => lib.prop("short"))],
          lit: [all, others, await lit()]
        }
      })
      expect(seen).toMatchObject({
        spawned: { ok: true, result: { height: 0.5, meshes: 1 } },
        refusals: ['asset.disposed: The prop "lamp" was disposed.', expect.stringMatching(/^asset.kind: /)],
        lit: [
          [true, true, true],
          [false, true, true],
          [false, false, false]
        ]
      })
    })

    it("plays the engine's own animations, leaves no bone behind, and does not stretch a taller skeleton", async () => {
      const seen = await run(async ({ library, showGroup, at }) => {
        const lib = await library("pack/")
        const poses = {}
        for (const id of ["short", "tall"]) {
          const character = lib.character(id)
          const { groups, group } = await lib.bindClips(character)
          const hand = character.model.node("Hips/Hand")
          character.model.play("Run", { time: 0.25 })
          const sampled = at(hand)
          character.model.stop()
          poses[id] = [
            ["Jump", 0.5],
            ["Walk", 0.5],
            ["Ease", 0.5]
          ].map(([name, time]) => {
            const playing = group(name)
            showGroup(playing, time)
            const place = at(name === "Ease" ? character.model.node("Hips") : hand)
            playing.stop()
            return place
          })
          poses[id].push(sampled, groups.length)
        }
        return poses
      })
      expect(seen).toEqual({
        short: [handAt(90, 1, 1.5), handAt(20), near(0.5, 1.5, 0), handAt(40), 5],
        tall: [handAt(90, 2, 3), handAt(20, 2), near(1, 3, 0), handAt(40, 2), 5]
      })
    })

    it("assembles parts on one skeleton", async () => {
      const seen = await run(async ({ library, showGroup, colorsAt }) => {
        const lib = await library("pack/")
        const dressed = lib.character("dressed")
        const { group } = await lib.bindClips(dressed)
        const resting = await colorsAt([0.3, 1], [1, 1], [2, 1], [-1, 1])
        showGroup(group("Jump"), 0.5)
        const { model } = dressed
        const [body, glove] = model.meshes().filter(({ skeleton }) => skeleton?.bones.length === 3)
        return {
          resting,
          jumping: await colorsAt([0, 1.8], [0, 2.5], [0, 3.5], [-1, 1.5], [1, 1]),
          bones: [model.nodes("Hips").length, model.nodes("Hips/Tail").length, body.skeleton === glove.skeleton]
        }
      })
      expect(seen).toEqual({
        resting: ["red", "green", "yellow", "blue"],
        jumping: ["red", "green", "yellow", "blue", "black"],
        bones: [1, 1, true]
      })
    })

    it("blends idle, walk and run by speed, in step, and fires notifies", async () => {
      const seen = await run(async ({ library, at }) => {
        const lib = await library("pack/")
        const short = lib.character("short")
        const heard = []
        const onNotify = ({ name, data, clip }) => heard.push([name, data ?? clip].join(" "))
        const hands = []
        let player
        // Half of a cycle at each speed.
        for (const [speed, seconds] of [
          [0, 1],
          [0.5, 0.75],
          [1, 0.5],
          [2, 0.375],
          [3, 0.25]
        ]) {
          player = await lib.locomotion(short, { speed })
          lib.update(seconds)
          hands.push(at(short.model.node("Hips/Hand")))
        }
        player = await lib.locomotion(short, { speed: 1, onNotify })
        for (let frame = 0; frame < 16; frame++) lib.update(1 / 8)
        player.go("jump")
        lib.update(1.5)
        return { hands, heard, state: player.state }
      })
      expect(seen).toEqual({
        hands: [0, 10, 20, 30, 40].map((degrees) => handAt(degrees)),
        heard: ["step left", "step right", "step left", "step right", "land Jump"],
        state: "move"
      })
    })

    it("shows bricks of one size on walls of any size and direction", async () => {
      const seen = await run(async ({ library, wall, colorsAt, frame }) => {
        const lib = await library("pack/")
        const material = await lib.material("tiles-world")
        const tile = (x, y) =>
          [
            [0.5, -0.25],
            [1.5, -0.25],
            [0.5, -0.75],
            [1.5, -0.75]
          ].map(([u, v]) => [x + u, y + v])
        wall(material, [-3, 2], [2, 2])
        wall(material.clone("copy"), [1, -2], [6, 4])
        const front = await colorsAt(...tile(-4, 3), ...tile(-2, 0), ...tile(2, -3))
        wall(material, [0, 0], [8, 8], Math.PI / 2)
        frame(8, [1, 0, 0])
        return [...front, ...(await colorsAt(...tile(0, 0)))]
      })
      expect(seen).toEqual(Array(4).fill(["red", "green", "blue", "yellow"]).flat())
    })

    it("draws a material's variants, and lights a normal map from above", async () => {
      const seen = await run(async ({ library, wall, colorsAt, rgbAt, failure }) => {
        const lib = await library("pack/")
        const show = async (id, variant, x, y) =>
          wall(await lib.material(id, { variant, uvOrigin: "bottom" }), [x, y], [2, 2])
        await Promise.all(
          [undefined, "twice", "turned", "grey"].map((variant, at) => show("tiles-flat", variant, 2 * at - 3, 3))
        )
        await Promise.all([show("ridge", undefined, -3, -1), show("ridge", "world", 1, -1)])
        const lit = (await rgbAt([-3, -0.5], [-3, -1.5], [1, -0.5], [1, -1.5])).map(([red]) => red)
        return {
          plain: await colorsAt([-3.5, 3.5], [-2.5, 3.5], [-3.5, 2.5]),
          twice: await colorsAt([-1.75, 3.5], [-1.25, 3.5], [-0.75, 3.5]),
          turned: await colorsAt([0.5, 3.75], [0.5, 3.25], [1.5, 3.75]),
          grey: (await rgbAt([3, 3]))[0][0],
          brighterAbove: [lit[0] - lit[1] > 20, lit[2] - lit[3] > 20],
          refusal: await failure(() => lib.material("tiles-flat", { variant: "gray" }))
        }
      })
      expect(seen).toEqual({
        plain: ["red", "green", "blue"],
        twice: ["red", "green", "red"],
        turned: ["blue", "yellow", "red"],
        grey: expect.closeTo(123, -1),
        brighterAbove: [true, true],
        refusal: 'asset.unknown: The material "tiles-flat" has no variant "gray". Did you mean "grey"?'
      })
    })

    it("shares textures, and gives everything back", async () => {
      const seen = await run(async ({ library, wall, gpu, objectCount }) => {
        const lib = await library("pack/")
        const count = async () => ({ ...(await gpu()), objects: objectCount() })
        const walls = [0, 1, 2].map((x) => wall(undefined, [x, 0], [1, 1]))
        const blank = walls[0].material
        const fill = async () => {
          const ids = [["tiles-flat"], ["tiles-world"], ["tiles-flat", { variant: "twice" }]]
          const counts = []
          for (const [at, given] of ids.entries()) {
            walls[at].material = await lib.material(...given)
            counts.push((await gpu()).textures)
          }
          const { maps } = await lib.textures("tiles")
          const shared = walls
            .slice(0, 2)
            .map(({ material }) => (material.map ?? material.albedoTexture) === maps.baseColor)
          await Promise.all(["short", "short", "dressed"].map((id) => lib.bindClips(lib.character(id))))
          await gpu()
          for (const one of walls) one.material = blank
          lib.dispose()
          return { shared, growth: counts[2] - counts[0], after: await count() }
        }
        // An engine makes a few things of its own on first use.
        return [await fill(), await fill()]
      })
      expect(seen[1]).toEqual({ shared: [true, true], growth: 0, after: seen[0].after })
    })

    it("takes an agent's commands", async () => {
      const seen = await run(async ({ library, wall, colorsAt }) => {
        const lib = await library("pack/")
        wall(undefined, [3, -3], [2, 2])
        const answers = [
          await lib.command("lib.material", { id: "tiles-world", mesh: "wall" }),
          await lib.command("lib.spawn", { id: "short", position: [0, -3, 0], clip: "Jump" }),
          await lib.command("lib.spawn", { id: "short", position: [1, 2] }),
          await lib.command("lib.spawn", { id: "short", clip: "Jumb" })
        ]
        lib.update(0.5)
        return { answers, colors: await colorsAt([2.5, -2.25], [0, -1.2], [0.3, 1]) }
      })
      expect(seen.colors).toEqual(["red", "red", "black"])
      expect(seen.answers).toMatchObject([
        { ok: true, result: { id: "tiles-world", maps: ["baseColor"], meshes: 1 } },
        { ok: true, result: { id: "short", position: [0, -3, 0], clip: "Jump", meshes: 1 } },
        { ok: false, error: { code: "command.arguments" } },
        { ok: false, error: { message: 'The model "short" has no clip "Jumb". Did you mean "Jump"?' } }
      ])
    })

    if (module !== "babylon") return
    it("uses the last scene, follows its clock, and ends with it", async () => {
      const seen = await run(async ({ AssetLibrary, newScene, scene, failure }) => {
        const other = Object.assign(newScene(), { useConstantAnimationDeltaTime: true })
        const lib = await new AssetLibrary().open("pack/")
        const [walker, runner] = [lib.character("short"), lib.character("short")]
        const player = await lib.locomotion(walker, { speed: 1 })
        const { group } = await lib.bindClips(runner)
        const material = await lib.material("ridge", { scene })
        group("Run").play()
        other.activeCamera = new scene.activeCamera.constructor("eye", walker.root.position.clone(), other)
        for (let frame = 0; frame < 10; frame++) other.render()
        const facts = [walker.root.getScene() === other, material.getScene() === scene, material.getClassName()]
        const moved = [player.layers[0].time, runner.model.node("Arm.r").rotationQuaternion.z > 0.1]
        other.dispose()
        material.dispose()
        return [...facts, ...moved, await failure(() => lib.bindClips(walker))]
      })
      expect(seen).toEqual([
        true,
        true,
        "PBRMaterial",
        expect.closeTo(0.16),
        true,
        expect.stringMatching(/^asset.disposed/)
      ])
    })
  })
})
