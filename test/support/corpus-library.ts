/** The library of the corpus. Test files run side by side, so the first to ask makes it and the others wait. */
import { execFile } from "node:child_process"
import { createHash } from "node:crypto"
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync
} from "node:fs"
import { tmpdir, userInfo } from "node:os"
import { dirname, join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { promisify } from "node:util"
import { CLI } from "./cli.ts"
import { keyPair } from "./library.ts"
import { corpusPath } from "./needs.ts"

export const CORPUS_EXPORTS = ["characters", "level", "gltf/SheenChair", "gltf/SheenCloth"]

const HOME = join(realpathSync(tmpdir()), `ashfox-corpus-library-${userInfo().username}`)
const STALE_MS = 6 * 60 * 60 * 1000

/** The bundler names each chunk after its content, so the command's own file and the listing stand for the build. */
const buildKey = () =>
  createHash("sha256")
    .update(readFileSync(CLI))
    .update(readdirSync(dirname(CLI)).sort().join())
    .update(corpusPath())
    .digest("hex")
    .slice(0, 16)

const isAlive = (pid: number) => {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

/** Locks are numbered and never removed, so that two waiters cannot both take over from a maker that died. */
const takeLock = (folder: string) => {
  const locks = readdirSync(folder).filter((name) => name.startsWith("lock-")).length
  const holder = locks > 0 ? readFileSync(join(folder, `lock-${locks - 1}`), "utf8") : "failed"
  if (holder === "" || (holder !== "failed" && isAlive(Number(holder)))) return undefined
  try {
    writeFileSync(join(folder, `lock-${locks}`), String(process.pid), { flag: "wx" })
    return join(folder, `lock-${locks}`)
  } catch {
    return undefined
  }
}

const make = async (folder: string) => {
  writeFileSync(join(folder, "library.key"), keyPair().privateKey)
  const from = CORPUS_EXPORTS.flatMap((name) => ["--from", corpusPath(name)])
  const args = [CLI, "library", "make", ...from, "--out", "library", "--sign-key", "library.key", "--json"]
  const env = { ...process.env, ASHFOX_CACHE_DIR: join(folder, "cache") }
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: folder, env })
  writeFileSync(join(folder, "made.json"), stdout)
}

/**
 * The library's folder, which nobody may change. It is signed by `keyPair()`. Beside it lie `ids.json`, the job
 * `cache`, and the command's envelope in `made.json`.
 */
export const corpusLibrary = async (): Promise<string> => {
  const folder = join(HOME, buildKey())
  mkdirSync(folder, { recursive: true })
  while (!existsSync(join(folder, "made.json"))) {
    const lock = takeLock(folder)
    if (!lock) {
      await sleep(200)
      continue
    }
    for (const other of readdirSync(HOME).map((name) => join(HOME, name))) {
      const { mtimeMs = Date.now() } = statSync(other, { throwIfNoEntry: false }) ?? {}
      if (Date.now() - mtimeMs > STALE_MS) rmSync(other, { recursive: true, force: true })
    }
    await make(folder).catch((cause) => {
      writeFileSync(lock, "failed")
      throw new Error(`${cause.message}\n${cause.stdout}`)
    })
  }
  return join(folder, "library")
}
