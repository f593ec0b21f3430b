import * as Effect from "effect/Effect"
import { CATALOG_NAME, type LibraryCatalog, memberOf } from "../../../domain/library/catalog.ts"
import type { FileReference, Item, ItemOfType, ItemType } from "../../../domain/library/items.ts"
import { filesNamedBy, parseReference } from "../../../domain/library/references.ts"
import { chooseTier, isTier, TIERS, type Tier } from "../../../domain/library/tiers.ts"
import type { Host } from "../host.ts"
import { fromThrowing, type Load, toPromise } from "../promises.ts"
import { locate, type Store, storeBehind } from "../store/store.ts"
import { AssetError, type ReadOptions } from "../types.ts"
import { readCatalog } from "./catalog-file.ts"
import { libraryCommands, runCommand } from "./commands.ts"
import { type Edition, editionOf } from "./edition.ts"
import { type Search, searchIn } from "./search.ts"
import type {
  CommandArguments,
  CommandHandler,
  CommandResult,
  FileOptions,
  ItemOptions,
  Library,
  LibraryEntry,
  LibraryFile,
  LibraryOptions,
  LibraryQuery,
  TierOptions
} from "./types.ts"

type Bytes = Uint8Array<ArrayBuffer>

const DEFAULT_LOCATION = "/lib/ferret-assets/"

const checkedTier = (tier: Tier): Tier => {
  if (isTier(tier)) return tier
  throw new RangeError(`"${tier}" is not a tier. The tiers are ${TIERS.join(", ")}.`)
}

const catalogUrl = (location: URL): string => {
  if (location.protocol !== "blob:" && !/\.json$/i.test(location.pathname)) {
    location.pathname = location.pathname.replace(/\/?$/, `/${CATALOG_NAME}`)
  }
  return location.href
}

const mainFileOf = (item: Item, tier: Tier): FileReference => {
  const tiers = item.type === "character" ? (item.tiers ?? {}) : undefined
  const named = tiers || item.type === "material" ? undefined : filesNamedBy(item)
  const file = tiers ? tiers[chooseTier(tier, tiers) ?? tier]?.file : named?.[0]?.value
  if (file !== undefined && typeof file !== "string") {
    throw new AssetError("library.invalid", `The item "${item.id}" names its file by something other than text.`)
  }
  if (file !== undefined) return file
  const what = tiers ? "is assembled from parts" : `is a ${item.type}`
  throw new AssetError("asset.kind", `"${item.id}" ${what}, and has no file of its own. Its item names what it uses.`)
}

/** Each entry point extends this with its host. */
export class LibraryOn implements Library {
  readonly tier: Tier
  readonly #store: Store
  readonly #publicKeys: readonly (string | Uint8Array)[]
  readonly #commands = new Map(Object.entries(libraryCommands(this)))
  #current: (Edition & { readonly search: Search }) | undefined
  /** The latest `open`. Each waits for the one before, so the last call decides what is open. */
  #opening: Promise<unknown> = Promise.resolve()

  constructor(host: Host, { store, tier = "desktop", publicKeys = [] }: LibraryOptions = {}) {
    this.tier = checkedTier(tier)
    this.#store = storeBehind(host, store)
    // One key in place of a list must not be taken for its letters.
    this.#publicKeys = Array.isArray(publicKeys) ? [...publicKeys] : [publicKeys as never]
  }

  get url(): string | undefined {
    return this.#current?.url
  }

  get catalog(): LibraryCatalog | undefined {
    return this.#current?.catalog
  }

  get offline(): boolean {
    return this.#current?.offline ?? false
  }

