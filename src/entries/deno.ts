/** `ashfox/deno`: the pipeline, with Deno's layers. */
export { type DenoOptions, denoLayer } from "../adapters/deno/layer.ts"
export * from "./shared/pipeline.ts"
