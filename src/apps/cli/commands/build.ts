import * as Effect from "effect/Effect"
import { describeSkipped } from "../../../domain/folder/selection.ts"
import { count, showSize } from "../../../domain/text/amounts.ts"
import { buildFolder, type FolderBuild } from "../../pipeline/folder.ts"
import { buildWorkspace, type WorkspaceBuild } from "../../pipeline/workspace/build.ts"
import { defineCommand, type Reply } from "../command.ts"
import { FOLDER_FLAGS, folderOptions } from "../folder-flags.ts"
import { table } from "../help.ts"
import { showPath } from "../output.ts"
import { describeKinds } from "../summary.ts"
import { refuseFolderFlags, targetOrWorkspace } from "../target.ts"

const folderReply = ({ root, warnings, manifest, ...result }: FolderBuild): Reply => ({
  root,
  warnings,
  result: { ...result, assets: manifest.assets.length },
  text: [
    `Built ${describeKinds(manifest.assets)} (${showSize(result.byteLength)}); ${count(result.written, "file")} written, ${result.removed} removed.`,
    ...(result.skipped.length > 0 ? [`Skipped ${describeSkipped(result.skipped)}; --include <glob> ships them.`] : []),
    `Manifest: ${showPath(result.manifestPath)}`,
    ...(result.archivePath ? [`Archive: ${showPath(result.archivePath)}`] : [])
  ].join("\n")
})

const workspaceReply = ({ root, warnings, jobs: _, ...result }: WorkspaceBuild): Reply => ({
  root,
  warnings,
  result,
  text: [
    `Built bundle ${result.bundleHash.slice(0, 12)}.`,
    table(
      [{ id: "(bundle)", directory: result.bundlePath }, ...result.exports].map(({ id, directory }) => [
        id,
        showPath(directory)
      ])
    )
  ].join("\n")
})

export const command = defineCommand({
  usage: [
    ["<folder> --out <folder> [flags]", "Builds every model, image and sound in a folder into one pack."],
    ["[.ashfoxworkspace]", "Builds a workspace's exports and packs; by default, the workspace that you are in."],
    ["<source>", "Builds the workspace that a source belongs to, or else that source alone into dist/<name> beside it."]
  ],
  arity: [0, 1],
  flags: { out: { type: "text", value: "folder", short: "o", help: "Where the pack goes" }, ...FOLDER_FLAGS },
  run: Effect.fnUntraced(function* ([source], flags) {
    if (flags.out !== undefined) return folderReply(yield* buildFolder(source ?? ".", flags.out, folderOptions(flags)))
    yield* refuseFolderFlags(flags, FOLDER_FLAGS)
    return workspaceReply(yield* buildWorkspace(yield* targetOrWorkspace(source)))
  })
})
