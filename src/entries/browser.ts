/** `ashfox/browser`: the pipeline on a disk in memory, with a browser's storage and workers. */
export { runMain } from "@effect/platform-browser/BrowserRuntime"
export { addFiles, type FileSource, fileAt, readFiles } from "../adapters/browser/files.ts"
export { type BrowserOptions, browserLayer } from "../adapters/browser/layer.ts"
export * from "./shared/pipeline.ts"
