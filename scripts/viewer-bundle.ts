import type { Options } from "tsup"

export const viewerBundle = (outDir: string): Options => ({
  outDir: `${outDir}/viewer`,
  entry: ["src/apps/version.ts"]
})
