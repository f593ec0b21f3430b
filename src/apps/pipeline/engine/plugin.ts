/**
 * What a build can be taught: formats, which read sources, and transforms, which change what was read.
 * Ashfox's own are values of these same types. docs/guides/plugins.md is their manual.
 */

import type { CodecName } from "../../../domain/base/cache/codecs.ts"
import type { Details, Diagnostic, Outcome, Span } from "../../../domain/base/diagnostic/diagnostic.ts"
import type { Edge } from "../../../domain/base/graph.ts"
import type { Variant } from "../../../domain/base/path/variant.ts"
import type { Declared, Resolved, Settings } from "../../../domain/base/settings.ts"
import type { Digest, FileRecord } from "../../../domain/deliveries/pack/file-record.ts"
import type {
  FileBytes,
  PackAsset,
  Product,
  ProductFile,
  SoundVariant
} from "../../../domain/deliveries/pack/product.ts"
import type { Bitmap } from "../../../domain/formats/image/bitmap.ts"

/** Work of Ashfox's own that is still to be run. A plugin has no use for it. */
export interface Pending<A> {
  readonly pending: A
}

export type Answer<A> = A | PromiseLike<A> | Pending<A>

/** Every function of a format or a transform gets these. A diagnostic is about the file at hand unless it names one. */
export interface Tools {
  warn(message: string, details?: Details & { readonly code?: string }): void
  /** Ends the work on this file with an error. */
  fail(message: string, details?: Details & { readonly code?: string }): never
  report(diagnostic: Diagnostic): void
  /** UTF-8, or UTF-16 with a byte-order mark. Anything else fails. */
  text(bytes: Uint8Array): string
  /** A PNG, JPEG or WebP as a browser shows it. */
  decodeImage(bytes: Uint8Array): Promise<Bitmap>
  encodePng(bitmap: Bitmap): Promise<Uint8Array>
}

export interface Source {
  /** From the project's root. */
  readonly path: string
  readonly bytes: Uint8Array
}

export interface SourceWithParts extends Source {
  /** The files that are built into it, each by the name that `references` gave. */
  readonly parts: ReadonlyMap<string, SourceWithParts>
  /** With `hasVariants`: the one to read. */
  readonly variant?: string
}

export interface Reference extends Omit<Span, "file"> {
  /** From the folder of the file that names it. */
  readonly path: string
  /**
   * An `asset`, the default, ships by itself, and the one that names it `needs` it. A `part` is handed to `read`.
   * A `source` is only mentioned: it must exist, and does not ship.
   */
  readonly role?: "asset" | "part" | "source" | (string & {})
  /** Whether the source builds without it. */
  readonly optional?: boolean
  /** Of a part that few builds use. It may be an asset too, and no bundle follows it. */
  readonly spare?: boolean
  /** Of a name that may lead to a private file. A selection follows it only to an asset, or to what `include` names. */
  readonly ifPublic?: boolean
  /** With `findsByName`: the endings that the file may have. A name with another stands for itself with one of these. */
  readonly endings?: readonly string[]
  /** Of a part that no format takes, and that names parts of its own. This format's `references` then lists them. */
  readonly namesParts?: boolean
}

/** What a format learns of a source without reading its parts. */
export interface Outline<Facts = unknown> {
  readonly references: readonly (string | Reference)[]
  /** JSON. */
  readonly facts?: Facts
  readonly outputs?: readonly Uint8Array[]
}

/** A file that a plugin has made. Ashfox checks it as it checks a source, and takes its facts from it. */
export interface Output {
  /** By default, that of the file it was made from. */
  readonly extension?: string
  /** Text is stored as UTF-8. */
  readonly bytes: Uint8Array | string
}

/** How one file is to be worked on. */
export interface Plan<Options> extends Effort {
  /** JSON, and all that the work may know beside its files. Work is repeated only when these or its files change. */
  readonly options: Options
}

