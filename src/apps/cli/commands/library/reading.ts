/** `list` and `item` read a library as a game does, so they see what it would. */
import * as Effect from "effect/Effect"
import { error } from "../../../../domain/diagnostic/diagnostic.ts"
import { TIERS, type Tier } from "../../../../domain/library/tiers.ts"
import { AssetLibrary, createStore } from "../../../../entries/runtime-node.ts"
import { fail } from "../../../failure.ts"
import { AssetError } from "../../../runtime/types.ts"

export const TIER_FLAG = {
  tier: { type: TIERS, help: "Whose copy of a texture to describe; by default, desktop" }
} as const

export const readLibrary = <A>(
  location: string,
  tier: Tier | undefined,
  read: (library: AssetLibrary) => A | Promise<A>
) =>
  Effect.tryPromise({
    try: async (signal) => read(await new AssetLibrary({ store: createStore(), tier }).open(location, { signal })),
    catch: (cause) => cause
  }).pipe(
    Effect.catch((cause) =>
      cause instanceof AssetError ? fail(".", error(cause.code, cause.message)) : Effect.die(cause)
    )
  )
