/** What a model's source says and its GLB does not: its unit, its shapes' names, and the keys that its author set. */

import * as Effect from "effect/Effect"
import { type CuboidModel, UNITS_PER_METRE } from "../../../domain/formats/cuboid/cuboid-model.ts"
import { type LengthUnit, METRE } from "../../../domain/operations/pose/unit.ts"
import type { Step } from "../../failure.ts"
import type { Build } from "../engine/build.ts"
import { type ReadOptions, sourceOf } from "../engine/jobs/of-values.ts"
import { formatByName } from "../engine/toolkit.ts"
import { blockbenchFormat, shownCubesOf } from "../formats/blockbench.ts"
import { languageFormat } from "../formats/language.ts"
import { voxelUnit, voxFormat } from "../formats/vox.ts"
import type { OpenedSource } from "./open.ts"
import { valueFor } from "./parts.ts"

export const unitOf = ({ toolkit }: Build, { file, settings }: OpenedSource): LengthUnit => {
  const name = formatByName(toolkit, file)?.name
  if (name === languageFormat.name || name === blockbenchFormat.name) return { name: "u", metres: 1 / UNITS_PER_METRE }
  return name === voxFormat.name ? voxelUnit(settings) : METRE
}

/** Nothing for a model that is not made of cubes. */
export const cuboidOf: (build: Build, opened: OpenedSource) => Step<CuboidModel | undefined> = Effect.fnUntraced(
  function* (build, opened) {
    const { recipe } = opened.product
    const format = [languageFormat, blockbenchFormat].find(({ name }) => name === recipe?.format)
    if (!recipe || !format) return undefined
    const source = sourceOf(recipe.options as ReadOptions, yield* build.contents.read(recipe.inputs))
    const read = format === blockbenchFormat ? shownCubesOf : format.cubes
    return yield* valueFor(opened, yield* build.toolkit.call(format, (tools) => read(source, tools)))
  }
)
