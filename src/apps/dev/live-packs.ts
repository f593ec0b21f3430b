/**
 * Serves the packs of a watch. Files are answered from a private store, by their hash, and never from the output
 * folder, so neither a build in progress nor `ashfox clean` can change what a manifest's names stand for.
 */

import * as Effect from "effect/Effect"
import { keepFiles } from "../../adapters/node/private-folder.ts"
import { type Answer, answerBytes, answerFile, answerText } from "../../adapters/node/serve/answers.ts"
import { makeBroadcast } from "../../adapters/node/serve/broadcast.ts"
import { mediaTypeOf } from "../../adapters/node/serve/media-types.ts"
import type { Route } from "../../adapters/node/serve/mounts.ts"
import { renderDiagnostic } from "../../domain/base/diagnostic/render.ts"
import { canonicalJson } from "../../domain/base/json/canonical.ts"
import { joinPath, nameOf } from "../../domain/base/path/path.ts"
import { decodeUtf8 } from "../../domain/base/text/encoding.ts"
import type { BrokenAsset } from "../../domain/deliveries/pack/broken.ts"
import { totalBytes } from "../../domain/deliveries/pack/file-record.ts"
import { MANIFEST_NAME, type Manifest, manifestFiles } from "../../domain/deliveries/pack/manifest.ts"
import { distinctFiles } from "../../domain/deliveries/pack/needs.ts"
import { FileSystem } from "../../ports/file-system.ts"
import type { PipelinePorts } from "../../ports/pipeline.ts"
import type { Step } from "../failure.ts"
import { BATCH_BYTES, inBatches } from "../files/batches.ts"
import { sha256Of } from "../files/digests.ts"
import type { PlannedPack } from "../pipeline/deliveries/pack.ts"
import type { PartialListener, PartialPack } from "../pipeline/deliveries/partial.ts"
import { hashIn, withHashedNames } from "./hashed-names.ts"
import { withLastGood } from "./last-good.ts"
import { type Built, type BuiltPack, choosePack, packsOf } from "./packs.ts"
import type { Round } from "./watch.ts"

/** No emitted name has an `@`. */
const EVENTS_NAME = "@live"

/**
 * By the way from a manifest up to the main one. All name the stream by one URL, since a browser shares a connection
 * only among those, and has just six.
 */
const liveHeader = (up: string) => ({ "Ashfox-Live": up + EVENTS_NAME })

const ZIP_MARK = "-zip"

/** How many versions of a file stay to be had, the current one included. */
const VERSIONS_KEPT = 5

/** Publishing keeps this thread busy, so it waits this long while pages fetch what was just shown to them. */
const FETCHING_MS = 30

/** A manifest up to this size goes out with the event of an edit, which spares each page a request. */
const PUSHED_BYTES = 32 * 1024

interface ServedPack {
  readonly ids: string
  /** With hashed names. */
  readonly manifest: Manifest
  readonly bytes: Uint8Array
  readonly tag: string
  /** From each name that the pack has on disk to its name in the store. */
  readonly files: ReadonlyMap<string, string>
}

export interface LivePacks {
  /** Shows the new files of a pack that keeps its ids, while the build is still to publish them. */
  readonly preview: (pack: PlannedPack) => Step<void>
  /** Makes a build the one that is served. */
  readonly deliver: (built: Built) => Step<void>
  /** Stores the files of a pack whose build is failing. */
  readonly keep: PartialListener
  /** Serves such packs, with the last good version of each broken asset that has one. */
  readonly deliverPartial: (packs: readonly PartialPack[]) => Effect.Effect<void, never, PipelinePorts>
  /** Stops serving whatever this round did not build, since it may hold a source that is now excluded. */
  readonly forgetOlder: (round: Round) => void
  /** Tells the open pages how a build ended. */
  readonly announce: (round: Round) => void
  /** The chosen pack: its manifest, its files and the event stream. */
  readonly main: Route
  /** The same for each of a workspace's packs, below its name. It is mounted one folder below `main`. */
  readonly byName: Route
  readonly close: () => void
}

