/** Small EXR and Radiance files, written the plainest way that each format allows. */
import { DataUtils } from "three"

export const ints = (...values: number[]) => Buffer.from(Int32Array.from(values).buffer)
const text = (name: string) => Buffer.from(`${name}\0`)

const SAMPLE = {
  uint: (value: number) => Uint32Array.of(value),
  half: (value: number) => Uint16Array.of(DataUtils.toHalfFloat(value)),
  float: (value: number) => Float32Array.of(value)
}

/** Whole numbers that a half holds, with runs and steps for a compressor to find. */
export const ramp = (x: number, y: number, channel: string) => (x >> 2) * 3 + (y >> 1) * 5 + channel.charCodeAt(0)

/** The blocks are stored raw, which every compression allows. `attributes` replace or join the header's. */
export const exrOf = ({
  width = 22,
  height = 11,
  channels = { B: "uint", G: "float", R: "half" } as Record<string, string>,
  value = ramp,
  origin: [left, top] = [0, 0],
  bottomUp = false,
  version = 2,
  attributes = {} as Record<string, [type: string, bytes: Uint8Array]>
} = {}) => {
  const list = Object.entries(channels).flatMap(([name, type]) => [
    text(name),
    ints(Object.keys(SAMPLE).indexOf(type), 0, 1, 1)
  ])
  const window = ints(left, top, left + width - 1, top + height - 1)
  const fields = Object.entries({
    channels: ["chlist", Buffer.concat([...list, text("")])],
    compression: ["compression", Buffer.of(0)],
    dataWindow: ["box2i", window],
    displayWindow: ["box2i", window],
    lineOrder: ["lineOrder", Buffer.of(bottomUp ? 1 : 0)],
    pixelAspectRatio: ["float", ints(0x3f800000)],
    screenWindowCenter: ["v2f", ints(0, 0)],
    screenWindowWidth: ["float", ints(0x3f800000)],
    ...attributes
  } as typeof attributes).flatMap(([name, [type, bytes]]) => [text(name), text(type), ints(bytes.length), bytes])
  const header = Buffer.concat([ints(20000630, version), ...fields, text("")])
  const blocks = Array.from({ length: height }, (_, y) => {
    const row = Object.entries(channels).flatMap(([name, type]) =>
      Array.from({ length: width }, (_, x) => Buffer.from(SAMPLE[type](value(x, y, name)).buffer))
    )
    return Buffer.concat([ints(top + y, Buffer.concat(row).length), ...row])
  })
  const table = blocks.map(({ length }, y) =>
    ints(header.length + 8 * height + length * (bottomUp ? height - 1 - y : y), 0)
  )
  return new Uint8Array(Buffer.concat([header, ...table, ...(bottomUp ? blocks.reverse() : blocks)]))
}

/** A float panorama whose colour in each direction `radiance` gives. */
export const panoramaOf = (width: number, radiance: (direction: number[]) => number[]) =>
  exrOf({
    width,
    height: width / 2,
    channels: { B: "float", G: "float", R: "float" },
    value: (x, y, channel) => {
      const [longitude, down] = [((x + 0.5) / width - 0.5) * 2 * Math.PI, ((y + 0.5) / width) * 2 * Math.PI]
      const direction = [Math.sin(down) * Math.cos(longitude), Math.cos(down), Math.sin(down) * Math.sin(longitude)]
      return radiance(direction)["RGB".indexOf(channel)]
    }
  })

export const radianceOf = (resolution: string, data: number[], format = "32-bit_rle_rgbe") =>
  new Uint8Array(Buffer.concat([Buffer.from(`#?RADIANCE\nFORMAT=${format}\n\n${resolution}\n`), Buffer.from(data)]))
