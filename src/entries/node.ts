/** `ashfox/node`: the pipeline, with Node's layers. */
export { type NodeOptions, nodeLayer } from "../adapters/node/layer.ts"
export * from "./shared/pipeline.ts"
