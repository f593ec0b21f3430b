import * as Effect from "effect/Effect"
import { buildLibrary } from "../../../pipeline/library/tools.ts"
import { defineCommand } from "../../command.ts"
import { IDS_FLAG, PUBLISH_FLAGS, publishing, STAGE_FLAG, stageOf } from "./flags.ts"
import { replyOf } from "./report.ts"

export const command = defineCommand({
  usage: [
    ["[staging folder] --out <folder> [flags]", "Packs each staged package, writes the catalog, and checks every file."]
  ],
  arity: [0, 1],
  flags: { ...STAGE_FLAG, ...IDS_FLAG, ...PUBLISH_FLAGS },
  run: Effect.fnUntraced(function* ([stage], flags) {
    const { out, options } = yield* publishing(flags)
    return replyOf(yield* buildLibrary(yield* stageOf(flags, stage), out, options))
  })
})