/** `store` is a private folder, and `chosen` the name of the main pack. */
export const makeLivePacks = (store: string, chosen: string | undefined): LivePacks => {
  const events = makeBroadcast("build")
  let named = new Map<string | undefined, ServedPack>()
  let mainName = chosen
  let failure = ""
  /** By hashed name, which means the same in every pack and every build. */
  let pinned = new Map<string, string>()
  /** For each file, its versions with the newest last: the hashed name, and the name in the store. */
  const history = new Map<string, Map<string, string>>()
  let exclusions = ""
  let stored = new Set<string>()
  /** The bytes of the files that were previewed last, which every open page is about to ask for. */
  let newest = new Map<string, Uint8Array>()
  let firstBuildEnded = (): void => {}
  const ready = new Promise<void>((resolve) => {
    firstBuildEnded = resolve
  })

  const remember = (subject: string, hashedName: string, sha256: string): void => {
    const versions = history.get(subject) ?? new Map<string, string>()
    versions.delete(hashedName)
    versions.set(hashedName, sha256)
    for (const old of [...versions.keys()].slice(0, -VERSIONS_KEPT)) versions.delete(old)
    history.set(subject, versions)
  }

  const idsOf = ({ assets }: Manifest): string => assets.map(({ id }) => id).join("\n")

  /** The manifest's files must be in the store, or among the `newest`, before the result is served. */
  const serve = Effect.fnUntraced(function* (name: string | undefined, manifest: Manifest) {
    const served = withHashedNames(manifest)
    const bytes = canonicalJson(served)
    const tag = yield* sha256Of(bytes)
    for (const { path, sha256 } of manifestFiles(served)) {
      stored.add(sha256)
      const hash = hashIn(path)
      if (hash) remember(`${name}/${path.replace(hash, "")}`, path, sha256)
    }
    const files = new Map(manifestFiles(manifest).map(({ path, sha256 }) => [path, sha256]))
    return { ids: idsOf(manifest), manifest: served, files, tag, bytes }
  })

  const takeIn = Effect.fnUntraced(function* ({ name, directory, manifest, archivePath }: BuiltPack) {
    const files = manifestFiles(manifest).map(({ path, sha256 }) => ({ from: joinPath(directory, path), name: sha256 }))
    yield* keepFiles(store, files)
    const pack = yield* serve(name, manifest)
    if (!archivePath) return pack
    const zip = pack.tag + ZIP_MARK
    yield* keepFiles(store, [{ from: archivePath, name: zip }])
    stored.add(zip)
    pack.files.set(nameOf(archivePath), zip)
    return pack
  })

  const preview: LivePacks["preview"] = Effect.fnUntraced(function* ({ name, manifest, warnings, read }) {
    const before = named.get(name)
    const fresh = manifestFiles(manifest).filter(({ sha256 }) => !stored.has(sha256))
    if (before?.ids !== idsOf(manifest) || fresh.length === 0 || totalBytes(fresh) > BATCH_BYTES) return
    const files = (yield* read(fresh)).map((bytes, at) => ({ path: fresh[at].sha256, bytes }))
    newest = new Map(files.map(({ path, bytes }) => [path, bytes]))
    const pack = yield* serve(name, manifest)
    pinned = new Map([...pinned, ...[...history.values()].flatMap((versions) => [...versions])])
    // Its ZIP is the last one until the build has ended.
    named.set(name, { ...pack, files: new Map([...before.files, ...pack.files]) })
    // All packs share one stream.
    const isPushed = named.size === 1 && pack.bytes.length <= PUSHED_BYTES
    events.send({ ok: true, diagnostics: warnings, manifest: isPushed ? decodeUtf8(pack.bytes) : undefined })
    yield* Effect.sleep(FETCHING_MS)
    yield* (yield* FileSystem).writeTree(store, files)
  })

  /** A folder's build does not tell whether an asset was deleted or excluded. Pages come and go by themselves. */
  const hasLostAsset = ({
    name,
    manifest,
    exclusions
  }: Pick<BuiltPack, "name" | "manifest" | "exclusions">): boolean => {
    const ids = new Set(manifest.assets.map(({ id }) => id))
    const before = exclusions === undefined ? named.get(name)?.ids.split("\n") : undefined
    return before?.some((id) => !ids.has(id) && !id.startsWith("atlas:")) ?? false
  }

  const switchTo = Effect.fnUntraced(function* (next: typeof named) {
    pinned = new Map([...history.values()].flatMap((versions) => [...versions]))
    named = next
    const needed = new Set([...pinned.values(), ...[...named.values()].flatMap(({ files }) => [...files.values()])])
    const unused = [...stored].filter((name) => !needed.has(name))
    stored = needed
    yield* Effect.ignore((yield* FileSystem).removeMany(unused.map((name) => joinPath(store, name))))
  })

  const deliver: (built: Built) => Step<void> = Effect.fnUntraced(function* (built) {
    const packs = yield* packsOf(built)
    const main = yield* choosePack(packs, chosen)
    const next = new Map<string | undefined, ServedPack>()
    // An older version of any file, such as an atlas page, may hold what is now excluded.
    const excluded = JSON.stringify(packs.map((pack) => pack.exclusions))
    if (excluded !== exclusions || packs.some(hasLostAsset)) history.clear()
    exclusions = excluded
    for (const pack of packs) next.set(pack.name, yield* takeIn(pack))
    mainName = main.name
    yield* switchTo(next)
  })

  const keep: LivePacks["keep"] = Effect.fnUntraced(function* ({ manifest }, read) {
    const fresh = distinctFiles(manifestFiles(manifest)).filter(({ sha256 }) => !stored.has(sha256))
    for (const batch of inBatches(fresh, ({ byteLength }) => byteLength)) {
      const files = (yield* read(batch)).map((bytes, at) => ({ path: batch[at].sha256, bytes }))
      yield* (yield* FileSystem).writeTree(store, files)
      for (const { sha256 } of batch) stored.add(sha256)
    }
  })

  const deliverPartial: LivePacks["deliverPartial"] = Effect.fnUntraced(function* (packs) {
    const filled = packs.flatMap(({ name, manifest, broken }) => {
      const last = named.get(name)
      // With nothing to give, a game does better to wait, or to start from its cache.
      if (!last && manifest.assets.length === 0) return []
      const hashed = withHashedNames(manifest)
      return { name, last, fresh: manifest, manifest: last ? withLastGood(hashed, last.manifest, broken) : hashed }
    })
    const hasLost = filled.some(hasLostAsset)
    if (hasLost) history.clear()
    const next = new Map(named)
    for (const { name, last, fresh, manifest } of filled) {
      const pack = yield* serve(name, manifest)
      const hashes = new Set(pack.files.values())
      // The ZIP is that of the last good build.
      const stays = ([, tag]: readonly string[]): boolean => hashes.has(tag) || (tag.endsWith(ZIP_MARK) && !hasLost)
      const onDisk = manifestFiles(fresh).map(({ path, sha256 }) => [path, sha256] as const)
      next.set(name, { ...pack, files: new Map([...[...(last?.files ?? [])].filter(stays), ...pack.files, ...onDisk]) })
    }
    if (!named.has(mainName)) mainName = chosen ?? packs.find(({ isFirst }) => isFirst)?.name
    yield* switchTo(next)
  })

  const forgetOlder: LivePacks["forgetOlder"] = ({ built }) => {
    if (!built) named = new Map()
    const current = new Set(
      [...named.values()].flatMap(({ manifest }) => manifestFiles(manifest).map(({ path }) => path))
    )
    for (const versions of [pinned, ...history.values()]) {
      for (const name of versions.keys()) if (!current.has(name)) versions.delete(name)
    }
  }

  const announce = ({ built, partial, diagnostics }: Round): void => {
    const lines = built ? [] : ["The assets do not build.", ...diagnostics.map((one) => renderDiagnostic(one))]
    failure = lines.join("\n")
    firstBuildEnded()
    if (built || named.size === 0) events.send({ ok: built !== undefined, diagnostics })
    else {
      const own: readonly BrokenAsset[] = partial?.find(({ name }) => name === mainName)?.broken ?? []
      events.send({ ok: false, diagnostics, served: true, broken: named.has(mainName) ? own : undefined })
    }
  }

  const answer = async (path: string, up: string, find: () => ServedPack | undefined): Promise<Answer | undefined> => {
    if (path === EVENTS_NAME) return events.answer
    await ready
    const [pack, headers] = [find(), liveHeader(up)]
    if (!pack) return path === MANIFEST_NAME && failure !== "" ? answerText(503, failure, headers) : undefined
    if (path === MANIFEST_NAME) return answerBytes(pack.bytes, { type: mediaTypeOf(path), tag: pack.tag, headers })
    const tag = pack.files.get(path) ?? pinned.get(path)
    if (tag === undefined) return undefined
    const presentation = { type: mediaTypeOf(path), tag, immutable: pinned.has(path) }
    const bytes = newest.get(tag)
    return bytes ? answerBytes(bytes, presentation) : answerFile(joinPath(store, tag), presentation)
  }

  return {
    preview,
    deliver,
    keep,
    deliverPartial,
    forgetOlder,
    announce,
    main: (path) => answer(path, "", () => named.get(mainName)),
    byName: (path) => {
      const [name, ...rest] = path.split("/")
      return answer(rest.join("/"), "../../", () => named.get(name))
    },
    close: () => {
      firstBuildEnded()
      events.close()
    }
  }
}
