/** Calls of `node:fs` that need more care than it takes, most of them on Windows. */
import { randomBytes } from "node:crypto"
import * as fs from "node:fs"
import { dirname } from "node:path"
import { codeOf, isPassing, quietly } from "./system-error.ts"

const LONGEST_WAIT_MS = 2000

/** On Windows a rename fails for as long as a virus scanner or a reader has either file open. */
export const rename = (from: string, to: string): void => {
  for (let waitMs = 10; ; waitMs *= 2) {
    try {
      fs.renameSync(from, to)
      return
    } catch (cause) {
      // A folder or a junction in the way gives the same code, and no wait moves it.
      const mayPass = isPassing(cause) && (quietly(() => fs.lstatSync(to).isFile()) ?? true)
      if (!mayPass || waitMs > LONGEST_WAIT_MS) throw cause
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitMs)
    }
  }
}

const makeOneByOne = (folder: string): void => {
  if (fs.existsSync(folder)) return
  if (dirname(folder) !== folder) makeOneByOne(dirname(folder))
  try {
    fs.mkdirSync(folder)
  } catch (cause) {
    // Another process was quicker.
    if (codeOf(cause) !== "EEXIST") throw cause
  }
}

/** With those above it. A folder that is there already is fine. */
export const makeFolder = (folder: string): void => {
  try {
    fs.mkdirSync(folder, { recursive: true })
  } catch (cause) {
    // Windows refuses to make a drive's root.
    if (quietly(() => fs.statSync(folder).isDirectory())) return
    if (codeOf(cause) !== "ENOENT") throw cause
    // That is what Node's recursive call makes of a read-only disk or a used-up quota. The plain call tells the cause.
    makeOneByOne(folder)
  }
}

/** The system's answer has each name's true case, but some of Windows' RAM disks and virtual drives give none. */
export const finalPathOf = (path: string): string => {
  try {
    return fs.realpathSync.native(path)
  } catch (cause) {
    if (codeOf(cause) !== "EISDIR") throw cause
    return fs.realpathSync(path)
  }
}

/** By rename, so that neither a reader nor a crash meets half of the file. */
export const writeWhole = (path: string, bytes: Uint8Array): void => {
  const partial = `${path}.${randomBytes(6).toString("hex")}`
  try {
    fs.writeFileSync(partial, bytes)
    rename(partial, path)
  } catch (cause) {
    quietly(() => fs.rmSync(partial))
    throw cause
  }
}

export const removeTree = (path: string): void => fs.rmSync(path, { recursive: true, force: true, maxRetries: 3 })

/** Not a `Buffer`, whose `slice` shares memory where a `Uint8Array`'s copies. */
export const readBytes = (path: string): Uint8Array => {
  const buffer = fs.readFileSync(path)
  return new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.byteLength)
}
