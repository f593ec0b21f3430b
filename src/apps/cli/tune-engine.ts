import { setFlagsFromString } from "node:v8"

/**
 * V8's defaults suit a server, and a build is over in a second. Left alone, V8 spends much of a build's CPU time on
 * optimizing code that will not run again, and on collecting a young space that starts tiny. `--no-turbo-inlining`
 * would save a little more, but a large capture then takes half as long again.
 */
const FLAGS = "--interrupt-budget=300000 --semi-space-growth-factor=16 --no-minor-gc-task --no-incremental-marking"

/** Only for Node 20's V8, where this was measured: flags come and go, and an unknown one prints an error. */
export const tuneEngine = (): void => {
  if (process.versions.v8.startsWith("11.") && !("deno" in process.versions)) setFlagsFromString(FLAGS)
}
