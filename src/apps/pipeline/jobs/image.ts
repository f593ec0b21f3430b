import * as Effect from "effect/Effect"
import { attempt, take } from "../../../domain/diagnostic/refusal.ts"
import { inspectImage } from "../../../domain/image/inspect.ts"
import type { Handler } from "./job.ts"

/** Checks an image and passes it through, less any bytes after a PNG's end, at which strict readers stop. */
export const importImage: Handler<null, { extension: string; width: number; height: number }> = (_, [bytes]) =>
  Effect.sync(() =>
    attempt((report) => {
      const { format, width, height, byteLength } = take(inspectImage(bytes), report)
      return {
        value: { extension: format === "jpeg" ? "jpg" : format, width, height },
        outputs: [byteLength === bytes.length ? bytes : bytes.subarray(0, byteLength)]
      }
    })
  )
