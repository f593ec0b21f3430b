import { createHash } from "node:crypto"

/** Equal names give equal choices on every host. */
export const randomFor = (name: string) => {
  let state = createHash("sha256").update(name).digest().readUInt32LE(0) || 1
  const below = (bound: number): number => {
    state ^= state << 13
    state ^= state >>> 17
    state ^= state << 5
    return Math.floor(((Math.imul(state, 0x9e3779b1) >>> 0) / 2 ** 32) * bound)
  }
  const pick = <A>(items: readonly A[]): A => items[below(items.length)]
  const oneIn = (odds: number): boolean => below(odds) === 0

  /** Does one of `choices`, each as often as its weight says. */
  const choose = <A>(...choices: [weight: number, action: () => A][]): A => {
    let left = below(choices.reduce((sum, [weight]) => sum + weight, 0))
    for (const [weight, action] of choices) {
      left -= weight
      if (left < 0) return action()
    }
    throw new Error("There is nothing to choose from.")
  }

  /** How often to repeat something of this length. Now and then enough to show quadratic work or a full stack. */
  const times = (length: number): number => {
    const wanted = oneIn(12) ? pick([5000, 20_000, 150_000]) : pick([2, 3, 17, 65, 129, 257, 600])
    return Math.max(2, Math.min(wanted, Math.floor(2 ** 20 / (length + 1))))
  }

  /** Mostly one change, since each further one is likely to hide the first behind a refusal. */
  const changes = (): number => pick([1, 1, 1, 1, 2, 2, 3, 5])

  return { below, pick, oneIn, choose, times, changes }
}

export type Random = ReturnType<typeof randomFor>

/** `others` are the target's samples of the same format, to take pieces from. */
export type Mutator = (bytes: Uint8Array, random: Random, others: readonly Uint8Array[]) => Uint8Array
