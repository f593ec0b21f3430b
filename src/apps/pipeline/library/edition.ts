/** From staged packages to the files of a library: packed, catalogued, numbered and signed. */
import * as Effect from "effect/Effect"
import { error } from "../../../domain/diagnostic/diagnostic.ts"
import { type LibraryCatalog, packagePath, previewPath } from "../../../domain/library/catalog.ts"
import { buildCatalog, contentHashOf } from "../../../domain/library/catalog-build.ts"
import { parsePrivateKey } from "../../../domain/library/keys.ts"
import { itemsNamedBy } from "../../../domain/library/references.ts"
import { signCatalog } from "../../../domain/library/signature.ts"
import type { Change } from "../../../domain/library/tools/ids/edit.ts"
import type { StagedPackage } from "../../../domain/library/tools/staged.ts"
import { type Digest, type FileRecord, recordAt } from "../../../domain/pack/file-record.ts"
import { fail, valueOrFail } from "../../failure.ts"
import type { Step } from "../contents.ts"
import { runJobs, valuesOf, type Work } from "./work.ts"

export interface SigningOptions {
  /** An Ed25519 private key: PEM, hex, base64 or bytes. */
  readonly signKey?: string | Uint8Array
  /** A day such as `2031-01-01`, or a time in UTC such as `2031-01-01T12:00:00Z`. */
  readonly expires?: string
}

export interface Signing {
  readonly seed?: Uint8Array
  readonly expires?: string
}

/** Before any work, so that a slip in either costs no time. */
export const checkSigning: (root: string, options: SigningOptions) => Step<Signing> = Effect.fnUntraced(function* (
  root,
  { signKey, expires: given }
) {
  const seed = signKey === undefined ? undefined : yield* valueOrFail(root, parsePrivateKey(signKey))
  if (given === undefined) return { seed }
  const [, day, time = "T00:00:00"] = /^(\d{4}-\d\d-\d\d)(?:(T\d\d:\d\d:\d\d)(?:\.\d+)?Z)?$/.exec(given) ?? []
  const expires = `${day}${time}Z`
  if (new Date(expires).toJSON() === `${day}${time}.000Z`) return { seed, expires }
  const hint = "Write a day such as 2031-01-01, or a time in UTC such as 2031-01-01T12:00:00Z."
  return yield* fail(root, error("cli.arguments", `The expiry "${given}" is not a date.`, { hint }))
})

export interface Edition {
  readonly catalog: LibraryCatalog
  readonly packages: readonly FileRecord[]
  readonly previews: readonly FileRecord[]
  /** What `ids.json` must say before this is published. */
  readonly changes: readonly Change[]
}

export const makeEdition: (
  work: Work,
  staged: readonly StagedPackage[],
  pictures: ReadonlyMap<string, Digest>,
  signing: Signing
) => Step<Edition> = Effect.fnUntraced(function* (work, staged, pictures, { seed, expires }) {
  const owners = new Map(staged.flatMap(({ name, items }) => items.map(({ id }) => [id, name])))
  const packed = yield* runJobs(
    work,
    staged.map(({ name, items, files }) => ({
      kind: "library.package" as const,
      options: {
        name,
        items,
        paths: files.map(({ path }) => path),
        dependencies: items.flatMap(itemsNamedBy).flatMap(({ value }) => owners.get(value) ?? [])
      },
      inputs: files,
      file: name
    }))
  )
  const previews = new Map([...pictures].filter(([id]) => owners.has(id)))
  const packages = packed.map(({ value }) => value)
  const [draft] = yield* valuesOf(work, [buildCatalog({ packages, previews, tiers: work.ids.caps, expires })])
  const content = contentHashOf(draft)
  const { library = content.slice(0, 16), serial: last = 0, content: before } = work.ids.ids
  const serial = content === before ? last : last + 1
  const catalog = { ...draft, id: library, serial }
  return {
    catalog: seed ? signCatalog(catalog, seed) : catalog,
    packages: packages.map((summary) => recordAt(packagePath(summary), summary)),
    previews: [...previews].map(([id, digest]) => recordAt(previewPath(id), digest)),
    changes: Object.entries({ library, serial, content })
      .filter(([key, value]) => work.ids.ids[key as "library" | "serial" | "content"] !== value)
      .map(([key, value]) => ({ path: [key], value }))
  }
})
