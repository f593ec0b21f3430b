import { createHash, hash } from "node:crypto"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Hasher } from "../../ports/hasher.ts"

export const nodeHasherLayer: Layer.Layer<Hasher> = Layer.succeed(Hasher, {
  sha256Many: (contents) => Effect.sync(() => contents.map((bytes) => hash("sha256", bytes))),
  begin: Effect.sync(() => {
    const running = createHash("sha256")
    return { update: (bytes: Uint8Array) => void running.update(bytes), digest: () => running.digest("hex") }
  })
})
