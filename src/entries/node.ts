/** `ashfox/node`: the pipeline, with Node's layers. */

import type * as Layer from "effect/Layer"
import { type TeamOptions, teamLayerFor } from "../adapters/team/layer.ts"
import { SetupError } from "../adapters/team/setup-error.ts"
import { BUILD } from "../apps/version.ts"
import type { Cache } from "../ports/cache.ts"
import type { Executor } from "../ports/executor.ts"
import type { Hasher } from "../ports/hasher.ts"

export { nodeLayer } from "../adapters/node/layer.ts"
export * from "./shared/pipeline.ts"
export { SetupError }

/**
 * Adds a cache that several machines share, and perhaps a queue of workers, to the cache and the executor of
 * `nodeLayer`. Provide it before that layer.
 *
 * @example
 * ```ts
 * import { buildFolder, nodeLayer, teamLayer } from "ashfox/node"
 * import * as Effect from "effect/Effect"
 *
 * const build = buildFolder("art", "dist", { textures: "webp" })
 * const shared = teamLayer({ remoteCache: "team-cache" }) // Or "s3://bucket/prefix".
 * await Effect.runPromise(build.pipe(Effect.provide(shared), Effect.provide(nodeLayer())))
 * ```
 */
export const teamLayer = (options: TeamOptions): Layer.Layer<Cache | Executor, SetupError, Cache | Executor | Hasher> =>
  teamLayerFor(BUILD, options)
