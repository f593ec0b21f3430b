import { expect, it } from "vitest"
import { caseOf, refusalOf } from "./cases.ts"
import { TARGETS } from "./targets.ts"

const CASES = 40

// Even seeds, which need no corpus. Time and memory are judged only by run.mjs.
const first = 2 * Number(process.env.ASHFOX_SEED ?? 0)

it.each(Object.keys(TARGETS))("%s accepts or refuses each case, and throws on none", async (target) => {
  const refusals = new Set<string | undefined>()
  for (let seed = first; seed < first + 2 * CASES; seed += 2) {
    const refusal = refusalOf(await caseOf(target, seed)).catch((cause) => {
      throw new Error(`node test/fuzz/run.mjs ${target} --seed ${seed}`, { cause })
    })
    refusals.add(await refusal)
  }
  // Otherwise the mutators change too little, or too much to get anywhere.
  expect(refusals).toContain(undefined)
  expect(refusals.size).toBeGreaterThan(3)
})

// A sample that is refused as it stands would take all of its cases with it.
it.each(Object.entries(TARGETS))("%s accepts its samples", async (_, formats) => {
  for (const format of new Set(formats)) {
    for (const [at, sample] of (await format.samples()).entries()) {
      const refusal = await refusalOf({ format, bytes: new Uint8Array(sample) })
      expect(refusal, `${format.name} ${at}`).toBeUndefined()
    }
  }
})

it("makes the same case from the same target and seed", async () => {
  const [one, other, again] = await Promise.all([4, 6, 4].map((seed) => caseOf("images", seed)))
  expect(again.bytes).toEqual(one.bytes)
  expect(other.bytes).not.toEqual(one.bytes)
})
