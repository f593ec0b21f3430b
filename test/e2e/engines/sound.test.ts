/** Sound is one piece of code for both engines, so one of them is enough. */
import { beforeAll, beforeEach, describe, expect, it } from "vitest"
import { describeWith } from "../../support/needs.ts"
import { chunk, fmtChunk, riff, smplChunk, toneWav } from "../../support/sounds.ts"
import { buildPack, ENGINES, forEachEngine } from "./harness.ts"
import { recordOf } from "./sources.ts"

const RATE = 8000
const engines = ENGINES.slice(0, 1)

/** Each sample is 100 times its frame's number, so what is heard says which frame played. */
const stairs = (...more: Uint8Array[]) => {
  const samples = Int16Array.from({ length: 8 }, (_, frame) => 100 * frame)
  return riff(fmtChunk({ sampleRate: RATE }), chunk("data", new Uint8Array(samples.buffer)), ...more)
}

const withVariants = (ids: string[]) => {
  const files = Object.fromEntries(ids.map((id) => [`${id}.wav`, stairs()]))
  const variants = ids.map((id) => ({ id, file: `${id}.wav`, durationSeconds: 0.001, sampleRate: RATE, channels: 1 }))
  const records = Object.entries(files).map(([path, bytes]) => recordOf(path, bytes))
  const assets = [{ id: "hit", kind: "sound", codec: "wav", variants, files: records }]
  return { ...files, "assets.json": JSON.stringify({ format: "ashfox-game-assets", version: 1, assets }) }
}

const sourcesAt = (amplitude: number) => ({
  "once.wav": stairs(),
  "loop.wav": stairs(smplChunk([2, 4])),
  "hum.wav": toneWav({ sampleRate: RATE, frames: RATE * 20, amplitude, loop: { startFrame: 800, endFrame: 2400 } }),
  "music.wav": toneWav({ sampleRate: RATE, frames: RATE * 40, amplitude })
})

/** Runs in the page: adds a meter to the stage, and a way to wait for it. */
const addMeter = (stage) => {
  stage.until = async (test) => {
    while (!test()) await new Promise((resolve) => setTimeout(resolve, 10))
  }
  stage.meter = (context) => {
    const node = new AnalyserNode(context)
    const samples = new Float32Array(node.fftSize)
    const peak = () => {
      node.getFloatTimeDomainData(samples)
      return Math.max(...samples)
    }
    return { node, hears: (level) => stage.until(() => Math.abs(peak() - level) < 0.02).then(() => level) }
  }
}

