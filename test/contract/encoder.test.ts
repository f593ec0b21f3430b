import { readFileSync } from "node:fs"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { portableEncoderLayer } from "../../src/adapters/codecs/encoder.ts"
import { nodeEncoderLayer } from "../../src/adapters/node/encoder.ts"
import { inspectSound } from "../../src/domain/audio/inspect.ts"
import { checkVorbisResult } from "../../src/domain/audio/ogg-check.ts"
import { Encoder } from "../../src/ports/encoder.ts"
import { describeWith } from "../support/needs.ts"
import { toneSound, toneWav } from "../support/sounds.ts"

const runOn = (layer, use) => Effect.runPromise(Effect.provide(Encoder.use(use), layer))

const contract = (layer, tool) => () => {
  const encode = (sound) => runOn(layer, (encoder) => encoder.encodeVorbis(tool, sound))
  const decode = (bytes) => runOn(layer, (encoder) => encoder.decodeSound(bytes))

  it.each([
    [1, 8000, 1],
    [4, 192_000, 1],
    [10, 44_100, 2],
    [577, 48_000, 1],
    [5000, 11_025, 2],
    [5000, 200_000, 2],
    [100_000, 44_100, 2]
  ])("keeps %i frames at %i Hz in %i channels", async (frames, sampleRate, channels) => {
    const sound = toneSound({ frames, sampleRate, channels })
    const bytes = await encode(sound)
    const decoded = await decode(bytes)
    const length = Math.max(frames, 577)
    expect(inspectSound(bytes)).toEqual({
      value: { codec: "ogg", sampleRate, channels, frames: length },
      diagnostics: []
    })
    expect(decoded.channels[0].length).toBe(length)
    expect(checkVorbisResult(sound, decoded, "synthesized")).toEqual([])
    for (const [channel, samples] of sound.channels.entries()) {
      const error = samples.reduce((sum, sample, frame) => sum + Math.abs(sample - decoded.channels[channel][frame]), 0)
      expect(error / frames).toBeLessThan(frames > 10 ? 0.02 : 0.3)
    }
  })

  it("gives the same bytes again, after another sound, and beside one", async () => {
    const sound = toneSound({ frames: 40_000 })
    const first = await encode(sound)
    const [, beside] = await Promise.all([encode(toneSound({ frames: 40_000, channels: 2 })), encode(sound)])
    expect(beside).toEqual(first)
    expect(await encode(sound)).toEqual(first)
  })

  it("lets overshoot show", async () => {
    const sound = toneSound({ amplitude: 4 })
    expect(checkVorbisResult(sound, await decode(await encode(sound)), "imported")).toMatchObject([
      { code: "audio.clipping" }
    ])
  })

  it("fails on sounds that Vorbis cannot take", async () => {
    for (const tone of [{ channels: 3 }, { sampleRate: 200_001 }]) {
      await expect(encode(toneSound(tone))).rejects.toMatchObject({ reason: "failed" })
    }
  })

  it("refuses to decode anything but whole Vorbis", async () => {
    const bytes = await encode(toneSound())
    for (const bad of [new Uint8Array(), toneWav(), bytes.subarray(0, -1), bytes.with(-9, bytes.at(-9) ^ 1)]) {
      await expect(decode(bad)).rejects.toMatchObject({ reason: "invalid" })
    }
  })

  it("has a steady version that holds no path", async () => {
    const version = () => runOn(layer, (encoder) => encoder.vorbisVersion(tool))
    expect(await version()).toMatch(/^[^/\\]*\d[^/\\]*$/)
    expect(await version()).toBe(await version())
  })

  it("loads only the mesh decoders that are asked for", async () => {
    const { meshopt, draco } = await runOn(layer, (encoder) => encoder.meshDecoders(["meshopt"]))
    expect(meshopt).toBeDefined()
    expect(draco).toBeUndefined()
  })
}

describe("the portable layer", contract(portableEncoderLayer, "builtin"))
describe("the Node layer's built-in encoder", contract(nodeEncoderLayer(), "builtin"))
describeWith("ffmpeg", "the Node layer's FFmpeg", contract(nodeEncoderLayer({ ffmpegPath: "ffmpeg" }), "ffmpeg"))

it("names the installed built-in encoder", async () => {
  const manifest = new URL("../../node_modules/wasm-media-encoders/package.json", import.meta.url)
  const { name, version } = JSON.parse(readFileSync(manifest, "utf8"))
  expect(await runOn(portableEncoderLayer, (encoder) => encoder.vorbisVersion("builtin"))).toBe(`${name} ${version}`)
})

it("has no FFmpeg on the portable layer", async () => {
  for (const use of [
    (encoder) => encoder.vorbisVersion("ffmpeg"),
    (encoder) => encoder.encodeVorbis("ffmpeg", toneSound())
  ]) {
    await expect(runOn(portableEncoderLayer, use)).rejects.toMatchObject({ reason: "unavailable" })
  }
})
