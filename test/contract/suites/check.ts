/** Suites are lists of named checks with no test runner and no host in them, so that any host can run them. */
import * as Effect from "effect/Effect"

/** By name. A check throws if the adapter breaks its port's contract. */
export type Checks<Subject> = Record<string, (subject: Subject) => Promise<void>>

export const run = Effect.runPromise

/** The typed error of an effect that must fail. */
export const failureOf = <E>(effect: Effect.Effect<unknown, E>) =>
  run(Effect.mapError(Effect.flip(effect), () => new Error("It did not fail.")))

const show = (value: unknown) =>
  JSON.stringify(value, (_, part) => (part instanceof Uint8Array ? `bytes ${part.join()}` : (part ?? `<${part}>`)))

export const assert = (truth: unknown, claim: string) => {
  if (!truth) throw new Error(`Not true: ${claim}.`)
}

export const equal = (actual: unknown, expected: unknown) => {
  const [got, wanted] = [show(actual), show(expected)]
  if (got !== wanted) throw new Error(`Expected ${wanted.slice(0, 500)}, but got ${got.slice(0, 500)}.`)
}

export const utf8 = (text: string) => new TextEncoder().encode(text)

/** Every byte value, in a pattern that no chunk size lines up with. */
export const pattern = (length: number) => Uint8Array.from({ length }, (_, at) => (at % 257) & 255)

export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms))
