/** A Blockbench project as a cuboid model. Both have 16 units to the metre, +Y up and north at -Z. */
import type { CuboidModel } from "../cuboid/cuboid-model.ts"
import type { Outcome } from "../diagnostic/diagnostic.ts"
import { attempt, refuse } from "../diagnostic/refusal.ts"
import { nameOf, withoutExtension } from "../path/path.ts"
import { readClips } from "./clips.ts"
import { readOutliner } from "./outliner.ts"
import { readProject, withOmissions } from "./project.ts"
import { texturePaths, textureShelf } from "./textures.ts"

/** The texture files that `decodeBbmodel` needs, each once. Like `path`, they are relative to the root. */
export const listBbmodelTextures = (bytes: Uint8Array, path: string): Outcome<readonly string[]> =>
  attempt(() => {
    const project = readProject(bytes, () => undefined)
    return texturePaths(project, path, (show) => readOutliner(project, "", show, () => undefined))
  })

export const decodeBbmodel = (
  bytes: Uint8Array,
  path: string,
  files: ReadonlyMap<string, Uint8Array> = new Map()
): Outcome<CuboidModel> =>
  attempt((report) =>
    withOmissions(report, (leaveOut) => {
      const project = readProject(bytes, report)
      const name = project.name || withoutExtension(nameOf(path))
      if (project.skin_model && !project.elements) {
        refuse("bbmodel.empty", "A skin project names one of Blockbench's own models, and holds no geometry.", {
          hint: "Convert it to a generic model with File > Convert Project."
        })
      }
      if (project.animation_controllers?.length) leaveOut("Animation controllers", name)
      if (project.display) leaveOut("Display settings", name)
      if (project.parent) leaveOut("Parent models", name)
      if (project.ambientocclusion === false) leaveOut("Settings to turn ambient occlusion off", name)
      const { textures, show } = textureShelf(project, path, files, report, leaveOut)
      const rig = readOutliner(project, name, show, leaveOut)
      const clips = readClips(project, rig, report, leaveOut)
      return { name, forward: "north", bones: rig.bones, textures, clips, freeClips: true }
    })
  )
