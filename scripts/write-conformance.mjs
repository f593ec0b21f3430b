// Refreshes the conformance run's copies of the golden files. A test fails while the two differ.
// To add a file, add its name to frozen.json. A result that is not frozen yet keeps its old hash.
import { createHash } from "node:crypto"
import { existsSync, readFileSync, writeFileSync } from "node:fs"

const FROZEN = "src/apps/conformance/frozen.json"
const { inputs, expected } = JSON.parse(readFileSync(FROZEN, "utf8"))

for (const name of Object.keys(inputs)) inputs[name] = readFileSync(`test/golden/files/${name}`, "base64")
for (const name of Object.keys(expected)) {
  const path = `test/golden/files/${name}`
  if (existsSync(path)) expected[name] = createHash("sha256").update(readFileSync(path)).digest("hex")
}
writeFileSync(FROZEN, `${JSON.stringify({ inputs, expected }, null, 2)}\n`)
