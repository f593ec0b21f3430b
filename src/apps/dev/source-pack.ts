/** A watch's pack as it is before Ashfox's transforms, which the viewer shows beside a simplified model. */

import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"
import { answerText } from "../../adapters/node/serve/answers.ts"
import { folderRoute } from "../../adapters/node/serve/folder-route.ts"
import type { Route } from "../../adapters/node/serve/mounts.ts"
import { canonicalJson } from "../../domain/base/json/canonical.ts"
import { MANIFEST_NAME, manifestFiles } from "../../domain/deliveries/pack/manifest.ts"
import type { GamePack } from "../../domain/deliveries/workspace/workspace.ts"
import { FileSystem } from "../../ports/file-system.ts"
import type { PipelinePorts } from "../../ports/pipeline.ts"
import { inBatches } from "../files/batches.ts"
import { BudgetOnlyWarns } from "../pipeline/deliveries/pack.ts"
import { OnPartial, type PartialListener } from "../pipeline/deliveries/partial.ts"
import type { Build } from "../pipeline/engine/build.ts"
import { OutlastsRefusals } from "../pipeline/engine/sources/listing.ts"
import type { Toolkit } from "../pipeline/engine/toolkit.ts"
import { buildPack } from "../pipeline/pack/build.ts"
import { buildPackWithScenes, selectWorkspacePack } from "../pipeline/scenes/beside.ts"
import { findRoots, usesAuthoredData } from "../pipeline/scenes/roots.ts"
import { checkedSettings } from "../pipeline/toolkit/configured.ts"
import { CurrentToolkit, withPlugins } from "../pipeline/toolkit/current.ts"
import { buildTarget, rootOf, type Target } from "./target.ts"

/** They stay in the list, since they declare settings that the project may name. */
const withoutOwnTransforms = (toolkit: Toolkit): Toolkit => ({
  ...toolkit,
  transforms: toolkit.transforms.map((one) => (toolkit.authorOf(one) ? one : { ...one, when: () => false }))
})

const buildInto = Effect.fnUntraced(function* (out: string, target: Target, packName: string | undefined) {
  const { source, folder, isLone, roots, scenesOut } = target
  if (folder) return yield* buildTarget({ source, isLone, roots, scenesOut, folder: { ...folder, out } })
  const options = { ...roots, project: yield* rootOf({ source }) }
  const found = yield* findRoots(options)
  const pack = found.workspace?.packs.find(
    (one): one is GamePack => one.format === "game_assets" && one.name === (packName ?? one.name)
  )
  if (!pack) return undefined
  if (yield* usesAuthoredData(found, roots ?? {})) return yield* buildPackWithScenes(pack, out, options)
  const settings = { ...(yield* checkedSettings({})), ...pack.settings, archive: false }
  const select = (build: Build) => selectWorkspacePack(build, pack)
  return yield* buildPack({ root: found.root, directory: out, settings, selects: pack.name, select })
})

/** One broken file must not hide the sources of the others. */
const writePartial = Effect.fnUntraced(function* (
  folder: string,
  ...[{ manifest }, read]: Parameters<PartialListener>
) {
  const fs = yield* FileSystem
  yield* fs.removeMany([folder])
  for (const batch of inBatches(manifestFiles(manifest), ({ byteLength }) => byteLength)) {
    yield* fs.writeTree(
      folder,
      (yield* read(batch)).map((bytes, at) => ({ path: batch[at].path, bytes }))
    )
  }
  yield* fs.writeTree(folder, [{ path: MANIFEST_NAME, bytes: canonicalJson(manifest) }])
})

/**
 * Serves that pack from the private folder `out`. It is built each time that its manifest is asked for, and for any
 * file after `outdate`, since what lies there may have been excluded since.
 */
export const makeSourceRoute = Effect.fnUntraced(function* (out: string, target: Target, packName: string | undefined) {
  const run = Effect.runPromiseWith(yield* Effect.context<PipelinePorts>())
  const turns = yield* Semaphore.make(1)
  const partial = `${out}-partial`
  let folder: string | undefined
  let [changes, builtAt] = [0, -1]
  const build = Effect.gen(function* () {
    const startedAt = changes
    let isPartial = false
    const keep: PartialListener = (pack, read) =>
      Effect.map(writePartial(partial, pack, read), () => {
        isPartial = true
      })
    const isWhole = yield* withPlugins(
      target,
      Effect.updateService(buildInto(out, target, packName), CurrentToolkit, withoutOwnTransforms)
    ).pipe(
      Effect.provideService(BudgetOnlyWarns, true),
      Effect.provideService(OnPartial, keep),
      Effect.provideService(OutlastsRefusals, true),
      Effect.isSuccess
    )
    folder = isPartial ? partial : isWhole ? out : undefined
    builtAt = startedAt
  })
  const route: Route = async (path) => {
    const refresh = Effect.suspend(() => (path === MANIFEST_NAME || builtAt !== changes ? build : Effect.void))
    await run(turns.withPermit(refresh))
    return folder ? folderRoute(folder)(path) : answerText(503, "The sources do not build as they now are.")
  }
  return { route, outdate: (): void => void changes++ }
})
