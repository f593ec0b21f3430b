import { buffer } from "node:stream/consumers"
import { expect, onTestFinished } from "vitest"
import { folderOf } from "../../support/cli.ts"
import { pngOf } from "../../support/images.ts"
import { texturedGltf } from "../../support/projects.ts"
import { serve } from "../../support/server.ts"
import { startRedis, WRITER } from "../../support/services.mjs"
import { photo, pngBytes } from "../../support/textures.ts"
import { assetsOf, studioLibrary, under } from "../fixtures.ts"
import type { Plan } from "../plan.ts"
import type { Project } from "../project.ts"
import { linesOf } from "../shell.ts"

/** Puts a pack and a library on a server, and then builds a pack that has one more sprite. */
const deploy = async (project: Project) => {
  const { files, publicKey } = await studioLibrary()
  project.write({ "art/coin.png": pngOf(2, 2), "studio.pub": publicKey })
  await project.run("ashfox build art --out public/game-assets")
  const cdn = await serve({ ...under("library", files), ...under("game", project.tree("public/game-assets")) })
  project.servers["https://cdn.example.com/"] = cdn.url
  project.write({ "art/gem.png": pngOf(3, 3) })
  await project.run("ashfox build art --out public/game-assets")
}

/** The pages' bucket, in memory. A real S3 server takes 20 seconds to start, and e2e/team.test.ts has one. */
const startBucket = async ({ env, servers }: Project) => {
  const entries: Record<string, Uint8Array> = {}
  const { url } = await serve(entries, {
    intercept: async (path, response, request) => {
      if (request.method !== "PUT") return false
      entries[path] = await buffer(request)
      response.end()
      return true
    }
  })
  Object.assign(env, WRITER, { AWS_ENDPOINT_URL: url })
  servers["s3://my-bucket"] = "s3://my-bucket"
  return entries
}

/** A Redis, and a texture that no cache has seen. */
const startFarm = async ({ env, servers, write }: Project, seed: number) => {
  const redis = await startRedis(folderOf(), "password")
  onTestFinished(redis.stop)
  env.ASHFOX_REDIS_PASSWORD = "password"
  servers["redis://queue.local"] = redis.url
  write({ "art/skin.png": pngBytes(photo(40, 40, seed)) })
  return redis.url
}

const KTX2 = { "hero.gltf": { requiredExtensions: ["KHR_texture_basisu"] } }

export const SHIPPING: Plan[] = [
  {
    page: "docs/guides/shrink-a-pack.md",
    steps: {
      "ashfox report": async ({ shell, project }) => {
        const tiers = { desktop: {}, low: { scale: 0.5 } }
        project.write({ "art/ui/coin.png": pngOf(8, 8), "art/ashfox.json": JSON.stringify({ tiers }) })
        await project.run("ashfox build art --out public/game-assets")
        project.servers["https://cdn.example.com/"] = (
          await serve(under("game", project.tree("public/game-assets")))
        ).url
        const [text, json] = await shell()
        expect(text).toMatch(/256 B +ui\/coin\.png +8×8 PNG/)
        expect(JSON.parse(json).result).toMatchObject({ tier: "low", gpuBytes: 4 * 4 * 4 })
      }
    }
  },
  {
    page: "docs/guides/deploy.md",
    steps: {
      "--public-key": async ({ shell, project }) => {
        await deploy(project)
        const [difference, verdict, library] = await shell()
        expect(verdict).toContain("1 sprite")
        expect(library).toMatch(/signed/i)
        expect(difference.match(/\w+\.png/g)).toEqual(["gem.png"])
      },
      downloadBytes: async ({ node, read }) => {
        const { printed } = await node({ before: `const STUDIO_KEY = ${JSON.stringify(String(read("studio.pub")))}` })
        expect(printed).toEqual([String(read("art/gem.png").length + read("public/game-assets/assets.json").length)])
      }
    }
  },
  {
    page: "docs/guides/teams.md",
    needs: "redis",
    files: () => ({ "art/hero.gltf": texturedGltf("skin.png"), "art/skin.png": pngBytes(photo(40, 40, 71)) }),
    steps: {
      "ktx2 --remote-cache": async ({ shell, project, tree, env }) => {
        const entries = await startBucket(project)
        await shell()
        expect(assetsOf(project, "dist")).toMatchObject(KTX2)
        expect(Object.keys(entries).filter((path) => path.startsWith("my-bucket/ashfox/"))).not.toEqual([])

        const first = tree("dist")
        env.ASHFOX_CACHE_DIR = folderOf()
        expect((await shell())[0]).toMatch(/[1-9]\d* cache hit/)
        expect(tree("dist")).toEqual(first)
      },
      "ashfox worker": async ({ shell, project, block, json }) => {
        // The test's project has these already, so the line is compared with what the package asks for.
        const { peerDependencies } = json("node_modules/ashfox/package.json")
        const wanted = ["bullmq", "ioredis"].map((name) => `${name}@${peerDependencies[name].replace("^", "")}`)
        expect(linesOf(block)[0]).toBe(`npm install ${wanted.join(" ")}`)

        await startFarm(project, 72)
        await shell({
          lines: (line) => line.startsWith("ashfox worker"),
          meanwhile: async ({ says }) => {
            await says(/Waiting on/)
            await shell({ lines: (line) => line.startsWith("ashfox build") })
            await says(/finished/)
          }
        })
        expect(assetsOf(project, "dist")).toMatchObject(KTX2)
      },
      teamLayer: async ({ node, project, start }) => {
        const worker = start(
          `ashfox worker --queue ${await startFarm(project, 73)} --remote-cache s3://my-bucket/ashfox`
        )
        await worker.says(/Waiting on/)
        expect((await node({ after: "return built.warnings" })).result).toEqual([])
        await worker.says(/finished/)
      }
    }
  }
]
