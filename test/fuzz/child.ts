/** Runs cases in the capped process that run.mjs starts, and writes a line of JSON before and after each. */
import { writeFileSync, writeSync } from "node:fs"
import { caseOf, refusalOf } from "./cases.ts"
import { allowance } from "./target.ts"
import { TARGETS } from "./targets.ts"

const { target, from, seconds, cases = Infinity, memoryMib, save } = JSON.parse(process.argv[2])

/** Not the standard output, where codecs print. The write is synchronous, so a crash cannot lose it. */
const tell = (message: object) => writeSync(3, `${JSON.stringify(message)}\n`)

/** CPU time, so that a busy machine makes no case look slow. */
const now = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6

const allowedSeconds = (byteLength: number) => 2 + (4 * byteLength) / 2 ** 20 + allowance.seconds

/** Refusals of a signature, a length, a checksum or the syntax. A case that ends at one has tested little. */
const FIRST_CHECKS = [
  /^(syntax|text)\./,
  /^\w+\.(signature|format|container|truncated|crc|syntax|json|directory|stale):/,
  /checksum|ZIP('s)? directory|other kind of file|not a? ?(valid )?JSON/,
  /belongs here|comma is missing|A closing|should end before|never closed|closing quote|starts an escape|not UTF-/
]

const run = async (seed: number) => {
  const input = await caseOf(target, seed)
  const { format, bytes } = input
  if (save) writeFileSync(save, bytes)
  tell({ started: { seed, format: format.name, byteLength: bytes.length } })
  allowance.seconds = 0
  const start = now()
  try {
    const refusal = await refusalOf(input)
    const spent = now() - start
    const peakMib = Math.round(process.resourceUsage().maxRSS / 1024)
    if (peakMib > memoryMib) return { finding: `memory: ${peakMib} MiB`, isSpent: true }
    if (spent > allowedSeconds(bytes.length)) return { finding: `slow: ${spent.toFixed(1)} s`, detail: refusal }
    return {
      refusal: refusal?.slice(0, 200),
      isShallow: refusal !== undefined && FIRST_CHECKS.some((check) => check.test(refusal))
    }
  } catch (thrown) {
    const { message = String(thrown), stack = "" } = thrown as Error
    const frames = stack.split("\n").filter((line) => line.startsWith("    at "))
    return { finding: message.slice(0, 300), detail: frames.slice(0, 6).join("\n") }
  }
}

if (target === undefined) tell({ targets: Object.keys(TARGETS) })
else {
  const start = now()
  // One case at least, or a sliver of time that is left would never be used up.
  for (let seed = from; seed < from + cases && (seed === from || now() - start < seconds); seed++) {
    const before = now()
    const ended = await run(seed)
    tell({ ended: { ...ended, seconds: now() - before } })
    // The peak of memory never falls, so only a new process can measure the next case.
    if (ended.isSpent) break
  }
}
