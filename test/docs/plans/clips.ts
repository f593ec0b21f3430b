import { expect } from "vitest"
import { walker } from "../../support/walkers.ts"
import { assetsOf } from "../fixtures.ts"
import type { Plan } from "../plan.ts"

export const CLIPS: Plan[] = [
  {
    page: "docs/guides/shared-clips.md",
    needs: "chromium",
    files: async () => ({
      "art/heroes/knight.glb": await walker(),
      "art/moves/walk.glb": await walker({ mesh: false, moves: [{ name: "mixamo.com", forward: 3 }] })
    }),
    steps: {
      inPlace: async ({ run, project }) => {
        await run("ashfox build art --out first")
        expect(assetsOf(project, "first")["heroes/knight.glb"].clips).toMatchObject([{ name: "walk", speed: 1.5 }])
      },
      "ashfox build": async ({ shell, project }) => {
        await shell()
        expect(assetsOf(project, "site/pack")["heroes/knight.glb"].needs).toEqual(["moves/walk.glb"])
      },
      bindPack: async ({ chromium }) => {
        expect(await chromium({ after: "return [knight.clip, speed]" })).toEqual(["walk", 1.5])
      }
    }
  }
]
