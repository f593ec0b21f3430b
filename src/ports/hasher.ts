import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"

export interface RunningHash {
  readonly update: (bytes: Uint8Array) => void
  readonly digest: () => string
}

/** SHA-256 as lower-case hex. A port because each host's own is several times faster than the portable one. */
export class Hasher extends Context.Service<
  Hasher,
  {
    readonly sha256Many: (contents: readonly Uint8Array[]) => Effect.Effect<string[]>
    /** For content too large to hold at once. */
    readonly begin: Effect.Effect<RunningHash>
  }
>()("ashfox/Hasher") {}
