/** What `ashfox report` gives, and the viewer draws. */

import type { SimplifiedFigures } from "../../../operations/likeness/figures.ts"

export interface Bytes {
  /** As stored, before any compression by the server. */
  readonly downloadBytes: number
  /** An estimate of what it takes on the GPU once it is loaded. */
  readonly gpuBytes: number
}

/** Several assets: a group, a folder or a kind. */
export interface Subtotal extends Bytes {
  readonly name: string
  readonly assetCount: number
}

/** The bytes are those of its own files, which a budget's `asset` limits. A packed sprite has none. */
export interface AssetSize extends Bytes {
  readonly id: string
  readonly kind: string
  /** Its part of the pack's totals: a page is divided by area, and any other file evenly among those that use it. */
  readonly share: Bytes
  /** For people, such as "1920×1080 PNG". */
  readonly note: string
  /** Of a model whose tier took triangles away. */
  readonly simplified?: SimplifiedFigures
}

export interface SharedTextureSize extends Bytes {
  readonly path: string
  readonly note: string
}

export interface Duplicate {
  /** Equal files are fetched once, and cost only the server. Each model brings its own copy of an embedded image. */
  readonly of: "file" | "embedded image"
  readonly ids: readonly string[]
  /** Of one copy. */
  readonly byteLength: number
  /** Of all copies but one. */
  readonly extraBytes: number
}

export interface Advice {
  readonly reason: string
  /** The assets that it is meant for, those that gain most first. */
  readonly ids: readonly string[]
  /** Rough. Two pieces of advice on one asset save less than their sum. */
  readonly saves: Bytes
  /** The text to add to `ashfox.json`, and the key there that takes it, such as `tiers.low.rules`. Empty for the top. */
  readonly paste: string
  readonly where: string
  /** The same, as an `ashfox.json` that holds nothing else. */
  readonly settings: Readonly<Record<string, unknown>>
}

/** Of one tier. Every list has the largest first. */
export interface PackReport extends Bytes {
  /** Absent for a pack without tiers. */
  readonly tier?: string
  /** Each with all that it needs, and with whole pages, so groups may overlap. */
  readonly groups: readonly Subtotal[]
  /** At every depth. Folders and kinds sum their assets' shares. */
  readonly folders: readonly Subtotal[]
  readonly kinds: readonly Subtotal[]
  readonly assets: readonly AssetSize[]
  readonly sharedTextures: readonly SharedTextureSize[]
  /** Content that the pack holds more than once. */
  readonly duplicates: readonly Duplicate[]
  /** The assets that no group reaches, and the sum of their shares. None in a pack without groups. */
  readonly unreached: Bytes & { readonly ids: readonly string[] }
  /** Settings that would make the pack smaller. */
  readonly advice: readonly Advice[]
}
