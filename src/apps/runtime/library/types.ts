/** What a game sees of an asset library, whatever its engine. */
import type { CatalogEntry, LibraryCatalog } from "../../../domain/deliveries/library/catalog.ts"
import type { FileReference, Item, ItemOfType, ItemType } from "../../../domain/deliveries/library/items.ts"
import type { Tier } from "../../../domain/deliveries/library/tiers.ts"
import type { FileRecord } from "../../../domain/deliveries/pack/file-record.ts"
import type { AssetStore, ReadOptions } from "../types.ts"

export interface LibraryOptions {
  /** By default, the one store that all packs and libraries share. */
  readonly store?: AssetStore
  /** Which version of each model and texture to read. `desktop` by default. */
  readonly tier?: Tier
  /** Ed25519 keys as PEM, hex, base64 or bytes. With any, a catalog must be signed by one of them and be current. */
  readonly publicKeys?: readonly (string | Uint8Array)[]
}

export interface LibraryEntry extends CatalogEntry {
  readonly id: string
}

export interface LibraryQuery {
  readonly type?: ItemType
  /** Every word must occur in the id, the name, a tag or an alias, in any case. */
  readonly text?: string
}

export interface TierOptions extends ReadOptions {
  /** In place of the library's own, for this call. */
  readonly tier?: Tier
}

export interface ItemOptions<Type extends ItemType = ItemType> extends TierOptions {
  /** An item of another type is an `asset.kind` error, before anything is read. */
  readonly type?: Type
}

export interface FileOptions extends TierOptions {
  /** The id of the item that names the file. A plain path needs it, and a `ferret://` reference does not. */
  readonly item?: string
}

/** A file as the tier rule found it. Equal `sha256` means equal bytes, so it is the key to share a texture under. */
export interface LibraryFile extends FileRecord {
  /** A sibling's name, where one was chosen. */
  readonly package: string
  /** Verified, and the caller's own. Fails with `asset.changed` if the library has since put other bytes there. */
  read(options?: ReadOptions): Promise<Uint8Array<ArrayBuffer>>
}

export type CommandArguments = Readonly<Record<string, unknown>>

/** Gives plain JSON data, or throws. */
export type CommandHandler = (args: CommandArguments) => unknown

export type CommandResult =
  | { readonly ok: true; readonly result: unknown }
  | { readonly ok: false; readonly error: { readonly code: string; readonly message: string } }

/** `AssetLibrary` is the class behind this. Calls that read wait for an `open` that is under way. */
export interface Library {
  readonly tier: Tier
  /** Of `catalog.json`. This and `catalog` are there once `open` has succeeded. */
  readonly url: string | undefined
  readonly catalog: LibraryCatalog | undefined
  /** No catalog came from the server, so this is one from an earlier visit. */
  readonly offline: boolean
  /**
   * Reads the catalog at this URL or folder: by default `globalThis.FERRET_ASSETS`, else `/lib/ferret-assets/`. Call it
   * again to update; if that fails, the earlier catalog stays open.
   */
  open(location?: string | URL, options?: { readonly signal?: AbortSignal }): Promise<this>
  /** Lets the cache evict this library's files. It may be opened again. */
  close(): void
  /** The items that fit the query, or all, in order of id. It reads only the catalog. */
  list(query?: LibraryQuery): LibraryEntry[]
  has(id: string): boolean
  /** What the catalog says of an item. Throws for an unknown id, and suggests the nearest. */
  entry(id: string): LibraryEntry
  /** The item's description, which is the caller's own. */
  item<Type extends ItemType>(id: string, options: ItemOptions<Type> & { type: Type }): Promise<ItemOfType<Type>>
  item(id: string, options?: ItemOptions): Promise<Item>
  /** A character's or a prop's GLB at the tier, a clip set's GLB, or a texture's first map. A material has none. */
  bytes(id: string, options?: TierOptions): Promise<Uint8Array<ArrayBuffer>>
  /** Finds a file that an item names, at the tier. It reads the package's index, and not yet the file. */
  file(reference: FileReference, options?: FileOptions): Promise<LibraryFile>
  /** A WebP picture, or nothing where it is absent, unreachable or not the one that the catalog pins. */
  preview(id: string, options?: ReadOptions): Promise<Uint8Array<ArrayBuffer> | undefined>
  /**
   * Runs a JSON command: `lib.open`, `lib.list`, `lib.item`, and in an engine `lib.material` and `lib.spawn`. It never
   * rejects.
   */
  command(name: string, args?: CommandArguments): Promise<CommandResult>
  /** For an engine or a game to offer commands of its own. */
  addCommand(name: string, handler: CommandHandler): void
}
