import { readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import { CLI, measure, show } from "../support/measure.mjs"

export const needsCorpus = true

const SETS = { "Khronos's SheenChair": "gltf/SheenChair/glTF", "Kenney's 15 models with one palette": "game/models" }

const OPTIMIZED = "--encoding optimized"
const SETTINGS = [
  "",
  OPTIMIZED,
  `${OPTIMIZED} --share-textures`,
  `${OPTIMIZED} --textures webp`,
  `${OPTIMIZED} --textures ktx2`,
  `${OPTIMIZED} --textures webp --share-textures --tier low`
]

const modelBytes = (out) => {
  const { assets, sharedTextures = [] } = JSON.parse(readFileSync(join(out, "assets.json"), "utf8"))
  const files = [...assets.filter(({ kind }) => kind === "model").flatMap((asset) => asset.files), ...sharedTextures]
  return files.reduce((sum, { path }) => sum + statSync(join(out, path)).size, 0)
}

export const run = ({ scratch, corpus }) =>
  Object.entries(SETS).flatMap(([name, folder], set) => {
    let plain
    return SETTINGS.map((flags, at) => {
      const [out, cache] = ["out", "cache"].map((part) => join(scratch, `${part}${set}-${at}`))
      const { cpu } = measure([CLI, "build", join(corpus, folder), "--out", out, ...flags.split(" ").filter(Boolean)], {
        env: { ASHFOX_CACHE_DIR: cache }
      })
      const bytes = modelBytes(out)
      plain ??= bytes
      return {
        work: flags === "" ? `${name}, no flags` : `With \`${flags}\``,
        ours: `${show(bytes, "bytes")} in ${show(cpu, "s")}`,
        ratio: (bytes / plain).toFixed(2)
      }
    })
  })
