/** What a game sees of the runtime: promises and plain data, and nothing of Effect. */

import type { Diagnostic } from "../../domain/base/diagnostic/diagnostic.ts"
import type { Digest } from "../../domain/deliveries/pack/file-record.ts"
import type { Asset, Manifest } from "../../domain/deliveries/pack/manifest.ts"
import type { SoundCodec } from "../../domain/formats/audio/sound.ts"

export { AssetError, type AssetErrorCode } from "../../ports/asset-error.ts"

/** The declarations that `ashfox build --types` writes add `assets` here, which types every pack's ids. */
// biome-ignore lint/suspicious/noEmptyInterface: only an interface can be augmented.
export interface Register {}

/** The asset map of a pack without declarations: any id, of any kind. */
export type AnyAssets = Record<string, { kind: string; clip: string; variant: string }>

export type RegisteredAssets = Register extends { assets: infer Assets } ? Assets : AnyAssets

/** Every id of the pack. Like the other types of names, it is any string until `ashfox build --types` has run. */
export type AssetId<Assets = RegisteredAssets> = keyof Assets & string

type Fact<Entry, Name extends string> = Entry extends Record<Name, infer Value extends string> ? Value : never

/** The ids of one kind of asset, such as `"model"`. */
export type IdOfKind<Kind extends string, Assets = RegisteredAssets> = {
  [Id in AssetId<Assets>]: Kind extends Fact<Assets[Id], "kind"> ? Id : never
}[AssetId<Assets>]

/** The files that are in one format, such as `"tiled-map"`. Any id, in a pack without declarations. */
export type IdOfFormat<Format extends string, Assets = RegisteredAssets> = string extends keyof Assets
  ? string
  : { [Id in AssetId<Assets>]: Format extends Fact<Assets[Id], "format"> ? Id : never }[AssetId<Assets>]

/** The ids whose declarations give this fact. */
type Declared<Name extends string, Value, Assets> = {
  [Id in AssetId<Assets>]: Value extends Fact<Assets[Id], Name> ? Id : never
}[AssetId<Assets>]

/** The files that the build has parsed, and those with a name such as `map.geojson`. */
type JsonId<Assets> = string extends keyof Assets
  ? string
  : Declared<"syntax", "json", Assets> | Extract<AssetId<Assets>, `${string}json`>

/** The names of a model's clips. */
export type ClipName<Id, Assets = RegisteredAssets> = Fact<Assets[Id & keyof Assets], "clip">

/** Only a model that has some declares these. */
type Optional<Id, Name extends string, Assets> = string extends keyof Assets
  ? string
  : Fact<Assets[Id & keyof Assets], Name>

/** The names of the cues in a model's clips. */
export type CueName<Id, Assets = RegisteredAssets> = Optional<Id, "cue", Assets>

/** The names of a model's locators. */
export type LocatorName<Id, Assets = RegisteredAssets> = Optional<Id, "locator", Assets>

/** The names of a sound's variants. */
export type VariantName<Id, Assets = RegisteredAssets> = Fact<Assets[Id & keyof Assets], "variant">

declare const NAMES: unique symbol

/** Joined to an asset map with `&`, this declares the pack's groups and tiers. Its key is no string, and so no id. */
export interface PackNames<Group extends string, Tier extends string> {
  readonly [NAMES]: { readonly group: Group; readonly tier: Tier }
}

type Named<Assets, What extends string> = typeof NAMES extends keyof Assets
  ? Fact<Assets[typeof NAMES], What>
  : string extends keyof Assets
    ? string
    : never

/** The names of the pack's groups. */
export type GroupName<Assets = RegisteredAssets> = Named<Assets, "group">

/** The names of the pack's tiers. */
export type TierName<Assets = RegisteredAssets> = Named<Assets, "tier">

type OfKind<Kind> = [Extract<Asset, { kind: Kind }>] extends [never] ? Asset : Extract<Asset, { kind: Kind }>

/** The manifest's entry for an id, narrowed to its kind where that is declared. */
export type AssetOf<Id, Assets = RegisteredAssets> = OfKind<Fact<Assets[Id & keyof Assets], "kind">>

/** In bytes of the files themselves, whatever compression the server adds. `loaded` never falls. */
export interface Progress {
  readonly loaded: number
  /** Known at the first report. Files that are cached already count as loaded. */
  readonly total: number
}

export interface ReadOptions {
  /** Aborts the read, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal
  /** Called as bytes arrive, and last with `loaded` equal to `total`. */
  readonly onProgress?: (progress: Progress) => void
}

export interface BytesOptions<Variant extends string = string> extends ReadOptions {
  /** Of a sound. By default its first. */
  readonly variant?: Variant
}

export type Unsubscribe = () => void

/** Narrower than `string` even without declarations, or an id that `has` refuses would become `never`. */
type FoundId<Assets> = AssetId<Assets> & (string extends AssetId<Assets> ? { readonly found: true } : unknown)

