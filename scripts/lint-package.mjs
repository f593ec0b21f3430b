// Runs publint and "Are the types wrong?" on the tarball that a user would get.
import { execFileSync } from "node:child_process"
import { mkdtempSync, readdirSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"

// Through a shell, because on Windows npm is a script.
const run = (command) => execFileSync(command, { shell: true, stdio: "inherit" })

const folder = mkdtempSync(join(tmpdir(), "ashfox-pack-"))
try {
  run(`npm pack --loglevel warn --pack-destination "${folder}"`)
  const tarball = `"${join(folder, readdirSync(folder)[0])}"`
  run(`npx publint --strict ${tarball}`)
  run(`npx attw --profile esm-only --format table-flipped --no-color ${tarball}`)
} finally {
  rmSync(folder, { recursive: true, force: true })
}
