import { availableParallelism } from "node:os"
import { configDefaults, defineConfig } from "vitest/config"

/** What `ASHFOX_LONG=0` leaves out. Each feature here has shorter tests too. */
const LONG = [
  // Sweeps of the whole corpus through builds, other hosts and engines.
  "test/corpus/{folder-builds,hosts,library-tools,viewer}.test.ts",
  "test/e2e/engines/{corpus,library-corpus,load-scene-corpus}.test.ts",
  // Faults at step after step, and waits for time-outs.
  "test/unit/pipeline/faults.test.ts",
  "test/stress/disks.test.ts",
  "test/e2e/team.test.ts",
  // Many pages drawn without a GPU.
  "test/e2e/engines/load-scene.test.ts",
  "test/e2e/viewer/{courtyard,library,scenes}.test.ts",
  // Runs that the tarball's test also makes in short.
  "test/e2e/conformance.test.ts",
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
