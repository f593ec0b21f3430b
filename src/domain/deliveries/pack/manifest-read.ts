import * as Schema from "effect/Schema"
import { error, type Outcome, outcome } from "../../base/diagnostic/diagnostic.ts"
import { struct } from "../../base/json/public-shape.ts"
import { schemaProblems } from "../../base/json/schema-problems.ts"
import { parseStoredFile } from "../../base/json/stored-file.ts"
import { findCollisions } from "../../base/path/collisions.ts"
import { KINDS, kindNamed } from "./kinds/all.ts"
import { type Asset, MANIFEST_FORMAT, MANIFEST_NAME, type Manifest, manifestFiles, pathsNamedBy } from "./manifest.ts"
import { FileRecords } from "./record-schema.ts"
import { eachTier, MAX_TIERS, tierNames } from "./tiers.ts"

const Entry = Schema.Struct({
  id: Schema.NonEmptyString,
  kind: Schema.NonEmptyString,
  files: FileRecords,
  needs: Schema.optionalKey(Schema.Array(Schema.String))
})

const Tier = Schema.Struct({
  name: Schema.NonEmptyString,
  assets: Schema.optionalKey(Schema.Array(Entry)),
  without: Schema.optionalKey(Schema.Array(Schema.String)),
  sharedTextures: Schema.optionalKey(FileRecords)
})

const Frame = Schema.Struct({
  format: Schema.Literal(MANIFEST_FORMAT),
  version: Schema.Literal(1),
  assets: Schema.Array(Entry),
  sharedTextures: Schema.optionalKey(FileRecords),
  tiers: Schema.optionalKey(Schema.Array(Tier)),
  groups: Schema.optionalKey(Schema.Record(Schema.String, Schema.Array(Schema.String)))
})

const FIELDS = new Map<string, Schema.Codec<unknown>>(KINDS.map(({ name, keys }) => [name, struct(keys)]))

const fileFaults = (asset: Asset): string[] => {
  const named = pathsNamedBy(asset)
  // A packed sprite names its page's file, and has none of its own.
  if (!named || "atlas" in asset) return []
  const listed = asset.files.map(({ path }) => path)
  return [
    ...named.filter((path) => !listed.includes(path)).map((path) => `"${path}" is not among its files.`),
    ...listed
      .filter((path) => named.filter((other) => other === path).length !== 1)
      .map((path) => `Its file "${path}" must be named by exactly one field.`)
  ]
}

/** How an entry disagrees with its kind, itself or the others, which `find` gives by id. */
export const entryFaults = (asset: Asset, find: (id: string) => Asset | undefined): string[] => {
  const kind = kindNamed(asset.kind)
  const fields = FIELDS.get(asset.kind)
  const problems = fields ? schemaProblems(fields, asset, "ignore", "It") : []
  if (problems.length > 0) return problems.map(({ message }) => message)
  const own = kind?.faults?.(asset, find) ?? []
  const lacking = (asset.needs ?? []).filter((id) => !find(id)).map((id) => `It needs "${id}", which the pack lacks.`)
  return [...(own.length > 0 ? own : fileFaults(asset)), ...lacking]
}

const orderFaults = (assets: readonly Asset[] = []): string[] =>
  assets.flatMap(({ id }, at) =>
    at > 0 && assets[at - 1].id >= id ? `Asset "${id}" is repeated or out of order.` : []
  )

const faultsOfTier = ({ assets, groups = {}, sharedTextures = [] }: Manifest): string[] => {
  const byId = new Map(assets.map((asset) => [asset.id, asset]))
  const shared = new Set(sharedTextures.map(({ path }) => path))
  const faultsOf = (asset: Asset): string[] => {
    const own = entryFaults(asset, (id) => byId.get(id))
    const textures = own.length === 0 && asset.kind === "model" ? (asset.sharedTextures ?? []) : []
    return [...own, ...textures.filter((path) => !shared.has(path)).map((path) => `"${path}" is no shared texture.`)]
  }
  return [
    ...assets.flatMap((asset) => faultsOf(asset).map((fault) => `Asset "${asset.id}": ${fault}`)),
    ...Object.entries(groups).flatMap(([name, ids]) =>
      ids.filter((id) => !byId.has(id)).map((id) => `The group "${name}" has "${id}", which the pack lacks.`)
    )
  ]
}

/**
 * Reads a pack's `assets.json`, and checks that it agrees with itself. Fields and kinds of later versions are kept.
 *
 * @example
 * ```ts
 * import { readFileSync } from "node:fs"
 * import { parseManifest } from "ashfox"
 *
 * const { value: manifest, diagnostics } = parseManifest(readFileSync("public/game-assets/assets.json"))
 * console.log(manifest?.groups) // => { hud: ["coin.png"] }
 * ```
 */
export const parseManifest = (bytes: Uint8Array): Outcome<Manifest> => {
  const frame = parseStoredFile(Frame, bytes, MANIFEST_NAME)
  const manifest = frame.value as Manifest | undefined
  if (!manifest) return { value: undefined, diagnostics: frame.diagnostics }
  const names = tierNames(manifest)
  const faults = [manifest, ...(manifest.tiers ?? [])].flatMap(({ assets }) => orderFaults(assets))
  if (names.length > MAX_TIERS || new Set(names).size < names.length) faults.push("Its tiers are repeated or too many.")
  else {
    const [first, ...others] = eachTier(manifest).map((tier) => faultsOfTier(tier.manifest))
    const known = new Set(first)
    for (const fault of first) faults.push(fault)
    for (const [at, own] of others.entries())
      for (const fault of own) if (!known.has(fault)) faults.push(`In the tier "${names[at + 1]}": ${fault}`)
  }
  const paths = [MANIFEST_NAME, ...manifestFiles(manifest).map(({ path }) => path)]
  for (const { first, second } of findCollisions(paths, (path) => path)) {
    faults.push(`The files "${first}" and "${second}" cannot both exist.`)
  }
  return outcome(
    manifest,
    faults.map((fault) => error("output.integrity", fault, { file: MANIFEST_NAME }))
  )
}
