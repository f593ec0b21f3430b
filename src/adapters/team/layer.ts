import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Cache } from "../../ports/cache.ts"
import { Executor } from "../../ports/executor.ts"
import type { Hasher } from "../../ports/hasher.ts"
import { cacheLocation, queueLocation } from "./locations.ts"
import { SetupError } from "./setup-error.ts"
import { openSharedStore } from "./shared-store.ts"
import { tieredCache } from "./tiered-cache.ts"

export interface TeamOptions {
  /** A folder, `s3://bucket/prefix` or `https://host/bucket/prefix`. */
  readonly remoteCache?: string
  /** Only reads the shared cache, for builds that are not trusted to write to it. Off by default. */
  readonly remoteCacheReadOnly?: boolean
  /** `redis://host:port`, where workers wait for slow jobs. */
  readonly queue?: string
}

export const locate = ({ remoteCache, remoteCacheReadOnly: readOnly, queue }: TeamOptions) =>
  Effect.try({
    try: () => {
      if (remoteCache === undefined) {
        throw new SetupError({
          message: "No shared cache is named.",
          hint: "Add --remote-cache <url>: a queue's bytes travel through it too."
        })
      }
      if (queue !== undefined && readOnly) {
        throw new SetupError({ message: "A queue needs a shared cache that it may write a job's inputs to." })
      }
      return {
        cache: cacheLocation(remoteCache, process.env),
        queue: queue === undefined ? undefined : queueLocation(queue, process.env)
      }
    },
    catch: (cause) => cause as SetupError
  })

/** Puts a shared cache behind the host's own, and perhaps a queue in front of its executor. `build` names our code. */
export const teamLayerFor = (
  build: string,
  options: TeamOptions
): Layer.Layer<Cache | Executor, SetupError, Cache | Executor | Hasher> =>
  Layer.effectContext(
    Effect.gen(function* () {
      const { cache, queue } = yield* locate(options)
      const store = yield* openSharedStore(cache)
      const local = yield* Executor
      const queued = queue && (yield* Effect.promise(() => import("./queue-executor.ts")))
      const executor = queue && queued ? yield* queued.makeQueueExecutor(queue, build, store, local) : local
      const tiered = tieredCache(yield* Cache, store, options.remoteCacheReadOnly ?? false)
      return Context.add(Context.make(Cache, tiered), Executor, executor)
    })
  )
