import * as Layer from "effect/Layer"
import { afterEach, expect, it, vi } from "vitest"
import { progressBar } from "../../src/apps/cli/progress-bar.ts"
import { Activity } from "../../src/ports/activity.ts"
import { ART, memoryProject } from "../support/projects.ts"

afterEach(() => {
  vi.useRealTimers()
  vi.unstubAllEnvs()
})

const drawn = (isTTY: boolean) => {
  vi.useFakeTimers()
  vi.stubEnv("TERM", "xterm")
  const written: string[] = []
  const { show } = progressBar({ isTTY, columns: 80, write: (text) => written.push(text) })
  for (const done of [0, 2, 4]) {
    show({ stage: "convert", done, total: 4 })
    vi.advanceTimersByTime(250)
  }
  return written
}

it("draws a bar on a terminal and wipes it at the end", () => {
  expect(drawn(true)).toEqual([
    "\rConverting [------------------------] 0/4\x1b[K",
    "\rConverting [############------------] 2/4\x1b[K",
    "\r\x1b[K"
  ])
  expect(drawn(false)).toEqual([])
})

it("hears of each stage of a build, to its end", async () => {
  const ended = new Set<string>()
  const listener = Layer.succeed(Activity, ({ stage, done, total }) => void (done === total && ended.add(stage)))
  await memoryProject(ART).buildFolder({}, listener)
  expect([...ended]).toEqual(["read", "convert", "write"])
})
