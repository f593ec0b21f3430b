/** Checks an asset library from its signature down to each file, and goes on past every fault. */

import { hexToBytes } from "@noble/hashes/utils.js"
import * as Effect from "effect/Effect"
import { type Diagnostic, error, warning } from "../../domain/base/diagnostic/diagnostic.ts"
import type { Problem } from "../../domain/base/json/schema-problems.ts"
import { parseJson } from "../../domain/base/json/stored-file.ts"
import { CATALOG_NAME, packagePath } from "../../domain/deliveries/library/catalog.ts"
import { validateCatalog } from "../../domain/deliveries/library/catalog-check.ts"
import type { LibraryCatalog, PackageIndex } from "../../domain/deliveries/library/catalog-schema.ts"
import type { Digester } from "../../domain/deliveries/library/digest.ts"
import { parsePublicKey } from "../../domain/deliveries/library/keys.ts"
import { holdingsOf, linkProblems } from "../../domain/deliveries/library/links.ts"
import { readPackage } from "../../domain/deliveries/library/package-read.ts"
import type { PackageSummary } from "../../domain/deliveries/library/package-write.ts"
import { asDiagnostics } from "../../domain/deliveries/library/problem.ts"
import { signatureMatches } from "../../domain/deliveries/library/signature.ts"
import { distrustOf, signedForm } from "../../domain/deliveries/library/trust.ts"
import { catalogUntruths, itemUntruths, previewUntruths } from "../../domain/deliveries/library/truth.ts"
import { recordAt } from "../../domain/deliveries/pack/file-record.ts"
import { integrityFault } from "../../domain/deliveries/pack/tree-faults.ts"
import { Hasher } from "../../ports/hasher.ts"
import { type Failure, fail, type Reported, stopOnErrors, valueOrFail } from "../failure.ts"
import { blame, type LibrarySite, type PackageSite } from "./site.ts"
import { checkRecords, type Tree, within } from "./tree.ts"

export interface VerifiedLibrary extends Reported {
  readonly kind: "library"
  readonly path: string
  readonly catalog: LibraryCatalog
  /**
   * `trusted` is by one of `publicKeys`. `unchecked` fits the key that the catalog names, which proves nothing about
   * who signed it.
   */
  readonly signature: "trusted" | "unchecked" | "none"
}

export interface VerifiedPackage extends Reported {
  readonly kind: "package"
  readonly path: string
  readonly index: PackageIndex
}

const faultsOf = (folder: string, problems: readonly Problem<string>[]): Diagnostic[] =>
  asDiagnostics("output.integrity", folder, problems)

/** The domain hashes as it reads, so the port's streaming hash is run in place. */
const hostDigester: Effect.Effect<Digester, never, Hasher> = Hasher.useSync(({ begin }) => (bytes) => {
  const hash = Effect.runSync(begin)
  hash.update(bytes)
  return { sha256: hash.digest(), byteLength: bytes.length }
})

const inspectPackage = (bytes: Uint8Array, digest: Digester) => {
  const { problems, summary, files } = readPackage(bytes, digest)
  return { summary, problems: [...problems, ...(summary ? itemUntruths(summary, files) : [])] }
}

export const verifyPackage = Effect.fnUntraced(
  function* ({ path, root, name, bytes }: PackageSite): Effect.fn.Return<VerifiedPackage, Failure, Hasher> {
    const { summary, problems } = inspectPackage(yield* bytes, yield* hostDigester)
    const faults = faultsOf("", problems)
    const namedHash = /^([0-9a-f]{64})\.ferret$/.exec(name)?.[1]
    if (summary && namedHash && namedHash !== summary.sha256) {
      faults.push(error("output.integrity", "The package's SHA-256 is not the one that it is named after."))
    }
    yield* stopOnErrors(root, faults)
    return { kind: "package", root, warnings: [], path, index: (summary as PackageSummary).index }
  },
  (check, site) => Effect.mapError(check, blame(site))
)

