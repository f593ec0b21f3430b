import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import { afterAll, afterEach, describe, expect, it, vi } from "vitest"
import { nodeEncoderLayer } from "../../../src/adapters/node/encoder.ts"
import { ffmpegBounds, probeFfmpeg } from "../../../src/adapters/node/ffmpeg.ts"
import { Encoder } from "../../../src/ports/encoder.ts"
import { describeWith, found } from "../../support/needs.ts"
import { toneSound } from "../../support/sounds.ts"

const folder = mkdtempSync(join(tmpdir(), "ashfox-ffmpeg-"))
afterAll(() => rmSync(folder, { recursive: true }))
afterEach(() => vi.unstubAllEnvs())

/** The name has a space and a dollar sign, which a shell would take apart. */
const fake = (script) => {
  const path = join(mkdtempSync(join(folder, "fake")), "my $ffmpeg")
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  return path
}

// More than a pipe holds, so a fake that does not read it causes EPIPE.
const sound = toneSound({ frames: 200_000 })
const using = (options, use) => Effect.provide(Encoder.use(use), nodeEncoderLayer(options))
const encoding = (options) => using(options, (encoder) => encoder.encodeVorbis("ffmpeg", sound))
const failureOf = (effect) => Effect.runPromise(Effect.flip(effect))

it("keeps to 15 s and 16 MiB for effects, and gives music more", () => {
  expect(ffmpegBounds(48_000 * 30)).toEqual({ timeoutMs: 15_000, maxOutputBytes: 16 * 1024 * 1024 })
  expect(ffmpegBounds(48_000 * 600 * 2)).toEqual({ timeoutMs: 576_000, maxOutputBytes: 115_200_000 })
})

it("reports a missing FFmpeg, taking the option before the environment", async () => {
  const [absent, other] = [join(folder, "absent"), join(folder, "other")]
  vi.stubEnv("ASHFOX_FFMPEG_PATH", absent)
  expect(await failureOf(encoding({}))).toMatchObject({
    reason: "unavailable",
    message: `FFmpeg was not found at "${absent}".`,
    hint: expect.stringContaining("ASHFOX_FFMPEG_PATH")
  })
  expect(await Effect.runPromise(probeFfmpeg({ ffmpegPath: other }))).toEqual({ available: false, executable: other })
})

describe.skipIf(process.platform === "win32")("a misbehaving FFmpeg", () => {
  it.each([
    ["echo 'no luck' >&2; exit 3", "failed", "FFmpeg exited with status 3: no luck"],
    ["kill -TERM $$", "failed", "FFmpeg was ended by SIGTERM."],
    [`echo "Unknown encoder 'libvorbis'" >&2; exit 1`, "unavailable", "This FFmpeg was built without libvorbis."],
    ["yes", "budget", "FFmpeg wrote more than 16777216 bytes."],
    ["echo junk", "invalid", "The encoder's output is not usable. The Ogg file is damaged: it holds no sound."],
    ["true", "invalid", "The encoder's output is not usable. The Ogg file is damaged: it holds no sound."]
  ])("%s", async (script, reason, message) => {
    expect(await failureOf(encoding({ ffmpegPath: fake(script) }))).toMatchObject({ reason, message })
  })

  it("is unavailable if it cannot be run, or is some other program", async () => {
    for (const ffmpegPath of [folder, fake("echo hello")]) {
      const failure = await failureOf(using({ ffmpegPath }, (encoder) => encoder.vorbisVersion("ffmpeg")))
      expect(failure.reason).toBe("unavailable")
    }
  })

  it("is quoted only at its end when it floods stderr", async () => {
    const ffmpegPath = fake("yes | head -c 3000000 >&2; echo cause >&2; exit 1")
    const { message } = await failureOf(encoding({ ffmpegPath }))
    expect(message).toMatch(/ y cause$/)
    expect(message.length).toBeLessThan(2100)
  })

  it("is stopped when its time is up", async () => {
    const failure = await failureOf(encoding({ ffmpegPath: fake("sleep 600"), ffmpegTimeoutMs: 100 }))
    expect(failure).toMatchObject({ reason: "timeout", message: "FFmpeg did not finish in 0.1 s." })
  })

  it("is gone once an interruption completes", async () => {
    const ffmpegPath = fake('echo $$ > "$0.new"; mv "$0.new" "$0.pid"; sleep 600')
    const fiber = Effect.runFork(encoding({ ffmpegPath, ffmpegTimeoutMs: 600_000 }))
    const pid = await vi.waitFor(() => Number(readFileSync(`${ffmpegPath}.pid`, "utf8")), 60_000)
    expect(process.kill(pid, 0)).toBe(true)
    await Effect.runPromise(Fiber.interrupt(fiber))
    expect(() => process.kill(pid, 0)).toThrow("ESRCH")
  })

  it("is not started until it is needed, and is asked its version once", async () => {
    const ffmpegPath = fake('echo "$1" >> "$0.log"; echo "ffmpeg version 9.1 Copyright, built in /home/someone"')
    await Effect.runPromise(using({ ffmpegPath }, (encoder) => encoder.encodeVorbis("builtin", toneSound())))
    expect(existsSync(`${ffmpegPath}.log`)).toBe(false)
    const thrice = (encoder) => Effect.forEach([1, 2, 3], () => encoder.vorbisVersion("ffmpeg"), { concurrency: 2 })
    for (const version of await Effect.runPromise(using({ ffmpegPath }, thrice))) {
      expect(version).toMatch(/^ffmpeg 9\.1 libvorbis [0-9a-f]{12}$/)
    }
    expect(readFileSync(`${ffmpegPath}.log`, "utf8").match(/-version/g)).toHaveLength(1)
  })
})

describeWith("ffmpeg", "the real FFmpeg", () => {
  it("is found by the probe, and writes no version into its files", async () => {
    const options = { ffmpegPath: found.ffmpeg }
    const probe = await Effect.runPromise(probeFfmpeg(options))
    expect(probe).toEqual({ available: true, executable: found.ffmpeg, version: expect.stringMatching(/\d/) })
    expect(Buffer.from(await Effect.runPromise(encoding(options))).toString("latin1")).not.toMatch(/Lav[fc]\d/)
  })
})
