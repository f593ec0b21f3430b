import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { dirname } from "node:path"
import { fileURLToPath } from "node:url"
import { expect } from "vitest"

export const goldenPath = (name: string) => fileURLToPath(new URL(`../golden/files/${name}`, import.meta.url))

/** Compares with `test/golden/files/<name>`. `ASHFOX_FREEZE=<name>` writes that one file anew. */
export const expectGolden = (name: string, bytes: Uint8Array) => {
  const path = goldenPath(name)
  if (process.env.ASHFOX_FREEZE?.split(",").includes(name)) {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, bytes)
  }
  expect(existsSync(path), `${name} is not frozen yet: run with ASHFOX_FREEZE=${name}`).toBe(true)
  expect(Buffer.from(bytes).equals(readFileSync(path)), `${name} differs from its frozen bytes`).toBe(true)
}
