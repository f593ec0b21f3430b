/** Runs the ports' suites inside a host that has no test runner. */
import * as Effect from "effect/Effect"
import * as ManagedRuntime from "effect/ManagedRuntime"
import { fetchHttpLayer } from "../../../src/adapters/portable/http.ts"
import { Http } from "../../../src/ports/http.ts"
import { httpChecks, serverChecks } from "../suites/http.ts"

const runtimes: { dispose(): Promise<void> }[] = []

/** The service lives until its check ends. */
export const open = (port, layer) => {
  const runtime = ManagedRuntime.make(layer)
  runtimes.push(runtime)
  return runtime.runPromise(port.use(Effect.succeed))
}

export const httpSuite = (base: string) => [
  { ...httpChecks, ...serverChecks },
  async () => ({ http: await open(Http, fetchHttpLayer({ stallMs: 3000 })), base })
]

/** Gives `"ok"` or the failure, by the name of each check. */
export const runSuite = async ([checks, subject]) => {
  const results = {}
  for (const name of Object.keys(checks)) {
    try {
      await checks[name](await subject())
      results[name] = "ok"
    } catch (cause) {
      results[name] = `${cause}`
    }
    for (const runtime of runtimes.splice(0)) await runtime.dispose()
  }
  return results
}
