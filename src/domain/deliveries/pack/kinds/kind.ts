/** What a pack knows of one kind of asset. Each kind is one such value, and other code asks it. */

import * as Schema from "effect/Schema"
import type { Outcome } from "../../../base/diagnostic/diagnostic.ts"
import type { Keys } from "../../../base/json/public-shape.ts"
import type { Declared, Resolved } from "../../../base/settings.ts"
import type { SoundInfo } from "../../../formats/audio/sound.ts"
import type { FontFacts } from "../../../formats/font/face.ts"
import type { PackedSprite } from "../../../operations/atlas/sheet.ts"
import type { Entry, Scripting } from "../../godot/entries.ts"
import type { Asset, FileAsset } from "../manifest.ts"
import type { FileBytes, FileHolder, ModelProduct } from "../product.ts"

/** What is in question, what the manifest says, and what the file has. */
export type Claim = readonly [what: string, said: unknown, found: unknown]

/** The readers and the rest of the manifest. They are handed in, so that a build loads no reader for them. */
export interface Evidence {
  /** Of a model whose every URI leads to a file of the pack. */
  readonly model: (
    bytes: Uint8Array,
    path: string
  ) => Outcome<
    Pick<ModelProduct, "clips" | "requiredExtensions"> & { readonly nodeNames: ReadonlySet<string | undefined> }
  >
  readonly image: (bytes: Uint8Array) => Outcome<{ readonly width: number; readonly height: number }>
  readonly sound: (bytes: Uint8Array) => Outcome<SoundInfo>
  readonly font: (said: FontFacts, bytes: Uint8Array) => Outcome<Claim[]>
  readonly picture: (asset: FileAsset, bytes: Uint8Array) => Outcome<Claim[]>
  readonly spritesOn: (page: string) => readonly PackedSprite[]
  /** Of a file whose every name leads to a file of the pack. */
  readonly links: (asset: FileAsset, bytes: Uint8Array) => Outcome<Claim[]>
}

export interface Kind<P, A extends Asset, D extends Declared = Declared> {
  readonly name: A["kind"]
  /** For a build's summary. */
  readonly plural: string
  /** What to call an asset, where there is a closer word than the kind's name. */
  nounOf?(asset: Partial<A>): readonly [one: string, several?: string] | undefined
  readonly settings?: D
  /** The files that a product ships, in the order of `pathsNamedBy`. */
  files(product: P): readonly FileHolder[]
  /** Its entry in the manifest. `paths` go with `files`. Keys in sorted order are the quickest to write. */
  entry(base: Pick<A, "id" | "files">, product: P, paths: readonly string[], settings: Resolved<D>): A
  /** The keys of its entry, beside those that every entry has. */
  readonly keys: Keys
  /** How an entry with valid keys disagrees with itself or with another. */
  faults?(asset: A, find: (id: string) => Asset | undefined): string[]
  /** What its entry says of one of its files. */
  claims?(asset: A, path: string, bytes: Uint8Array, evidence: Evidence): Outcome<Claim[]>
  /** The names within it that typed ids know, such as its clips. */
  names?(asset: A): Readonly<Record<string, readonly string[]>>
  /** For a workspace's export of this name: its usual folder in a pack, and what the bundle's catalog says of it. */
  asExport?(product: P, name: string): { readonly folder: string; readonly metadata: object }
  /** What the script for Godot holds of it. A kind that a game never asks for by id has none. */
  forGodot?(asset: A, scripting: Scripting): Entry
  /** The facts of a file that a plugin has made: those `measured` from its bytes, with what else stays of `given`. */
  remeasure?(given: FileHolder<FileBytes>, measured: FileHolder<FileBytes>): FileHolder<FileBytes>
}

export const defineKind =
  <P, A extends Asset>() =>
  <const D extends Declared = Record<never, never>>(kind: Kind<P, A, D>): Kind<P, A, D> =>
    kind

export const Positive = Schema.Finite.check(Schema.isGreaterThan(0))
export const Seconds = Schema.Finite.check(Schema.isGreaterThanOrEqualTo(0))
export const Count = Schema.Int.check(Schema.isGreaterThan(0))

export const SCALE_RANGE = { minimum: 0, maximum: 65536, exclusiveMinimum: true }

/** `said`, if the file's figure is within `slack` of it. */
export const near = (said: number, found: number, slack: number): number =>
  Math.abs(said - found) <= slack ? said : found

export const claimsOf = <A>({ value, diagnostics }: Outcome<A>, claims: (value: A) => Claim[]): Outcome<Claim[]> => ({
  value: value && claims(value),
  diagnostics
})

export const sizeClaims = (asset: { width: number; height: number }, bytes: Uint8Array, { image }: Evidence) =>
  claimsOf(image(bytes), ({ width, height }) => [
    ["the width", asset.width, width],
    ["the height", asset.height, height]
  ])