/** With no key given, the catalog's own still shows an accidental change. */
const trustFaults = (catalog: LibraryCatalog, keys: readonly Uint8Array[], now: string): Diagnostic[] => {
  const own = catalog.signature ? [hexToBytes(catalog.signature.key)] : []
  if (keys.length + own.length === 0) return []
  const matches = signatureMatches(catalog, signedForm(catalog))
  const distrust = distrustOf(catalog, { keys: keys.length > 0 ? keys : own, matches, now })
  if (!distrust) return []
  const report = distrust.reason === "expired" && keys.length === 0 ? warning : error
  return [report(`output.${distrust.reason}`, `The catalog ${distrust.fault}.`, { file: CATALOG_NAME })]
}

const contentFaults = Effect.fnUntraced(function* (catalog: LibraryCatalog, tree: Tree) {
  const digest = yield* hostDigester
  const summaries: PackageSummary[] = []
  const packages = Object.entries(catalog.packages).map(([name, one]) => ({
    name,
    record: recordAt(packagePath(one), one)
  }))
  const damage = yield* checkRecords(tree, packages, ({ name, record }, bytes) => {
    // The whole archive has just been hashed.
    const { summary, problems } = inspectPackage(bytes, (part) => (part === bytes ? record : digest(part)))
    if (summary && summary.index.name !== name) {
      return [integrityFault(record.path, `The package calls itself "${summary.index.name}".`)]
    }
    if (summary && problems.length === 0) summaries.push(summary)
    return faultsOf(record.path, problems)
  })

  const holdings = holdingsOf(summaries)
  const unreadPackages = new Set(packages.map(({ name }) => name).filter((name) => !holdings.packages.has(name)))
  const unreadItems = Object.keys(catalog.assets).filter((id) => unreadPackages.has(catalog.assets[id].package))
  const unread = { packages: unreadPackages, items: new Set(unreadItems) }
  const links = linkProblems(holdings, unread).flatMap(({ path, ...found }) => {
    const [name, ...inside] = path.split("/")
    return faultsOf(packagePath(catalog.packages[name]), [{ ...found, path: inside.join("/") }])
  })

  // A hash tells a person nothing, so each fault in a package says which one that is.
  const names = new Map(packages.map(({ name, record }) => [record.path, name]))
  const named = [...damage, ...links].map((found) => {
    const name = names.get(found.file?.split("/", 3).join("/") ?? "")
    return { ...found, message: `Package "${name}": ${found.message}` }
  })
  const previews = Object.values(catalog.assets).flatMap(({ preview, previewDigest }) =>
    preview && previewDigest ? { record: recordAt(preview, previewDigest) } : []
  )
  return [
    ...named,
    ...catalogUntruths(catalog, holdings).map((message) => integrityFault(CATALOG_NAME, message)),
    ...(yield* checkRecords(tree, previews, ({ record }, bytes) => previewUntruths(record.path, bytes)))
  ]
})

export const verifyLibrary = Effect.fnUntraced(function* (
  site: LibrarySite,
  publicKeys: readonly (string | Uint8Array)[]
): Effect.fn.Return<VerifiedLibrary, Failure, Hasher> {
  const { path, root, name } = site
  const keys = yield* Effect.forEach(publicKeys, (key) => valueOrFail(root, parsePublicKey(key)))
  const check = Effect.gen(function* () {
    const [stored] = yield* site.tree.read([{ path: CATALOG_NAME }])
    const bytes = yield* valueOrFail(root, stored)
    const problems = validateCatalog(bytes).map((found) => ({ ...found, path: CATALOG_NAME }))
    if (problems.length > 0) return yield* fail(root, ...faultsOf("", problems.slice(0, 1000)))
    const catalog = parseJson(bytes) as LibraryCatalog
    const now = new Date(yield* Effect.clockWith((clock) => clock.currentTimeMillis)).toISOString()
    const faults = yield* contentFaults(catalog, yield* site.treeAt(catalog.base))
    return { catalog, warnings: yield* stopOnErrors(root, [...trustFaults(catalog, keys, now), ...faults]) }
  })
  const { catalog, warnings } = yield* Effect.mapError(check, blame(site))
  return {
    kind: "library",
    root,
    warnings: within(name, warnings),
    path,
    catalog,
    signature: keys.length > 0 ? "trusted" : catalog.signature ? "unchecked" : "none"
  }
})
