import { sumOf } from "../../domain/base/collections.ts"
import { extensionOf } from "../../domain/base/path/path.ts"
import { count, showSize } from "../../domain/base/text/amounts.ts"
import { describeFiles } from "../../domain/deliveries/folder/selection.ts"
import { twinsAmong } from "../../domain/deliveries/folder/twins.ts"
import { documentKindOf } from "../../domain/deliveries/scene/formats.ts"
import type { Built } from "./packs.ts"

const MAX_NAMED = 50

const lineOf = (pack: string, ids: readonly string[]): string => {
  const more = ids.length > MAX_NAMED ? `, and ${ids.length - MAX_NAMED} more` : ""
  return `Left ${pack}: ${ids.slice(0, MAX_NAMED).join(", ")}${more}.`
}

/** A line for each pack that lost ids, since the game's code may still ask for them. */
export const describeLeft = (built: Built): string[] => {
  if ("manifest" in built) return built.left.length > 0 ? [lineOf("the pack", built.left)] : []
  return built.left.map(({ pack, ids }) => lineOf(`the pack "${pack}"`, ids))
}

/** An image would be a sprite, so one that is skipped belongs to a model that is. */
const PARTS_OF_MODELS = ["mtl", "png", "jpg", "jpeg", "webp", "tga", "bmp", "gif"]

/** Lines on the files that are in no asset. `remedy` names the setting that would ship those which are no duplicates. */
export const describeSkipped = (built: Built, remedy: string): string[] => {
  if (!("skipped" in built) || built.skipped.length === 0) return []
  const { skipped, manifest } = built
  const twins = twinsAmong([...manifest.assets.map(({ id }) => id), ...skipped])
  const amount = skipped.filter((path) => twins.has(path)).length
  const rest = skipped.filter(
    (path) => !twins.has(path) && !(amount > 0 && PARTS_OF_MODELS.includes(extensionOf(path)))
  )
  const parts = skipped.length - amount - rest.length
  const others = rest.filter((path) => !documentKindOf(path))
  const sceneFiles = count(rest.length - others.length, "scene file")
  const duplicates = count(amount, "duplicate of a model that ships", "duplicates of models that ship")
  return [
    ...(amount > 0
      ? [
          `Left out ${duplicates} already${parts > 0 ? `, with ${count(parts, "file")} of textures and materials` : ""}.`
        ]
      : []),
    ...(rest.length > others.length ? [`Skipped ${sceneFiles}. "ashfox bundle" and the Vite plugin ship scenes.`] : []),
    ...(others.length > 0 ? [`Skipped ${describeFiles(others)}; ${remedy} ships them.`] : [])
  ]
}

/** A line if compressed models ship larger than they came. */
export const describeGrown = ({ grown = [] }: Built): string[] => {
  if (grown.length === 0) return []
  const [worst] = [...grown].sort((a, b) => b.byteLength - b.sourceBytes - (a.byteLength - a.sourceBytes))
  const sizes = `from ${showSize(sumOf(grown, (one) => one.sourceBytes))} to ${showSize(sumOf(grown, (one) => one.byteLength))}`
  const what =
    grown.length > 1
      ? `${worst.id} and ${count(grown.length - 1, "other compressed model")}`
      : `The compressed model ${worst.id}`
  return [
    `${what} grew ${sizes}. The setting "copy" ships a source as it is, and "encoding": "optimized" compresses it again.`
  ]
}
