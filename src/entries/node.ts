/** `ashfox/node`: the pipeline, with Node's layers. */
import { type TeamOptions, teamLayerFor } from "../adapters/team/layer.ts"
import { BUILD } from "../apps/version.ts"

export { type NodeOptions, nodeLayer } from "../adapters/node/layer.ts"
export { SetupError } from "../adapters/team/setup-error.ts"
export * from "./shared/pipeline.ts"
export type { TeamOptions }

/** Provide it inside `nodeLayer`: it adds a shared cache, and perhaps a queue, to that layer's cache and executor. */
export const teamLayer = (options: TeamOptions): ReturnType<typeof teamLayerFor> => teamLayerFor(BUILD, options)
