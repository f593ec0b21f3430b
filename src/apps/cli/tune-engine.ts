/**
 * V8's defaults suit a server, and a build is over in a second. Only for Node 20's V8, where this was measured: flags
 * come and go, and an unknown one prints an error. None may change how marking works: V8 aborts if it is under way.
 */
import { setFlagsFromString } from "node:v8"
import type { Executor } from "../../ports/executor.ts"

/**
 * Left alone, V8 spends a third of the CPU time of a 10,000-file rebuild on optimizing code that will not run again,
 * and on collecting a young space that starts tiny.
 */
const FOR_BOOKKEEPING = "--interrupt-budget=1500000 --semi-space-growth-factor=16 --no-parallel-scavenge"

/** A slow job does gain by the help of other cores. */
const FOR_ARITHMETIC = "--interrupt-budget=300000 --parallel-scavenge --turbo-inlining"

/** A rig's thousands of tracks go through many short passes, which are compiled sooner one function at a time. */
const FOR_MODELS = "--interrupt-budget=300000 --parallel-scavenge --no-turbo-inlining"

const setFlags = (flags: string): void => {
  if (process.versions.v8.startsWith("11.") && !("deno" in process.versions)) setFlagsFromString(flags)
}

/** Node reads a file of up to half this size into a shared buffer. One of its own costs as much as the reading. */
const BUFFER_POOL_BYTES = 128 * 1024

export const tuneEngine = (): void => {
  setFlags(FOR_BOOKKEEPING)
  Buffer.poolSize = BUFFER_POOL_BYTES
}

/** A watch runs the same code once for each edit, and has idle time in which to compile it. */
const FOR_WATCHING = "--always-sparkplug --interrupt-budget=30000 --parallel-scavenge"

let isWatching = false

export const tuneForWatching = (): void => {
  isWatching = true
  setFlags(FOR_WATCHING)
}

/** Tunes the engine anew for each slow job that is to run in this thread. */
export const tunedForSlowJobs = (executor: Executor["Service"]): Executor["Service"] => ({
  run: (tasks, here) => {
    const slow = tasks.find((task) => task.slow && !task.heavy)
    if (slow && !isWatching) setFlags(slow.kind === "gltf.read" ? FOR_MODELS : FOR_ARITHMETIC)
    return executor.run(tasks, here)
  }
})
