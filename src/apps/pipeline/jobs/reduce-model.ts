import * as Effect from "effect/Effect"
import { attempt, take } from "../../../domain/diagnostic/refusal.ts"
import { writeGlb } from "../../../domain/gltf/write.ts"
import { type OptimizeOptions, optimizeModel } from "../../../domain/optimize/optimize.ts"
import { simplifyModel, TIER_SIMPLIFICATION } from "../../../domain/optimize/simplify.ts"
import { Encoder } from "../../../ports/encoder.ts"
import { modelOf } from "../single/values.ts"
import { describeOwnGlb, type ModelFacts } from "./gltf.ts"
import type { Handler } from "./job.ts"

export interface ReduceOptions {
  readonly version: string
  readonly simplify?: keyof typeof TIER_SIMPLIFICATION
  /** `again` is for a model that is optimized already, and so is written only if it was simplified. */
  readonly optimize?: OptimizeOptions | "again"
}

/** Simplifies one of our own GLBs, optimizes it, or both. */
export const reduceModel: Handler<ReduceOptions, ModelFacts> = Effect.fnUntraced(function* (
  { simplify, optimize },
  [glb]
) {
  const { value: source, diagnostics } = yield* modelOf(glb)
  if (!source) return { value: undefined, diagnostics }
  const encoders = yield* (yield* Encoder).meshEncoders()
  return attempt((report) => {
    const model = simplify ? take(simplifyModel(source, encoders, TIER_SIMPLIFICATION[simplify]), report) : source
    const write = (): Uint8Array => {
      if (typeof optimize === "object") return take(optimizeModel(model, encoders, optimize), report)
      if (model === source) return glb
      // What the first pass left is what was asked for.
      return optimize ? take(optimizeModel(model, encoders, { keepAttributes: true }), report) : writeGlb(model)
    }
    const output = write()
    return { value: describeOwnGlb(output), outputs: [output] }
  })
})
