import { expect } from "vitest"
import { pngOf } from "../../support/images.ts"
import { assetsOf, beep, character, under } from "../fixtures.ts"
import type { Plan } from "../plan.ts"

export const RUNTIME: Plan[] = [
  {
    page: "docs/guides/tiers-and-groups.md",
    needs: "chromium",
    files: () => Object.fromEntries(["tree", "rock", "sky"].map((name, at) => [`levels/${name}.png`, pngOf(8, 8, at)])),
    steps: {
      '"tiers"': async ({ run, json }) => {
        await run("ashfox build levels --out site/levels")
        expect(json("site/levels/assets.json").tiers[1].assets).toMatchObject(Array(3).fill({ resolution: 0.5 }))
      },
      "pack.release": async ({ chromium }) => {
        const before = "const logged: unknown[] = []; console.log = (line) => logged.push(line)"
        const after = 'return [logged.at(-1), pack.tier, pack.group("cave")]'
        expect(await chromium({ before, after })).toEqual([1, "low", ["rock.png", "sky.png"]])
      },
      "assets.group": async ({ chromium }) => {
        const before = "const logged: unknown[] = []; console.log = (line) => logged.push(line)"
        expect(await chromium({ before, after: "return [logged.at(-1), cave.ids]" })).toEqual([
          1,
          ["rock.png", "sky.png"]
        ])
      }
    }
  },
  {
    page: "docs/formats/pack.md",
    needs: "chromium",
    files: async () => ({ "art/models/Big Tree.glb": await character([]) }),
    steps: {
      glbUrl: async ({ run, chromium, project }) => {
        await run("ashfox build art --out site/assets")
        expect(await chromium({ after: "return (await (await fetch(glbUrl)).arrayBuffer()).byteLength" })).toBe(
          assetsOf(project, "site/assets")["models/Big Tree.glb"].files[0].byteLength
        )
      }
    }
  },
  {
    page: "docs/reference/runtime.md",
    needs: "chromium",
    files: async () => ({
      "griffin.glb": await character(["walk"]),
      "hit.wav": beep(),
      ".ashfoxworkspace": {
        exports: [
          { name: "griffin", file: "griffin.glb" },
          { name: "hit", file: "hit.wav" }
        ],
        packs: [
          {
            name: "game",
            assets: [
              { id: "creature.griffin", source: "griffin" },
              { id: "sfx.claw_hit", source: "hit" }
            ]
          }
        ]
      }
    }),
    steps: {
      "creature.griffin": async ({ run, write, tree, chromium, project }) => {
        await run("ashfox build")
        write(under("site", tree("dist/game/current/")))
        const [model, sound] = Object.values(assetsOf(project, "site/game-assets")).map(
          ({ files }) => files[0].byteLength
        )
        expect(
          await chromium({
            before: "const logged: unknown[] = []; console.log = (line) => logged.push(line)",
            after: "return [...logged.slice(-2), glb.length]"
          })
        ).toEqual([`${model + sound} of ${model + sound} bytes`, [{ name: "walk", durationSeconds: 1 }], model])
      }
    }
  },
  {
    page: "docs/reference/runtime.md",
    needs: "chromium",
    files: () => ({ "base/coin.png": pngOf(2, 2), "level/hit.wav": beep() }),
    steps: {
      createStore: async ({ run, chromium, read }) => {
        await run("ashfox build base --out site/base")
        await run("ashfox build level --out site --archive --name level-2")
        const after = 'return [(await base.bytes("coin.png")).length, (await level.bytes("hit.wav")).length]'
        expect(await chromium({ after })).toEqual([read("base/coin.png").length, read("level/hit.wav").length])
      }
    }
  }
]
