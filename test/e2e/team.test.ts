/** The shared cache and the workers, against a real S3 server and a real Redis. */
import { once } from "node:events"
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs"
import { createServer } from "node:http"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest"
import { cacheLocation } from "../../src/adapters/team/locations.ts"
import { makeS3Cache } from "../../src/adapters/team/s3-cache.ts"
import { ashfox, ashfoxJson, DIST, folderOf, PROJECT, readTree, start } from "../support/cli.ts"
import { describeWith } from "../support/needs.ts"
import { freePorts, READER, startRedis, startS3, WRITER } from "../support/services.mjs"
import { toneWav } from "../support/sounds.ts"

const PASSWORD = "redis-password"
const SECRETS = [PASSWORD, ...Object.values(WRITER), ...Object.values(READER)]

const soundsOf = (count: number, seconds: number) =>
  folderOf(
    Object.fromEntries(
      Array.from({ length: count }, (_, at) => [
        `s${at}.wav`,
        toneWav({ frames: seconds * 48_000 + at, amplitude: 0.4 })
      ])
    )
  )

const SOUNDS = soundsOf(4, 1)

/** As a fresh checkout on another machine: a cache and an output of its own. */
const build = async (flags: string[] = [], env = {}, source = SOUNDS) => {
  const out = folderOf()
  const ended = await ashfoxJson(["build", source, "--out", out, "--audio", "ogg", ...flags], {
    env: { ASHFOX_CACHE_DIR: folderOf(), ...env }
  })
  const files = readTree(out)
  const said = JSON.stringify(ended) + Object.values(files).join()
  expect(SECRETS.filter((secret) => said.includes(secret))).toEqual([])
  return { ...ended, files, codes: ended.diagnostics.map(({ code }) => code) }
}

/** The four checks of the WAVs always run. Any more are encodings. */
const encodings = ({ result }) => result.jobs.run - 4

let local
beforeAll(async () => {
  local = await build()
  expect([local.codes, encodings(local)]).toEqual([[], 4])
})

describe("a shared folder", () => {
  it("spares a second checkout every encoding, and heals when it is damaged", async () => {
    const shared = folderOf()
    expect(encodings(await build(["--remote-cache", shared, "--remote-cache-read-only"]))).toBe(4)
    expect(readdirSync(shared)).toEqual([])
    await build(["--remote-cache", shared])
    expect(readdirSync(join(shared, "ashfox-cache-1")).sort()).toEqual(["CACHEDIR.TAG", "blob", "result"])
    const second = await build([], { ASHFOX_REMOTE_CACHE: shared })
    expect([second.codes, encodings(second), second.files]).toEqual([[], 0, local.files])

    for (const area of ["blob", "result"]) {
      const folder = join(shared, "ashfox-cache-1", area)
      for (const [path, bytes] of Object.entries(readTree(folder))) writeFileSync(join(folder, path), bytes.subarray(1))
      expect(await build(["--remote-cache", shared])).toMatchObject({
        ok: true,
        codes: ["cache.remote-corrupt"],
        files: local.files
      })
    }
    expect((await build(["--remote-cache", shared])).codes).toEqual([])
  })
})

describe("a bucket in trouble", () => {
  it("costs one warning when it is down, and one time-out when it hangs", async () => {
    const [closed] = await freePorts(1)
    expect(await build(["--remote-cache", `http://127.0.0.1:${closed}/art`], WRITER)).toMatchObject({
      codes: ["cache.remote"],
      files: local.files
    })
    let requests = 0
    const hanging = createServer(() => requests++).listen(0, "127.0.0.1")
    await once(hanging, "listening")
    const slow = await build(["--remote-cache", `http://127.0.0.1:${hanging.address().port}/art`], {
      ...WRITER,
      ASHFOX_REMOTE_TIMEOUT: "0.5"
    })
    hanging.close().closeAllConnections()
    expect(slow).toMatchObject({ codes: ["cache.remote"], files: local.files })
    expect(requests).toBeLessThanOrEqual(4)
  })

  it("is refused where its URL holds credentials, which are not repeated", async () => {
    expect(await build(["--remote-cache", `http://me:${PASSWORD}@127.0.0.1/art`])).toMatchObject({ status: 2 })
    expect(await build([`redis://:${PASSWORD}@127.0.0.1`])).toMatchObject({ status: 2 })
  })

  it("is addressed as AWS wants", () => {
    const urlOf = (text) => cacheLocation(text, { AWS_REGION: "eu-west-1" }).bucket.url
    expect(urlOf("s3://art/cache")).toBe("https://art.s3.eu-west-1.amazonaws.com/cache/")
    expect(urlOf("s3://art.example")).toBe("https://s3.eu-west-1.amazonaws.com/art.example/")
  })
})

it("names the packages that a queue needs, where they are not installed", async () => {
  const installed = folderOf({ "package.json": { type: "module" } })
  cpSync(join(DIST, "cli"), join(installed, "cli"), { recursive: true })
  mkdirSync(join(installed, "node_modules"))
  for (const name of readdirSync(join(PROJECT, "node_modules")).filter((name) => name !== "bullmq")) {
    symlinkSync(join(PROJECT, "node_modules", name), join(installed, "node_modules", name))
  }
  const { status, stderr } = await ashfox(["worker", "--queue", "redis://127.0.0.1:1", "--remote-cache", "x"], {
    cli: join(installed, "cli/ashfox.js")
  })
  expect([status, stderr]).toEqual([2, expect.stringContaining("npm install bullmq@6 ioredis@6")])
})

