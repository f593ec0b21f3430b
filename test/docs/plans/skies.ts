import { expect } from "vitest"
import { sunnySky } from "../../support/skies.ts"
import type { Plan } from "../plan.ts"
import { THREE_SCENE } from "./engines.ts"

export const SKIES: Plan[] = [
  {
    page: "docs/guides/three-and-babylon.md",
    needs: "chromium",
    files: async () => ({ "art/skies/noon.exr": sunnySky(64) }),
    steps: {
      "assets.environment": async ({ run, chromium }) => {
        await run("ashfox build art --out site/assets")
        const after =
          "return [scene.environment === sky.texture, scene.background === sky.texture, scene.environmentIntensity]"
        expect(await chromium({ before: THREE_SCENE, after })).toEqual([true, true, 0.5])
      }
    }
  }
]
