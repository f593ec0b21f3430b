import { expect } from "vitest"
import { pngOf } from "../../support/images.ts"
import { assetsOf } from "../fixtures.ts"
import type { Plan, Step } from "../plan.ts"
import type { Project } from "../project.ts"

const shipped = (project: Project, folder: string, id: string) =>
  project.json(`${folder}/${assetsOf(project, folder)[id].files[0].path}`)

const TABLE = [
  ["sword", "1,5"],
  ["shield", "2"]
]

const buildsTable: Step = async ({ project, run }) => {
  await run("ashfox build art --out commas --plugin tables.mjs")
  expect(shipped(project, "commas", "prices.csv")).toEqual([["sword;1", "5"], ["shield;2"]])
}

export const PLUGINS: Plan[] = [
  {
    page: "docs/guides/plugins.md",
    files: () => ({ "art/prices.csv": "sword;1,5\nshield;2\n", "art/a.png": pngOf(1, 1), "art/b.png": pngOf(2, 1) }),
    steps: {
      'name: "tables"': buildsTable,
      "--separator": async ({ shell, project }) => {
        await shell()
        expect(shipped(project, "dist", "prices.csv")).toEqual(TABLE)
      },
      "from-code": async ({ node, project }) => {
        await node()
        expect(shipped(project, "from-code", "prices.csv")).toEqual(TABLE)
      },
      "--out listed": async ({ shell, project }) => {
        await shell()
        expect(shipped(project, "listed", "sprites.json")).toEqual(["a.png", "b.png"])
      },
      applyToPack: async ({ write, run, project }) => {
        write({ "art/a.png": pngOf(3, 3) })
        await run("ashfox build art --out listed --plugin sprite-list.mjs")
        expect(shipped(project, "listed", "sprites.json")).toEqual(["a.png", "b.png"])
      },
      PluginSettings: async ({ node }) => {
        expect((await node({ after: "return plugin.formats[0].extensions" })).result).toEqual(["note"])
      }
    }
  }
]
