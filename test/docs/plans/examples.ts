import { join } from "node:path"
import { expect } from "vitest"
import { PROJECT, readTree } from "../../support/cli.ts"
import { sha256 } from "../../support/projects.ts"
import { assetsOf, pictureOf, under } from "../fixtures.ts"
import type { Plan } from "../plan.ts"

const filesOf = (name: string) =>
  Object.fromEntries(
    Object.entries(readTree(join(PROJECT, "examples", name))).filter(([path]) => !/^(dist|node_modules)\//.test(path))
  )

export const EXAMPLES: Plan[] = [
  {
    page: "examples/game-assets/README.md",
    files: () => filesOf("game-assets"),
    steps: {
      "ashfox build": async ({ shell, project, has, read }) => {
        await shell()
        const assets = Object.values(assetsOf(project, "dist/game/current/game-assets"))
        expect(assets.map(({ kind, clips, variants }) => [kind, (clips ?? variants)?.length])).toEqual([
          ["model", 3],
          ["sprite", undefined],
          ["sound", 3]
        ])
        expect(has("dist/game/current/voxel_game.zip")).toBe(true)
        expect(pictureOf(read("walk.png")).width).toBe(1280)
      }
    }
  },
  {
    page: "examples/resource-pack/README.md",
    files: () => filesOf("resource-pack"),
    steps: {
      "ashfox build": async ({ shell, has }) => {
        await shell()
        const promised = [
          "dist/game/current/game-assets/assets.json",
          "dist/glade/current/resource-pack/pack.mcmeta",
          "dist/glade/current/glade.zip",
          "dist/exports/snail_bedrock/current/models/entity/snail.geo.json"
        ]
        expect(promised.filter((path) => !has(path))).toEqual([])
      }
    }
  },
  {
    page: "examples/embed/README.md",
    files: () => under("examples/embed", filesOf("embed")),
    steps: {
      "node examples": async ({ shell }) => {
        // "npm test" has installed and built already.
        expect((await shell({ lines: (line) => !line.startsWith("npm ") }))[0]).toMatch(/sprite/)
      }
    }
  },
  {
    page: "examples/scene/README.md",
    files: () => ({ ...filesOf("scene"), ...under("../game-assets", filesOf("game-assets")) }),
    steps: {
      "vite build": async ({ shell, project, has }) => {
        await shell()
        expect(has("dist/site/index.html")).toBe(true)
        expect(assetsOf(project, "dist/site")).toHaveProperty(["@assets/terrace.scene.yaml"])
      },
      "make-sources": async ({ shell, tree }) => {
        const kept = [tree("assets"), tree("shared")]
        await shell()
        const digests = (trees) => trees.flatMap(Object.entries).map(([path, bytes]) => `${path} ${sha256(bytes)}`)
        expect(digests([tree("assets"), tree("shared")])).toEqual(digests(kept))
      }
    }
  }
]
