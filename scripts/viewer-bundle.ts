/** Builds the viewer as static files that need nothing else: a page, and a folder of scripts with Babylon in them. */
import { copyFileSync } from "node:fs"
import type { Options } from "tsup"
import { VIEWER_NAME } from "../src/apps/viewer/preset.ts"

const SOURCE = "src/apps/viewer"

/** `ASHFOX_SKIP_VIEWER=1` is for quick builds. tsup needs some entry, so the style sheet is still built. */
const isSkipped = process.env.ASHFOX_SKIP_VIEWER === "1"

export const viewerBundle = (outDir: string): Options => ({
  outDir: `${outDir}/viewer/${VIEWER_NAME}`,
  entry: { style: `${SOURCE}/style.css`, ...(!isSkipped && { main: `${SOURCE}/main.ts` }) },
  platform: "browser",
  noExternal: [/./],
  minify: true,
  onSuccess: async () => {
    if (!isSkipped) copyFileSync(`${SOURCE}/index.html`, `${outDir}/viewer/index.html`)
  }
})
