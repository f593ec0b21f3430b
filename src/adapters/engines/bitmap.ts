/** Decodes an image for the GPU with its numbers untouched: no colour profile, no premultiplied alpha. */
export const decodeBitmap = (bytes: Uint8Array, { flipY = false } = {}): Promise<ImageBitmap> =>
  createImageBitmap(new Blob([bytes as Uint8Array<ArrayBuffer>]), {
    premultiplyAlpha: "none",
    colorSpaceConversion: "none",
    ...(flipY && { imageOrientation: "flipY" })
  })