export interface Effort {
  /** Slow however small its files are, and so worth a thread and an entry in the cache. */
  readonly slow?: boolean
  /** A guess at its time, where that does not follow from the size of its files. */
  readonly milliseconds?: number
  /**
   * The bytes that it holds at its peak beside its files, or how to tell that from them. Threads start only as many jobs
   * as fit their budget together.
   */
  readonly memory?: number | ((inputs: readonly Uint8Array[]) => number | PromiseLike<number>)
  /** Its files are too large to be copied to another thread. */
  readonly staysHere?: boolean
  /** The encoders that it uses, whose versions then count among its inputs. */
  readonly codecs?: readonly CodecName[]
}

export interface LinkedReference
  extends Edge,
    Pick<Reference, "optional" | "spare" | "ifPublic" | "endings" | "namesParts"> {
  /** As `references` gave it. `path` is from the root, or empty where the name leads nowhere. */
  readonly name: string
  /** Why the file cannot be had. */
  readonly faults: readonly Diagnostic[]
}

/** A source in the graph. */
export interface SourceNode {
  readonly path: string
  readonly digest: Digest
  readonly format: AnyFormat | undefined
  readonly references: readonly LinkedReference[]
  /** Of a variant, which is no file. Its one reference is to its source, as a part. */
  readonly variant?: Variant
  /** Of its outline. */
  readonly facts?: unknown
  readonly outputs?: readonly Digest[]
  readonly diagnostics: readonly Diagnostic[]
}

export interface Format<D extends Declared = Declared, Options = Resolved<D>, Values = Resolved<D>> {
  readonly name: string
  /** In lower case and without the first dot, such as `png` or `scene.yaml`. */
  readonly extensions: readonly string[]
  /** Whether a file with such a name is in this format, for an extension that many formats have. */
  detect?(source: Source, tools: Tools): Answer<boolean>
  /** The kinds of asset that it may give. By default any. */
  readonly kinds?: readonly Product["kind"][]
  readonly settings?: D
  /** The other files that a source names. */
  references?(source: Source & Digest, tools: Tools): Answer<Outline | Outline["references"]>
  /** The asset, or nothing for a source that gives none. `options` are by default the format's own settings. */
  read(source: SourceWithParts, options: Options, tools: Tools): Answer<Product<FileBytes> | Output | undefined>
  /**
   * Writes into its file where the assets that it needs lie in the pack: for each reference's name, a URL from the
   * file's `folder`. A format that spells them in another way also gives the `urls` that it wrote.
   */
  link?(
    file: FileBytes & { readonly folder: string },
    urls: Readonly<Record<string, string>>,
    tools: Tools
  ): Answer<Output["bytes"] | { readonly bytes: Output["bytes"]; readonly urls: typeof urls }>

  /** The asset whose file is the source as it is, for `copy`. Nothing where no game could load that. */
  copy?(source: Source, tools: Tools): Answer<Product<FileBytes> | undefined>

  /** Chooses the options of `read`. It may give the product itself, or nothing for a source that is no asset. */
  plan?(
    source: SourceNode,
    build: { readonly settings: Values & Settings; readonly graph: ReadonlyMap<string, SourceNode> },
    tools: Tools
  ): Answer<Plan<Options> | { readonly product: Product } | undefined>
  /** From a reference's name to a path from the root, for a format with rules of its own. */
  resolve?(reference: Reference & Span, from: string, settings: Settings): Outcome<string>
  /**
   * Says that its references may be paths on their author's disk. A file that is not where one leads is looked for by
   * its name within the root. If it is nowhere, `read` does not get it, and should warn.
   */
  readonly findsByName?: boolean
  /** Says that a product may list `variantNames`. Each is a further asset, `<path>#<name>`, with a `read` of its own. */
  readonly hasVariants?: boolean
  /** That of `read`, unless a plan gives its own. */
  readonly memory?: Effort["memory"]
  /** Says that `read` does not look at the path, which is then empty. Equal files are read once. */
  readonly ignoresPath?: boolean
  /** Says that a file which is only a part of other sources, as a texture is, is no asset of a folder. */
  readonly mayBeOnlyPart?: boolean
  /** A lower limit than that on all sources. `what` reads as "a Blockbench project". */
  readonly limit?: { readonly bytes: number; readonly code: string; readonly what: string; readonly hint?: string }
  /** Why a large file is too much to decode, told from pieces of it before it is read whole. */
  screen?(
    byteLength: number
  ): Promise<Generator<readonly [start: number, end: number], readonly Diagnostic[], Uint8Array>>
}