/** An open pack, from `openPack`. Every file is checked against the manifest's SHA-256 before the game sees it. */
export interface Pack<Assets = RegisteredAssets> {
  /** Of the manifest, or of the ZIP. */
  readonly url: string
  /** The tier that is read. Nothing for a pack without tiers. */
  readonly tier: TierName<Assets> | undefined
  /** All that the pack has, the default first. */
  readonly tiers: readonly TierName<Assets>[]
  /** As last read, and as if the pack had only this tier, and one format of each sound. `refresh` replaces it. */
  readonly manifest: Manifest
  /** The manifest's entries, sorted by id. May hold kinds from a later version, which also have `id` and `files`. */
  readonly assets: readonly Asset[]
  /** No manifest came from the server, so this is one from an earlier visit. */
  readonly offline: boolean
  /** Whether the pack has an asset of this id. Ids compare in NFC. */
  has(id: string): id is FoundId<Assets>
  /**
   * The manifest's entry: the asset's kind, size, clips and so on. Throws for an unknown id, and suggests the nearest.
   */
  get<Id extends AssetId<Assets>>(id: Id): AssetOf<Id, Assets>
  /** The asset's file, verified. The array and its whole buffer are the caller's own. */
  bytes<Id extends AssetId<Assets>>(
    id: Id,
    options?: BytesOptions<VariantName<Id, Assets>>
  ): Promise<Uint8Array<ArrayBuffer>>
  /** A file's text: UTF-8, unless a byte-order mark says UTF-16. */
  text(
    id: Exclude<IdOfKind<"file", Assets>, Declared<"format", "font", Assets>>,
    options?: ReadOptions
  ): Promise<string>
  /** A JSON file's value, the caller's own. Comments and trailing commas are fine. Nothing checks that it is a `Value`. */
  json<Value = unknown>(id: JsonId<Assets>, options?: ReadOptions): Promise<Value>
  /** Like `bytes`, for any path that the manifest lists, `sharedTextures` included. */
  file(path: string, options?: ReadOptions): Promise<Uint8Array<ArrayBuffer>>
  /** A URL to stream the file from, unverified and uncached. Nothing for a file in a ZIP. */
  urlOf(path: string): string | undefined
  /** The ids of a group, with all that they need, sorted. Throws for an unknown name, and suggests the nearest. */
  group(name: GroupName<Assets>): AssetId<Assets>[]
  /**
   * Caches these assets with all that they need, or the whole pack, but no sound that streams. Fails with
   * `load.storage` if some do not fit.
   */
  preload(ids?: Iterable<AssetId<Assets>>, options?: ReadOptions): Promise<void>
  /** Undoes one `preload` of these ids. Files that no other preload has leave memory, and the cache may evict them. */
  release(ids?: Iterable<AssetId<Assets>>): void
  /** Reads the manifest again. Gives the ids that were added, changed or removed. */
  refresh(): Promise<readonly string[]>
  /** Called with those ids after each refresh that found some, whoever started it. */
  onChange(listener: (ids: readonly string[]) => void): Unsubscribe
  /** Called with a development server's diagnostics whenever they change, and at once if there are some. */
  onDiagnostics(listener: (diagnostics: readonly Diagnostic[]) => void): Unsubscribe
  /** Stops live reload, fails this pack's pending reads, and lets the cache evict its files when it needs room. */
  close(): void
}

export interface PackOptions<Tier extends string = string> {
  /** The one of the pack's tiers to read. By default its first. */
  readonly tier?: Tier
  /** For a sound in several formats: those to take, the best first. By default the first that the host plays. */
  readonly audio?: SoundCodec | readonly SoundCodec[]
  /** From `createStore`. By default, one store that all packs share. */
  readonly store?: AssetStore
  /** Aborts the opening, and nothing after it. */
  readonly signal?: AbortSignal
  /**
   * By default a pack follows a development server's builds, and `false` ignores them. `true` also keeps a Node or Deno
   * process alive for them, until `close`.
   */
  readonly live?: boolean
}

/** Bytes that never change: all that lies at `url`, or the `byteLength` bytes from `offset` on. */
export interface StoredFile extends Digest {
  readonly url: string | URL
  readonly offset?: number
}

/** A file that changes under one name, such as a manifest. */
export interface Latest<A> {
  readonly value: A
  /** After redirects: what the file's relative paths start from. */
  readonly url: string
  /** The server could not be reached, so this is the last copy that was accepted. */
  readonly offline: boolean
}

/** Every runtime read goes through one of these. `createStore` makes them. */
export interface AssetStore {
  /** From the cache or else from its URL, checked against its hash either way. The bytes are the caller's own. */
  read(file: StoredFile, options?: ReadOptions): Promise<Uint8Array<ArrayBuffer>>
  /** Asks the server every time. Keeps a copy for an offline start, unless `parse` throws. */
  readLatest<A>(
    url: string | URL,
    parse: (bytes: Uint8Array) => A | Promise<A>,
    options?: { readonly signal?: AbortSignal }
  ): Promise<Latest<A>>
  /** Empties the cache. */
  clear(): Promise<void>
}

export interface CacheOptions {
  /** Past this, what was used longest ago goes, but no file of an open pack or library. 512 MiB by default. */
  readonly maxBytes?: number
  /**
   * In a browser, the IndexedDB database: `ashfox` by default. In Node and Deno, a folder: by default
   * `ASHFOX_CACHE_DIR`, else the user's cache folder.
   */
  readonly location?: string
}

export interface StoreOptions {
  /** Where files are kept between visits, and how many. `false` keeps nothing. */
  readonly cache?: CacheOptions | false
  /** Requests in flight at once. 6 by default. */
  readonly concurrency?: number
  /** Further tries in a row that gain nothing. By default 4, and as many more as fit into 20 s for a busy server. */
  readonly retries?: number
  /** Stands in for the host's `fetch`, to add credentials or headers. */
  readonly fetch?: (url: string, init: RequestInit) => Promise<Response>
}
