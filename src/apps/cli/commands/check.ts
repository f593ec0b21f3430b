import * as Effect from "effect/Effect"
import { WORKSPACE_NAME } from "../../../domain/workspace/paths.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import { checkFolder } from "../../pipeline/folder.ts"
import { checkWorkspace } from "../../pipeline/workspace/build.ts"
import { defineCommand } from "../command.ts"
import { SELECTION_FLAGS } from "../folder-flags.ts"
import { describeKinds } from "../summary.ts"
import { refuseFolderFlags, targetOrWorkspace } from "../target.ts"

const isPlainFolder = Effect.fnUntraced(function* (target: string) {
  const fs = yield* FileSystem
  const path = yield* fs.realPath(target)
  const [stat, workspace] = yield* fs.statMany([path, `${path}/${WORKSPACE_NAME}`])
  return stat?.kind === "folder" && !workspace
})

export const command = defineCommand({
  usage: [
    ["[.ashfoxworkspace or source]", 'Checks what "ashfox build" would build from it.'],
    ["<folder> [flags]", "Checks every model, image and sound in a plain folder."]
  ],
  arity: [0, 1],
  flags: SELECTION_FLAGS,
  run: Effect.fnUntraced(function* ([given], flags) {
    const target = yield* targetOrWorkspace(given)
    const { root, warnings, sourceHash, products } = (yield* isPlainFolder(target))
      ? yield* checkFolder(target, { exclude: flags.exclude, include: flags.include })
      : yield* Effect.andThen(refuseFolderFlags(flags, SELECTION_FLAGS), checkWorkspace(target))
    return { root, warnings, result: { sourceHash, products }, text: `Checked ${describeKinds(products)}: no errors.` }
  })
})
