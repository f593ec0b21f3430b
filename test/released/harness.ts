/** Which of the release's own tests run its manual, and what aims them at today's package. No edit here hides a break. */
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { type Edit, PROJECT, RELEASE } from "./release.ts"

export const MANUAL_TESTS = [
  "test/docs/examples.test.ts",
  // The commands, flags, diagnostic codes and variables in its prose.
  "test/docs/names.test.ts",
  // The README, and the pages on embedding and hosts.
  "test/e2e/install/tarball.test.ts",
  // The games in examples/.
  "test/e2e/web-game.test.ts",
  "test/e2e/scene-example.test.ts",
  "test/e2e/viewer/courtyard.test.ts"
]

const { version } = JSON.parse(readFileSync(join(PROJECT, "package.json"), "utf8"))
const NAMES = "test/docs/names.test.ts"

const today = (path: string) => JSON.stringify(join(PROJECT, path))

export const HARNESS_EDITS: readonly Edit[] = [
  ["README.md", `ashfox-${RELEASE.version}.tgz`, `ashfox-${version}.tgz`],
  ["test/docs/sources.ts", 'join(PROJECT, "src")', today("src")],
  [NAMES, 'join(PROJECT, "src/apps/cli")', today("src/apps/cli")],
  // The viewer divides an id's text where it may wrap, and no page shows its markup.
  ["test/e2e/install/tarball.test.ts", ".id:text-is(", ".id:has-text("],
  // The pages for contributors promise nothing.
  [NAMES, "= PAGES.flatMap(", "= PAGES.filter(({ path }) => !/CONTRIBUTING|architecture/.test(path)).flatMap("],
  // An old manual cannot name what came later.
  [NAMES, 'it("leaves no flag and no command out"', 'it.skip("leaves no flag and no command out"'],
  [NAMES, 'it("names every key', 'it.skip("names every key'],
  [NAMES, "expect([...read].filter((name) => !named.has(name))).toEqual([])", ""]
]
