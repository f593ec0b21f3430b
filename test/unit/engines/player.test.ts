import { expect, it } from "vitest"
import { Player } from "../../../src/adapters/engines/model/player.ts"

const clipOf = (name: string, loop = "loop", durationSeconds = 2) => ({ name, loop, durationSeconds, tracks: () => [] })
const [walk, run, strike, bow] = [
  clipOf("walk"),
  clipOf("run"),
  clipOf("strike", "once"),
  clipOf("bow", "hold_on_last_frame")
]

const watched = () => {
  let layers: string[] = []
  const player = new Player((posed) => {
    layers = posed.map(({ clip, time, weight }) => `${clip.name} at ${time} by ${weight}`)
  })
  const after = (seconds: number) => {
    player.update(seconds)
    return layers
  }
  return { player, after }
}

it.each([
  [walk, {}, ["walk at 0.5 by 1"]],
  [walk, { speed: -1 }, ["walk at 1.5 by 1"]],
  [walk, { loop: false }, ["walk at 2 by 1"]],
  [bow, {}, ["bow at 2 by 1"]],
  [bow, { speed: -1 }, ["bow at 0 by 1"]],
  [strike, {}, []],
  [strike, { loop: true }, ["strike at 0.5 by 1"]],
  [clipOf("still", "loop", 0), {}, ["still at 0 by 1"]]
])("ends %o, played with %o, as it should", (clip, options, layers) => {
  const { player, after } = watched()
  player.play(clip, options)
  expect(after(2.5)).toEqual(layers)
})

it("lets a looping clip run on when it is asked for again, and starts any other over", () => {
  const { player, after } = watched()
  player.play(walk)
  after(1)
  player.play(walk, { fadeSeconds: 1, speed: 0.5 })
  expect(after(1)).toEqual(["walk at 1.5 by 1"])
  player.play(bow)
  after(1)
  player.play(bow)
  expect(after(0)).toEqual(["bow at 0 by 1"])
})

it("fades on from wherever an interrupted fade was, and out to rest", () => {
  const { player, after } = watched()
  player.play(walk)
  player.play(run, { fadeSeconds: 1 })
  after(0.5)
  player.play(bow, { fadeSeconds: 1 })
  expect(after(0.5)).toEqual(["walk at 1 by 0.25", "run at 1 by 0.25", "bow at 0.5 by 0.5"])
  expect(after(0.5)).toEqual(["bow at 1 by 1"])
  player.stop(1)
  expect(after(0.75)).toEqual(["bow at 1.75 by 0.25"])
  expect(after(0.25)).toEqual([])
})

it("calls onEnd once, in time to fade from the last frame, and never for a replaced clip", () => {
  const { player, after } = watched()
  const ends: string[] = []
  player.play(bow, { onEnd: () => ends.push("replaced") })
  player.play(bow, { onEnd: () => ends.push("held") })
  after(3)
  after(3)
  expect(ends).toEqual(["held"])
  player.play(strike, { onEnd: () => player.play(walk, { fadeSeconds: 1 }) })
  after(3)
  expect(after(0.5)).toEqual(["strike at 2 by 0.5", "walk at 0.5 by 0.5"])
})

it("is not thrown by a clock that gives nonsense", () => {
  const { player, after } = watched()
  player.play(walk, { time: 1 })
  expect([Number.NaN, undefined, -1, Infinity].flatMap(after)).toEqual(Array(4).fill("walk at 1 by 1"))
})

it("carries on in a reloaded clip that is shorter, and stops if the clip is gone", () => {
  const { player, after } = watched()
  player.play(bow, { time: 1.5 })
  player.retarget((name) => clipOf(name, "hold_on_last_frame", 1))
  expect(after(0)).toEqual(["bow at 1 by 1"])
  player.retarget(() => undefined)
  expect(after(0)).toEqual([])
})
