/** Web Crypto where the page has it. Plain-http origins do not, so there the portable hash loads on demand. */
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Hasher } from "../../ports/hasher.ts"

/** The portable hash runs on the page's own thread, so it lets a frame be drawn after this much. */
const SLICE_BYTES = 1024 * 1024

const begin = Effect.flatMap(
  Effect.promise(() => import("../portable/hasher.ts")),
  ({ portableHasher }) => portableHasher.begin
)

const inSlices = Effect.fnUntraced(function* (bytes: Uint8Array) {
  const hash = yield* begin
  for (let at = 0; at < bytes.length; at += SLICE_BYTES) {
    if (at > 0) yield* Effect.yieldNow
    hash.update(bytes.subarray(at, at + SLICE_BYTES))
  }
  return hash.digest()
})

const native = async (bytes: Uint8Array): Promise<string> => {
  const digest = await crypto.subtle.digest("SHA-256", bytes as Uint8Array<ArrayBuffer>)
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("")
}

export const browserHasherLayer: Layer.Layer<Hasher> = Layer.succeed(Hasher, {
  sha256Many: (contents) =>
    globalThis.crypto?.subtle
      ? Effect.promise(() => Promise.all(contents.map(native)))
      : Effect.forEach(contents, inSlices),
  begin
})
