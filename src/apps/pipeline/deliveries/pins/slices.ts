/** Bytes out of a library's packages, on a disk or on a server. None is handed on before its hash is checked. */

import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { type Diagnostic, error } from "../../../../domain/base/diagnostic/diagnostic.ts"
import { MAX_SOURCE_BYTES } from "../../../../domain/base/limits.ts"
import { isUrl, joinPath } from "../../../../domain/base/path/path.ts"
import { showSize } from "../../../../domain/base/text/amounts.ts"
import { packagePath, type Slice } from "../../../../domain/deliveries/library/catalog.ts"
import type { PinnedPackage } from "../../../../domain/deliveries/library/lock/file.ts"
import { isAbsolute } from "../../../../domain/deliveries/library/lock/place.ts"
import type { AssetError } from "../../../../ports/asset-error.ts"
import { FileSystem } from "../../../../ports/file-system.ts"
import { Hasher } from "../../../../ports/hasher.ts"
import { Http } from "../../../../ports/http.ts"
import { makeOfflineCache } from "../../../runtime/store/offline-cache.ts"
import { makeTransport } from "../../../runtime/store/transport.ts"
import { makeReadVerified, type ReadVerified, SPARE_BYTES } from "../../../runtime/store/verified.ts"
import { openCache } from "../../engine/checked-cache.ts"

/** Fails with a diagnostic that names no place, since only the caller knows which pin asked. */
export type Fetching<A> = Effect.Effect<A, Diagnostic>

export interface PackagePlace extends PinnedPackage {
  readonly name: string
  /** The folder of `c/`, as a lock file writes it. */
  readonly base: string
}

export interface Slices {
  /** From the cache, or else from the library. */
  readonly read: (from: PackagePlace, slice: Slice) => Fetching<Uint8Array>
  /** From the library, into the cache. */
  readonly fetch: Slices["read"]
}

export const DOWNLOADS = { concurrency: 6, retries: 2 }

export const pathOfPlace = (root: string, place: string): string => (isAbsolute(place) ? place : joinPath(root, place))

const changed = ({ name, base }: PackagePlace): Diagnostic =>
  error("pin.changed", `The package "${name}" in ${base} does not have the bytes that its hash stands for.`, {
    hint: 'The library is damaged or was altered. Check it with "ashfox verify", and restore or publish it again.'
  })

const gone = ({ name, base }: PackagePlace): Diagnostic =>
  error("pin.missing", `The package "${name}" is not in ${base}.`, {
    hint: 'If the library has moved on, run "ashfox library take --update". If it lies elsewhere, add its new place and the item to that.'
  })

const unreachable = ({ name }: PackagePlace, cause: string): Diagnostic =>
  error("output.unreachable", `The package "${name}" cannot be fetched. ${cause}`, {
    hint: "Build once while the library can be reached. The cache then serves it."
  })

/** `root` is the lock file's folder. */
export const openSlices = Effect.fnUntraced(function* (root: string, access: "read" | "write") {
  const [fs, hasher, cache] = [yield* FileSystem, yield* Hasher, yield* openCache(access)]
  const http = Option.getOrUndefined(yield* Effect.serviceOption(Http))
  const sha256 = (bytes: Uint8Array) => Effect.map(hasher.sha256Many([bytes]), ([hash]) => hash)

  /** The path ends in `c/<hh>/<hash>.ferret`, and a link or a device there is no package. */
  const fromDisk: Slices["read"] = (from, { offset, byteLength, sha256: wanted }) =>
    Effect.gen(function* () {
      const path = joinPath(yield* fs.realPath(pathOfPlace(root, from.base)), packagePath(from))
      const [stat] = yield* fs.statMany([path])
      if (stat?.kind !== "file") return yield* Effect.fail(gone(from))
      const bytes = stat.byteLength === from.byteLength && (yield* fs.readRange(path, offset, offset + byteLength))
      return bytes && (yield* sha256(bytes)) === wanted ? bytes : yield* Effect.fail(changed(from))
    }).pipe(Effect.mapError((fault) => ("severity" in fault ? fault : unreachable(from, fault.message))))

  /** By URL. A server that ignores ranges sends a whole package, and may send no more. */
  const lengths = new Map<string, number>()
  const bounded = ({ get }: Http["Service"]): Http["Service"] => ({
    get: (request) => {
      const most = (lengths.get(request.url.split("?")[0]) ?? 0) + SPARE_BYTES
      return get({ ...request, maxBytes: Math.min(request.maxBytes, most) })
    }
  })
  const download: ReadVerified | undefined =
    http &&
    makeReadVerified(
      makeTransport(bounded(http), { ...DOWNLOADS, disk: undefined }),
      makeOfflineCache(undefined, sha256),
      sha256
    )
  /** Why a base did not answer. Its other packages are not waited for. */
  const silent = new Map<string, string>()

  const faultOf = (from: PackagePlace, { code, message }: AssetError): Diagnostic => {
    if (code === "load.network") silent.set(from.base, message)
    return code === "load.missing" ? gone(from) : code === "load.integrity" ? changed(from) : unreachable(from, message)
  }

  const fromServer: Slices["read"] = (from, slice) => {
    if (!download) return Effect.fail(unreachable(from, "A URL needs the Http port. Provide fetchHttpLayer()."))
    const cause = URL.canParse(from.base) ? silent.get(from.base) : `"${from.base}" is not a valid URL.`
    if (cause) return Effect.fail(unreachable(from, cause))
    const url = new URL(packagePath(from), from.base).href
    lengths.set(url, from.byteLength)
    return Effect.mapError(download({ ...slice, url }), (failure) => faultOf(from, failure))
  }

  const fetch: Slices["fetch"] = Effect.fnUntraced(function* (from, slice) {
    if (slice.offset + slice.byteLength > from.byteLength) return yield* Effect.fail(changed(from))
    if (slice.byteLength > MAX_SOURCE_BYTES) {
      const message = `The package "${from.name}" has a file of over ${showSize(MAX_SOURCE_BYTES)}.`
      return yield* Effect.fail(error("pin.item", message))
    }
    const bytes = yield* (isUrl(from.base) ? fromServer : fromDisk)(from, slice)
    yield* cache.putBlobs([{ key: slice.sha256, bytes }])
    return bytes
  })

  const read: Slices["read"] = (from, slice) =>
    Effect.flatMap(cache.getBlobs([slice]), ([bytes]) =>
      bytes?.length === slice.byteLength ? Effect.succeed(bytes) : fetch(from, slice)
    )
  return { read, fetch } satisfies Slices
})
