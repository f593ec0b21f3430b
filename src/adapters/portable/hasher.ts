import { sha256 } from "@noble/hashes/sha2.js"
import { bytesToHex } from "@noble/hashes/utils.js"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Hasher } from "../../ports/hasher.ts"

export const portableHasher: Hasher["Service"] = {
  sha256Many: (contents) => Effect.sync(() => contents.map((bytes) => bytesToHex(sha256(bytes)))),
  begin: Effect.sync(() => {
    const hash = sha256.create()
    return { update: (bytes) => void hash.update(bytes), digest: () => bytesToHex(hash.digest()) }
  })
}

export const portableHasherLayer: Layer.Layer<Hasher> = Layer.succeed(Hasher, portableHasher)