  open(location?: string | URL, { signal }: { readonly signal?: AbortSignal } = {}): Promise<this> {
    const earlier = this.#opening.catch(() => {})
    const opening = (async () => {
      const given = location ?? (globalThis as { FERRET_ASSETS?: string }).FERRET_ASSETS ?? DEFAULT_LOCATION
      const read = fromThrowing(() => catalogUrl(locate(this.#store.host, given))).pipe(
        Effect.flatMap((url) => this.#readEdition(url)),
        Effect.tap(Effect.promise(() => earlier))
      )
      const edition = await toPromise(read, signal)
      this.#current = { ...edition, search: searchIn(edition.catalog) }
      return this
    })()
    this.#opening = earlier.then(() => opening)
    this.#opening.catch(() => {})
    return opening
  }

  /** A refusal fails the read: the store turns to its kept copy only when the server cannot be reached. */
  #readEdition(url: string): Load<Edition> {
    const store = this.#store
    const keys = this.#publicKeys
    const trust = keys.length > 0 ? import("./trust.ts").then(({ trusting }) => trusting(keys, store.shelf)) : undefined
    // It loads while the catalog does, and its failure is reported where it is awaited.
    trust?.catch(() => {})
    const parse = Effect.fnUntraced(function* (bytes: Uint8Array) {
      const catalog = yield* fromThrowing(() => readCatalog(bytes, url))
      if (trust) yield* (yield* fromThrowing(() => trust))(catalog, bytes, url)
      return catalog
    })
    return Effect.flatMap(store.readLatest({ url, parse }), (latest) => fromThrowing(() => editionOf(store, latest)))
  }

  #opened(): Edition & { readonly search: Search } {
    if (this.#current) return this.#current
    throw new AssetError("library.unopened", "No catalog is open. Call open() and wait for it.")
  }

  /** Waits for an `open` that is under way. If that fails, the catalog before it stays in use. */
  async #ready(signal: AbortSignal | undefined): Promise<Edition> {
    const opening = this.#opening.catch((cause) => {
      if (!this.#current) throw cause
    })
    await toPromise(
      fromThrowing(() => opening),
      signal
    )
    return this.#opened()
  }

  list(query: LibraryQuery = {}): LibraryEntry[] {
    return this.#opened().search(query)
  }

  has(id: string): boolean {
    return memberOf(this.#opened().catalog.assets, id) !== undefined
  }

  entry(id: string): LibraryEntry {
    return this.#opened().entry(id)
  }

  item<Type extends ItemType>(id: string, options: ItemOptions<Type> & { type: Type }): Promise<ItemOfType<Type>>
  item(id: string, options?: ItemOptions): Promise<Item>
  async item(id: string, { type, tier = this.tier, signal }: ItemOptions = {}): Promise<Item> {
    const edition = await this.#ready(signal)
    const entry = edition.entry(id)
    if (type && entry.type !== type)
      throw new AssetError("asset.kind", `"${id}" has the type ${entry.type}, not ${type}.`)
    return toPromise(edition.item(entry, checkedTier(tier)), signal)
  }

  async bytes(id: string, options: TierOptions = {}): Promise<Bytes> {
    const { tier = this.tier, signal } = options
    const edition = await this.#ready(signal)
    const entry = edition.entry(id)
    const item = await toPromise(edition.item(entry, checkedTier(tier)), signal)
    return (await this.#fileIn(edition, mainFileOf(item, tier), entry.package, options)).read(options)
  }

  async file(reference: FileReference, options: FileOptions = {}): Promise<LibraryFile> {
    const edition = await this.#ready(options.signal)
    const owner = options.item === undefined ? "" : edition.entry(options.item).package
    return this.#fileIn(edition, reference, owner, options)
  }

  async #fileIn(edition: Edition, reference: string, owner: string, options: TierOptions): Promise<LibraryFile> {
    const { package: name, path } = parseReference(String(reference), owner)
    if (name === "") throw new TypeError(`"${reference}" is not a ferret:// reference, so it needs the item option.`)
    const tier = checkedTier(options.tier ?? this.tier)
    const { wanted, ...place } = await toPromise(edition.find(name, path, tier), options.signal)
    return {
      ...place,
      sha256: wanted.sha256,
      byteLength: wanted.byteLength,
      read: async ({ signal, onProgress } = {}) =>
        new Uint8Array(await toPromise(this.#store.read(wanted, onProgress), signal))
    }
  }

  async preview(id: string, { signal, onProgress }: ReadOptions = {}): Promise<Bytes | undefined> {
    const edition = await this.#ready(signal)
    const wanted = edition.preview(edition.entry(id))
    if (!wanted) return undefined
    const read = this.#store.read(wanted, onProgress)
    return toPromise(
      Effect.match(read, { onFailure: () => undefined, onSuccess: (bytes) => new Uint8Array(bytes) }),
      signal
    )
  }

  async command(name: string, args?: CommandArguments): Promise<CommandResult> {
    // An agent may send its next command without waiting for `lib.open` to answer.
    if (name !== "lib.open") await this.#opening.catch(() => {})
    return runCommand(this.#commands, name, args ?? {})
  }

  addCommand(name: string, handler: CommandHandler): void {
    this.#commands.set(name, handler)
  }
}
