import * as Effect from "effect/Effect"
import { attempt, take } from "../../../domain/diagnostic/refusal.ts"
import { describeModel } from "../../../domain/gltf/describe.ts"
import { writeGlb } from "../../../domain/gltf/write.ts"
import { decodeVox } from "../../../domain/vox/decode.ts"
import type { ModelFacts } from "./gltf.ts"
import type { Handler } from "./job.ts"

export const voxToGlb: Handler<{ readonly voxelSize: number }, ModelFacts> = ({ voxelSize }, [bytes]) =>
  Effect.sync(() =>
    attempt((report) => {
      const model = take(decodeVox(bytes, voxelSize), report)
      return { value: describeModel(model.json), outputs: [writeGlb(model)] }
    })
  )
