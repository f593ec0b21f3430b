// Writes api/ from the built declarations and the commands. A test fails while they differ.
import "./set-up.mjs"
import { spawnSync } from "node:child_process"

const { status } = spawnSync(process.execPath, ["node_modules/vitest/vitest.mjs", "run", "test/api"], {
  env: { ...process.env, ASHFOX_FREEZE: "api" },
  stdio: "inherit"
})
process.exit(status ?? 1)
