/** The verdict on each case, and the lines in which a host prints it. */
import { expected } from "./frozen.json"

export interface ConformanceCase {
  /** The file that the case makes. */
  readonly name: string
  readonly ok: boolean
  /** SHA-256, in hex. */
  readonly expected: string
  /** Absent if the case made no bytes; `error` then says why. */
  readonly actual?: string
  readonly error?: string
}

export interface ConformanceReport {
  /** Whether every case gave the expected bytes. */
  readonly ok: boolean
  readonly cases: readonly ConformanceCase[]
}

export type Finding = { readonly actual: string } | { readonly error: string }

export const judge = (find: (name: string) => Finding): ConformanceReport => {
  const cases = Object.entries(expected).map(([name, hash]) => {
    const finding = find(name)
    return { name, ok: "actual" in finding && finding.actual === hash, expected: hash, ...finding }
  })
  return { ok: cases.every(({ ok }) => ok), cases }
}

export const lineOf = ({ name, ok, actual, error }: ConformanceCase): string =>
  `ashfox-conformance ${ok ? "ok" : "FAILED"} ${name} ${actual ?? `threw ${error?.replace(/\s+/g, " ")}`}`

/** A host may print more, and may put a prefix of its own on each line. Nothing if no case is among it. */
export const readReport = (printed: string): ConformanceReport | undefined => {
  const lines = printed.matchAll(/ashfox-conformance (?:ok|FAILED) (\S+) (?:([0-9a-f]{64})|threw (.*))/g)
  const findings = new Map([...lines].map(([, name, actual, error]) => [name, actual ? { actual } : { error }]))
  if (findings.size === 0) return undefined
  return judge((name) => findings.get(name) ?? { error: "The host did not report it." })
}
