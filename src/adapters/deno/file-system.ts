/** Node's filesystem, which Deno's `node:fs` serves, with a lock of its own and Deno's refusals marked as such. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Random from "effect/Random"
import { FileSystem, FileSystemError } from "../../ports/file-system.ts"
import { nodeFileSystemLayer } from "../node/file-system.ts"
import { onPath } from "../node/system-error.ts"
import { namesFlag } from "./host.ts"
import { takeDenoLock } from "./lock.ts"

type Call = (...args: never[]) => Effect.Effect<unknown, FileSystemError, unknown>

/** Two writers that claim at the same instant both step back, so each tries again after a pause of its own. */
const claim = (folder: string, triesLeft = 3): Effect.Effect<() => void, FileSystemError> =>
  Effect.try({
    try: () => onPath("lock", folder, () => takeDenoLock(folder)),
    catch: (cause) => cause as FileSystemError
  }).pipe(
    Effect.catchIf(
      ({ reason }) => reason === "locked" && triesLeft > 1,
      () => Random.nextBetween(5, 40).pipe(Effect.flatMap(Effect.sleep), Effect.andThen(claim(folder, triesLeft - 1)))
    )
  )

const lock: FileSystem["Service"]["lock"] = (folder) =>
  Effect.asVoid(Effect.acquireRelease(claim(folder), (release) => Effect.sync(release)))

const markingRefusals =
  (call: Call): Call =>
  (...args) =>
    Effect.mapError(call(...args), (failure) => {
      const { path, message } = failure
      return namesFlag(message) ? new FileSystemError({ reason: "denied", path, message }) : failure
    })

export const denoFileSystemLayer: Layer.Layer<FileSystem> = Layer.effect(
  FileSystem,
  FileSystem.useSync((node) => {
    const calls = Object.entries<Call>({ ...node, lock }).map(([name, call]) => [name, markingRefusals(call)])
    return Object.fromEntries(calls) as FileSystem["Service"]
  })
).pipe(Layer.provide(nodeFileSystemLayer))
