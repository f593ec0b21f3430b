/** `ashfox/deno` under each set of permissions. */
import { once } from "node:events"
import { existsSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { ashfoxJson, folderOf, readTree } from "../support/cli.ts"
import { DENO, projectWithAshfox, runDeno, startIn } from "../support/hosts.ts"
import { tinyJpeg } from "../support/images.ts"
import { describeWith } from "../support/needs.ts"
import { ART, workspaceFiles } from "../support/projects.ts"
import { serve } from "../support/server.ts"
import { photo, pngBytes } from "../support/textures.ts"

const project = projectWithAshfox({
  "run.js": `
    import * as ashfox from "ashfox/deno"
    import * as Effect from "effect/Effect"
    const [name, ...args] = JSON.parse(Deno.args[0])
    const told = (diagnostics) => diagnostics.map(({ code, message, hint }) => [code, message, hint].join(" "))
    const program = ashfox[name](...args).pipe(Effect.provide(ashfox.denoLayer()), Effect.match({
      onSuccess: ({ warnings }) => ({ warnings: told(warnings) }),
      onFailure: (failure) => ({ reason: failure.reason, errors: told(ashfox.diagnosticsOf(failure)) })
    }))
    console.log(JSON.stringify(await Effect.runPromise(program)))`,
  "hold.js": `
    import { denoLayer, FileSystem } from "ashfox/deno"
    import * as Effect from "effect/Effect"
    const hold = FileSystem.use((fs) => fs.lock(Deno.args[0])).pipe(
      Effect.andThen(Effect.sync(() => console.log("held"))), Effect.andThen(Effect.sleep("10 minutes")))
    await Effect.runPromise(Effect.provide(Effect.scoped(hold), denoLayer()))`
})
const art = folderOf(ART)

const run = (flags: string[], call: unknown[], env = {}) =>
  runDeno(project, [...flags, "run.js", JSON.stringify(call)], env)
const least = (out: string) => [`-R=${art},${out}`, `-W=${out}`]
const NO_CACHE = [expect.stringMatching(/^cache\.unavailable .*--allow-env/)]

describe("permissions", () => {
  it("to read the sources and write the output are enough for Node's bytes, and cost only the cache", async () => {
    const [out, inNode] = [folderOf(), folderOf()]
    expect(await run(least(out), ["buildFolder", art, out, { audio: "ogg" }])).toEqual({ warnings: NO_CACHE })
    await ashfoxJson(["build", art, "--out", inNode, "--audio", "ogg"])
    expect(readTree(out)).toEqual(readTree(inNode))
  })

  it("for a cache that may not be written cost only the cache", async () => {
    const out = folderOf()
    expect(await run([...least(out), "-E"], ["buildFolder", art, out])).toEqual({
      warnings: [expect.stringMatching(/^cache\.unavailable .*--allow-(read|write)/)]
    })
  })

  it("for one variable give the cache", async () => {
    const [out, cache] = [folderOf(), folderOf()]
    const flags = ["-RW", "-E=ASHFOX_CACHE_DIR"]
    expect(await run(flags, ["buildFolder", art, out], { ASHFOX_CACHE_DIR: cache })).toEqual({ warnings: [] })
    expect(readdirSync(cache)).toEqual(["ashfox-cache-1"])
  })

  it.each([
    ["--allow-read", []],
    ["--allow-write", ["-R"]]
  ])("that are missing name %s", async (flag, flags) => {
    expect(await run(flags, ["buildFolder", art, folderOf()])).toEqual({
      reason: "denied",
      errors: [expect.stringContaining(flag)]
    })
  })

  it("that are missing for a codec's WASM or for FFmpeg name their flags", async () => {
    const [out, photos] = [folderOf(), folderOf({ "a.jpg": tinyJpeg() })]
    const { errors } = await run([`-R=${photos}`], ["captureAsset", join(photos, "a.jpg")])
    expect(errors).toEqual([expect.stringContaining("--allow-read")])
    const ffmpeg = await run(least(out), ["buildFolder", art, out, { audio: "ogg", oggEncoder: "ffmpeg" }])
    expect(ffmpeg.errors).toContainEqual(expect.stringContaining("--allow-run"))
  })

  it("for one folder cost a workspace only its link", async () => {
    const root = folderOf(workspaceFiles())
    const { warnings } = await run([`-R=${root}`, `-W=${root}`], ["buildWorkspace", root])
    expect(warnings.map((line) => line.split(" ")[0]).sort()).toEqual(["cache.unavailable", "output.link"])
    expect(existsSync(join(root, "dist/build/current.json"))).toBe(true)
  })
})

it("ends its threads without a word", async () => {
  const photos = folderOf(
    Object.fromEntries([0, 1, 2, 3].map((seed) => [`${seed}.png`, pngBytes(photo(512, 512, seed))]))
  )
  const call = JSON.stringify(["buildFolder", photos, folderOf(), { textures: "webp" }])
  const { child, ended } = startIn(project, DENO, ["run", "--no-prompt", "-RWE", "run.js", call], {
    ASHFOX_THREADS: "2"
  })
  let said = ""
  child.stderr.on("data", (text) => (said += text))
  expect([await ended, said]).toEqual([{ warnings: [] }, ""])
})

it("verifies a pack on a server, given --allow-net", async () => {
  const out = folderOf()
  await ashfoxJson(["build", art, "--out", out])
  const { url, port } = await serve(out)
  expect(await run([`-N=127.0.0.1:${port}`], ["verify", url])).toEqual({ warnings: [] })
  expect((await run([], ["verify", url])).errors).toEqual([expect.stringMatching(/^output.unreachable .*--allow-net/)])
})

describeWith("ffmpeg", "FFmpeg", () => {
  it("encodes under Deno", async () => {
    const call = ["buildFolder", art, folderOf(), { audio: "ogg", oggEncoder: "ffmpeg" }]
    expect(await run(["-RWE", "--allow-run"], call)).toEqual({ warnings: [] })
  })
})

it.each(["-RWE", "-A"])("a sandboxed writer keeps Node and Deno %s out, until it is killed", async (flag) => {
  const out = folderOf()
  const { child, ended } = startIn(project, DENO, ["run", "--no-prompt", "-RW", "hold.js", out])
  const gone = ended.catch(() => {})
  try {
    await Promise.race([once(child.stdout, "data"), ended])
    expect((await run([flag], ["buildFolder", art, out])).reason).toBe("locked")
    expect((await ashfoxJson(["build", art, "--out", out])).status).toBe(4)
  } finally {
    child.kill("SIGKILL")
    await gone
  }
  expect(await run([flag], ["buildFolder", art, out])).toEqual({ warnings: [] })
  expect(readdirSync(out)).not.toContain(".writer")
})
