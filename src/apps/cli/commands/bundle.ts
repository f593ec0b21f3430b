import * as Effect from "effect/Effect"
import { fail } from "../../failure.ts"
import { bundle } from "../../pipeline/authored/bundle.ts"
import { usageError } from "../arguments.ts"
import { replyOf } from "../build-output.ts"
import { defineCommand } from "../command.ts"
import { FOLDER_FLAGS, folderOptions, VOXEL_FLAG } from "../folder-flags.ts"
import { ROOT_FLAGS } from "../root-flags.ts"

export const command = defineCommand({
  usage: [
    ["<entry>... --out <folder> [flags]", "Writes a pack of the entries and all that they reach, and nothing else."]
  ],
  arity: [1, Infinity],
  flags: {
    out: { type: "text", value: "folder", short: "o", help: "Where the pack goes" },
    ...ROOT_FLAGS,
    archive: FOLDER_FLAGS.archive,
    name: FOLDER_FLAGS.name,
    "no-hash": FOLDER_FLAGS["no-hash"],
    audio: FOLDER_FLAGS.audio,
    "ogg-encoder": FOLDER_FLAGS["ogg-encoder"],
    ...VOXEL_FLAG
  },
  run: (entries, { out, assets, shared, ...flags }) =>
    out === undefined
      ? fail(".", usageError("A bundle needs a folder to go to.", "Add --out <folder>."))
      : Effect.map(bundle(entries, out, { ...folderOptions(flags), assets, shared }), replyOf)
})
