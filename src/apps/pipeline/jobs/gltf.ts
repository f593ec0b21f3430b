import * as Effect from "effect/Effect"
import { attempt, take } from "../../../domain/diagnostic/refusal.ts"
import { type Dependency, listDependencies } from "../../../domain/gltf/dependencies.ts"
import { describeModel } from "../../../domain/gltf/describe.ts"
import { loadModel, meshCodecsOf } from "../../../domain/gltf/load.ts"
import { parseGltf } from "../../../domain/gltf/parse.ts"
import { writeGlb } from "../../../domain/gltf/write.ts"
import type { ModelProduct } from "../../../domain/pack/product.ts"
import { Encoder } from "../../../ports/encoder.ts"
import type { Handler } from "./job.ts"

/** A job of its own, because a model's key must cover the files that it refers to before they are read. */
export const gltfDependencies: Handler<{ path: string }, readonly Dependency[]> = ({ path }, [bytes]) =>
  Effect.sync(() =>
    attempt((report) => ({ value: take(listDependencies(take(parseGltf(bytes), report), path), report), outputs: [] }))
  )

export type ModelFacts = Pick<ModelProduct, "clips" | "requiredExtensions">

/** The inputs are the model, then the file at each of `resources`. */
export const portableGltf: Handler<{ path: string; resources: readonly string[] }, ModelFacts> = Effect.fnUntraced(
  function* ({ path, resources }, [bytes, ...contents]) {
    const { value: file, diagnostics } = parseGltf(bytes)
    if (!file) return { value: undefined, diagnostics }
    const decoders = yield* (yield* Encoder).meshDecoders(meshCodecsOf(file))
    const byPath = new Map(resources.map((resource, at) => [resource, contents[at]]))
    return attempt((report) => {
      const model = take(loadModel(file, path, byPath, decoders), report)
      return { value: describeModel(model.json), outputs: [writeGlb(model)] }
    })
  }
)
