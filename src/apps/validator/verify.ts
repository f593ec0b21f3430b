/** Checks whatever a path or a URL holds. Needs neither the sources nor the cache. */

import * as Effect from "effect/Effect"
import { error } from "../../domain/base/diagnostic/diagnostic.ts"
import { isUrl, joinPath, nameOf, parentOf } from "../../domain/base/path/path.ts"
import { archivesIn, isAsWritten, LEDGER_NAME, parseLedger } from "../../domain/deliveries/folder/ledger.ts"
import type { Manifest } from "../../domain/deliveries/pack/manifest.ts"
import { integrityFault } from "../../domain/deliveries/pack/tree-faults.ts"
import { FileSystem } from "../../ports/file-system.ts"
import type { Hasher } from "../../ports/hasher.ts"
import { type Failure, fail, type Reported, valueOrFail } from "../failure.ts"
import { digestFiles } from "../files/digests.ts"
import { readStored } from "../files/folders.ts"
import { type VerifiedBundle, verifyBuildDirectory, verifyBundle } from "./bundle.ts"
import type { VerifiedLibrary, VerifiedPackage } from "./library.ts"
import { locate } from "./locate.ts"
import { verifyPackTree } from "./pack.ts"
import { findResourcePack, type VerifiedResourcePack, verifyResourcePack } from "./resource-pack.ts"
import { blame, type PackSite } from "./site.ts"

export interface VerifiedPack extends Reported {
  readonly kind: "pack"
  /** The folder or the ZIP. */
  readonly path: string
  readonly manifest: Manifest
}

export type Verified = VerifiedBundle | VerifiedPack | VerifiedLibrary | VerifiedPackage | VerifiedResourcePack

export interface VerifyOptions {
  /** For a library: Ed25519 keys as PEM, hex, base64 or bytes, one of which must have signed its catalog. */
  readonly publicKeys?: readonly (string | Uint8Array)[]
}

type Check = Effect.Effect<Verified, Failure, FileSystem | Hasher>

/**
 * The ZIP beside a folder build's manifest is checked against the ledger, and not against that manifest: the two are
 * replaced one after the other, so a killed build may leave a whole ZIP that is newer, or none yet.
 */
const verifyArchives = Effect.fnUntraced(function* (folder: string) {
  const stored = yield* readStored(joinPath(folder, LEDGER_NAME))
  const ledger = stored && parseLedger(stored)
  if (!ledger) return
  for (const name of archivesIn(ledger)) {
    const path = joinPath(folder, name)
    const [stat] = yield* (yield* FileSystem).statMany([path])
    if (stat?.kind !== "file") continue
    const [{ sha256 }] = yield* digestFiles([{ path, byteLength: stat.byteLength }])
    if (isAsWritten(ledger.get(name) ?? [], sha256)) continue
    const fault = integrityFault(joinPath(nameOf(folder), name), "The archive is not the one that was built.")
    return yield* fail(parentOf(folder), fault)
  }
})

const verifyPack = (site: PackSite): Check =>
  site.tree.pipe(
    Effect.flatMap(verifyPackTree),
    Effect.flatMap((checked) => valueOrFail(site.path, checked)),
    Effect.map((manifest) => ({ kind: "pack" as const, root: site.path, warnings: [], path: site.path, manifest })),
    Effect.mapError(blame(site)),
    Effect.tap(site.isFolder ? verifyArchives(site.path) : Effect.void)
  )

const libraryChecks = Effect.promise(() => import("./library.ts"))

/**
 * Checks a delivery's hashes and facts without its sources, as `ashfox verify` does. It fails with a `DiagnosticError`
 * that names every fault it can reach.
 *
 * `target` is a workspace or its build directory, a bundle, a pack's folder, manifest or ZIP, a library's folder or
 * catalog, a `.ferret` file, or a Minecraft resource pack. Game packs, libraries and packages may be URLs, which take
 * the `Http` port.
 *
 * @example
 * ```ts
 * import { nodeLayer, verify } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const verified = await Effect.runPromise(Effect.provide(verify("public/game-assets"), nodeLayer()))
 * console.log(verified.kind) // => "pack"
 * ```
 */
export const verify: (target: string, options?: VerifyOptions) => Check = Effect.fnUntraced(
  function* (target, options) {
    const { publicKeys = [] } = options ?? {}
    const site = (isUrl(target) ? undefined : yield* findResourcePack(target)) ?? (yield* locate(target))
    if (site.kind === "library") return yield* (yield* libraryChecks).verifyLibrary(site, publicKeys)
    if (publicKeys.length > 0) {
      // To pass would look like a checked signature.
      const message = `"${target}" is a ${site.kind}, which has no signature to check against a public key.`
      return yield* fail(site.path, error("output.signature", message, { hint: "Only a library's catalog is signed." }))
    }
    if (site.kind === "package") return yield* (yield* libraryChecks).verifyPackage(site)
    if (site.kind === "resource-pack") return yield* verifyResourcePack(site)
    if (site.kind === "pack") return yield* verifyPack(site)
    return yield* site.kind === "bundle" ? verifyBundle(site.path) : verifyBuildDirectory(site.path)
  }
)
