// For `node --import`. HINDER holds JSON that says what trouble the process meets; `deliveries.ts` has its type.
import fs from "node:fs"
import { syncBuiltinESMExports } from "node:module"
import { isMainThread } from "node:worker_threads"

const { under, fullAt, pauseUntil, uid, heldFor } = JSON.parse(process.env.HINDER)

const refuse = (code) => {
  throw Object.assign(new Error(code), { code })
}

const opened = new Map()
let depth = 0

/** `before` sees each outermost call on a path below `under`, or on a descriptor of one. */
const watch = (name, before, pathAt = 0) => {
  const real = fs[name]
  fs[name] = (...args) => {
    const path = opened.get(args[pathAt]) ?? String(args[pathAt])
    depth++
    try {
      if (depth === 1 && path.startsWith(under)) before(path, args, real)
      const result = real(...args)
      if (name === "openSync") opened.set(result, path)
      return result
    } finally {
      depth--
    }
  }
}

let needs = 0
const isFull = () => ++needs >= fullAt

const pause = (path) => {
  // These come before the sources are read.
  if (/\/\.writer\/|\/owner\.json$/.test(path) || fs.existsSync(pauseUntil)) return
  fs.writeSync(2, "paused\n")
  while (!fs.existsSync(pauseUntil)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10)
}

watch("openSync", () => {})
watch("mkdirSync", (path) => !fs.existsSync(path) && isFull() && refuse("ENOSPC"))
watch("symlinkSync", () => isFull() && refuse("ENOSPC"), 1)
watch("writeSync", () => isFull() && refuse("ENOSPC"))
watch("writeFileSync", (path, [to, content], write) => {
  if (pauseUntil) pause(path)
  if (!isFull()) return
  write(to, content.slice(0, content.length >> 1))
  refuse("ENOSPC")
})

if (heldFor) {
  Object.defineProperty(process, "platform", { value: "win32" })
  const tries = new Map()
  const hold = (path) => {
    tries.set(path, (tries.get(path) ?? 0) + 1)
    if (tries.get(path) % (heldFor + 1) !== 0) refuse(["EPERM", "EBUSY", "EACCES"][tries.size % 3])
  }
  watch("renameSync", hold, 1)
}

syncBuiltinESMExports()
if (isMainThread && uid) {
  process.setgroups([])
  process.setgid(uid)
  process.setuid(uid)
}
if (isMainThread) {
  process.on("exit", () => fs.writeSync(2, `needs: ${needs}, peak: ${process.resourceUsage().maxRSS >> 10}\n`))
}
