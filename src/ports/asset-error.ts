export type AssetErrorCode =
  /** No such id, variant, clip, node or file. */
  | "asset.unknown"
  /** The asset is of another kind than the call needs. */
  | "asset.kind"
  /** A deploy changed the asset after the caller was told of it, so its new bytes would not fit what it was told. */
  | "asset.changed"
  /** The engine or the browser cannot make sense of the bytes. */
  | "asset.unreadable"
  /** An engine binding's object was used after its `dispose`. */
  | "asset.disposed"
  /** The server or the disk has no such file. */
  | "load.missing"
  /** The server could not be reached, or kept failing. */
  | "load.network"
  /** The server or the disk refused, or this host cannot read such a location. */
  | "load.refused"
  /** The bytes are not the ones that were expected. */
  | "load.integrity"
  /** A preload got every file, but the device would not store them all. */
  | "load.storage"
  /** The manifest or the ZIP cannot be understood. */
  | "pack.invalid"
  | "pack.closed"
  /** A library's catalog, a package's index or an item cannot be understood. */
  | "library.invalid"
  /** The catalog is unsigned, altered, or signed by a key that was not given. */
  | "library.signature"
  | "library.expired"
  /** The catalog is older than one that was accepted before. */
  | "library.rollback"
  /** No catalog has been opened. */
  | "library.unopened"

/**
 * Every failure of the runtime and the engine bindings. Branch on its `code`. An abort is not one: it rejects with the
 * signal's own reason.
 *
 * @example
 * ```ts
 * import { AssetError, openPack } from "ashfox/runtime"
 *
 * try {
 *   await openPack("no-such-folder")
 * } catch (error) {
 *   if (!(error instanceof AssetError)) throw error
 *   console.log(error.code) // => "load.missing"
 * }
 * ```
 */
export class AssetError extends Error {
  override readonly name = "AssetError"
  /** What went wrong, such as `asset.unknown`, `load.network` or `load.integrity`. */
  readonly code: AssetErrorCode
  /** What was being read. */
  readonly url: string | undefined

  constructor(code: AssetErrorCode, message: string, url?: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
    this.url = url
  }
}