/** One file of an asset, with the facts about it. Those of a sound's variant are merged in. */
export type AssetFile<Kind extends Product["kind"]> = Omit<Extract<Product, { kind: Kind }>, "file" | "variants"> &
  (Kind extends "sound" ? Omit<SoundVariant, "id" | "file"> : unknown) & { readonly id: string } & ProductFile

/** Changes each file of one kind of asset by itself. */
export interface Transform<
  Kind extends Product["kind"] = Product["kind"],
  D extends Declared = Declared,
  Options = Resolved<D>,
  Values = Resolved<D>
> {
  readonly name: string
  readonly kind: Kind
  readonly settings?: D
  /** Whether these settings ask for it. By default they do. */
  when?(settings: Values): boolean
  /** Nothing leaves the file alone. Without a plan, `apply` gets every file, and the transform's own settings. */
  plan?(file: AssetFile<Kind>, settings: Values & Settings, tools: Tools): Answer<Plan<Options> | undefined>
  /** Nothing keeps the file as it is. `facts` are those that change with it. */
  apply(file: FileBytes, options: Options, tools: Tools): Answer<(Output & { readonly facts?: object }) | undefined>
}

/** Work on bytes that can be cached, and moved to another thread. */
export interface JobType<Options = never, Value = unknown> {
  readonly name: string
  run(options: Options, inputs: readonly Uint8Array[], tools: Tools): Answer<Made<Value> | undefined>
}

export interface Made<Value> {
  /** JSON. */
  readonly value: Value
  /** An input's own array here means that it passes through, and is neither hashed nor stored again. */
  readonly outputs: readonly Uint8Array[]
}

export interface JobRequest<Options> extends Plan<Options> {
  readonly inputs: readonly Digest[]
  /** Named by diagnostics that name no other file. Not part of the key, so renaming a source repeats no work. */
  readonly file: string
}

export interface JobResult<Value> {
  readonly value: Value
  readonly outputs: readonly Digest[]
}

/** A pack while it is being made. Its files are digests, and only jobs see their bytes. */
export interface DraftPack {
  readonly assets: readonly PackAsset[]
  /** False in a rebuild, which has only the assets that an edit reaches. */
  readonly isWhole: boolean
  /** Where the first file of each asset would go. Only the folder is final. */
  paths(): readonly string[]
  /** Answers in the order of the requests. */
  run<Options, Value>(
    type: JobType<Options, Value>,
    requests: readonly JobRequest<Options>[]
  ): Promise<Outcome<JobResult<Value>>[]>
  /** The path for a file that the transform names itself. It differs from `path` where another tier has taken that. */
  pathFor(path: string, file: Digest): string
  /** Keeps a small file, such as an index. */
  add(bytes: Uint8Array): Promise<Digest>
}

export interface PackChange {
  /** In place of the pack's. Each keeps its place in the list, and new ones follow. */
  readonly assets?: readonly PackAsset[]
  /** Files that belong to no one asset. */
  readonly sharedFiles?: readonly FileRecord[]
  /** The ids whose results depend on each other, which a rebuild takes together. By default, all of its kind. */
  readonly together?: readonly (readonly string[])[]
}

