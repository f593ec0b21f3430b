// Only an install from Git needs `prepare`. In a tarball it would make npm warn of an install script, so it goes by
// another name while `npm pack` runs. `--undo` brings it back, also after a pack that was cut short.
import { readFileSync, writeFileSync } from "node:fs"

const names = ['"prepare":', '"only-from-git":']
const [from, to] = process.argv.includes("--undo") ? names.reverse() : names
writeFileSync("package.json", readFileSync("package.json", "utf8").replace(from, to))
