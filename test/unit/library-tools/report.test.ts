import { expect, it } from "vitest"
import { describeLeftOut, listLeftOut } from "../../../src/apps/cli/commands/library/report.ts"

const equals = Array.from({ length: 98 }, (_, at) => ({ source: `town.glb#${at}`, reason: `equals "paint-${at}"` }))
const leftOut = [...equals, { source: "hum.wav", reason: "is a sound" }]

it("groups reasons that differ only in an id, with a count and a few names", () => {
  expect(describeLeftOut(leftOut)).toEqual([
    'Left out ("ashfox library inventory" and --json list each):',
    '  town.glb#0 equals "paint-0"',
    "    and 97 others like it: town.glb#1, town.glb#2, town.glb#3, ...",
    "  hum.wav is a sound"
  ])
  expect(describeLeftOut([])).toEqual([])
})

it("lists every one for the inventory", () => {
  expect(listLeftOut(leftOut).slice(98)).toEqual(['  town.glb#97 equals "paint-97"', "  hum.wav is a sound"])
})
