import * as Effect from "effect/Effect"
import { describe, it } from "vitest"
import type { Checks } from "../contract/suites/check.ts"

export const serviceOf = (port, layer) => Effect.runPromise(Effect.provide(port.use(Effect.succeed), layer))

/** Runs a port's suite on one adapter, with a new subject for each check. */
export const describeChecks = <Subject>(title: string, checks: Checks<Subject>, subject: () => unknown) =>
  describe(title, () => {
    for (const [name, check] of Object.entries(checks)) it(name, async () => check((await subject()) as Subject))
  })
