import { expect, it } from "vitest"
import { SheetPlayer } from "../../../src/adapters/engines/sprite/sheet.ts"

const frames = [1, 1, 1, 1, 2].map((durationSeconds) => ({ x: 0, y: 0, width: 1, height: 1, durationSeconds }))
const playerOf = (tag = {}, more = {}) =>
  new SheetPlayer(
    { id: "coin", frames, tags: [{ name: "spin", from: 1, to: 3, direction: "forward", ...tag }], ...more },
    () => {}
  )

/** The frame in each of eight seconds, with a dot where it ended. */
const watch = (player, tag, options = {}) => {
  let seen = ""
  player.play(tag, { ...options, onEnd: () => (seen += ".") })
  for (let second = 0; second < 8; second++) {
    seen += player.frame
    player.update(1)
  }
  return seen
}

it.each([
  [{}, {}, "12312312"],
  [{}, { loop: false }, "123.33333"],
  [{}, { speed: 2 }, "13213213"],
  [{}, { speed: -1 }, "32132132"],
  [{ direction: "reverse" }, {}, "32132132"],
  [{ direction: "pingpong" }, {}, "12321232"],
  [{ direction: "pingpong" }, { loop: false }, "12321.111"],
  [{ direction: "pingpong-reverse", repeat: 3 }, {}, "3212321.1"],
  [{ repeat: 2 }, {}, "123123.33"],
  [{ repeat: 2 }, { loop: true }, "12312312"],
  [{ direction: "pingpong", to: 1 }, {}, "11111111"],
  [{ to: 99 }, {}, "12344123"]
])("plays the tag %o with %o", (tag, options, expected) => {
  expect(watch(playerOf(tag), "spin", options)).toBe(expected)
})

it("plays every frame without a tag, runs on when asked again, and takes a long step at once", () => {
  const player = playerOf()
  expect(watch(player, undefined)).toBe("01234401")
  player.play()
  player.update(6e12 + 1)
  expect(player.frame).toBe(3)
})

it("gives a slice as the frame has it, and names what it lacks", () => {
  const keys = [1, 3].map((frame) => ({ frame, x: frame, y: 0, width: 3 - frame, height: 1 }))
  const player = playerOf({}, { slices: [{ name: "hit", keys }] })
  const xAt = (frame) => {
    player.hold(frame)
    return player.slice("hit")?.x
  }
  expect([0, 1, 2, 3].map(xAt)).toEqual([undefined, 1, 1, undefined])
  expect(() => player.play("spinn")).toThrow('The sprite "coin" has no tag "spinn". Did you mean "spin"?')
  expect(() => player.hold(5)).toThrow('The sprite "coin" has frames 0 to 4, and not 5.')
})

it("stops on a frame that exists when a reload takes its tag away", () => {
  const player = playerOf({ direction: "reverse" })
  player.play("spin")
  player.reload({ id: "coin", frames: frames.slice(0, 2) })
  expect([player.frame, player.playing]).toEqual([1, false])
})
