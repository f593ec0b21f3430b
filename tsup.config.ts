import { readdirSync, rmSync } from "node:fs"
import { defineConfig, type Options } from "tsup"
import { BROWSER_ENTRIES, browserBundle } from "./scripts/browser-bundle.ts"
import { conformanceBundle } from "./scripts/conformance-bundle.ts"
import { codeFingerprint } from "./scripts/fingerprint.mjs"
import { viewerBundle } from "./scripts/viewer-bundle.ts"

// ASHFOX_DIST builds into another folder of the project, without declarations: quick, and leaves dist/ alone.
const outDir = process.env.ASHFOX_DIST ?? "dist"
rmSync(outDir, { recursive: true, force: true })

const entries = readdirSync("src/entries")
  .filter((name) => name.endsWith(".ts"))
  .map((name) => `src/entries/${name}`)

const shared: Options = {
  format: "esm",
  target: "es2022",
  splitting: true,
  silent: true,
  removeNodeProtocol: false,
  define: { ASHFOX_BUILD: JSON.stringify(codeFingerprint()) }
}

export default defineConfig([
  // The libraries use their caller's copy of Effect, so that layers and types from both sides fit together.
  {
    ...shared,
    outDir,
    entry: entries.filter((entry) => !BROWSER_ENTRIES.includes(entry)),
    dts: outDir === "dist" && { entry: entries },
    esbuildOptions: (options) => {
      options.chunkNames = "chunks/[name]-[hash]"
    }
  },
  // The command bundles it: loading Effect's modules one by one takes longer than a build that changes nothing.
  {
    ...shared,
    outDir: `${outDir}/cli`,
    entry: { ashfox: "src/apps/cli/main.ts", "ashfox-thread": "src/apps/cli/thread.ts" },
    noExternal: [/^effect\//, "fflate", "jsonc-parser"],
    esbuildOptions: (options) => {
      options.mainFields = ["module", "main"]
      options.minifyWhitespace = true
      options.minifySyntax = true
    }
  },
  { ...shared, ...browserBundle(outDir) },
  { ...shared, ...conformanceBundle(outDir) },
  { ...shared, ...viewerBundle(outDir) }
])
