/** Deliveries on a server. The runtime's transport reads them, with its retries and ranges, past every cache. */
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { hasTag } from "../../domain/base/bytes/bytes.ts"
import { type Diagnostic, error, type Outcome } from "../../domain/base/diagnostic/diagnostic.ts"
import { parseJson } from "../../domain/base/json/stored-file.ts"
import { MAX_STORED_JSON_BYTES } from "../../domain/base/limits.ts"
import { GAME_PACK_ROOT } from "../../domain/deliveries/bundle/catalog.ts"
import { CATALOG_NAME } from "../../domain/deliveries/library/catalog.ts"
import { MANIFEST_NAME } from "../../domain/deliveries/pack/manifest.ts"
import { Http } from "../../ports/http.ts"
import { DiagnosticError, type Failure, fail } from "../failure.ts"
import { BATCH_BYTES } from "../files/batches.ts"
import type { Load } from "../runtime/promises.ts"
import {
  type Answer,
  type Attempt,
  makeTransport,
  refuseTooManyValues,
  type Transport
} from "../runtime/store/transport.ts"
import { urlIn, urlInFolder } from "../runtime/store/urls.ts"
import { looksLikeHtml, SPARE_BYTES, webPageError } from "../runtime/store/verified.ts"
import { AssetError } from "../runtime/types.ts"
import { MAX_PACKAGE_BYTES, PACKAGE_EXTENSION, type Site } from "./site.ts"
import { type ExpectedFile, MAX_INFLATED_BYTES, refused, sizeFault, type Tree, zipTree } from "./tree.ts"

const FRESH: Attempt = { caches: "revalidate" }
const CONCURRENCY = 8
const RETRIES = 4
const POINTER_NAMES = { pack: MANIFEST_NAME, library: CATALOG_NAME }
const SITE_HINT = `If this is the game's own address, add its pack's folder, which is "${GAME_PACK_ROOT}/" with Vite.`
/** Files in a row that the server fails to send before the rest are given up, since each takes seconds to fail. */
const MAX_UNREACHED = 2 * CONCURRENCY

const faultOf = ({ code, message }: AssetError, file?: string): Diagnostic =>
  error(code === "load.network" || code === "load.refused" ? "output.unreachable" : "output.integrity", message, {
    file
  })

const orFail = <A>(root: string, load: Load<A>): Effect.Effect<A, Failure> =>
  Effect.mapError(load, (cause) => new DiagnosticError({ root, diagnostics: [faultOf(cause)] }))

/** A web page is taken for a server's error page, unless it has the size that the pack's record expects. */
const download = (transport: Transport, url: string, maxBytes: number, byteLength?: number): Load<Answer> =>
  Effect.flatMap(transport.whole(url, maxBytes, FRESH), (answer) =>
    answer.bytes.length !== byteLength && looksLikeHtml(answer.bytes)
      ? Effect.fail(webPageError(url))
      : Effect.succeed(answer)
  )

/**
 * For a file that may be larger than an answer may inflate to. A request for a range asks for no compression, so a
 * server that compresses as it sends leaves the file alone.
 */
const downloadByRanges = Effect.fnUntraced(
  function* (transport: Transport, url: string, maxBytes: number): Effect.fn.Return<Uint8Array, AssetError> {
    const byteLength = yield* transport.lengthOf(url, FRESH)
    const range = (start: number) => transport.range(url, start, Math.min(byteLength, start + BATCH_BYTES), FRESH)
    const first = yield* range(0)
    if (byteLength !== maxBytes && looksLikeHtml(first)) return yield* Effect.fail(webPageError(url))
    if (byteLength > Math.min(maxBytes, MAX_PACKAGE_BYTES)) {
      const message = `${url} is larger than the expected ${Math.min(maxBytes, MAX_PACKAGE_BYTES)} bytes.`
      return yield* Effect.fail(new AssetError("load.integrity", message, url))
    }
    const bytes = new Uint8Array(byteLength)
    let filled = 0
    for (let part = first; ; part = yield* range(filled)) {
      bytes.set(part, filled)
      filled += part.length
      if (part.length < BATCH_BYTES) return bytes.subarray(0, filled)
    }
  },
  (load, transport, url) => load.pipe(Effect.ensuring(Effect.sync(() => transport.forget(url))))
)

