import * as Effect from "effect/Effect"
import { type FileRecord, totalBytes } from "../../../domain/pack/file-record.ts"
import { manifestFiles } from "../../../domain/pack/manifest.ts"
import { count, showSize } from "../../../domain/text/amounts.ts"
import { verify } from "../../validator/verify.ts"
import { defineCommand } from "../command.ts"
import { showPath } from "../output.ts"
import { describeKinds } from "../summary.ts"
import { targetOrWorkspace } from "../target.ts"

const describeFiles = (files: readonly FileRecord[]): string =>
  `${count(files.length, "file")}, ${showSize(totalBytes(files))}`

export const command = defineCommand({
  usage: [
    ["<folder or ZIP>", "Checks a pack: its manifest, each file's hash, and what the manifest says of each file."],
    ["[build directory]", "Checks a workspace's current bundle; by default, that of the workspace that you are in."]
  ],
  arity: [0, 1],
  flags: {},
  run: Effect.fnUntraced(function* ([target]) {
    const { root, warnings, ...result } = yield* verify(yield* targetOrWorkspace(target))
    const text =
      result.kind === "pack"
        ? `Verified ${showPath(result.path)}: ${describeKinds(result.manifest.assets)} (${describeFiles(manifestFiles(result.manifest))}).`
        : `Verified bundle ${result.bundleHash.slice(0, 12)}: ${describeKinds(result.catalog.assets)} (${describeFiles(result.receipt.files)}).`
    return { root, warnings, result, text }
  })
})
