import * as Effect from "effect/Effect"
import { notCanonical } from "../../domain/bundle/bundle-read.ts"
import { type Diagnostic, inFile, type Outcome, outcome } from "../../domain/diagnostic/diagnostic.ts"
import { LEDGER_NAME } from "../../domain/folder/ledger.ts"
import { MAX_STORED_JSON_BYTES } from "../../domain/limits.ts"
import type { FileRecord } from "../../domain/pack/file-record.ts"
import { type Asset, MANIFEST_NAME, type Manifest } from "../../domain/pack/manifest.ts"
import { parseManifest } from "../../domain/pack/manifest-read.ts"
import { extraFiles, integrityFault, recordFault } from "../../domain/pack/tree-faults.ts"
import { untruths } from "../../domain/pack/truth.ts"
import type { Hasher } from "../../ports/hasher.ts"
import type { Failure } from "../failure.ts"
import { inBatches } from "../files/batches.ts"
import { digestBytes } from "../files/digests.ts"
import type { Tree } from "./tree.ts"

interface Listed {
  readonly record: FileRecord
  readonly asset?: Asset
}

const readManifest = Effect.fnUntraced(function* (tree: Tree): Effect.fn.Return<Outcome<Manifest>, Failure> {
  const [size] = yield* tree.sizes([MANIFEST_NAME])
  if (size === undefined || size > MAX_STORED_JSON_BYTES) {
    const message = size === undefined ? "The file is missing." : "The file is too large to be a manifest."
    return outcome<Manifest>(undefined, [integrityFault(MANIFEST_NAME, message)])
  }
  const [{ value: bytes, diagnostics }] = yield* tree.read([MANIFEST_NAME])
  if (!bytes) return { value: undefined, diagnostics: inFile(MANIFEST_NAME, diagnostics) }
  const parsed = parseManifest(bytes)
  return parsed.value ? { value: parsed.value, diagnostics: notCanonical(parsed.value, bytes, MANIFEST_NAME) } : parsed
})

const fileFaults = Effect.fnUntraced(function* (tree: Tree, listed: readonly Listed[]) {
  const sizes = yield* tree.sizes(listed.map(({ record }) => record.path))
  const faults: Diagnostic[] = []
  const sound = listed.filter(({ record }, at) => {
    if (sizes[at] !== record.byteLength) faults.push(...recordFault(record, { byteLength: sizes[at] }))
    return sizes[at] === record.byteLength
  })
  for (const batch of inBatches(sound, ({ record }) => record.byteLength)) {
    const contents = yield* tree.read(batch.map(({ record }) => record.path))
    const digests = yield* digestBytes(contents.map(({ value }) => value ?? new Uint8Array()))
    for (const [at, { record, asset }] of batch.entries()) {
      const { value: bytes, diagnostics } = contents[at]
      const damage = bytes ? recordFault(record, digests[at]) : inFile(record.path, diagnostics)
      faults.push(...(bytes && asset && damage.length === 0 ? untruths(asset, record.path, bytes) : damage))
    }
  }
  return faults
})

/** Checks the manifest, each file's size and hash, and what the manifest says of each file. */
export const verifyPackTree = Effect.fnUntraced(function* (
  tree: Tree
): Effect.fn.Return<Outcome<Manifest>, Failure, Hasher> {
  const { value: manifest, diagnostics } = yield* readManifest(tree)
  if (!manifest) return { value: undefined, diagnostics }
  const listed: Listed[] = [
    ...manifest.assets.flatMap((asset) => asset.files.map((record) => ({ record, asset }))),
    ...(manifest.sharedTextures ?? []).map((record) => ({ record }))
  ]
  const expected = [{ path: MANIFEST_NAME }, { path: LEDGER_NAME }, ...listed.map(({ record }) => record)]
  const extras = extraFiles(expected, tree.only ?? [])
  return outcome(manifest, [...diagnostics, ...(yield* fileFaults(tree, listed)), ...extras])
})
