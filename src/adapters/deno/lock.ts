/**
 * The claims of `node/lock.ts`, for a Deno that may not ask after other processes. That lock takes a refused question
 * for a dead writer, and would let two builds in.
 *
 * Here a writer holds a lock of the operating system on its claim, which ends with the process and which any other
 * Deno can test. Node cannot, so to it we are another machine, known to be alive by a heartbeat; and so is it to us.
 */
import { randomBytes } from "node:crypto"
import * as fs from "node:fs"
import { FileSystemError, LOCK_NAME } from "../../ports/file-system.ts"
import { takeLock } from "../node/lock.ts"
import { isMissing } from "../node/system-error.ts"
import { type DenoFile, isGranted, openFile } from "./host.ts"

/** In the place of a host's name, it says that the claim is held by a file lock. */
const HELD = "f10c"
const UNHELD = "0"
const CLAIM = /^(\d+)-\d+-([0-9a-f]+)-[0-9a-f]+\.claim$/
const HEARTBEAT_MS = 20_000
const SILENCE_MS = 5 * 60_000

const quietly = <A>(work: () => A): A | undefined => {
  try {
    return work()
  } catch {
    return undefined
  }
}

/** Nothing where the file or the disk cannot tell. */
const isHeld = (claim: string): boolean | undefined => {
  const file = quietly(() => openFile(claim, { read: true }))
  const isFree = quietly(() => file?.tryLockSync?.(false))
  file?.close()
  return isFree === undefined ? undefined : !isFree
}

const claimsIn = (lock: string) =>
  (quietly(() => fs.readdirSync(lock)) ?? []).flatMap((name) => {
    const [, pid, host] = CLAIM.exec(name) ?? []
    return pid ? [{ path: `${lock}/${name}`, pid, held: host === HELD ? isHeld(`${lock}/${name}`) : undefined }] : []
  })

/** Who else holds the lock, if anyone. Clears what dead writers left. */
const rivalIn = (lock: string, own: string): string | undefined => {
  for (const { path, pid, held } of claimsIn(lock).filter(({ path }) => path !== own)) {
    if (held) return `process ${pid}`
    if (held === undefined && Date.now() - (quietly(() => fs.statSync(path).mtimeMs) ?? 0) < SILENCE_MS) {
      return `process ${pid}, whose lock lapses after ${SILENCE_MS / 60_000} silent minutes`
    }
    fs.rmSync(path, { force: true })
  }
  fs.rmSync(`${lock}/owner.json`, { force: true })
  return undefined
}

/** The file is locked before it gets a claim's name, so that nobody can take it for a dead writer's. */
const claim = (lock: string, triesLeft = 20): { path: string; file: DenoFile } => {
  const token = randomBytes(6).toString("hex")
  let file: DenoFile | undefined
  try {
    fs.mkdirSync(lock, { recursive: true })
    file = openFile(`${lock}/${token}`, { write: true, createNew: true })
    const path = `${lock}/${process.pid}-0-${quietly(() => file?.tryLockSync?.(true)) ? HELD : UNHELD}-${token}.claim`
    fs.renameSync(`${lock}/${token}`, path)
    return { path, file }
  } catch (cause) {
    file?.close()
    quietly(() => fs.rmSync(`${lock}/${token}`))
    // The last holder may remove the folder between our steps.
    if (!isMissing(cause) || triesLeft === 1) throw cause
    return claim(lock, triesLeft - 1)
  }
}

const takeSandboxedLock = (folder: string): (() => void) => {
  const lock = `${folder}/${LOCK_NAME}`
  const { path, file } = claim(lock)
  const heartbeat = setInterval(() => quietly(() => fs.utimesSync(path, new Date(), new Date())), HEARTBEAT_MS)
  const release = (): void => {
    clearInterval(heartbeat)
    file.close()
    quietly(() => fs.rmSync(path))
    quietly(() => fs.rmdirSync(lock))
  }
  try {
    const rival = rivalIn(lock, path)
    if (!rival) return release
    const message = `Another build (${rival}) is writing "${folder}".`
    throw new FileSystemError({ reason: "locked", path: folder, message })
  } catch (cause) {
    release()
    throw cause
  }
}

const ALL = ["read", "write", "env", "run", "sys", "net", "ffi"] as const

/** Takes the lock and gives the function that releases it. Node's own reads `/proc`, which needs `--allow-all`. */
export const takeDenoLock = (folder: string): (() => void) => {
  if (!ALL.every((name) => isGranted({ name }))) return takeSandboxedLock(folder)
  for (const { path, held } of claimsIn(`${folder}/${LOCK_NAME}`)) if (held === false) fs.rmSync(path, { force: true })
  return takeLock(folder)
}
