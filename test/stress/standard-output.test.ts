import { spawnSync } from "node:child_process"
import { join } from "node:path"
import { expect, it } from "vitest"
import { CLI, folderOf, PROJECT } from "../support/cli.ts"

it.runIf(process.platform === "linux").each([
  ["a file that takes only a part", 'ulimit -f 8; exec "$@" > a.glb', /EFBIG/],
  ["a full disk", 'exec "$@" > /dev/full', /the disk is full/]
])("an export to %s fails, and says why", (_, script, cause) => {
  const source = join(PROJECT, "examples/game-assets/creatures/griffin.ashfox")
  const cwd = folderOf()
  const { status, stderr } = spawnSync("sh", ["-c", script, "sh", process.execPath, CLI, "export", source], {
    cwd,
    env: { ...process.env, ASHFOX_CACHE_DIR: cwd },
    encoding: "utf8"
  })
  expect([status, stderr]).toEqual([3, expect.stringMatching(/Cannot write to standard output: .*\.\n$/)])
  expect(stderr).toMatch(cause)
})
