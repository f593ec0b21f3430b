/** KTX2 through our own transcoder, under an ending of our own, so Babylon's loader and its settings stay as they are. */
import type { InternalTexture } from "@babylonjs/core/Materials/Textures/internalTexture.js"
import type { IInternalTextureLoader } from "@babylonjs/core/Materials/Textures/Loaders/internalTextureLoader.js"
import {
  registerTextureLoader,
  unregisterTextureLoader
} from "@babylonjs/core/Materials/Textures/Loaders/textureLoaderManager.js"
import { type Transcoded, transcode } from "../ktx2/transcode.ts"

const ENDING = ".ashfox-basis"

const TEXTURE_2D = 0x0de1

const upload = (texture: InternalTexture, { format, levels }: Transcoded): void => {
  const engine = texture.getEngine()
  engine._bindTextureDirectly(TEXTURE_2D, texture, true)
  for (const [level, { width, height, data }] of levels.entries()) {
    if (format === undefined) engine._uploadDataToTextureDirectly(texture, data, 0, level)
    else engine._uploadCompressedDataToTextureDirectly(texture, format, width, height, data, 0, level)
  }
}

const loader: IInternalTextureLoader = {
  supportCascades: false,
  loadCubeData: () => {
    throw new Error("A model has no cube maps.")
  },
  loadData: (data, texture, done) => {
    const { astc, bptc, etc2, s3tc, s3tc_srgb } = texture.getEngine().getCaps()
    const gpu = { astc: !!astc, bptc: !!bptc, etc2: !!etc2, s3tc: !!s3tc && !!s3tc_srgb }
    transcode(new Uint8Array(data.buffer, data.byteOffset, data.byteLength), gpu).then(
      (image) => {
        const [{ width, height }] = image.levels
        // Type 0 is unsigned bytes and format 5 is RGBA.
        Object.assign(texture, { width, height, type: 0, format: image.format ?? 5 })
        texture.generateMipMaps &&= image.levels.length > 1
        // Said to be compressed, so that Babylon makes no mip levels over the file's.
        done(width, height, texture.generateMipMaps, true, () => upload(texture, image))
      },
      () => done(0, 0, false, false, () => {}, true)
    )
  }
}

/** The name under which Babylon hands a KTX2 image to us. */
export const ktx2Name = (name: string): string => {
  // Registering over an earlier one would log a warning.
  unregisterTextureLoader(ENDING)
  registerTextureLoader(ENDING, () => loader)
  return name + ENDING
}
