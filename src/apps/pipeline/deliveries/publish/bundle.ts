/** Publishes a workspace build: an immutable folder in each directory, then `current.json` by rename. */

import * as Effect from "effect/Effect"
import { type Diagnostic, warning } from "../../../../domain/base/diagnostic/diagnostic.ts"
import { canonicalJson } from "../../../../domain/base/json/canonical.ts"
import { joinPath } from "../../../../domain/base/path/path.ts"
import {
  BUNDLES_FOLDER,
  bundleIdentity,
  byPath,
  CATALOG_NAME,
  catalogOf,
  type Delivery,
  deliveryFolder,
  POINTER_NAME,
  type Pointer,
  RECEIPT_NAME,
  type Receipt
} from "../../../../domain/deliveries/bundle/catalog.ts"
import { recordAt, totalBytes } from "../../../../domain/deliveries/pack/file-record.ts"
import { treeFaults } from "../../../../domain/deliveries/pack/tree-faults.ts"
import { FileSystem } from "../../../../ports/file-system.ts"
import { type Step, stopOnErrors } from "../../../failure.ts"
import { sha256Of } from "../../../files/digests.ts"
import { listFiles } from "../../../files/folders.ts"
import { VERSION } from "../../../version.ts"
import type { Build } from "../../engine/build.ts"
import type { PlannedFile } from "./archive.ts"
import { PENDING_LINK, PENDING_NAME, surveyIn, writeFiles } from "./files.ts"

export const CURRENT_LINK = "current"

export interface PlannedDelivery extends Delivery {
  readonly files: readonly PlannedFile[]
}

export interface PublishedBundle {
  readonly requestKey: string
  /** Names the bundle by its content. */
  readonly bundleHash: string
  /** The bundle's folder, which never changes once it is published. */
  readonly bundlePath: string
  readonly catalogPath: string
  /** Of the bundle's exports and packs. */
  readonly byteLength: number
  /** Where each export, then each pack, was delivered. */
  readonly exports: readonly { readonly id: string; readonly directory: string }[]
  readonly warnings: readonly Diagnostic[]
}

/**
 * Writes a bundle aside, and gives the move that puts it in its place. One that is already there is checked and never
 * written to, since someone may be reading it.
 */
const stage = Effect.fnUntraced(function* (
  build: Build,
  directory: string,
  hash: string,
  files: readonly PlannedFile[]
) {
  const fs = yield* FileSystem
  const bundle = `${directory}/${BUNDLES_FOLDER}/${hash}`
  const target = joinPath(build.root, bundle)
  if ((yield* fs.statMany([target]))[0]) {
    const digests = (yield* surveyIn(build, target, files)).map((found) => found?.digest)
    const hint = `Delete "${bundle}", or run "ashfox clean --all", and build again.`
    const faults = treeFaults(files, digests, yield* listFiles(target))
    yield* stopOnErrors(
      build.root,
      faults.map((fault) => ({ ...fault, file: `${bundle}/${fault.file}`, hint }))
    )
    return []
  }
  const pending = joinPath(build.root, `${directory}/${PENDING_NAME}/${hash}`)
  yield* writeFiles(build, pending, files)
  return [{ from: pending, to: target }]
})

/** A convenience for people and scripts. `current.json` is the truth, so a disk without links costs only a warning. */
const linkCurrent = Effect.fnUntraced(
  function* (folder: string, hash: string) {
    const fs = yield* FileSystem
    const link = joinPath(folder, CURRENT_LINK)
    const target = `${BUNDLES_FOLDER}/${hash}`
    if ((yield* fs.realPath(link)) === joinPath(folder, target)) return []
    const fresh = joinPath(folder, PENDING_LINK)
    // Better no link than one that still leads to the bundle before.
    yield* Effect.tapError(fs.link(fresh, target), () => Effect.ignore(fs.removeMany([link])))
    const swap = fs.renameMany([{ from: fresh, to: link }])
    // Windows cannot rename over a junction, and a copied project has a folder here.
    yield* Effect.catch(swap, () => Effect.andThen(fs.removeMany([link]), swap))
    return []
  },
  Effect.catch(({ message }) => Effect.succeed([warning("output.link", message)]))
)

/** The directories must be claimed. Those of `keptInPlace` get no bundle, since the caller writes stable names there. */
export const publishBundle: (
  build: Build,
  buildDirectory: string,
  sourceHash: string,
  deliveries: readonly PlannedDelivery[],
  keptInPlace?: readonly string[]
) => Step<PublishedBundle> = Effect.fnUntraced(function* (
  build,
  buildDirectory,
  sourceHash,
  deliveries,
  keptInPlace = []
) {
  const { root, contents } = build
  const catalog = catalogOf(deliveries)
  const catalogFile = recordAt(CATALOG_NAME, yield* contents.add(canonicalJson(catalog)))
  const toolchain = [`ashfox ${VERSION}`, ...[...new Set(build.runner.encoders.values())].sort()].join("; ")
  const requestKey = yield* sha256Of(canonicalJson({ sourceHash, toolchain }))
  const receipt = canonicalJson({
    format: "ashfox-build-receipt",
    version: 1,
    sourceHash,
    toolchain,
    requestKey,
    catalogHash: catalogFile.sha256,
    files: byPath([catalogFile, ...catalog.assets.flatMap(({ files }) => files)])
  } satisfies Receipt)
  const bundleHash = yield* sha256Of(bundleIdentity(receipt))

  const moves = yield* stage(build, buildDirectory, bundleHash, [
    recordAt(RECEIPT_NAME, yield* contents.add(receipt)),
    catalogFile,
    ...deliveries.flatMap(({ id, files }) =>
      files.map((file) => ({ ...file, path: `${deliveryFolder(id)}/${file.path}` }))
    )
  ])
  const copied = deliveries.filter(({ directory }) => !keptInPlace.includes(directory))
  for (const { directory, files } of copied) moves.push(...(yield* stage(build, directory, bundleHash, files)))
  const fs = yield* FileSystem
  const pointer: Pointer = { format: "ashfox-current", version: 1, bundleHash }
  const pending = joinPath(root, `${buildDirectory}/${PENDING_NAME}`)
  yield* fs.writeTree(pending, [{ path: POINTER_NAME, bytes: canonicalJson(pointer) }])
  moves.push({ from: joinPath(pending, POINTER_NAME), to: joinPath(root, `${buildDirectory}/${POINTER_NAME}`) })
  yield* build.sources.confirm()

  // Nothing moves until all is written, so a build that runs out of room or meets a changed source leaves nothing.
  const directories = [buildDirectory, ...copied.map(({ directory }) => directory)]
  const links = yield* fs
    .renameMany(moves)
    .pipe(
      Effect.andThen(Effect.forEach(directories, (directory) => linkCurrent(joinPath(root, directory), bundleHash))),
      Effect.uninterruptible
    )
  const bundleIn = (directory: string): string => joinPath(root, `${directory}/${BUNDLES_FOLDER}/${bundleHash}`)
  return {
    requestKey,
    bundleHash,
    bundlePath: bundleIn(buildDirectory),
    catalogPath: joinPath(bundleIn(buildDirectory), CATALOG_NAME),
    byteLength: totalBytes(deliveries.flatMap(({ files }) => files)),
    exports: catalog.assets.map(({ id, directory }) => ({
      id,
      directory: directories.includes(directory) ? bundleIn(directory) : joinPath(root, directory)
    })),
    warnings: links.flat().slice(0, 1)
  }
})
