import { deliveryFaults } from "../../../domain/cuboid/delivery.ts"
import { cuboidToModel } from "../../../domain/cuboid/to-model.ts"
import { take } from "../../../domain/diagnostic/refusal.ts"
import { describeModel } from "../../../domain/gltf/describe.ts"
import { writeGlb } from "../../../domain/gltf/write.ts"
import { compileModel } from "../../../domain/language/model/compile.ts"
import type { Compiler } from "./compile.ts"

export const compiler: Compiler = (program, report) => {
  const cuboid = take(compileModel(program), report)
  const model = cuboidToModel(cuboid)
  return {
    value: { kind: "model", ...describeModel(model.json), forward: cuboid.forward, obstacles: deliveryFaults(cuboid) },
    outputs: [writeGlb(model)]
  }
}
