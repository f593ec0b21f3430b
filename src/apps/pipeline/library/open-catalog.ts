/** A library's present catalog, read by the runtime itself over the pipeline's ports, and so with a game's checks. */

import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import { type Diagnostic, error, warning } from "../../../domain/base/diagnostic/diagnostic.ts"
import { isUrl, joinPath, nameOf, parentOf } from "../../../domain/base/path/path.ts"
import { CATALOG_NAME, type LibraryCatalog } from "../../../domain/deliveries/library/catalog.ts"
import { badPlaceReason, pathFromFolder, tidyPlace } from "../../../domain/deliveries/library/lock/place.ts"
import { AssetError, type AssetErrorCode } from "../../../ports/asset-error.ts"
import { Cache } from "../../../ports/cache.ts"
import { FileSystem } from "../../../ports/file-system.ts"
import { Hasher } from "../../../ports/hasher.ts"
import { Http } from "../../../ports/http.ts"
import { fail, type Step } from "../../failure.ts"
import type { Host } from "../../runtime/host.ts"
import { LibraryOn } from "../../runtime/library/library.ts"
import { diskTransport } from "../../runtime/store/disk.ts"
import { createStoreOn } from "../../runtime/store/store.ts"
import { urlInFolder } from "../../runtime/store/urls.ts"
import { DOWNLOADS, pathOfPlace } from "../deliveries/pins/slices.ts"

export interface LibraryPlace {
  /** As a lock file writes it. */
  readonly place: string
  /** The URL to read now, with the query that `place` lacks. */
  readonly withQuery?: string
  readonly warnings?: readonly Diagnostic[]
}

/** The codes that `verify` gives the same faults. Any other is a damaged or missing file. */
const CODES: Partial<Record<AssetErrorCode, string>> = {
  "asset.unknown": "cli.arguments",
  "load.network": "output.unreachable",
  "load.refused": "output.unreachable",
  "library.signature": "output.signature",
  "library.rollback": "output.signature",
  "library.expired": "output.expired"
}

/** Runs the runtime's own code, whose failures then read as a build's. */
export const fromRuntime = <A>(root: string, work: (signal: AbortSignal) => Promise<A>) =>
  Effect.tryPromise({ try: work, catch: (cause) => cause }).pipe(
    Effect.catch((cause) =>
      cause instanceof AssetError
        ? fail(root, error(CODES[cause.code] ?? "output.integrity", cause.message))
        : Effect.die(cause)
    )
  )

const fileUrlOf = (path: string): URL =>
  new URL(`file:///${path.replace(/^\//, "").split("/").map(encodeURIComponent).join("/")}`)

const pathOfFileUrl = (url: string): string => decodeURIComponent(new URL(url).pathname).replace(/^\/(?=[a-z]:\/)/i, "")

const withoutCatalog = (place: string): string => (nameOf(place) === CATALOG_NAME ? parentOf(place) || "." : place)

const plainUrl = ({ origin, pathname }: URL): string => tidyPlace(withoutCatalog(origin + pathname))

const usable = (root: string, what: string, place: string): Step<string> => {
  const reason = badPlaceReason(place)
  return reason ? fail(root, error("cli.arguments", `${what} ${reason}.`)) : Effect.succeed(place)
}

/** From a path or a URL as a person types it. `root` is the lock file's folder. */
export const placeOfLibrary: (root: string, given: string) => Step<LibraryPlace> = Effect.fnUntraced(
  function* (root, given) {
    if (isUrl(given)) {
      if (!URL.canParse(given)) return yield* fail(root, error("cli.arguments", "The library's URL is not valid."))
      const url = new URL(given)
      if (url.username || url.password) {
        const hint = "Take from a copy on disk, or from a proxy that logs in."
        return yield* fail(root, error("cli.arguments", "The library's URL holds a user name or a password.", { hint }))
      }
      if (url.search === "") return { place: plainUrl(url) }
      const hint = "Packages are fetched without it, as in a game. Give the whole URL again with --update."
      const warnings = [warning("pin.query", "The URL's query may be a secret, so the lock file omits it.", { hint })]
      return { place: plainUrl(url), withQuery: url.href, warnings }
    }
    const typed = /^file:\/\/\//i.test(given) && URL.canParse(given) ? pathOfFileUrl(given) : given
    const path = withoutCatalog(tidyPlace(yield* usable(root, "The library", typed)))
    const fs = yield* FileSystem
    // A link to the library stays in the path, since it may lead elsewhere on each machine.
    const real = /(^|\/)\.{0,2}$/.test(path)
      ? yield* fs.realPath(path)
      : joinPath(yield* fs.realPath(parentOf(path) || "."), nameOf(path))
    // A drive letter that stands for a network share is all that a lock file may name of it.
    const place = pathFromFolder(root, real)
    return {
      place: badPlaceReason(place) && /^[a-z]:\//i.test(path) ? path : yield* usable(root, "The library", place)
    }
  }
)

const hostOverPorts = Effect.gen(function* () {
  const http = Option.getOrElse(yield* Effect.serviceOption(Http), (): Http["Service"] => ({
    get: ({ url }) => Effect.die(new AssetError("load.refused", "A URL needs the Http port.", url))
  }))
  const [fs, hasher, cache] = [yield* FileSystem, yield* Hasher, yield* Cache]
  return {
    ports: () => Layer.merge(Layer.succeed(Http, http), Layer.succeed(Hasher, hasher)),
    cache: () => Layer.succeed(Cache, cache),
    locate: (location) => new URL(location),
    disk: diskTransport(Layer.succeed(FileSystem, fs), pathOfFileUrl),
    listen: () => {}
  } satisfies Host
})

/** `base` is where its packages lie, as a lock file writes it. */
export const openCatalog: (
  root: string,
  library: LibraryPlace,
  publicKeys: readonly string[]
) => Step<{ catalog: LibraryCatalog; base: string }> = Effect.fnUntraced(function* (
  root,
  { place, withQuery },
  publicKeys
) {
  const host = yield* hostOverPorts
  const onDisk = isUrl(place) ? undefined : yield* (yield* FileSystem).realPath(pathOfPlace(root, place))
  const location = onDisk === undefined ? (withQuery ?? place) : fileUrlOf(onDisk)
  // A store that keeps nothing: the answer is the library's present one, and never a copy from an earlier run.
  const library = new LibraryOn(host, { store: createStoreOn(host, { ...DOWNLOADS, cache: false }), publicKeys })
  yield* fromRuntime(root, (signal) => library.open(location, { signal }))
  const catalog = library.catalog as LibraryCatalog
  const folder = new URL(urlInFolder(new URL(catalog.base || "./", library.url)))
  library.close()
  if (isUrl(folder.href)) return { catalog, base: plainUrl(folder) }
  if (folder.protocol !== "file:" || folder.host !== "") {
    return yield* fail(
      root,
      error("output.integrity", "The catalog's base is neither a folder nor a URL of http or https.")
    )
  }
  const path = tidyPlace(pathOfFileUrl(folder.href))
  return { catalog, base: path === onDisk ? place : pathFromFolder(root, path) }
})
