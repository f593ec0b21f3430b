import { extensionOf } from "../../../domain/path/path.ts"
import { exportAsset, SINGLE_FORMATS } from "../../pipeline/single/export.ts"
import { defineCommand } from "../command.ts"
import { deliver, SINGLE_FLAGS } from "../single-output.ts"

const FORMATS = Object.values(SINGLE_FORMATS).flat()

export const command = defineCommand({
  usage: [["<source> [--output <file>] [flags]", "Writes one source as a portable GLB, a PNG or a WAV."]],
  arity: [1, 1],
  flags: {
    ...SINGLE_FLAGS,
    format: { type: FORMATS, help: "By default as --output ends, else glb, png or wav; gltf gives a ZIP" },
    variant: { type: "text", value: "id", help: "Which variant of a sound (the first)" }
  },
  run: ([source], flags) => {
    const ending = extensionOf(flags.output ?? "")
    const format = flags.format ?? FORMATS.find((name) => name === ending && name !== "gltf")
    return deliver(source, flags, "binary", exportAsset(source, { format, variant: flags.variant, root: flags.root }))
  }
})
