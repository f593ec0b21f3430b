import { PLACEMENTS, TEXTURE_LAYOUTS } from "../../../domain/minecraft/target.ts"
import { extensionOf } from "../../../domain/path/path.ts"
import { ENCODINGS } from "../../../domain/workspace/workspace.ts"
import { exportAsset, SINGLE_FORMATS } from "../../pipeline/single/export.ts"
import { defineCommand } from "../command.ts"
import { deliver, SINGLE_FLAGS } from "../single-output.ts"

const FORMATS = Object.values(SINGLE_FORMATS).flat()

export const command = defineCommand({
  usage: [["<source> [--output <file>] [flags]", "Writes one source as a GLB, a PNG, a WAV or a Minecraft model."]],
  arity: [1, 1],
  flags: {
    ...SINGLE_FLAGS,
    format: {
      type: FORMATS,
      help: "By default as --output ends, else glb, png or wav; gltf and Minecraft's give a ZIP"
    },
    variant: { type: "text", value: "name", help: "Which variant of a sound (the first)" },
    encoding: { type: ENCODINGS, help: "How a GLB is stored (portable)" },
    namespace: { type: "text", value: "name", help: "For java_block and geckolib5, such as a mod's id" },
    "model-path": { type: "text", value: "path", help: "A Minecraft model's name (the source's)" },
    placement: { type: PLACEMENTS, help: "Where a java_block lies in its block (centered)" },
    "texture-layout": { type: TEXTURE_LAYOUTS, help: "Whether an entity's textures are joined into one (separate)" }
  },
  run: ([source], flags) => {
    const ending = extensionOf(flags.output ?? "")
    const format = flags.format ?? FORMATS.find((name) => name === ending && name !== "gltf")
    const { variant, encoding, namespace, "model-path": modelPath, placement, root } = flags
    const options = {
      format,
      variant,
      encoding,
      namespace,
      modelPath,
      placement,
      textureLayout: flags["texture-layout"],
      root,
      voxelSize: flags["voxel-size"]
    }
    return deliver(source, flags, "binary", exportAsset(source, options))
  }
})
