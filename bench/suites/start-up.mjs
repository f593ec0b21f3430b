import { cpSync } from "node:fs"
import { basename, join } from "node:path"
import { CLI, fromRoot, measure, ratioRow, typical } from "../support/measure.mjs"

export const run = ({ scratch }) => {
  const project = join(scratch, "project")
  cpSync(fromRoot("examples/game-assets"), project, { recursive: true, filter: (path) => basename(path) !== "dist" })
  const build = () => measure([CLI, "build", project], { env: { ASHFOX_CACHE_DIR: join(scratch, "cache") } })
  build()
  const pairs = Array.from({ length: 11 }, () => [build(), measure(["-e", "0"])])
  const [ours, bare] = [0, 1].map((side) => typical(pairs.map((pair) => pair[side])).wall * 1000)
  return [ratioRow("`examples/game-assets`, nothing changed: time, against `node -e 0`", "ms", ours, bare, 5)]
}
