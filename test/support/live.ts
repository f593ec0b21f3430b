/** A development server in this process, and a game's view of it. */
import { rmSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import { expect, onTestFinished, vi } from "vitest"
import { nodeLayer } from "../../src/adapters/node/layer.ts"
import { serveMounts } from "../../src/adapters/node/serve/server.ts"
import { openDevSession } from "../../src/apps/dev/session.ts"
import type { Round } from "../../src/apps/dev/watch.ts"
import { manifestFiles } from "../../src/domain/deliveries/pack/manifest.ts"
import { parseManifest } from "../../src/domain/deliveries/pack/manifest-read.ts"
import { inTier } from "../../src/domain/deliveries/pack/tiers.ts"
import { folderOf, writeFiles } from "./cli.ts"
import { until } from "./dev.ts"
import { sha256 } from "./projects.ts"

type Files = Parameters<typeof writeFiles>[1]

/** Serves a folder, or the workspace that is among the files, once its first build has ended. `layer` goes over its ports. */
export const liveProject = async (
  files: Files,
  { options = {}, layer = Layer.empty, ...settings }: Record<string, unknown> = {}
) => {
  vi.stubEnv("ASHFOX_CACHE_DIR", folderOf())
  const [root, out] = [folderOf(files), join(folderOf(), "out")]
  const rounds: Round[] = []
  let url = ""
  const folder = ".ashfoxworkspace" in files ? undefined : { out, options: options as object }
  const server = Effect.gen(function* () {
    const session = yield* openDevSession({ source: root, folder, ...settings })
    const mounts = [
      { at: "/@source/", route: session.source },
      { at: "/", route: session.main },
      { at: "/packs/", route: session.byName }
    ]
    url = yield* serveMounts(mounts, { port: 0, orNext: false })
    return yield* session.watch((round) => Effect.sync(() => void rounds.push(round)))
  })
  const fiber = Effect.runFork(
    server.pipe(
      Effect.scoped,
      Effect.provide(layer as Layer.Layer<never>),
      Effect.provide(nodeLayer({ cacheDirectory: folderOf() }))
    )
  )
  onTestFinished(async () => void (await Effect.runPromise(Fiber.interrupt(fiber))))
  await until(() => rounds.length > 0)

  const bytesAt = async (path: string) => Buffer.from(await (await fetch(url + path)).arrayBuffer())
  const last = () => rounds.at(-1) as Round
  return {
    root,
    out,
    url,
    last,
    bytesAt,
    /** What the last build held back, each with the files at fault. */
    broken: (at = 0) => Object.fromEntries(last().partial?.[at].broken.map(({ id, files }) => [id, files]) ?? []),
    /** Writes one file, or deletes it, and waits for the build. */
    save: async (path: string, content?: Files[string]) => {
      const before = rounds.length
      if (content === undefined) rmSync(join(root, path))
      else writeFiles(root, { [path]: content })
      await until(() => rounds.length > before)
    },
    /** One tier's entries by id, after a check of the whole manifest and of each file's hash. */
    served: async (base = "", tier?: string) => {
      const { value, diagnostics } = parseManifest(await bytesAt(`${base}assets.json`))
      expect(diagnostics).toEqual([])
      for (const file of manifestFiles(value!)) expect(sha256(await bytesAt(base + file.path))).toBe(file.sha256)
      return Object.fromEntries(
        inTier(value!, tier)!.assets.map((asset) => [asset.id, asset as ReturnType<typeof JSON.parse>])
      )
    }
  }
}
