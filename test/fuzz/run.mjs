/**
 * Fuzzes the parsers, one capped process at a time.
 *
 *   node test/fuzz/run.mjs [target…] [--seconds 120] [--from 0] [--memory 1024]
 *   node test/fuzz/run.mjs <target> --seed <n> [--save <file>]
 *
 * `--seconds` is CPU time for each target, and `--memory` is in MiB. The caps are set with `ulimit`, so this needs `sh`.
 */
import { spawn } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { createInterface } from "node:readline"
import { fileURLToPath, pathToFileURL } from "node:url"
import { parseArgs } from "node:util"
import { build } from "esbuild"

/** A process is killed when its turn and the grace are used up, which is how a hang ends. */
const TURN_SECONDS = 20
const GRACE_SECONDS = 10

const text = (fallback) => ({ type: "string", default: fallback })
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { seconds: text("120"), from: text("0"), memory: text("1024"), seed: text(), save: text() }
})
const memoryMib = Number(flags.memory)

/** Lets the test support code run outside Vitest, from a bundle. */
const outsideVitest = {
  name: "outside-vitest",
  setup(bundler) {
    bundler.onResolve({ filter: /^vitest$/ }, ({ path }) => ({ path, namespace: "absent" }))
    bundler.onLoad({ filter: /./, namespace: "absent" }, () => ({ contents: "export let expect, describe, it" }))
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      loader: "ts",
      contents: readFileSync(path, "utf8").replaceAll("import.meta.url", JSON.stringify(pathToFileURL(path)))
    }))
  }
}

// Within node_modules, so that the bundle finds the packages.
const cache = fileURLToPath(new URL("../../node_modules/.cache", import.meta.url))
mkdirSync(cache, { recursive: true })
const folder = mkdtempSync(join(cache, "fuzz-"))
process.on("exit", () => rmSync(folder, { recursive: true }))
process.on("SIGINT", () => process.exit(130))
const bundle = join(folder, "child.mjs")
await build({
  entryPoints: [fileURLToPath(new URL("child.ts", import.meta.url))],
  outfile: bundle,
  bundle: true,
  format: "esm",
  platform: "node",
  packages: "external",
  sourcemap: true,
  plugins: [outsideVitest]
})

/** Gives how the process ended, unless it ended well. `ulimit -d` covers ArrayBuffers, which the heap's cap does not. */
const runChild = async (request, onMessage) => {
  // Stacks, code and the young generation count as data too, so the hard cap stands above the one that is measured.
  const limits = `ulimit -c 0; ulimit -d ${1536 * memoryMib}; ulimit -t ${TURN_SECONDS + GRACE_SECONDS}; exec "$@"`
  const node = [process.execPath, `--max-old-space-size=${memoryMib}`, "--enable-source-maps"]
  const child = spawn("sh", ["-c", limits, "sh", ...node, bundle, JSON.stringify({ ...request, memoryMib })], {
    stdio: ["ignore", "ignore", "pipe", "pipe"]
  })
  let errors = ""
  child.stderr.on("data", (piece) => {
    errors = (errors + piece).slice(-8000)
  })
  createInterface({ input: child.stdio[3] }).on("line", (line) => onMessage(JSON.parse(line)))
  const [code, signal] = await once(child, "close")
  return code === 0 ? undefined : { signal, errors }
}

const fuzz = async (target) => {
  const isOne = flags.seed !== undefined
  const tally = { cases: 0, accepted: 0, shallow: 0, findings: 0, seconds: 0 }
  const kinds = new Set()
  let next = Number(flags.seed ?? flags.from)
  let running

  const end = ({ finding, detail, refusal, isShallow, seconds }) => {
    const { seed, format, byteLength } = running
    running = undefined
    next = seed + 1
    tally.cases++
    tally.seconds += seconds
    if (isShallow) tally.shallow++
    if (finding === undefined) {
      if (refusal === undefined) tally.accepted++
      if (isOne) console.log(`${format}, ${byteLength} bytes: ${refusal ?? "accepted"}`)
      return
    }
    tally.findings++
    // What threw is shown once for each message. Slow cases look alike whatever their cause, so each is shown.
    const kind = /^(slow|memory|hang)/.test(finding) ? seed : format + finding.replace(/".*"|[\d.e+-]+/g, "")
    if (!kinds.has(kind)) console.log(`${target} --seed ${seed} (${format}, ${byteLength} bytes): ${finding}`)
    if (!kinds.has(kind) && detail) console.log(detail)
    kinds.add(kind)
  }

  do {
    const seconds = Math.min(TURN_SECONDS, Number(flags.seconds) - tally.seconds)
    const request = { target, from: next, seconds, ...(isOne && { cases: 1, save: flags.save }) }
    const death = await runChild(request, ({ started, ended }) => {
      if (started) running = started
      else end(ended)
    })
    if (death && !running) throw new Error(`The fuzzer itself failed, at ${target} --seed ${next}.\n${death.errors}`)
    if (death) {
      const isHang = death.signal === "SIGKILL" || death.signal === "SIGXCPU"
      const cause = /FATAL ERROR.*/.exec(death.errors)?.[0] ?? death.errors
      end({ finding: isHang ? `hang: over ${GRACE_SECONDS} s` : `memory or crash: ${cause}`, seconds: 0 })
    }
  } while (!isOne && tally.seconds < Number(flags.seconds))

  const { cases, accepted, shallow, findings, seconds } = tally
  const share = (part) => `${Math.round((100 * part) / cases)}%`
  console.log(
    `${target}: ${cases} cases in ${seconds.toFixed(0)} s of CPU, ${share(cases - shallow)} past the first check, ` +
      `${share(accepted)} accepted, ${findings} findings; go on with --from ${next}`
  )
  if (findings > 0) process.exitCode = 1
}

let known = []
const death = await runChild({}, ({ targets }) => {
  known = targets
})
if (death) throw new Error(death.errors)
const unknown = positionals.find((name) => !known.includes(name))
if (unknown) throw new Error(`There is no target "${unknown}". The targets are ${known.join(", ")}.`)
for (const target of positionals.length > 0 ? positionals : known) await fuzz(target)
