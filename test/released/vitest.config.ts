import { defineConfig } from "vitest/config"
import { BREAKS } from "./breaks.ts"
import { HARNESS_EDITS, MANUAL_TESTS } from "./harness.ts"
import { checkOutRelease, PROJECT } from "./release.ts"

const release = checkOutRelease([...HARNESS_EDITS, ...BREAKS.flatMap(({ edits = [] }) => edits)])

const shared = { testTimeout: 600_000, hookTimeout: 600_000 }

/** The last release's manual, run against today's package. */
export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...shared,
          name: "examples",
          root: release,
          include: MANUAL_TESTS,
          setupFiles: ["test/support/seed.ts"],
          server: { deps: { external: [/\/dist(-[^/]+)?\/.*\.js$/] } }
        }
      },
      {
        test: {
          ...shared,
          name: "names",
          root: PROJECT,
          include: ["test/released/*.released.ts"],
          provide: { release }
        }
      }
    ]
  }
})
