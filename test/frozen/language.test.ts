/** `0.2/language` has models that use each word which that release added, with the GLBs that it made of them. */
import { readFileSync } from "node:fs"
import { expect, it } from "vitest"
import { deliveryFaults } from "../../src/domain/formats/cuboid/delivery.ts"
import { cuboidToModel } from "../../src/domain/formats/cuboid/to-model.ts"
import { writeGlb } from "../../src/domain/formats/gltf/write.ts"
import { compileModel } from "../../src/domain/formats/language/model/compile.ts"
import { expectValidGlb } from "../support/gltf-check.ts"
import { programOf } from "../support/program.ts"

const read = (name: string) => readFileSync(new URL(`0.2/language/${name}`, import.meta.url))

it.each(["sprout", "sprout.tall", "mite", "mite.bare", "easings"])("%s keeps its bytes", async (id) => {
  const [name, variant] = id.split(".")
  const { value, diagnostics } = compileModel(programOf({ main: String(read(`${name}.ashfox`)) }), { variant })
  expect([...diagnostics, ...deliveryFaults(value!)]).toEqual([])
  const glb = writeGlb(cuboidToModel(value!))
  await expectValidGlb(glb)
  expect(read(`${id}.glb`).equals(glb)).toBe(true)
})
