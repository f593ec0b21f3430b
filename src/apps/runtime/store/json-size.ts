/** 240 MiB of `{},` travel as 250 KiB of gzip and parse to over 4 GiB, so length alone does not bound a JSON file. */
import * as Effect from "effect/Effect"
import type { Load } from "../promises.ts"
import { AssetError } from "../types.ts"
import type { Answer } from "./transport.ts"

/** 64 for each file of the largest pack. */
const MAX_MARKS = 16_000_000

/** Counts the commas and the opening brackets, which bound the number of values. */
export const refuseOvergrown = (answer: Answer): Load<Answer> => {
  const { bytes, url } = answer
  let marks = 0
  for (let at = 0; bytes.length > MAX_MARKS && at < bytes.length && marks <= MAX_MARKS; at++) {
    if (bytes[at] === 0x2c || bytes[at] === 0x5b || bytes[at] === 0x7b) marks++
  }
  if (marks <= MAX_MARKS) return Effect.succeed(answer)
  return Effect.fail(
    new AssetError("load.integrity", `${url} holds more values than a manifest or a catalog can.`, url)
  )
}
