// Runs the suites named on the command line, or all, and prints the table of docs/performance.md.
import { execSync } from "node:child_process"
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs"
import { cpus, tmpdir } from "node:os"
import { join } from "node:path"
import { fromRoot } from "./support/measure.mjs"

if (!existsSync(fromRoot("bench/peers/node_modules"))) {
  execSync("npm install --ignore-scripts --no-package-lock", { cwd: fromRoot("bench/peers"), stdio: ["ignore", 2, 2] })
}

const all = readdirSync(fromRoot("bench/suites")).map((name) => name.replace(/\.mjs$/, ""))
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all
const unknown = chosen.find((name) => !all.includes(name))
if (unknown) throw new Error(`There is no suite "${unknown}". The suites are ${all.join(", ")}.`)

console.log(`Node ${process.versions.node} on ${process.platform}, ${cpus().length} × ${cpus()[0].model}\n`)
console.log("| Work | Ashfox | Peer | Ratio | Target | |\n|---|---|---|---|---|---|")
for (const name of chosen) {
  const { run, needsCorpus } = await import(`./suites/${name}.mjs`)
  if (needsCorpus && !process.env.ASHFOX_CORPUS) {
    console.error(`Skipped ${name}: it needs ASHFOX_CORPUS.`)
    continue
  }
  const scratch = mkdtempSync(join(tmpdir(), "ashfox-bench-"))
  try {
    for (const { work, ours, peer = "", ratio = "", target = "", met } of await run({
      scratch,
      corpus: process.env.ASHFOX_CORPUS
    })) {
      console.log(
        `| ${[work, ours, peer, ratio, target, met === undefined ? "" : met ? "met" : "**missed**"].join(" | ")} |`
      )
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}
