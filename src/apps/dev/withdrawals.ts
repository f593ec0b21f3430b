/**
 * A server keeps old versions of files, and any of them may hold a source that is now excluded: as a model's texture, on
 * an atlas page, or in a ZIP. A build that fails cannot say which, so this only tells when that may have happened.
 */

import * as Effect from "effect/Effect"
import { parseSettingsFile } from "../../domain/base/json/settings-file.ts"
import { joinPath, nameOf } from "../../domain/base/path/path.ts"
import { isSettingsFile, SETTINGS_NAME } from "../../domain/deliveries/pack/settings/sections.ts"
import { WORKSPACE_NAME } from "../../domain/deliveries/workspace/paths.ts"
import { FileSystem } from "../../ports/file-system.ts"
import { readStored } from "../files/folders.ts"
import { runBuild } from "../pipeline/engine/build.ts"
import { movedAmong } from "../pipeline/engine/sources/moved.ts"
import { BUILT_IN } from "../pipeline/toolkit/built-in.ts"
import type { Footprint } from "./footprint.ts"

/** Each glob with its place in the file. No schema is asked, since another key's mistake must not hide an exclusion. */
const exclusionsIn = (value: unknown, place = ""): string[] =>
  Object.entries(typeof value === "object" ? (value ?? {}) : {}).flatMap(([key, inner]) =>
    key === "exclude" || key === "ignore"
      ? [inner].flat().map((glob) => `${place}/${key} ${JSON.stringify(glob)}`)
      : exclusionsIn(inner, `${place}/${key}`)
  )

/** By file of settings. One that cannot be read or parsed has no entry. */
const readExclusions = Effect.fnUntraced(function* (paths: Iterable<string>) {
  const all = new Map<string, readonly string[]>()
  for (const path of paths) {
    const bytes = yield* Effect.orElseSucceed(readStored(path), () => new Uint8Array())
    const parsed = bytes ? parseSettingsFile(bytes, path, "").value : { value: {} }
    if (parsed) all.set(path, exclusionsIn(parsed.value))
  }
  return all
})

const isOfSettings = (path: string): boolean => nameOf(path) === WORKSPACE_NAME || isSettingsFile(nameOf(path))

/** Those of `unseen` that no longer exist, and whether one now lies below `root` where the build does not look. */
const goneAmong = Effect.fnUntraced(
  function* (root: string, unseen: readonly string[], seen: ReadonlySet<string>) {
    const stats = yield* (yield* FileSystem).statMany(unseen)
    const gone = unseen.filter((_, at) => !stats[at])
    if (gone.length === 0) return { gone, isMoved: false }
    const isPassedOver = (path: string): boolean => !seen.has(joinPath(root, path))
    const names = gone.map((path) => nameOf(path).normalize("NFC"))
    const { moved } = yield* runBuild(BUILT_IN, { root, purpose: "moved", cache: "read" }, (build) =>
      Effect.map(movedAmong(build, isPassedOver, names), (moved) => ({ moved, warnings: [] }))
    )
    return { gone, isMoved: moved.length > 0 }
  },
  Effect.orElseSucceed(() => ({ gone: [], isMoved: false }))
)

export const makeWithdrawals = (root: string) => {
  const settings = new Set([SETTINGS_NAME, WORKSPACE_NAME].map((name) => joinPath(root, name)))
  const known = new Map<string, readonly string[]>()
  const sources = new Set<string>()
  let count = 0
  return {
    /** How often a source may have become excluded. */
    count: () => count,
    /** To be run before a build. It gives what is to be run after it. */
    begin: Effect.map(readExclusions(settings), (before) =>
      Effect.fnUntraced(function* (footprint: Footprint) {
        const seen = new Set(footprint.files())
        for (const path of seen) if (isOfSettings(path)) settings.add(path)
        const after = yield* readExclusions(settings)
        const isStricter = [...after].some(([path, globs]) => globs.some((glob) => !known.get(path)?.includes(glob)))
        // A glob that was added during the build counts again after the next, which is the first that is sure to obey it.
        for (const [path, globs] of [...after, ...before]) known.set(path, globs)
        const unseen = [...sources].filter((path) => !seen.has(path))
        const { gone, isMoved } = yield* goneAmong(root, unseen, seen)
        for (const path of gone) sources.delete(path)
        for (const path of seen) sources.add(path)
        if (isStricter || isMoved) count++
      })
    )
  }
}
