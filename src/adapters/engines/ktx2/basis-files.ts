/**
 * Basis Universal's transcoder (Apache-2.0), as three.js ships it. Our build embeds it in a chunk of its own, so a
 * game's bundler sees only JavaScript and has no file to copy. The one in `ktx2-encoder` is six times the size.
 */
/// <reference path="./embedded.d.ts" />
export { default as glue } from "../../../../node_modules/three/examples/jsm/libs/basis/basis_transcoder.js" with {
  type: "bytes"
}
export { default as wasm } from "../../../../node_modules/three/examples/jsm/libs/basis/basis_transcoder.wasm" with {
  type: "bytes"
}
