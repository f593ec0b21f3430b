import { defineConfig } from "vitest/config"

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Vitest leaves a core idle by default, which halves a two-core CI machine.
    maxWorkers: "100%",
    setupFiles: ["test/support/seed.ts"],
    // Generous, so that a slow machine fails no test: speed is measured in bench/.
    testTimeout: 240_000,
    hookTimeout: 300_000
  }
})