const folderAt = (transport: Transport, folder: string): Tree => {
  let unreached = 0
  const readOne = (file: ExpectedFile): Effect.Effect<Outcome<Uint8Array>> =>
    Effect.suspend(() => {
      const { path, byteLength } = file
      const maxBytes = byteLength === undefined ? MAX_STORED_JSON_BYTES : byteLength + SPARE_BYTES
      if (unreached >= MAX_UNREACHED) {
        const message = "The file was not checked, since the server has stopped answering."
        return Effect.succeed(refused([error("output.unreachable", message, { file: path })]))
      }
      const url = urlIn(folder, path)
      const load =
        byteLength !== undefined && byteLength > MAX_INFLATED_BYTES
          ? downloadByRanges(transport, url, byteLength)
          : Effect.map(download(transport, url, maxBytes, byteLength), ({ bytes }) => bytes)
      return Effect.match(load, {
        onFailure: (cause) => {
          if (cause.code === "load.network") unreached++
          return refused([faultOf(cause, path)])
        },
        onSuccess: (bytes) => {
          unreached = 0
          const faults = sizeFault(file, bytes.length)
          return faults.length > 0 ? refused(faults) : { value: bytes, diagnostics: [] }
        }
      })
    })
  return { read: (files) => Effect.forEach(files, readOne, { concurrency: CONCURRENCY }) }
}

/** The manifest or the catalog has been read already, perhaps under another name, with a query, or by a redirect. */
const pointerSite = (transport: Transport, kind: "pack" | "library", { url, bytes }: Answer): Site => {
  const path = new URL("./", url).href
  const name = POINTER_NAMES[kind]
  const rest = folderAt(transport, path)
  const tree: Tree = {
    read: (files) => (files[0]?.path === name ? Effect.succeed([{ value: bytes, diagnostics: [] }]) : rest.read(files))
  }
  const place = { path, root: path, name: "" }
  if (kind === "pack") return { ...place, kind, tree: Effect.succeed(tree) }
  const treeAt = (base: string): Effect.Effect<Tree, Failure> => {
    const folder = URL.canParse(base, url) ? new URL(base || "./", url) : undefined
    if (!folder?.protocol.startsWith("http")) {
      return fail(path, error("output.integrity", `The base "${base}" is not on a server.`, { file: name }))
    }
    return Effect.succeed(folderAt(transport, urlInFolder(folder)))
  }
  return { ...place, kind, tree, treeAt }
}

const remoteZip = Effect.fnUntraced(function* (transport: Transport, url: string) {
  const range = (start: number, end: number) => orFail(url, transport.range(url, start, end, FRESH))
  const byteLength = yield* orFail(url, transport.lengthOf(url, FRESH))
  const head = yield* range(0, Math.min(byteLength, 256))
  if (!hasTag(head, 0, "PK") && looksLikeHtml(head)) return yield* fail(url, faultOf(webPageError(url)))
  return yield* zipTree(url, byteLength, range)
})

export const remoteSite = Effect.fnUntraced(function* (target: string): Effect.fn.Return<Site, Failure> {
  const http = Option.getOrUndefined(yield* Effect.serviceOption(Http))
  if (!http) {
    const hint = "Provide fetchHttpLayer()."
    return yield* fail(target, error("output.unreachable", "A URL needs the Http port.", { hint }))
  }
  if (!URL.canParse(target)) return yield* fail(target, error("output.unreachable", `"${target}" is not a valid URL.`))
  const get: typeof http.get = (request) => http.get({ ...request, maxInflatedBytes: MAX_INFLATED_BYTES })
  const transport = makeTransport({ get }, { concurrency: CONCURRENCY, retries: RETRIES, disk: undefined })
  const location = new URL(target)
  location.hash = ""
  const { href: path, pathname } = location
  const place = { path, root: new URL("./", path).href, name: pathname.slice(pathname.lastIndexOf("/") + 1) }
  const readPointer = (url: string): Load<Answer> =>
    Effect.flatMap(download(transport, url, MAX_STORED_JSON_BYTES), refuseTooManyValues)

  if (/\.zip$/i.test(pathname)) return { ...place, kind: "pack", tree: remoteZip(transport, path) }
  if (PACKAGE_EXTENSION.test(pathname)) {
    return { ...place, kind: "package", bytes: orFail(path, downloadByRanges(transport, path, MAX_PACKAGE_BYTES)) }
  }
  if (/\.json$/i.test(pathname)) {
    const answer = yield* orFail(place.root, readPointer(path))
    const isCatalog = place.name === CATALOG_NAME || (parseJson(answer.bytes) as { packages?: unknown })?.packages
    return pointerSite(transport, isCatalog ? "library" : "pack", answer)
  }

  const faults: Diagnostic[] = []
  for (const kind of ["pack", "library"] as const) {
    const name = POINTER_NAMES[kind]
    const answer = yield* Effect.catch(readPointer(urlInFolder(location, name)), Effect.succeed)
    if (!(answer instanceof AssetError)) return pointerSite(transport, kind, answer)
    const isAbsent = kind === "pack" && answer.code !== "load.network"
    faults.push({ ...faultOf(answer, name), ...(isAbsent && { hint: SITE_HINT }) })
    if (answer.code === "load.network") break
  }
  return yield* fail(new URL("./", urlInFolder(location)).href, ...faults)
})
