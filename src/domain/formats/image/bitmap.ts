/** In pixels. */
export interface Size {
  readonly width: number
  readonly height: number
}

/** `y` grows downwards. */
export interface Rectangle extends Size {
  readonly x: number
  readonly y: number
}

/** The neutral image: packed RGBA, 8 bits a channel, alpha not premultiplied, top row first. */
export interface Bitmap extends Size {
  readonly pixels: Uint8Array
}

/** A transparent black image. */
export const createBitmap = (width: number, height: number): Bitmap => ({
  width,
  height,
  pixels: new Uint8Array(width * height * 4)
})

export const crop = (source: Bitmap, { x, y, width, height }: Rectangle): Bitmap => {
  const part = createBitmap(width, height)
  for (let row = 0; row < height; row++) {
    const from = 4 * ((y + row) * source.width + x)
    part.pixels.set(source.pixels.subarray(from, from + 4 * width), 4 * row * width)
  }
  return part
}
