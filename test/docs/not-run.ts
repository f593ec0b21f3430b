/** The blocks that examples.test.ts does not run. */

export const NOT_RUN = [
  { page: "docs/architecture.md", has: "then the pointer", reason: "A diagram." },
  { page: "docs/performance.md", has: "npm run bench", reason: "It takes minutes, and no test measures time." },
  { page: "examples/web-game/README.md", has: "npm run demo", reason: "It opens a window. See e2e/web-game.test.ts." },
  { page: "examples/phaser-game/README.md", has: "npm run demo", reason: "The same. See e2e/phaser-game.test.ts." },
  { page: "examples/library/README.md", has: "npm run demo", reason: "The same. See e2e/viewer/courtyard.test.ts." },
  {
    page: "examples/scene/README.md",
    has: "npm run demo",
    reason: "It builds in the checkout. See e2e/scene-example.test.ts."
  }
]

/** These pages start from an install, so e2e/install/tarball.test.ts runs them. */
export const RUN_ELSEWHERE = ["README.md", "docs/tutorial.md", "docs/guides/embedding.md", "docs/guides/hosts.md"]
