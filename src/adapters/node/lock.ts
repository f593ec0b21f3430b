/**
 * One writer for each output folder, with no help needed after a crash.
 *
 * A writer puts a claim into `.writer`, in a file whose name says who it is, and then looks for other claims. It
 * holds the lock if no other claimant is alive. A name is never used twice, so removing a dead writer's claim can
 * never remove a live one, which is the flaw in deleting and remaking one shared lock file.
 */
import { hash, randomBytes } from "node:crypto"
import * as fs from "node:fs"
import { hostname } from "node:os"
import { FileSystemError, LOCK_NAME } from "../../ports/file-system.ts"
import { codeOf, isMissing } from "./system-error.ts"

const OWNER = "owner.json"
const CLAIM = /^(\d+)-(\d+)-([0-9a-f]+)-[0-9a-f]+\.claim$/

/** A process on another machine or in another container cannot be asked, so a live writer touches its claim. */
const HEARTBEAT_MS = 20_000
const SILENCE_MS = 5 * 60_000

const quietly = <A>(work: () => A): A | undefined => {
  try {
    return work()
  } catch {
    return undefined
  }
}

const thisHost = (): string =>
  hash("sha256", hostname() + (quietly(() => fs.readlinkSync("/proc/self/ns/pid")) ?? "")).slice(0, 12)

/** On Linux, a process's state and its start time, which tells it from a later process with the same id. */
const processFacts = (pid: number): { state: string; started: string } | undefined => {
  const fields = quietly(() =>
    fs
      .readFileSync(`/proc/${pid}/stat`, "latin1")
      .replace(/^.*\) /s, "")
      .split(" ")
  )
  return fields && { state: fields[0], started: fields[19] }
}

const isRunning = (pid: number, started = "0"): boolean => {
  if (!Number.isInteger(pid) || pid <= 0) return false
  try {
    process.kill(pid, 0)
  } catch (cause) {
    if (codeOf(cause) !== "EPERM") return false
  }
  const facts = processFacts(pid)
  return !facts || (facts.state !== "Z" && (started === "0" || started === facts.started))
}

/** Who else holds the lock, if anyone. Clears what dead writers left. */
const rivalIn = (lock: string, own: string): string | undefined => {
  const claims = fs.readdirSync(lock).filter((name) => name !== own && CLAIM.test(name))
  for (const name of claims) {
    const [, pid, started, host] = CLAIM.exec(name) ?? []
    if (host === thisHost()) {
      if (isRunning(Number(pid), started)) return `process ${pid}`
    } else if (Date.now() - (quietly(() => fs.statSync(`${lock}/${name}`).mtimeMs) ?? 0) < SILENCE_MS) {
      return `a process on another machine, whose lock lapses after ${SILENCE_MS / 60_000} silent minutes`
    }
  }
  if (claims.length === 0) {
    // Other implementations of the format leave only this file.
    const pid = quietly(() => JSON.parse(fs.readFileSync(`${lock}/${OWNER}`, "utf8")).pid)
    if (isRunning(pid)) return `process ${pid}`
  }
  for (const name of [OWNER, ...claims]) fs.rmSync(`${lock}/${name}`, { force: true })
  return undefined
}

/** Takes the lock and gives the function that releases it. */
export const takeLock = (folder: string): (() => void) => {
  const lock = `${folder}/${LOCK_NAME}`
  const own = `${process.pid}-${processFacts(process.pid)?.started ?? 0}-${thisHost()}-${randomBytes(6).toString("hex")}.claim`
  const withdraw = (): void => {
    quietly(() => fs.rmSync(`${lock}/${own}`))
    quietly(() => fs.rmdirSync(lock))
  }
  for (let tries = 1; ; tries++) {
    try {
      fs.mkdirSync(lock, { recursive: true })
      fs.writeFileSync(`${lock}/${own}`, "")
      break
    } catch (cause) {
      // The last holder may remove the folder between our two steps.
      if (!isMissing(cause) || tries === 20) throw cause
    }
  }
  try {
    const rival = rivalIn(lock, own)
    if (rival) {
      const message = `Another build (${rival}) is writing "${folder}".`
      throw new FileSystemError({ reason: "locked", path: folder, message })
    }
    fs.writeFileSync(`${lock}/${OWNER}`, `${JSON.stringify({ pid: process.pid })}\n`)
  } catch (cause) {
    withdraw()
    throw cause
  }
  const touch = (): void => quietly(() => fs.utimesSync(`${lock}/${own}`, new Date(), new Date()))
  const heartbeat = setInterval(touch, HEARTBEAT_MS).unref()
  return () => {
    clearInterval(heartbeat)
    quietly(() => fs.rmSync(`${lock}/${OWNER}`))
    withdraw()
  }
}
