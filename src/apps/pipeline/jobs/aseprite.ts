import * as Effect from "effect/Effect"
import { decodeAseprite } from "../../../domain/aseprite/decode.ts"
import { attempt, take } from "../../../domain/diagnostic/refusal.ts"
import type { Size } from "../../../domain/image/bitmap.ts"
import { encodePng } from "../../../domain/image/png-encode.ts"
import type { SheetFacts } from "../../../domain/image/sprite-sheet.ts"
import type { Handler } from "./job.ts"

export const importAseprite: Handler<null, Size & SheetFacts> = (_, [bytes]) =>
  Effect.sync(() =>
    attempt((report) => {
      const { bitmap, ...facts } = take(decodeAseprite(bytes), report)
      return { value: facts, outputs: [encodePng(bitmap)] }
    })
  )
