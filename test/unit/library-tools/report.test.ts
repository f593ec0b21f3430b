import { expect, it } from "vitest"
import { describeLeftOut } from "../../../src/apps/cli/commands/library/report.ts"

it("counts the rest of a long list whose reasons differ only in an id", () => {
  const plain = Array.from({ length: 98 }, (_, at) => ({ source: `town.glb#${at}`, reason: `equals "paint-${at}"` }))
  expect(describeLeftOut([...plain, { source: "hum.wav", reason: "is a sound" }]).slice(20)).toEqual([
    '  town.glb#19 equals "paint-19"',
    "  and 78 others like it",
    "  hum.wav is a sound"
  ])
})
