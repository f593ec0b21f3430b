/** Ships the licence of each package that the build copies code from, since a user may never install that package. */
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import type { Metafile, Plugin } from "esbuild"

const PACKAGE_FOLDER = /^(?:embedded:|.*node_modules\/)((?:@[^/]+\/)?[^/]+)\//

const LICENCE_FILE = /(^|[\\/])(licen[cs]e|notice|copying)(\.codec)?(\.md|\.txt)?$/i

const sectionOf = (name: string): string => {
  const folder = `node_modules/${name}`
  const { version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"))
  const texts = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => LICENCE_FILE.test(path))
    .sort()
    .map((path) => readFileSync(`${folder}/${path}`, "utf8").trim())
  return [`>>> ${name} ${version} (${license})`, ...new Set(texts)].join("\n\n")
}

/** By package name, for all builds so far. */
const sections = new Map<string, string>()

export const noteBundled = ({ outputs }: Metafile): void => {
  for (const [path, { bytesInOutput }] of Object.values(outputs).flatMap(({ inputs }) => Object.entries(inputs))) {
    const name = PACKAGE_FOLDER.exec(path)?.[1]
    if (name && bytesInOutput > 0 && !sections.has(name)) sections.set(name, sectionOf(name))
  }
}

/** The builds run side by side, and each writes the file anew, so the last to end leaves it whole. */
export const licences = (outDir: string): Plugin => ({
  name: "licences",
  setup: (bundler) => {
    bundler.initialOptions.metafile = true
    bundler.onEnd(({ metafile }) => {
      if (metafile) noteBundled(metafile)
      mkdirSync(outDir, { recursive: true })
      writeFileSync(`${outDir}/LICENSES.txt`, `${[...sections.values()].sort().join("\n\n")}\n`)
    })
  }
})
