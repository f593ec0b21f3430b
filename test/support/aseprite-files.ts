/** Writes Aseprite files. A pixel is a list of its bytes. */
import { deflateSync } from "node:zlib"

export const words = (...values: number[]) => Buffer.from(Uint16Array.from(values).buffer)
export const dwords = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer)
const bytes = (...values: number[]) => Buffer.from(values)
const zeros = (length: number) => Buffer.alloc(length)
const text = (value: string) => Buffer.concat([words(Buffer.byteLength(value)), Buffer.from(value)])
const sized = (...parts: Uint8Array[]) => Buffer.concat([dwords(4 + Buffer.concat(parts).length), ...parts])

export const aseChunk = (type: number, ...parts: Uint8Array[]) => sized(words(type), ...parts)

/** `type` is 0 for an image, 1 for a group and 2 for a map of the tileset 0. */
export const layer = ({ flags = 1, type = 0, depth = 0, blend = 0, opacity = 255, name = "Layer" } = {}) =>
  aseChunk(
    0x2004,
    words(flags, type, depth, 0, 0, blend),
    bytes(opacity, 0, 0, 0),
    text(name),
    zeros(type === 2 ? 4 : 0)
  )

const celOf = (index: number, type: number, { x = 0, y = 0, opacity = 255, z = 0 }, ...parts: Uint8Array[]) =>
  aseChunk(0x2005, words(index, x, y), bytes(opacity), words(type, z), zeros(5), ...parts)

export const cel = (index: number, pixels: number[][], { width = pixels.length, raw = false, ...place } = {}) => {
  const data = Buffer.from(pixels.flat())
  return celOf(index, raw ? 0 : 2, place, words(width, pixels.length / width), raw ? data : deflateSync(data))
}

export const linkedCel = (index: number, frame: number, place = {}) => celOf(index, 1, place, words(frame))

export const Flip = { x: 0x80000000, y: 0x40000000, diagonal: 0x20000000 }

/** One row of tiles. */
export const tilemapCel = (index: number, tiles: number[], place = {}) =>
  celOf(
    index,
    3,
    place,
    words(tiles.length, 1, 32),
    dwords(0x1fffffff, Flip.x, Flip.y, Flip.diagonal),
    zeros(10),
    deflateSync(dwords(...tiles))
  )

export const tileset = (width: number, height: number, tiles: number[][][], flags = 6) => {
  const data = deflateSync(Buffer.from(tiles.flat(2)))
  const tail = flags & 2 ? [dwords(data.length), data] : [dwords(1, 0)]
  return aseChunk(0x2023, dwords(0, flags, tiles.length), words(width, height, 1), zeros(14), text("Tiles"), ...tail)
}

export const palette = (colors: number[][]) =>
  aseChunk(0x2019, dwords(colors.length, 0, colors.length - 1, 0, 0), ...colors.map((color) => bytes(0, 0, ...color)))

export const tags = (...list: [name: string, from: number, to: number, direction?: number, repeat?: number][]) =>
  aseChunk(
    0x2018,
    words(list.length),
    zeros(8),
    ...list.flatMap(([name, from, to, way = 0, repeat = 0]) => [
      words(from, to),
      bytes(way),
      words(repeat),
      zeros(10),
      text(name)
    ])
  )

/** With one key, which has a centre and a pivot. */
export const slice = (name: string, key: number[]) => aseChunk(0x2022, dwords(1, 3, 0), text(name), dwords(...key))

/** Each frame is a list of chunks, and lasts 100 ms longer than the one before. */
export const aseFile = (
  frames: Uint8Array[][],
  { width = 1, height = 1, depth = 32, flags = 3, clear = 0, ratio = [1, 1] } = {}
) =>
  new Uint8Array(
    sized(
      words(0xa5e0, frames.length, width, height, depth),
      dwords(flags),
      words(100),
      zeros(8),
      bytes(clear, 0, 0, 0, 0, 0, ...ratio),
      zeros(92),
      ...frames.map((chunks, at) =>
        sized(words(0xf1fa, chunks.length, 100 * (at + 1), 0), dwords(chunks.length), ...chunks)
      )
    )
  )
