import fc from "fast-check"
import { expect, it } from "vitest"
import { sampleInto } from "../../src/adapters/engines/model/clips.ts"
import { sampleTrack } from "../../src/domain/pose/clip.ts"

const tracks = fc
  .record({
    property: fc.constantFrom("translation", "rotation", "weights"),
    interpolation: fc.constantFrom("LINEAR", "STEP", "CUBICSPLINE"),
    frames: fc.uniqueArray(fc.nat(40), { minLength: 1, maxLength: 6 }),
    numbers: fc.infiniteStream(fc.integer({ min: -99, max: 99 }))
  })
  .map(({ property, interpolation, frames, numbers }) => {
    const size = { translation: 3, rotation: 4, weights: 5 }[property]
    const items = Array.from({ length: frames.length * (interpolation === "CUBICSPLINE" ? 3 : 1) }, () => {
      const item = Array.from({ length: size }, (_, part) => numbers.next().value + Math.sqrt(part + 0.3))
      return item.map((part) => part / Math.hypot(...item))
    })
    const times = Float32Array.from(frames, (frame) => frame / 8).sort()
    return { node: 0, property, path: property, interpolation, size, times, values: Float32Array.from(items.flat()) }
  })

it("shows in an engine the pose that a capture draws", () => {
  fc.assert(
    fc.property(tracks, fc.nat(400), (track, tick) => {
      const value = new Float64Array(track.size)
      sampleInto(value, track, tick / 64)
      expect([...value]).toEqual(sampleTrack(track, tick / 64).map((part) => expect.closeTo(part, 3)))
    }),
    { numRuns: 500 }
  )
})