describeWith("chromium", "sounds in an engine", () => {
  let loud, soft
  beforeAll(async () => {
    ;[loud, soft] = await Promise.all([buildPack(sourcesAt(0.8)), buildPack(sourcesAt(0.4))])
  })

  describe("where sound may start", () =>
    forEachEngine(
      ({ run, publish, site }) => {
        beforeEach(async () => {
          publish(loud)
          await run(addMeter)
          await run((stage) => stage.open("pack/").then(() => {}))
        })

        it("plays the right samples: once, in a loop, at a volume and a rate, into the game's node", async () => {
          const heard = await run(async ({ assets }, rate) => {
            const hear = async (id, options) => {
              const context = new OfflineAudioContext(1, 12, rate)
              const sound = await assets.sound(id, { destination: context.destination })
              sound.play(options)
              const samples = (await context.startRendering()).getChannelData(0)
              return [...samples].map((sample) => Math.round(sample * 327.68)).join(" ")
            }
            return Promise.all([
              hear("once.wav"),
              hear("once.wav", { loop: true, time: 4 / rate }),
              hear("once.wav", { volume: 3, rate: 2 }),
              hear("loop.wav"),
              hear("loop.wav", { loop: false })
            ])
          }, RATE)
          expect(heard).toEqual([
            "0 1 2 3 4 5 6 7 0 0 0 0",
            "4 5 6 7 0 1 2 3 4 5 6 7",
            "0 6 12 18 0 0 0 0 0 0 0 0",
            "0 1 2 3 4 2 3 4 2 3 4 2",
            "0 1 2 3 4 5 6 7 0 0 0 0"
          ])
        })

        it("picks every variant and none twice running, or the one that is named", async () => {
          publish(withVariants(["high", "low", "wet"]))
          const { picked, named, unknown } = await run(async ({ reload, assets, failure }) => {
            await reload()
            const [hit, again] = [await assets.sound("hit"), await assets.sound("hit")]
            const voices = Array.from({ length: 90 }, (_, nth) => (nth % 2 ? hit : again).play())
            await Promise.all(voices.map(({ ended }) => ended))
            return {
              picked: voices.map(({ variant }) => variant),
              named: hit.play({ variant: "low" }).variant,
              unknown: await failure(() => hit.play({ variant: "hihg" }))
            }
          })
          expect(new Set(picked).size).toBe(3)
          expect(picked.filter((id, nth) => id === picked[nth - 1])).toEqual([])
          expect(named).toBe("low")
          expect(unknown).toBe('asset.unknown: The sound "hit" has no variant "hihg". Did you mean "high"?')
        })

        it("streams long music once it is checked, and never decodes it whole", async () => {
          const seen = await run(async ({ assets, meter }) => {
            const context = new AudioContext()
            context.decodeAudioData = () => Promise.reject(new Error("Decoded whole."))
            const { node, hears } = meter(context)
            const music = await assets.sound("music.wav", { destination: node })
            const voice = music.play({ fadeSeconds: 0.05 })
            const levels = [await hears(0.8)]
            voice.volume = 0.5
            levels.push(await hears(0.4))
            voice.stop({ fadeSeconds: 0.05 })
            levels.push(await hears(0))
            const last = music.play({ time: 39.9 })
            await Promise.all([voice.ended, last.ended])
            return { levels, streamed: music.variants[0].streamed, end: last.time }
          })
          expect(seen).toEqual({ levels: [0.8, 0.4, 0], streamed: true, end: 40 })
        })

        it("refuses altered music, unless the game asks for it unverified", async () => {
          const altered = await buildPack({ "long.wav": toneWav({ sampleRate: RATE, frames: RATE * 31 }) })
          const path = Object.keys(altered).find((name) => name.endsWith(".wav"))!
          altered[path][9000] ^= 1
          publish(altered)
          const seen = await run(async ({ reload, assets, failure, meter }) => {
            await reload()
            const refusal = await failure(() => assets.sound("long.wav"))
            const music = await assets.sound("long.wav", { stream: "unverified" })
            const { node, hears } = meter(music.context)
            music.play({ destination: node })
            return [refusal.split(":")[0], await hears(0.5)]
          })
          expect(seen).toEqual(["load.integrity", 0.5])
          expect(site().requests.findLast((request) => request.path === `pack/${path}`).range).toBe("bytes=0-")
        })

        it.each([false, true])("keeps to loop points, and goes on in a reloaded sound (stream: %s)", async (stream) => {
          const wrappedFrom = await run(async (stage, stream) => {
            const hum = await stage.assets.sound("hum.wav", { stream })
            const meter = stage.meter(hum.context)
            const voice = hum.play({ destination: meter.node })
            stage.kept = { voice, meter }
            await meter.hears(0.8)
            let latest = 0
            await stage.until(() => {
              latest = Math.max(latest, voice.time)
              return voice.time < latest - 0.02
            })
            return latest
          }, stream)
          expect(wrappedFrom).toBeLessThan(10)
          publish(soft)
          const seen = await run(async ({ reload, assets, kept: { voice, meter } }) => {
            await reload()
            const before = [await meter.hears(0.4), voice.playing]
            assets.dispose()
            return [...before, await meter.hears(0), voice.playing]
          })
          expect(seen).toEqual([0.4, true, 0, false])
        })
      },
      { engines }
    ))

  describe("before the player's first gesture", () =>
    forEachEngine(
      ({ run, publish, page }) => {
        it("drops effects, and starts loops and music at the first click", async () => {
          publish(loud)
          const start = async (stage) => {
            const assets = await stage.open("pack/")
            const sounds = await Promise.all(["once.wav", "hum.wav", "music.wav"].map((id) => assets.sound(id)))
            const meters = sounds.map(({ context }) => stage.meter(context))
            const voices = sounds.map((sound, nth) => sound.play({ destination: meters[nth].node }))
            await voices[0].ended
            stage.kept = meters.slice(1)
            return [sounds[0].context.state, ...voices.map(({ playing, time }) => `${playing} ${time}`)]
          }
          // Playwright's own `evaluate` counts as a gesture.
          const session = await page().context().newCDPSession(page())
          const { result } = await session.send("Runtime.evaluate", {
            expression: `(${addMeter})(stage); (${start})(stage)`,
            awaitPromise: true,
            returnByValue: true
          })
          expect(result.value).toEqual(["suspended", "false 0", "true 0", "true 0"])
          await page().mouse.click(20, 20)
          expect(await run(({ kept }) => Promise.all(kept.map(({ hears }) => hears(0.8))))).toEqual([0.8, 0.8])
        })
      },
      { engines, flags: ["--autoplay-policy=document-user-activation-required"] }
    ))
})