/** Changes several assets at once, as packing sprites into pages does. */
export interface PackTransform<D extends Declared = Declared, Values = Resolved<D>> {
  readonly name: string
  readonly kind: Product["kind"]
  readonly settings?: D
  /** Those that it runs. */
  readonly jobs?: readonly JobType[]
  /** The folder that it adds to a pack. */
  readonly folder?: string
  when?(settings: Values): boolean
  applyToPack(pack: DraftPack, settings: Values & Settings, tools: Tools): Answer<PackChange | undefined>
}

export type AnyFormat = Format<Declared, unknown>
export type AnyTransform = Transform<Product["kind"], Declared, unknown> | PackTransform

export interface Plugin {
  readonly name: string
  /** Part of the key of all that it makes, beside its code. */
  readonly version?: string
  readonly formats?: readonly AnyFormat[]
  readonly transforms?: readonly AnyTransform[]
}

/** A plugin's TypeScript declarations may add its settings to this, which makes them options of a build. */
// biome-ignore lint/suspicious/noEmptyInterface: only an interface can be augmented
export interface PluginSettings {}

type None = Record<never, never>

/**
 * Declares a source format for a plugin: its extensions, its settings, and how to read a file. It gives back its
 * argument, and lets TypeScript infer the options of `read` from `settings`.
 *
 * @example
 * ```ts
 * import { defineFormat } from "ashfox"
 *
 * const csv = defineFormat({
 *   name: "csv",
 *   extensions: ["csv"],
 *   settings: { separator: { type: "text", default: ",", help: "What stands between a table's cells" } },
 *   read({ bytes }, { separator }, { text }) {
 *     const rows = text(bytes).trim().split(/\r?\n/)
 *     return { extension: "json", bytes: JSON.stringify(rows.map((row) => row.split(separator))) }
 *   }
 * })
 *
 * export default { name: "tables", formats: [csv] }
 * ```
 */
export const defineFormat = <const D extends Declared = None, Options = Resolved<D>>(format: Format<D, Options>) =>
  format

/**
 * Declares a change to each file of one kind of asset, for a plugin. It runs before Ashfox's own transforms. The
 * function gives back its argument, and lets TypeScript infer the options of `apply`.
 *
 * @example
 * ```ts
 * import { defineTransform } from "ashfox"
 *
 * const invert = defineTransform({
 *   name: "invert",
 *   kind: "sprite",
 *   async apply({ bytes }, _options, { decodeImage, encodePng }) {
 *     const image = await decodeImage(bytes)
 *     const pixels = image.pixels.map((value, at) => (at % 4 === 3 ? value : 255 - value))
 *     return { extension: "png", bytes: await encodePng({ ...image, pixels }) }
 *   }
 * })
 *
 * export default { name: "negatives", transforms: [invert] }
 * ```
 */
export const defineTransform = <Kind extends Product["kind"], const D extends Declared = None, Options = Resolved<D>>(
  transform: Transform<Kind, D, Options>
) => transform

/**
 * Declares a transform that sees all of a pack's assets at once, for a plugin. It gives back its argument, and lets
 * TypeScript infer the types of its settings.
 *
 * @example
 * ```ts
 * import { definePackTransform } from "ashfox"
 *
 * const list = definePackTransform({
 *   name: "list",
 *   kind: "sprite",
 *   async applyToPack(pack) {
 *     const ids = pack.assets.filter(({ product }) => product.kind === "sprite").map(({ id }) => id)
 *     const digest = await pack.add(new TextEncoder().encode(JSON.stringify(ids)))
 *     const product = { kind: "file", file: { extension: "json", ...digest } } as const
 *     return { assets: [...pack.assets, { id: "sprites.json", path: "sprites.json", product }] }
 *   }
 * })
 *
 * export default { name: "sprite-list", transforms: [list] }
 * ```
 */
export const definePackTransform = <const D extends Declared = None>(transform: PackTransform<D>) => transform
