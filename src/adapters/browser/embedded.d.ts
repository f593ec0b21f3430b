// These modules are made by scripts/browser-bundle.ts.

declare module "embedded:wasm" {
  /** The files that `codecs/wasm-files.ts` lists. Each is gzipped, in a chunk of its own. */
  const files: Readonly<Record<string, () => Promise<{ readonly default: Uint8Array<ArrayBuffer> }>>>
  export default files
}

declare module "embedded:worker" {
  /** `ashfox/browser/worker`, gzipped. */
  const script: Uint8Array<ArrayBuffer>
  export default script
}

declare module "embedded:basis" {
  /** The Emscripten glue of Basis Universal, which its package does not export. */
  const createBasis: (options: object) => Promise<{ initializeBasis(): void }>
  export default createBasis
}
