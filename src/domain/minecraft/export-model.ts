/** A cuboid model in one of Minecraft's formats, or all the reasons why that format cannot hold it. */
import type { CuboidModel } from "../cuboid/cuboid-model.ts"
import { deliveryFaults } from "../cuboid/delivery.ts"
import { type Diagnostic, error, type Outcome, outcome, warning } from "../diagnostic/diagnostic.ts"
import { entityFiles } from "./entity.ts"
import { javaBlockFiles } from "./java-block.ts"
import { tokenOf } from "./names.ts"
import type { MinecraftFormat, MinecraftTarget, ModelFiles } from "./target.ts"

const blockFaults = ({ clips }: CuboidModel): Diagnostic[] =>
  clips.map(({ name, span }) =>
    error("production.block_animated", `A java_block cannot move, but the model has the clip "${name}".`, {
      ...span,
      hint: "Remove the clip, or export the model as geckolib5 or bedrock."
    })
  )

const entityFaults = ({ name, span, forward, clips }: CuboidModel, format: MinecraftFormat): Diagnostic[] => {
  const faults: Diagnostic[] = []
  if (!clips.some((clip) => clip.name === "idle")) {
    const message = `A ${format} export needs a clip named "idle", and the model "${name}" has none.`
    const hint = 'Add a looping clip "idle" that moves a visible bone, or rename one.'
    faults.push(error("production.idle_missing", message, { ...span, hint }))
  }
  const owners = new Map<string, string>()
  for (const clip of clips) {
    const token = tokenOf(clip.name)
    const first = owners.get(token)
    owners.set(token, first ?? clip.name)
    if (token !== "" && first === undefined) continue
    const fate = token === "" ? "would have no name" : `would be "${token}", as "${first}" is`
    const hint = "Rename it. Only a-z, 0-9, _, . and - are kept, and capitals become small."
    faults.push(error("production.clip_name", `In Minecraft the clip "${clip.name}" ${fate}.`, { ...clip.span, hint }))
  }
  if (forward !== "north") {
    const message = `The model "${name}" faces ${forward}, but the game takes north, which is -Z, for an entity's front.`
    faults.push(warning("minecraft.forward", message, { ...span, hint: "Turn its root bone so that it faces north." }))
  }
  return faults
}

export const exportMinecraftModel = (model: CuboidModel, target: MinecraftTarget): Outcome<ModelFiles> => {
  const isBlock = target.format === "java_block"
  const faults = [...deliveryFaults(model), ...(isBlock ? blockFaults(model) : entityFaults(model, target.format))]
  if (faults.some(({ code }) => code === "production.geometry_missing")) return outcome<ModelFiles>(undefined, faults)
  const made = isBlock ? javaBlockFiles(model, target) : entityFiles(model, target)
  return outcome(made.value, [...faults, ...made.diagnostics])
}
