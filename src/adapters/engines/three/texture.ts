import { Texture } from "three"

/** Textures with one source and equal settings are one texture on the GPU, which three.js frees with the last. */
export const showSource = (texture: Texture, source: Texture["source"]): Texture =>
  // Our pixels are uploaded as they are. `needsUpdate` would upload them again for every texture that shares them.
  Object.assign(texture, { source, flipY: false, version: texture.version + 1 })

const sources = new WeakMap<ImageBitmap, Texture["source"]>()

export const showBitmap = (texture: Texture, bitmap: ImageBitmap): Texture => {
  const source = sources.get(bitmap) ?? new Texture(bitmap).source
  sources.set(bitmap, source)
  return showSource(texture, source)
}
