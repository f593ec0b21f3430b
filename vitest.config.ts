import { defineConfig } from "vitest/config"

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/support/seed.ts"],
    // Generous, so that a slow machine fails no test: speed is measured in bench/.
    testTimeout: 240_000,
    hookTimeout: 300_000
  }
})
