import { readFileSync } from "node:fs"
import { expect, it } from "vitest"
import { CASES } from "../../src/apps/conformance/cases.ts"
import { expected, inputs } from "../../src/apps/conformance/frozen.json"
import { expectGolden, goldenPath } from "../support/golden.ts"
import { sha256 } from "../support/projects.ts"

it.each(Object.keys(CASES))("the conformance run makes %s", (name) => expectGolden(name, CASES[name]()))

it("the conformance run carries the golden files as they are now", () => {
  const each = (names, read) => Object.fromEntries(names.map((name) => [name, read(readFileSync(goldenPath(name)))]))
  expect({ inputs, expected }, "run node scripts/write-conformance.mjs").toEqual({
    inputs: each(Object.keys(inputs), (bytes) => bytes.toString("base64")),
    expected: each(Object.keys(CASES), sha256)
  })
})