describeWith(["redis", "seaweedfs"], "with S3 and Redis", () => {
  let s3
  let redis
  let workers = []
  beforeAll(async () => {
    ;[s3, redis] = await Promise.all([startS3(folderOf()), startRedis(folderOf(), PASSWORD)])
  })
  afterEach(async () => {
    for (const { child } of workers) child.kill("SIGKILL")
    const ends = await Promise.all(workers.map(({ ended }) => ended))
    expect(SECRETS.filter((secret) => ends.some(({ stdout, stderr }) => (stdout + stderr).includes(secret)))).toEqual(
      []
    )
    workers = []
  })
  afterAll(() => [s3, redis].map((service) => service?.stop()))

  const env = (keys = WRITER) => ({ ...keys, AWS_ENDPOINT_URL: s3.endpoint, ASHFOX_REDIS_PASSWORD: PASSWORD })
  const farm = (prefix: string) => ["--remote-cache", `s3://art/${prefix}`, "--queue", redis.url]
  const startWorker = async (prefix: string, cli?: string) => {
    const worker = { ...start(["worker", ...farm(prefix), "--concurrency", "1"], { env: env(), cli }), log: "" }
    worker.child.stdout.on("data", (text) => (worker.log += text))
    workers.push(worker)
    await expect.poll(() => worker.log, { timeout: 60_000 }).toContain("Waiting on")
    return worker
  }
  const finishedBy = ({ log }) => log.match(/finished/g)?.length ?? 0

  it("a second checkout with an empty local cache encodes nothing, even with keys that may only read", async () => {
    expect(await build(["--remote-cache", "s3://art/one"], env())).toMatchObject({ codes: [], files: local.files })
    const second = await build(["--remote-cache", `${s3.endpoint}/art/one`, "--remote-cache-read-only"], env(READER))
    expect([second.codes, encodings(second), second.files]).toEqual([[], 0, local.files])
  })

  it("stores and replaces entries of any size, and tells a missing one from a refusal", async () => {
    const cacheWith = (keys) => makeS3Cache(cacheLocation("s3://art/two", env(keys)).bucket)
    const [a, b, missing] = ["a", "b", "c"].map((digit) => digit.repeat(64))
    const large = new Uint8Array(9_000_000).fill(7)
    for (const bytes of [large.subarray(0, 5), large]) {
      await Effect.runPromise(
        cacheWith(WRITER).putMany("blob", [
          { key: a, bytes },
          { key: b, bytes: new Uint8Array() }
        ])
      )
    }
    const found = await Effect.runPromise(cacheWith(READER).getMany("blob", [a, b, missing]))
    expect(found.map((bytes) => bytes?.length)).toEqual([large.length, 0, undefined])
    const wrong = await build(
      ["--remote-cache", "s3://art/one"],
      env({ ...WRITER, AWS_SECRET_ACCESS_KEY: READER.AWS_SECRET_ACCESS_KEY })
    )
    expect(wrong).toMatchObject({ files: local.files, diagnostics: [{ message: expect.stringContaining("403") }] })
  })

  it("two workers give the bytes of a local build, and one killed in mid-job loses nothing", async () => {
    const source = soundsOf(4, 20)
    const [alone, first, second] = await Promise.all([
      build([], {}, source),
      startWorker("three"),
      startWorker("three")
    ])
    expect(await build(farm("three"), env(), source)).toMatchObject({ codes: [], files: alone.files })
    await expect.poll(() => finishedBy(first) + finishedBy(second)).toBe(4)
    expect(Math.min(finishedBy(first), finishedBy(second))).toBeGreaterThan(0)

    const others = soundsOf(2, 21)
    const before = finishedBy(second)
    first.child.stdout.on("data", (text) => String(text).includes("started") && first.child.kill("SIGKILL"))
    const [survived, expected] = await Promise.all([build(farm("three"), env(), others), build([], {}, others)])
    expect(survived).toMatchObject({ codes: [], files: expected.files })
    expect((await first.ended).signal).toBe("SIGKILL")
    await expect.poll(() => finishedBy(second) - before).toBe(2)
  })

  it("goes on locally when the last worker dies, and says so", async () => {
    const worker = await startWorker("four")
    worker.child.stdout.on("data", () => worker.child.kill("SIGKILL"))
    const built = await build(farm("four"), env())
    expect(built).toMatchObject({ codes: ["queue.local"], files: local.files })
    expect(built.diagnostics[0].message).toMatch(/^No worker/)
  })

  it("gives no job to a worker of another version, and gets by without Redis", async () => {
    const copy = folderOf({ "package.json": { type: "module" } })
    cpSync(join(DIST, "cli"), join(copy, "cli"), { recursive: true })
    symlinkSync(join(PROJECT, "node_modules"), join(copy, "node_modules"))
    const id = /build ([0-9a-f]{16})/.exec((await startWorker("five")).log)![1]
    workers[0].child.kill("SIGTERM")
    expect((await workers[0].ended).status).toBe(0)
    for (const name of readdirSync(join(copy, "cli"))) {
      writeFileSync(
        join(copy, "cli", name),
        readFileSync(join(copy, "cli", name), "utf8").replaceAll(id, "0".repeat(16))
      )
    }
    const stranger = await startWorker("five", join(copy, "cli/ashfox.js"))
    expect(await build(farm("five"), env())).toMatchObject({ codes: ["queue.local"], files: local.files })
    expect(stranger.log).not.toContain("started")
    const refused = await build(farm("six"), { ...env(), ASHFOX_REDIS_PASSWORD: WRITER.AWS_SECRET_ACCESS_KEY })
    expect(refused).toMatchObject({ codes: ["queue.local"], files: local.files, stderr: "" })
  })
})
