// For `node --import`. With SIGNAL_AT=SIGKILL:7, the process sends itself that signal at its seventh change to the
// disk. A write is cut in half first. A run that ends by itself says on stderr how many changes it made.
import fs from "node:fs"
import { syncBuiltinESMExports } from "node:module"

const [signal, nth] = process.env.SIGNAL_AT.split(":")
let changes = 0
let depth = 0

/**
 * Calls that would change nothing are not worth a run each. Whether the memo needs a new subfolder depends on the
 * project's path, so counting those would make the total differ between copies of one project.
 */
const CHANGES = {
  writeFileSync: () => true,
  renameSync: () => true,
  symlinkSync: () => true,
  mkdirSync: (path) => !fs.existsSync(path) && !/\bmemo.\w\w$/.test(path),
  rmSync: (path) => fs.existsSync(path),
  rmdirSync: (path) => fs.existsSync(path)
}

for (const [name, isChange] of Object.entries(CHANGES)) {
  const real = fs[name]
  fs[name] = (path, ...rest) => {
    if (depth === 0 && isChange(path) && ++changes === Number(nth)) {
      if (signal === "SIGKILL" && name === "writeFileSync") real(path, rest[0].slice(0, rest[0].length >> 1))
      process.kill(process.pid, signal)
    }
    depth++
    try {
      return real(path, ...rest)
    } finally {
      depth--
    }
  }
}
syncBuiltinESMExports()
process.on("exit", () => fs.writeSync(2, `changes: ${changes}\n`))
