import { availableParallelism } from "node:os"
import { configDefaults, defineConfig } from "vitest/config"

/** Sweeps of the whole corpus through builds, other hosts and engines, and an install that builds the package anew. */
const LONG = [
  "test/corpus/{folder-builds,hosts,library-tools,viewer}.test.ts",
  "test/e2e/engines/{corpus,library-corpus,load-scene-corpus}.test.ts",
  "test/e2e/install/git.test.ts"
]

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: [...configDefaults.exclude, ...(process.env.ASHFOX_LONG === "0" ? LONG : [])],
    // More than there are cores, since many tests wait on a server, a browser or a timeout.
    maxWorkers: Math.ceil(availableParallelism() * 1.5),
    setupFiles: ["test/support/seed.ts"],
    // Generous, so that a slow machine fails no test: speed is measured in bench/.
    testTimeout: 240_000,
    hookTimeout: 300_000
  }
})
