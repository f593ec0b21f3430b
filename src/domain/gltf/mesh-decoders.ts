/** Compressed geometry needs WASM, which loads asynchronously, so the domain is handed ready decoders. */
export type MeshCodec = "draco" | "meshopt"

/** Only the codecs that were asked for are present. Each throws an `Error` on damaged data. */
export interface MeshDecoders {
  readonly draco?: unknown
  readonly meshopt?: unknown
}
