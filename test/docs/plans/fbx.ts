import { expect } from "vitest"
import { mixamoFigure } from "../../support/fbx-files.ts"
import { assetsOf } from "../fixtures.ts"
import type { Plan } from "../plan.ts"

export const FBX: Plan[] = [
  {
    page: "docs/reference/models.md",
    files: () => ({
      "art/knight.fbx": mixamoFigure({ skin: true }),
      "art/Fast Run.fbx": mixamoFigure({ degrees: 40 })
    }),
    steps: {
      "art/knight.fbx": async ({ shell, project, read }) => {
        await shell()
        expect(assetsOf(project, "public/game-assets")).toMatchObject({
          "Fast Run.fbx": { kind: "model", clips: [{ name: "Fast Run" }] },
          "knight.fbx": { kind: "model", clips: [] }
        })
        expect(String(read("knight.png").subarray(1, 4))).toBe("PNG")
      }
    }
  }
]
