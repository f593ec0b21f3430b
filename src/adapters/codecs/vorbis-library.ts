/** All that Ashfox takes from the package, so that the build leaves its MP3 encoder out. */
export { createEncoder, createOggEncoder } from "wasm-media-encoders"
