// The build embeds these as bytes.

declare module "*/basis_transcoder.js" {
  const bytes: Uint8Array<ArrayBuffer>
  export default bytes
}

declare module "*/basis_transcoder.wasm" {
  const bytes: Uint8Array<ArrayBuffer>
  export default bytes
}
