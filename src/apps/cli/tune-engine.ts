import { setFlagsFromString } from "node:v8"

/**
 * V8's defaults suit a server, and a build is over in a second. Left alone, V8 spends a third of the CPU time of a
 * 10,000-file rebuild on optimizing code that will not run again, and on collecting a young space that starts tiny.
 * Only for Node 20's V8, where this was measured: flags come and go, and an unknown one prints an error.
 */
export const tuneEngine = (): void => {
  if (!process.versions.v8.startsWith("11.") || "deno" in process.versions) return
  setFlagsFromString("--interrupt-budget=1500000 --semi-space-growth-factor=16 --no-parallel-scavenge")
}
