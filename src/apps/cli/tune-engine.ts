/**
 * V8's defaults suit a server, and a build is over in a second. Only for Node 20's V8, where this was measured: flags
 * come and go, and an unknown one prints an error.
 */
import { setFlagsFromString } from "node:v8"
import type { Executor } from "../../ports/executor.ts"

/**
 * Left alone, V8 spends a third of the CPU time of a 10,000-file rebuild on optimizing code that will not run again,
 * and on collecting a young space that starts tiny.
 */
const FOR_BOOKKEEPING =
  "--interrupt-budget=1500000 --semi-space-growth-factor=16 --no-parallel-scavenge --no-minor-gc-task --no-incremental-marking"

/** A slow job does gain by other cores' help. `--no-turbo-inlining` would speed up rigs, but slows arithmetic by half. */
const FOR_SLOW_JOBS = "--interrupt-budget=300000 --parallel-scavenge"

const setFlags = (flags: string): void => {
  if (process.versions.v8.startsWith("11.") && !("deno" in process.versions)) setFlagsFromString(flags)
}

export const tuneEngine = (): void => setFlags(FOR_BOOKKEEPING)

/** Tunes the engine anew when the first slow job is to run in this thread. */
export const tunedForSlowJobs = (executor: Executor["Service"]): Executor["Service"] => {
  let tuned = false
  return {
    run: (tasks, here) => {
      if (!tuned && tasks.some(({ slow, heavy }) => slow && !heavy)) {
        setFlags(FOR_SLOW_JOBS)
        tuned = true
      }
      return executor.run(tasks, here)
    }
  }
}
