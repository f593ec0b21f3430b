import * as Effect from "effect/Effect"
import { canonicalJson } from "../../../domain/base/json/canonical.ts"
import { WORKSPACE_NAME } from "../../../domain/deliveries/workspace/paths.ts"
import type { Hasher } from "../../../ports/hasher.ts"
import { sha256Of } from "../../files/digests.ts"
import type { Build, BuildReport } from "../engine/build.ts"

export interface CheckedProduct {
  readonly kind: "model" | "sprite" | "sound" | "file"
  readonly entry: { readonly packageName: string; readonly entryName: string } | { readonly file: string }
}

export interface CheckResult extends BuildReport {
  /** Changes when any source does. */
  readonly sourceHash: string
  /** What the sources would give, each with its kind and its source. */
  readonly products: readonly CheckedProduct[]
}

/** Covers the settings by their meaning, so comments and line endings in them change nothing. */
export const sourceHashOf = ({ sources }: Build, settings: unknown): Effect.Effect<string, never, Hasher> => {
  const files = sources.opened().filter(({ path }) => path !== WORKSPACE_NAME)
  return Effect.map(sha256Of(canonicalJson({ settings, files })), (hash) => `sha256:${hash}`)
}
