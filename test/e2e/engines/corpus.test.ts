import { readFileSync } from "node:fs"
import { beforeAll, expect, it } from "vitest"
import { independentReader } from "../../support/gltf-check.ts"
import { corpusPath, describeWith } from "../../support/needs.ts"
import { buildPack, colorError, forEachEngine, mismatch } from "./harness.ts"

const FILES = {
  "knight.glb": "characters/kaykit-adventurers/Knight.glb",
  "fox.glb": "characters/Fox/glTF-Binary/Fox.glb"
}

/** Where a node is at the time of one of a clip's keys, by glTF-Transform. */
const keyPose = async (id: string, clipName: string, nodeName: string) => {
  const root = (await (await independentReader()).read(corpusPath(FILES[id]))).getRoot()
  const clip = root.listAnimations().find((animation) => animation.getName() === clipName)!
  const inputs = clip.listSamplers().map((sampler) => [...sampler.getInput()!.getArray()!])
  const time = inputs.sort((a, b) => b.length - a.length)[0][7]
  for (const channel of clip.listChannels()) {
    const sampler = channel.getSampler()!
    const key = [...sampler.getInput()!.getArray()!].findLastIndex((keyTime) => keyTime <= time)
    const setter = { translation: "setTranslation", rotation: "setRotation", scale: "setScale" }[
      channel.getTargetPath()!
    ]
    channel.getTargetNode()![setter](sampler.getOutput()!.getElement(key, []))
  }
  const node = root.listNodes().find((other) => other.getName() === nodeName)!
  return { time, position: node.getWorldTranslation() }
}

describeWith(["chromium", "corpus"], "real assets in an engine", () => {
  let characters, optimized, game
  const silhouettes = {}
  beforeAll(async () => {
    const sources = Object.entries(FILES).map(([id, path]) => [id, readFileSync(corpusPath(path))])
    ;[characters, optimized, game] = await Promise.all([
      buildPack(Object.fromEntries(sources)),
      buildPack(Object.fromEntries(sources), "--encoding", "optimized", "--textures", "webp", "--share-textures"),
      buildPack(corpusPath("game"))
    ])
  })

  forEachEngine(({ run, publish }) => {
    it.each([
      { id: "knight.glb", clip: "Running_A", bone: "handslot.r", units: 4 },
      { id: "fox.glb", clip: "Walk", bone: "b_RightHand_08", units: 200 }
    ])("poses $id as its file says, and draws it as the other engines do, optimized or not", async (given) => {
      const { time, position } = await keyPose(given.id, given.clip, given.bone)
      const look = (pack) => {
        publish(pack)
        return run(
          async ({ reset, open, model, frame, at, silhouette, pixels }, { id, clip, bone, units, time }) => {
            reset()
            const assets = await open("pack/")
            const character = await model(id)
            frame(units, [1, 0.3, 1], [0, units / 4, 0])
            const resting = await silhouette()
            character.play(clip)
            assets.update(time)
            return { position: at(character.node(bone)), resting, moving: await silhouette(), pixels: await pixels() }
          },
          { ...given, time }
        )
      }
      const [seen, small] = [await look(characters), await look(optimized)]
      expect(Math.hypot(...small.position.map((part, axis) => part - position[axis]))).toBeLessThan(given.units / 1000)
      expect(mismatch(seen.moving, small.moving)).toBeLessThan(0.01)
      expect(colorError(seen.pixels, small.pixels)).toBeLessThan(3)
      expect(seen.position).toEqual(position.map((part) => expect.closeTo(part, 2)))
      expect(mismatch(seen.resting, seen.moving)).toBeGreaterThan(0.1)
      silhouettes[given.id] ??= seen.moving
      expect(mismatch(silhouettes[given.id], seen.moving)).toBeLessThan(0.02)
    })

    it("takes the Knight's spare arms away, and nothing else", async () => {
      publish(characters)
      const seen = await run(async ({ open, model, frame, silhouette }) => {
        await open("pack/")
        const knight = await model("knight.glb")
        frame(4, [1, 0.3, 1], [0, 1, 0])
        const area = async () => (await silhouette()).replaceAll("0", "").length
        const armed = await area()
        const arms = knight.nodeNames.filter((name) => /Sword|Shield/.test(name))
        knight.hide(...arms)
        const bare = await area()
        knight.show("1H_Sword")
        const withSword = await area()
        return { areas: [bare, withSword, armed], arms: arms.length, clips: knight.clips.length }
      })
      expect(seen).toMatchObject({ arms: 7, clips: 76 })
      const [bare, withSword, armed] = seen.areas
      expect([bare > 1500, withSword > bare, armed > withSword]).toEqual([true, true, true])
    })

    it("draws every model and sprite of a game, and loads every sound", async () => {
      publish(game)
      const seen = await run(async (stage) => {
        const assets = await stage.open("pack/")
        stage.frame(3, [1, 1, 1])
        const works = {}
        for (const { id, kind } of stage.pack.assets) {
          const asset = kind === "sound" ? await assets.sound(id) : await stage[kind](id)
          // The shadow is black, and so is the stage.
          works[id] =
            kind === "sound" ? asset.play().playing : id.includes("shadow") || (await stage.silhouette()).includes("1")
          asset.dispose()
        }
        return works
      })
      expect(Object.keys(seen).length).toBeGreaterThanOrEqual(25)
      expect(Object.keys(seen).filter((id) => !seen[id])).toEqual([])
    })
  })
})
