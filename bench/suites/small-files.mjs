import { readdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { CLI, fromRoot, limitRow, measure, ratioRow, typical } from "../support/measure.mjs"
import { spriteOf, writeSmallFiles } from "../support/small-files.mjs"

const ROUNDS = 5
const LARGE_ROUNDS = 3

const ashfox = (source, place) =>
  measure([CLI, "build", source, "--out", join(place, "out")], { env: { ASHFOX_CACHE_DIR: join(place, "cache") } })

const assetpack = (source, place) =>
  measure([fromRoot("bench/peers/assetpack.mjs"), source, join(place, "out"), join(place, "cache")])

const expectFiles = (place, least) => {
  const count = readdirSync(join(place, "out"), { recursive: true }).filter((path) => /\.(png|wav)$/.test(path)).length
  if (count < least) throw new Error(`Only ${count} files reached ${place}.`)
}

export const run = ({ scratch }) => {
  const source = writeSmallFiles(join(scratch, "10k"), 10_000)
  const runs = { ashfox: [[], [], []], assetpack: [[], [], []] }
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, build] of Object.entries({ ashfox, assetpack })) {
      const place = join(scratch, `${name}${round}`)
      runs[name][0].push(build(source, place))
      expectFiles(place, 10_000)
      runs[name][1].push(build(source, place))
      writeFileSync(join(source, "set0/sprite0.png"), spriteOf(1e6 + 2 * round + (name === "ashfox" ? 0 : 1)))
      runs[name][2].push(build(source, place))
    }
  }
  const [ours, theirs] = [runs.ashfox.map(typical), runs.assetpack.map(typical)]
  const many = writeSmallFiles(join(scratch, "100k"), 100_000)
  const large = typical(
    Array.from({ length: LARGE_ROUNDS }, (_, round) => ashfox(many, join(scratch, `large${round}`)))
  )
  expectFiles(join(scratch, "large0"), 100_000)
  return [
    ratioRow("10,000 small files, cold: CPU, against AssetPack", "s", ours[0].cpu, theirs[0].cpu, 0.6),
    ratioRow("The same: peak memory", "MiB", ours[0].memory, theirs[0].memory, 1),
    ratioRow("The same, nothing changed: CPU", "s", ours[1].cpu, theirs[1].cpu, 0.17),
    ratioRow("The same, one file changed: CPU", "s", ours[2].cpu, theirs[2].cpu, 0.25),
    ratioRow("100,000 small files, cold: time, against our 10,000", "s", large.wall, ours[0].wall, 12),
    limitRow("The same: peak memory", "MiB", large.memory, 1024)
  ]
}
