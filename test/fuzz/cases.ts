/** From a target and a seed to an input, and from an input to what became of it. */

import { randomFor } from "./random.ts"
import { type Format, Refused } from "./target.ts"
import { TARGETS } from "./targets.ts"

export interface Case {
  readonly format: Format
  readonly bytes: Uint8Array
}

const loaded = new Map<Format["samples"], Uint8Array[]>()
const load = async (samples: Format["samples"]) => {
  if (!loaded.has(samples)) loaded.set(samples, await samples())
  return loaded.get(samples)!
}

/** An even seed gives the same case on every machine. An odd one also draws on `moreSamples`. */
export const caseOf = async (target: string, seed: number): Promise<Case> => {
  const random = randomFor(`${target} ${seed}`)
  const format = random.pick(TARGETS[target])
  const more = seed % 2 === 1 && format.moreSamples ? await load(format.moreSamples) : []
  const samples = [...(await load(format.samples)), ...more]
  // A copy, because a Buffer's `slice` shares memory where a Uint8Array's does not.
  return { format, bytes: new Uint8Array(format.mutate(random.pick(samples), random, samples)) }
}

/** Why the input was refused, or nothing if it was accepted. A finding is thrown. */
export const refusalOf = async ({ format, bytes }: Case): Promise<string | undefined> => {
  try {
    await format.check(bytes)
    return undefined
  } catch (thrown) {
    if (thrown instanceof Refused) return thrown.reason
    throw thrown
  }
}
