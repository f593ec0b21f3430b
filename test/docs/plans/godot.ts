import { expect } from "vitest"
import { pngOf } from "../../support/images.ts"
import { walker } from "../../support/walkers.ts"
import { under } from "../fixtures.ts"
import type { Plan } from "../plan.ts"
import { filesOf } from "./examples.ts"

/** test/hosts runs such scripts in Godot. Here, each name that the code takes from the script must be in it. */
const expectDeclared = (code: string, script: unknown) => {
  const names = [...code.matchAll(/\bAssets\.(\w+)/g)].map(([, name]) => name)
  expect(names.length).toBeGreaterThan(0)
  for (const name of names) expect(`${script}`).toMatch(new RegExp(`^(const|static func) ${name}\\b`, "m"))
}

export const GODOT: Plan[] = [
  {
    page: "docs/guides/godot.md",
    files: async () => ({
      "art/heroes/knight.glb": await walker({ moves: [{ name: "walk" }] }),
      "art/ui/coin.png": pngOf(4, 4),
      "game/project.godot": ""
    }),
    steps: {
      "ashfox build": async ({ shell, has }) => {
        await shell()
        expect(has("game/pack/heroes/knight.glb")).toBe(true)
      },
      add_child: ({ text, read }) => expectDeclared(text, read("game/assets.gd"))
    }
  },
  {
    page: "examples/godot/README.md",
    files: () => ({ ...under("godot", filesOf("godot")), ...under("game-assets", filesOf("game-assets")) }),
    steps: {
      "ashfox build": async ({ shell, read }) => {
        await shell()
        expectDeclared(`${read("godot/main.gd")}`, read("godot/assets.gd"))
      }
    }
  }
]
