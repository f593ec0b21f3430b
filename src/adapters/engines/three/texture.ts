import { Texture } from "three"

const sources = new WeakMap<ImageBitmap, Texture["source"]>()

/** Textures with one source and equal settings are one texture on the GPU, which three.js frees with the last. */
export const showBitmap = (texture: Texture, bitmap: ImageBitmap): Texture => {
  texture.source = sources.get(bitmap) ?? new Texture(bitmap).source
  sources.set(bitmap, texture.source)
  // A bitmap is uploaded as it is. `needsUpdate` would upload the pixels again for every texture that shares them.
  return Object.assign(texture, { flipY: false, version: texture.version + 1 })
}
