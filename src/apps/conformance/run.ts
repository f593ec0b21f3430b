import { CASES, hashOf } from "./cases.ts"
import { type ConformanceReport, judge } from "./report.ts"

/** Makes each golden file in this engine, and compares its hash with the frozen one. It never throws. */
export const runConformance = (): ConformanceReport =>
  judge((name) => {
    try {
      return { actual: hashOf(CASES[name]()) }
    } catch (cause) {
      return { error: `${cause}` }
    }
  })
