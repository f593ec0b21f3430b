import { spawn, spawnSync } from "node:child_process"
import { once } from "node:events"
import { existsSync, readdirSync, readFileSync, renameSync, utimesSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { build } from "tsup"
import { beforeAll, describe, expect, it } from "vitest"
import { takeLock } from "../../../src/adapters/node/lock.ts"
import { folderOf, PROJECT, writeFiles } from "../../support/cli.ts"

const bundled = folderOf()

// Other processes need the lock as plain JavaScript.
beforeAll(() =>
  build({
    config: false,
    entry: { lock: join(PROJECT, "src/adapters/node/lock.ts") },
    outDir: bundled,
    format: "esm",
    outExtension: () => ({ js: ".mjs" }),
    noExternal: [/^effect/],
    silent: true
  })
)

const locker = (folder: string, script: string) => {
  const head = `import * as fs from "node:fs"; import { takeLock } from "${pathToFileURL(join(bundled, "lock.mjs"))}"`
  return spawn(process.execPath, ["--input-type=module", "-e", `${head}; ${script}`], { cwd: folder })
}

const withHolder = async (use: (folder: string, holder: ReturnType<typeof locker>) => unknown) => {
  const folder = folderOf()
  const holder = locker(folder, 'takeLock("."); console.log("held"); process.stdin.resume()')
  try {
    await once(holder.stdout, "data")
    await use(folder, holder)
  } finally {
    holder.kill("SIGKILL")
  }
}

const expectTakenOver = (folder: string) => {
  const release = takeLock(folder)
  expect(JSON.parse(readFileSync(join(folder, ".writer/owner.json"), "utf8"))).toEqual({ pid: process.pid })
  release()
  expect(readdirSync(folder)).toEqual([])
}

const claimIn = (folder: string) => {
  const name = readdirSync(join(folder, ".writer")).find((name) => name.endsWith(".claim"))!
  return { path: join(folder, ".writer", name), fields: name.split("-") }
}

/** Leaves a claim of this process, with one field of its name changed. */
const forgeClaim = (field: number, value: string) => {
  const folder = folderOf()
  takeLock(folder)
  const { path, fields } = claimIn(folder)
  renameSync(path, join(folder, ".writer", fields.with(field, value).join("-")))
  return folder
}

it("respects a live writer, and takes over once it is killed", () =>
  withHolder(async (folder, holder) => {
    const before = readdirSync(join(folder, ".writer"))
    expect(() => takeLock(folder)).toThrow(`Another build (process ${holder.pid}) is writing "${folder}".`)
    expect(readdirSync(join(folder, ".writer"))).toEqual(before)
    holder.kill("SIGKILL")
    await once(holder, "close")
    expectTakenOver(folder)
  }))

describe.runIf(existsSync("/proc/self/stat"))("on Linux", () => {
  it("takes over from a killed writer that its parent has not reaped", () =>
    withHolder((folder, holder) => {
      holder.kill("SIGKILL")
      // Node reaps children from its event loop, so the holder stays a zombie for as long as this does not yield.
      while (!readFileSync(`/proc/${holder.pid}/stat`, "latin1").includes(") Z"));
      expectTakenOver(folder)
    }))

  it("takes over from a writer whose id a later process has", () => expectTakenOver(forgeClaim(1, "1")))
})

it("respects another machine's claim until it falls silent", () => {
  const folder = forgeClaim(2, "0123456789ab")
  expect(() => takeLock(folder)).toThrow("a process on another machine")
  const longAgo = new Date(Date.now() - 6 * 60_000)
  utimesSync(claimIn(folder).path, longAgo, longAgo)
  expectTakenOver(folder)
})

describe("a lock that has only owner.json", () => {
  it("holds while that process lives, and is left as it was", () => {
    const folder = folderOf({ ".writer/owner.json": { pid: process.ppid } })
    expect(() => takeLock(folder)).toThrow(`process ${process.ppid}`)
    expect(readdirSync(join(folder, ".writer"))).toEqual(["owner.json"])
  })

  it("is taken over once that process is dead", () =>
    expectTakenOver(folderOf({ ".writer/owner.json": { pid: spawnSync(process.execPath, ["--version"]).pid } })))

  it.each(["", "{", "null", '{"pid":0}', '{"pid":-1}', '{"pid":"1"}', '{"pid":1e30}'])(
    "is taken over if it reads %j",
    (text) => expectTakenOver(folderOf({ ".writer/owner.json": text }))
  )
})

it("lets racing processes in one at a time, starting from a dead writer's lock", async () => {
  const folder = forgeClaim(0, `${spawnSync(process.execPath, ["--version"]).pid}`)
  writeFiles(folder, { count: "0" })
  const script = `
    console.log("ready")
    await new Promise((go) => process.stdin.once("data", go))
    for (let turns = 0; turns < 40; ) {
      let release
      try {
        release = takeLock(".")
      } catch (cause) {
        if (cause.reason !== "locked") throw cause
        await new Promise((go) => setTimeout(go, Math.random() * 8))
        continue
      }
      fs.writeFileSync("inside", "", { flag: "wx" })
      fs.writeFileSync("count", String(Number(fs.readFileSync("count", "utf8")) + 1))
      fs.rmSync("inside")
      release()
      turns++
    }`
  const racers = Array.from({ length: 4 }, () => locker(folder, script))
  let complaints = ""
  for (const racer of racers) racer.stderr.on("data", (text) => (complaints += text))
  await Promise.all(racers.map((racer) => once(racer.stdout, "data")))
  for (const racer of racers) racer.stdin.end("go")
  await Promise.all(racers.map((racer) => once(racer, "close")))
  expect(complaints).toBe("")
  expect(readFileSync(join(folder, "count"), "utf8")).toBe("160")
  expect(readdirSync(folder)).toEqual(["count"])
})
