/** What `build` and `dev` print about a build. */

import * as Effect from "effect/Effect"
import { count, showSize } from "../../domain/base/text/amounts.ts"
import { describeGrown, describeLeft, describeSkipped } from "../dev/left.ts"
import { followChanges } from "../dev/news.ts"
import type { Built } from "../dev/packs.ts"
import type { WatchHooks } from "../dev/watch.ts"
import { fail } from "../failure.ts"
import type { BuildReport } from "../pipeline/engine/build.ts"
import type { FolderBuild } from "../pipeline/pack/build.ts"
import type { WorkspaceBuild } from "../pipeline/workspace/build.ts"
import type { Flags, Progress, Reply } from "./command.ts"
import { showPath } from "./output.ts"
import { describeKinds } from "./summary.ts"
import { table } from "./table.ts"
import { tuneForWatching } from "./tune-engine.ts"

export const TYPES_FLAG = {
  types: {
    type: "text",
    value: "file",
    help: "Write the ids as TypeScript declarations, or as a .gd script that loads them in Godot"
  }
} as const satisfies Flags

const describeWork = ({ jobs, sourceBytes }: BuildReport, byteLength: number): string =>
  `${showSize(sourceBytes)} of sources gave ${showSize(byteLength)}; ${count(jobs.run, "job")} run, ${count(jobs.cached, "cache hit")}.`

const folderReply = ({ root, warnings, manifest, ...result }: FolderBuild): Reply => ({
  root,
  warnings,
  result: { ...result, assets: manifest.assets.length },
  text: [
    `Built ${describeKinds(manifest.assets)}; ${count(result.written, "file")} written, ${result.removed} removed.`,
    describeWork({ root, warnings, ...result }, result.byteLength),
    ...describeSkipped({ root, warnings, manifest, ...result }, "--include <glob>"),
    `Manifest: ${showPath(result.manifestPath)}`,
    ...(result.archivePath ? [`Archive: ${showPath(result.archivePath)}`] : [])
  ].join("\n")
})

const workspaceReply = ({ root, warnings, jobs, sourceBytes, byteLength, left, ...result }: WorkspaceBuild): Reply => ({
  root,
  warnings,
  result: left.length > 0 ? { ...result, left } : result,
  text: [
    `Built bundle ${result.bundleHash.slice(0, 12)}.`,
    describeWork({ root, warnings, jobs, sourceBytes }, byteLength),
    table(
      [{ id: "(bundle)", directory: result.bundlePath }, ...result.exports].map(({ id, directory }) => [
        id,
        showPath(directory)
      ])
    )
  ].join("\n")
})

/** The first line, with its `news` and the ids that left, is all that a watch prints of its later builds. */
export const replyOf = ({ withScenes: _, ...built }: Built, detailed = true, news = ""): Reply => {
  const reply = "manifest" in built ? folderReply(built) : workspaceReply(built)
  const [headline, ...details] = reply.text.split("\n")
  return {
    ...reply,
    text: [
      `${headline} ${news}`.trimEnd(),
      ...describeLeft(built),
      ...(detailed ? [...describeGrown(built), ...details] : [])
    ].join("\n")
  }
}

/** Prints each build of a watch: in a line, but for the first if `detailed`. */
export const printRounds = ({ print }: Progress, detailed: boolean): WatchHooks["report"] => {
  let first = true
  tuneForWatching()
  const newsOf = followChanges()
  return Effect.fnUntraced(function* ({ built, root, diagnostics }) {
    // No edit would mend a wrong flag.
    if (first && diagnostics.some(({ code }) => code.startsWith("cli."))) return yield* fail(root, ...diagnostics)
    const reply = built && replyOf(built, first && detailed, yield* newsOf(built))
    first = false
    print({ reply, root, diagnostics })
  })
}
