import { createHash } from "node:crypto"
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs"

const filesBelow = (path) =>
  statSync(path).isDirectory()
    ? readdirSync(path)
        .filter((name) => !name.endsWith(".md"))
        .sort()
        .flatMap((name) => filesBelow(`${path}/${name}`))
    : [path]

/** A hash of the names and contents of these files and folders, without their Markdown pages. */
export const fingerprint = (...paths) => {
  const hash = createHash("sha256")
  for (const file of paths.filter((path) => existsSync(path)).flatMap(filesBelow)) {
    hash.update(`${file}\0`).update(readFileSync(file))
  }
  return hash.digest("hex")
}

/** All that decides what the built code does. */
export const codeFingerprint = () =>
  fingerprint("src", "scripts", "package.json", "package-lock.json", "tsup.config.ts")
