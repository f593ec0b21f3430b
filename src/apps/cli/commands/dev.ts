import * as Effect from "effect/Effect"
import { folderRoute } from "../../../adapters/node/serve/folder-route.ts"
import type { Mount } from "../../../adapters/node/serve/mounts.ts"
import type { PathTest } from "../../../domain/base/path/glob.ts"
import { joinPath, pathWithin } from "../../../domain/base/path/path.ts"
import { LEDGER_NAME, parseLedger } from "../../../domain/deliveries/folder/ledger.ts"
import { type Exclusion, exclusionOf } from "../../../domain/deliveries/folder/selection.ts"
import { MANIFEST_NAME } from "../../../domain/deliveries/pack/manifest.ts"
import type { AssetRoots } from "../../../ports/aliases.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import { openDevSession } from "../../dev/session.ts"
import { isPlainFolder } from "../../dev/target.ts"
import type { Round } from "../../dev/watch.ts"
import { readStored, requireEntry } from "../../files/folders.ts"
import { logicalExclusion } from "../../pipeline/scenes/exclusion.ts"
import { findRoots, logicalOf, namesRoots } from "../../pipeline/scenes/roots.ts"
import { checkedSettings } from "../../pipeline/toolkit/configured.ts"
import { type FolderOptions, folderSettings } from "../../pipeline/toolkit/settings.ts"
import { findWorkspaceRoot } from "../../pipeline/workspace/open.ts"
import { DEV_VIEWER_MOUNTS, DEV_VIEWER_PATH, LIVE_PACK, SOURCE_PATH, viewerMount } from "../../viewer/serve/page.ts"
import { printRounds, TYPES_FLAG } from "../build-output.ts"
import { defineCommand } from "../command.ts"
import { PORT_FLAG, serveOnPort } from "../port-flag.ts"
import { ROOT_FLAGS } from "../root-flags.ts"
import { optionsFrom, refuseFolderOptions, settingFlags } from "../setting-flags.ts"
import { TEAM_FLAGS, withTeam } from "../team-flags.ts"

/**
 * Where the sources lie inside the site's folder, the excluded ones are not served with it. `update` reads the settings
 * again. While they are broken, nobody can tell what is excluded, so no source is served. Nor are the
 * pack's files in `out`, while builds fail and they may still hold what has been excluded since.
 */
const openSite = Effect.fnUntraced(function* (
  given: string,
  source: string,
  roots: AssetRoots,
  options: FolderOptions | undefined,
  out: string | undefined
) {
  const site = yield* requireEntry(given, "folder")
  const from = yield* (yield* FileSystem).realPath(source)
  const found = options && namesRoots(roots) ? yield* findRoots({ ...roots, project: from }) : undefined
  const testFor =
    (exclusion: Exclusion | undefined): PathTest =>
    (real) => {
      const path = found ? logicalOf(found, real) : pathWithin(from.normalize("NFC"), real.normalize("NFC"))
      if (!exclusion || !path || pathWithin(site, found?.assets ?? from) === undefined) return false
      return (found ? logicalExclusion(found, { exclusion, from, fromRoots: true }) : exclusion).file(path)
    }
  let isExcluded = testFor(undefined)
  const update = Effect.match(checkedSettings(options ?? {}, options && (found?.assets ?? from)), {
    onSuccess: ({ exclude }) => {
      isExcluded = testFor(exclusionOf(exclude))
    },
    onFailure: () => {
      isExcluded = testFor(exclusionOf(["**"]))
    }
  })
  yield* update
  const output = out === undefined ? undefined : yield* (yield* FileSystem).realPath(out)
  let published = 0
  let outdated = new Set<string>()
  const noteOutput = Effect.fnUntraced(function* ({ built, withdrawals = 0 }: Round) {
    if (built) published = withdrawals
    if (output === undefined) return
    const ledger = published === withdrawals ? undefined : yield* readStored(joinPath(output, LEDGER_NAME))
    outdated = new Set([...((ledger && parseLedger(ledger))?.keys() ?? [])].map((path) => joinPath(output, path)))
  })
  return {
    route: folderRoute(site, (path) => isExcluded(joinPath(site, path)) || outdated.has(joinPath(site, path))),
    update: (round: Round) => Effect.andThen(update, Effect.ignore(noteOutput(round)))
  }
})

export const command = defineCommand({
  usage: [
    ["[folder] [flags]", "Builds a folder after each change, and serves its pack on this machine."],
    ["[.ashfoxworkspace] [--pack <name>]", "The same for a workspace; by default, the workspace that you are in."],
    ["--assets <folder> [--shared <folder>]", "Serves scenes, prefabs and all that they reach, by logical path."]
  ],
  arity: [0, 1],
  ...settingFlags(folderSettings, {
    ...PORT_FLAG,
    public: { type: "text", value: "folder", help: "Also serve this folder, such as the game's page" },
    pack: { type: "text", value: "name", help: `Which of a workspace's packs is at /${MANIFEST_NAME} (the first)` },
    out: { type: "text", value: "folder", short: "o", help: "Where a folder's pack goes (somewhere private)" },
    ...TYPES_FLAG,
    ...ROOT_FLAGS,
    ...TEAM_FLAGS
  }),
  run: Effect.fnUntraced(function* ([given], flags, progress) {
    const { out, pack, types } = flags
    const source = given ?? (out === undefined ? yield* findWorkspaceRoot(".") : undefined) ?? "."
    const isFolder = out !== undefined || (yield* isPlainFolder(source))
    const options = yield* optionsFrom(folderSettings, flags)
    if (!isFolder) yield* refuseFolderOptions(options)
    const roots = { assets: flags.assets ?? (isFolder && flags.shared ? given : undefined), shared: flags.shared }
    const site =
      flags.public === undefined
        ? undefined
        : yield* openSite(flags.public, source, roots, isFolder ? options : undefined, out)
    const session = yield* openDevSession({
      source,
      pack,
      plugins: flags.plugin,
      roots,
      folder: isFolder ? { out, options } : undefined,
      types: types === undefined ? undefined : { path: types }
    })
    const packs: Mount[] = [
      { at: SOURCE_PATH, route: session.source },
      { at: "/", route: session.main },
      { at: "/packs/", route: session.byName }
    ]
    // The viewer comes first, since a pack answers nothing until the first build has ended.
    const mounts = site ? [...packs, { at: "/", route: site.route }] : [viewerMount(LIVE_PACK), ...packs]
    const url = yield* serveOnPort([...DEV_VIEWER_MOUNTS, ...mounts], flags.port)
    const manifestUrl = url + MANIFEST_NAME
    const viewerUrl = url + DEV_VIEWER_PATH
    const text = `Serving ${url}\nManifest: ${manifestUrl}\nViewer: ${viewerUrl}`
    progress.print({ reply: { result: { url, manifestUrl, viewerUrl }, text }, diagnostics: [] })
    const print = printRounds(progress, false)
    const disk = yield* Effect.context<FileSystem>()
    const update = (round: Round) => (site ? Effect.provide(site.update(round), disk) : Effect.void)
    return yield* session.watch((round) => Effect.andThen(update(round), print(round)))
  }, withTeam)
})
