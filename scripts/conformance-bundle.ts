import type { Options } from "tsup"

/** One classic script with no imports, beside the command that hands it to a host. */
export const conformanceBundle = (outDir: string): Options => ({
  outDir: `${outDir}/cli`,
  entry: { "conformance-script": "src/apps/conformance/script.ts" },
  format: "iife",
  outExtension: () => ({ js: ".js" }),
  platform: "neutral",
  target: "es2020",
  splitting: false,
  noExternal: [/./],
  esbuildOptions: (options) => {
    options.mainFields = ["module", "main"]
    options.minifyWhitespace = true
    options.minifySyntax = true
  }
})
