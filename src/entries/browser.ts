/** `ashfox/browser`: the pipeline on a disk in memory, with a browser's storage and workers. */
import * as BrowserRuntime from "@effect/platform-browser/BrowserRuntime"
import type * as Effect from "effect/Effect"

export { addFiles, fileAt, readFiles } from "../adapters/browser/files.ts"
export { browserLayer } from "../adapters/browser/layer.ts"
export * from "./shared/pipeline.ts"

// Typed here, since its package is bundled and users do not have it.
/** Runs an Effect as a page's main program: it logs a failure, and stops the Effect when the page closes. */
export const runMain: <A, E>(effect: Effect.Effect<A, E>) => void = BrowserRuntime.runMain
