import { expect, it } from "vitest"
import { GraphPlayer } from "../../../src/adapters/engines/library/locomotion.ts"

const clipOf = (name: string, durationSeconds: number, ...times: number[]) => ({
  name,
  durationSeconds,
  entry: { name, duration: durationSeconds, notifies: times.map((time) => ({ name: `${name} ${time}`, time })) }
})
const clips = [clipOf("walk", 2, 0, 1, 2), clipOf("run", 1, 0.5), clipOf("fall", 1, 0, 1), clipOf("still", 0, 0)]
const blend = [
  { clip: "walk", speed: 1 },
  { clip: "run", speed: 3 }
]
const states = { move: { blend }, fall: { clip: "fall", loop: false }, still: { clip: "still" } }

const started = (more = {}, speed = 0) => {
  const player = new GraphPlayer("Heron", { initial: "move", states, ...more }, clips, () => {})
  const heard: string[] = []
  player.speed = speed
  player.onNotify(({ name }) => heard.push(name))
  const after = (...steps: number[]) => {
    for (const seconds of steps) player.update(seconds, () => {})
    return player.layers.map(({ clip, time, weight }) => `${clip} at ${time} by ${weight}`)
  }
  return { player, heard, after }
}

it.each([
  [0, 0.5, ["walk at 0.5 by 1"]],
  [2, 0.375, ["walk at 0.5 by 0.5", "run at 0.25 by 0.5"]],
  [-3, 0.25, ["run at 0.25 by 1"]],
  [6, 0.25, ["run at 0.5 by 1"]],
  [Number.NaN, 0.5, ["walk at 0.5 by 1"]]
])("mixes by a speed of %d, in step", (speed, seconds, layers) => {
  expect(started({}, speed).after(seconds)).toEqual(layers)
})

it.each([[Array(16).fill(0.25)], [[0.75, 1.5, 1.5, 0.25]], [[2, 2]]])(
  "tells each notify once a cycle, over %o",
  (steps) => {
    const { heard, after } = started()
    after(...steps)
    expect(heard.toSorted()).toEqual(["walk 0", "walk 0", "walk 1", "walk 1", "walk 2", "walk 2"])
  }
)

it("hears only the heaviest clip, and does not replay a long pause", () => {
  const { heard, after } = started({}, 2.5)
  after(1e9)
  expect(heard).toEqual(["run 0.5"])
})

it("fades by the first transition that fits, and holds a last pose", () => {
  const { player, heard, after } = started({
    transitions: [
      { from: "fall", fade: 9 },
      { to: "fall", fade: 0.5 }
    ]
  })
  player.go("fall")
  expect(after(0.25)).toEqual(["walk at 0.25 by 0.5", "fall at 0.25 by 0.5"])
  expect(after(1, 1)).toEqual(["fall at 1 by 1"])
  player.go("still", { fadeSeconds: 0 })
  expect([after(1), heard]).toEqual([["still at 0 by 1"], ["fall 0", "fall 1"]])
})

it("refuses a graph with a wrong name at once", () => {
  expect(() => started({ initial: "mov" })).toThrow('Heron has no state "mov". Did you mean "move"?')
  expect(() => started({ states: { ...states, swim: { clip: "wlak" } } })).toThrow('Heron has no clip "wlak".')
})
