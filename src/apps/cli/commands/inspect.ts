import * as Effect from "effect/Effect"
import { encodeUtf8 } from "../../../domain/text/encoding.ts"
import { inspectAsset } from "../../pipeline/single/inspect.ts"
import { defineCommand } from "../command.ts"
import { deliver, SINGLE_FLAGS } from "../single-output.ts"

/** Indented, but with each list of numbers on one line. */
const readableJson = (value: unknown): string =>
  JSON.stringify(value, null, 2).replace(/\[\n[-\d\s.,e+]+\]/g, (list) =>
    list.replace(/\s+/g, "").replaceAll(",", ", ")
  )

export const command = defineCommand({
  usage: [
    [
      "<source> [flags]",
      "Prints JSON on a model's nodes, textures and clips, a sprite's pixels, or a sound's variants."
    ]
  ],
  arity: [1, 1],
  flags: {
    ...SINGLE_FLAGS,
    node: { type: "text", value: "name", help: "Also measure this node of a model" },
    variant: { type: "text", value: "id", help: "Only this variant of a sound" }
  },
  run: ([source], flags) => {
    const inspected = inspectAsset(source, { node: flags.node, variant: flags.variant, root: flags.root })
    const asFile = Effect.map(inspected, ({ report, ...rest }) => ({
      ...rest,
      bytes: encodeUtf8(`${readableJson(report)}\n`)
    }))
    return deliver(source, flags, "text", asFile)
  }
})
